/* Times a side on a frame, beside the floor of reading that frame once. */
#pragma once

#include "find/result.h"

typedef struct
{
  double threshold_ms, total_ms, floor_ms; /* medians */
  uint32_t runs;
  uint32_t threads; /* 1 for an engine that takes no more */
  uint32_t waves, strong_pixels, spots;
} ScTiming;

/* Runs rotate over copies of the frame, so that no cache holds the one being read. */
bool sc_bench (const ScSide *side, const ScFrame *frame, uint32_t threads, ScTiming *timing,
               GError **error);
