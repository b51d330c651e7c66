#include "pipeline/picture-cache.h"

#define BUDGET_BYTES ((size_t) 200 << 20)

/* The pyramid adds a third to the keys. */
static size_t
picture_bytes (const ScPicture *picture)
{
  return sc_frame_size (picture->frame) * (picture->float_keys ? 52 : 16) / 3 + 1;
}

uint32_t
sc_picture_cache_room (const ScPicture *picture)
{
  return (uint32_t) CLAMP (BUDGET_BYTES / picture_bytes (picture), 1, SC_CACHE_SLOTS);
}

static void
move_to_front (ScPictureCache *cache, size_t slot)
{
  ScPicture *picture = cache->slots[slot].picture;
  const uint32_t index = cache->slots[slot].index;

  memmove (cache->slots + 1, cache->slots, slot * sizeof cache->slots[0]);
  cache->slots[0].picture = picture;
  cache->slots[0].index = index;
}

const ScPicture *
sc_picture_cache_find (ScPictureCache *cache, uint32_t index)
{
  for (size_t slot = 0; slot < SC_CACHE_SLOTS; slot++)
    if (cache->slots[slot].picture != NULL && cache->slots[slot].index == index)
      {
        move_to_front (cache, slot);
        return cache->slots[0].picture;
      }
  return NULL;
}

void
sc_picture_cache_add (ScPictureCache *cache, uint32_t index, const ScPicture *picture)
{
  size_t bytes = picture_bytes (picture);

  g_clear_pointer (&cache->slots[SC_CACHE_SLOTS - 1].picture, sc_picture_unref);
  cache->slots[SC_CACHE_SLOTS - 1].picture = sc_picture_ref (picture);
  cache->slots[SC_CACHE_SLOTS - 1].index = index;
  move_to_front (cache, SC_CACHE_SLOTS - 1);
  for (size_t slot = 1; slot < SC_CACHE_SLOTS && cache->slots[slot].picture != NULL; slot++)
    {
      bytes += picture_bytes (cache->slots[slot].picture);
      if (bytes > BUDGET_BYTES)
        g_clear_pointer (&cache->slots[slot].picture, sc_picture_unref);
    }
}

void
sc_picture_cache_clear (ScPictureCache *cache)
{
  for (size_t slot = 0; slot < SC_CACHE_SLOTS; slot++)
    g_clear_pointer (&cache->slots[slot].picture, sc_picture_unref);
}
