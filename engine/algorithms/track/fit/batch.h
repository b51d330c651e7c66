/* One track of a batch, from its input to its output: the one source of every engine's fits. */
#pragma once

#include "algorithms/track/fit/broken-line.h"
#include "algorithms/track/fit/riemann.h"
#include "algorithms/track/request.h"

/* Where t is among a fit's numbers. */
#define SC_FIT_SLOPE_NUMBER 4U

SC_SHARED_CODE void
sc_fit_in_batch (const ScFitRequest *batch, uint32_t track, ScFitMethod method, uint32_t n)
{
  const double *input = batch->input + track;
  const size_t step = batch->count;
  ScHit hits[SC_MAX_HITS];
  ScFit fit;
  double numbers[SC_FIT_NUMBERS];
  bool is_sound = input[0] > 0;

  SC_EACH (i, 0, n)
    {
      const double *own = input + (1 + i * SC_HIT_NUMBERS) * step;
      const ScHit hit = { own[0],
                          own[step],
                          own[2 * step],
                          (float) own[3 * step],
                          (float) own[4 * step],
                          (float) own[5 * step],
                          (float) own[6 * step],
                          (float) own[7 * step],
                          (float) own[8 * step] };

      hits[i] = hit;
      is_sound =
          is_sound
          && fabs (hit.x + hit.y + hit.z + hit.xx + hit.xy + hit.yy + hit.xz + hit.yz + hit.zz)
                 < INFINITY;
      SC_EACH (j, 0, SC_MAX_HITS)
        if (j < i)
          is_sound = is_sound && (hit.x != hits[j].x || hit.y != hits[j].y);
    }
  if (method == SC_FIT_RIEMANN)
    sc_riemann_fit (hits, input[0], &fit, n);
  else
    sc_broken_line_fit (hits, input[0], &fit, n);
  memcpy (numbers, &fit, sizeof fit);
  SC_EACH (i, 0, SC_FIT_NUMBERS)
    is_sound = is_sound
               && (i == SC_FIT_SLOPE_NUMBER ? fabs (numbers[i]) <= INFINITY
                                            : fabs (numbers[i]) < INFINITY);
  SC_EACH (i, 0, SC_FIT_NUMBERS)
    batch->output[i * step + track] = is_sound ? numbers[i] : 0;
}
