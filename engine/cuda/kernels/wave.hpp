/* The three stages of a wave, for any window that slides down a block. */
#pragma once

#include "cuda/kernels/lanes.hpp"
#include "find/waves.h"

/* A Window has
 *   enter (y)                    adds row y to the sums;
 *   step (y, entering, leaving)  decides row y, then moves the sums one row down.
 * It takes rows that the wave doesn't read as empty. */
template <typename Window>
SC_DEVICE void
run_wave (const ScWave &wave, int32_t halo, Window &window)
{
  const ScRows priming = wave.reads[SC_STAGE_PRIMING];
  const ScRows main = wave.decides[SC_STAGE_MAIN];
  const ScRows drain = wave.decides[SC_STAGE_DRAIN];

  for (int32_t y = priming.begin; y < priming.end; y++)
    window.enter (y);
  for (int32_t y = main.begin; y < main.end; y++)
    window.step (y, y + halo + 1, y - halo);
  for (int32_t y = drain.begin; y < drain.end; y++)
    window.step (y, y + halo + 1, y - halo);
}
