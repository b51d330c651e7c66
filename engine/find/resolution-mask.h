/* The pixels between two resolution limits. Built once on the host, for every engine. */
#pragma once

#include "core/frame.h"
#include "core/mask.h"

/* Remembers the last mask. Starts zeroed. */
typedef struct
{
  ScMask *mask;
  ScPanel panel;
  double lowest, highest; /* of 1/d² */
} ScResolutionMask;

/* Brings @cache->mask up to date; it is NULL when both limits are NAN. */
bool sc_resolution_mask_update (ScResolutionMask *cache, const ScFrame *frame, double d_min,
                                double d_max, uint32_t threads, GError **error);

void sc_resolution_mask_clear (ScResolutionMask *cache);
