/* The classic finder's arithmetic, shared by the tuned CPU finder and the kernels. The reference
 * has its own. */
#pragma once

#include "core/pixel.h"

#include <math.h>

#define SC_CLASSIC_HALO 15
#define SC_CLASSIC_WINDOW 31
#define SC_CLASSIC_MIN_BACKGROUND 100

/* From this size on a value is saturated or masked, which keeps a window's squares in 64 bits. */
#define SC_CLASSIC_LIMIT (1 << 26)

typedef struct
{
  int32_t snr_milli;
  int32_t count_threshold;
} ScClassicParams;

SC_SHARED_CODE bool
sc_classic_valid (int32_t value)
{
  return (uint32_t) value + (SC_CLASSIC_LIMIT - 1U) < 2U * SC_CLASSIC_LIMIT - 1U;
}

/* The value that a pixel must exceed to be strong; a saturated one always does. */
SC_SHARED_CODE int32_t
sc_classic_floor (ScClassicParams params)
{
  return params.count_threshold < SC_CLASSIC_LIMIT ? params.count_threshold : SC_CLASSIC_LIMIT - 1;
}

/* The exact signal-to-noise test of a valid pixel against its window without it. */
SC_SHARED_CODE bool
sc_classic_stands_out (int32_t value, ScMoments around, int32_t snr_milli)
{
  const int64_t excess = value * around.n - around.sum;

  if (snr_milli == 0)
    return true;
  if (around.n < SC_CLASSIC_MIN_BACKGROUND || excess <= 0)
    return false;

  const ScInt128 spread = (ScInt128) around.n * around.squares - (ScInt128) around.sum * around.sum;
  const int64_t scaled = excess * 1000;
  const int64_t snr_squared = (int64_t) snr_milli * snr_milli;
  return (ScInt128) scaled * scaled > spread * snr_squared;
}

/* The screen: one bound that rejects nearly every pixel of an aligned group of 8 columns.
 *
 * The windows of all 8 contain the 24 columns of the group and its two neighbours (the core), and
 * at most B = 7 · 31 pixels besides. Whatever those hold, a pixel that passes the test at SNR k has
 *
 *     v > (S + √(g · (N·Q − S²))) / N,   g = (k²(N − 1) − B) / (N + B + k²)
 *
 * with N, S and Q taken over the core; docs/algorithms.md derives it. The sums arrive as float32
 * with a relative error under 2^-21. SC_SCREEN_SLACK outweighs that while g ≥ SC_SCREEN_MIN_GAIN,
 * so the bound only errs downwards. Pixels above it get the exact test. */
#define SC_SCREEN_GROUP 8
#define SC_SCREEN_OUTSIDE 217.0F
#define SC_SCREEN_SLACK 0x1p-17F
#define SC_SCREEN_MIN_GAIN 0.0625F

SC_SHARED_CODE float
sc_screen_snr_squared (ScClassicParams params)
{
  const float snr = (float) params.snr_milli * 0.001F;

  return snr * snr * (1 - SC_SCREEN_SLACK);
}

/* A GPU's quick forms are within 2^-22. */
#ifdef __CUDA_ARCH__
#define SC_SCREEN_DIVIDE(a, b) __fdividef (a, b)
#define SC_SCREEN_ROOT(a) ((a) *rsqrtf (a))
#else
#define SC_SCREEN_DIVIDE(a, b) ((a) / (b))
#define SC_SCREEN_ROOT(a) sqrtf (a)
#endif

/* No pixel of the group at or below the result is strong. */
SC_SHARED_CODE int32_t
sc_screen_limit (float n, float sum, float squares, float snr_squared, int32_t least)
{
  const float gain = SC_SCREEN_DIVIDE (snr_squared * (n - 1) - SC_SCREEN_OUTSIDE,
                                       n + SC_SCREEN_OUTSIDE + snr_squared);
  const float spread = gain * (n * squares * (1 - SC_SCREEN_SLACK) - sum * sum);
  const float reach = spread > 0x1p-20F ? SC_SCREEN_ROOT (spread) : 0;
  const float bound =
      gain < SC_SCREEN_MIN_GAIN
          ? -1
          : SC_SCREEN_DIVIDE (sum + reach - (fabsf (sum) + reach) * SC_SCREEN_SLACK, n);
  const int32_t limit = bound < (float) SC_CLASSIC_LIMIT ? (int32_t) bound : SC_CLASSIC_LIMIT - 1;

  return limit > least ? limit : least;
}
