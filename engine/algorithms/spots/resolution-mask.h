/* The pixels within the resolution limits and off excluded ice rings. Built once on the host, for
 * every engine. */
#pragma once

#include "core/frame.h"
#include "core/mask.h"
#include "core/settings.h"

/* Remembers the last mask. Starts zeroed. */
typedef struct
{
  ScMask *mask;
  ScPanel panel;
  double lowest, highest; /* of 1/d² */
  double ice_reach;       /* half an ice ring's width in 1/d², or negative to keep them */
} ScResolutionMask;

/* Brings @cache->mask up to date; it is NULL when the settings leave out nothing. */
bool sc_resolution_mask_update (ScResolutionMask *cache, const ScFrame *frame,
                                const ScSettings *settings, uint32_t threads, GError **error);
void sc_resolution_mask_clear (ScResolutionMask *cache);

/* The setting that leaves out a pixel of resolution @d, given that one does. */
const char *sc_resolution_filter (const ScSettings *settings, double d);
