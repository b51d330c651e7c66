/* For runner.c and find.c. */
#pragma once

#include "algorithms/spots/resolution-mask.h"
#include "run/runner.h"

struct ScRunner
{
  uint32_t threads;
  const ScEngine *engine;
  const char *argument;
  void *state; /* NULL while the engine is not open */

  /* These go when the engine closes. */
  uint32_t warm;
  ScResult *last; /* only if it reuses masks */
  ScVolume *loaded, *prepared[SC_N_SLOTS];
  bool is_cubic[SC_N_SLOTS];

  bool reuses_masks;
  ScResolutionMask limits;
  ScFrame *unscaled, *scaled;
  double scale;
  ScRingMap *rings;
  double steps_ms;
};
