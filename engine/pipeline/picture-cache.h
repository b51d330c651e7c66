/* The most recently used pictures of a dataset, within a bound on their memory. */
#pragma once

#include "render/picture.h"

#define SC_CACHE_SLOTS 8

/* Starts zeroed. */
typedef struct
{
  struct
  {
    ScPicture *picture;
    uint32_t index;
  } slots[SC_CACHE_SLOTS]; /* the newest first */
} ScPictureCache;

/* Borrowed, or NULL. Counts as a use. */
const ScPicture *sc_picture_cache_find (ScPictureCache *cache, uint32_t index);

void sc_picture_cache_add (ScPictureCache *cache, uint32_t index, const ScPicture *picture);
void sc_picture_cache_clear (ScPictureCache *cache);

/* How many pictures like this one it keeps; at least 1. */
uint32_t sc_picture_cache_room (const ScPicture *picture);
