/* The arithmetic of DIALS's two finders, shared by every engine. The tests are made in double and
 * bracketed as DIALS brackets them, which decides exact ties. */
#pragma once

#include "core/pixel.h"

#include <math.h>

#define SC_DISPERSION_MAX_KERNEL 50
/* From here on a pixel is tested, but stays out of every sum. */
#define SC_DISPERSION_LIMIT (1 << 24)
/* The extended finder's background window is wider by this on each side. */
#define SC_BACKGROUND_EXTRA 2

typedef struct
{
  double sigma_background, sigma_strong, threshold, gain, max_separation;
  int32_t kernel_size, min_local;
  bool is_extended;
  bool has_negatives; /* the frame may, which rules out narrow sums */
} ScDispersionParams;

SC_SHARED_CODE bool
sc_dispersion_valid (int32_t value)
{
  return value > -SC_DISPERSION_LIMIT && value != SC_SATURATED;
}

SC_SHARED_CODE bool
sc_dispersion_summed (int32_t value)
{
  return (uint32_t) value + (SC_DISPERSION_LIMIT - 1U) < 2U * SC_DISPERSION_LIMIT - 1;
}

/* The same for a frame without negative counts. */
SC_SHARED_CODE bool
sc_narrow_summed (int32_t value)
{
  return (uint32_t) value < SC_DISPERSION_LIMIT;
}

SC_SHARED_CODE bool
sc_is_dispersed (ScMoments window, const ScDispersionParams *params)
{
  const double n = (double) window.n;
  const double s = (double) window.sum;
  const double spread = n * (double) window.squares - s * s;

  if (window.n < params->min_local || window.sum < 0)
    return false;
  if (params->gain == 1)
    return spread - s * (n - 1) > (s * params->sigma_background) * sqrt (2 * (n - 1));
  return spread > (params->gain * s) * ((n - 1) + params->sigma_background * sqrt (2 * (n - 1)));
}

SC_SHARED_CODE bool
sc_is_bright (int32_t value, ScMoments window, const ScDispersionParams *params)
{
  const double excess = (double) (window.n * value - window.sum);

  return excess > 0 && window.sum >= 0
         && excess > params->sigma_strong
                         * sqrt ((params->gain * (double) window.sum) * (double) window.n);
}

/* The whole test of the plain finder. */
SC_SHARED_CODE bool
sc_dispersion_strong (int32_t value, ScMoments window, const ScDispersionParams *params)
{
  return sc_dispersion_valid (value) && value > params->threshold
         && sc_is_bright (value, window, params) && sc_is_dispersed (window, params);
}

SC_SHARED_CODE double
sc_background_mean (ScMoments background)
{
  return background.n >= 2 ? (double) background.sum / (double) background.n : 0;
}

/* The extended finder's last test, of a core pixel. */
SC_SHARED_CODE bool
sc_extended_strong (int32_t value, ScMoments background, const ScDispersionParams *params)
{
  const double mean = sc_background_mean (background);

  return value > params->threshold && background.sum >= 0
         && value >= mean + params->sigma_strong * sqrt (params->gain * mean);
}

/* A word of the core: its dispersed pixels with no quiet one within @reach. The masks have @stride
 * words a row. */
SC_SHARED_CODE uint64_t
sc_core_word (uint64_t dispersed, const uint64_t *quiet, uint32_t stride, uint32_t height,
              uint32_t word, uint32_t y, uint32_t reach)
{
  uint64_t before = 0, here = 0, after = 0;

  if (dispersed == 0)
    return 0;
  for (uint32_t row = y > reach ? y - reach : 0; row <= y + reach && row < height; row++)
    {
      before |= word > 0 ? quiet[row * stride + word - 1] : 0;
      here |= quiet[row * stride + word];
      after |= word + 1 < stride ? quiet[row * stride + word + 1] : 0;
    }
  dispersed &= ~here;
  for (uint32_t shift = 1; shift <= reach; shift++)
    dispersed &= ~(here << shift | before >> (64 - shift) | here >> shift | after << (64 - shift));
  return dispersed;
}

/* Narrow sums. Small windows are summed in two 32-bit words, n · 2^21 + S and Q, over values cut
 * off at a cap that keeps Q within 31 bits. If Q is below the cap's square, no value was cut and
 * the sums are exact; the rare other windows are summed afresh.
 *
 * A window is dispersed if n·Q > S · (S + g·(n − 1) + g·σ·√(2(n − 1))). In float32 both sides are
 * within 2^-20 of that, so outside SC_NARROW_SLACK they settle it. */
#define SC_NARROW_MAX_KERNEL 7
#define SC_NARROW_SHIFT 21
#define SC_NARROW_SLACK 0x1p-17F

typedef struct
{
  uint32_t cap;
  float gain, spread; /* g, and g·σ·√2 */
  float brightness;   /* a little under sigma_strong² · g */
  /* A first sieve needs no root: the right side is at least S · (S + n · @sieve), since the factor
   * over n is least at one end of n's range. */
  float sieve;
  float min_local;
  int32_t threshold;
} ScNarrowRule;

static inline ScNarrowRule
sc_narrow_rule (const ScDispersionParams *params)
{
  const int32_t side = 2 * params->kernel_size + 1;
  const double most = side * side;
  const double spread = params->gain * params->sigma_background * sqrt (2.0);
  const ScNarrowRule rule = {
    (uint32_t) (46340 / side),
    (float) params->gain,
    (float) spread,
    (float) (params->sigma_strong * params->sigma_strong * params->gain) * (1 - SC_NARROW_SLACK),
    (float) fmin ((params->gain + spread) / 2,
                  (params->gain * (most - 1) + spread * sqrt (most - 1)) / most)
        * (1 - SC_NARROW_SLACK),
    (float) params->min_local,
    (int32_t) fmin (params->threshold, INT32_MAX),
  };

  return rule;
}

SC_SHARED_CODE ScMoments
sc_narrow_moments (uint32_t counted, uint32_t squares)
{
  const ScMoments window = { counted >> SC_NARROW_SHIFT, counted & ((1U << SC_NARROW_SHIFT) - 1),
                             squares };

  return window;
}
