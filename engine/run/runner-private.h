/* For runner.c and find.c. */
#pragma once

#include "algorithms/spots/input.h"
#include "algorithms/spots/limits.h"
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
  ScLimits limits;
  ScFrame *given, *seen;    /* the last frame, and that as the finder sees it */
  ScFinderInput input;      /* which holds a reference to its mask */
  int32_t has_negatives;    /* whether @seen has, or −1 until that is asked */
  ScMask *of_file, *merged; /* the last packed frame's mask, and that with the input's */
  ScRingMap *rings;
  double steps_ms;
};

void sc_runner_forget_input (ScRunner *runner);
