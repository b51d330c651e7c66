/* Runs of strong pixels and the integer sums that spots are made from. Kernels include this too,
 * so every engine adds up a spot with the same code. */
#pragma once

#include "core/pixel.h"

#define SC_NO_SPOT UINT32_MAX
#define SC_NO_PLACE UINT32_MAX

/* Pixels [begin, end) of row y. */
typedef struct
{
  uint16_t y, begin, end;
  uint16_t zero; /* leaves no padding to be copied uninitialised */
  uint32_t spot; /* an index into the spot list, or SC_NO_SPOT if a filter removed it */
} ScRun;

/* How strong pixels become spots. */
typedef struct
{
  uint32_t min_pixels, max_pixels;
  int32_t saturated_from;  /* pixels of this value or more… */
  int32_t saturated_worth; /* …count as this */
  bool edges_only;         /* pixels that touch by a corner are not joined */
} ScSpotRule;

/* A sum of up to 2^75, in two parts that 64-bit atomics can add: high · 2^32 + low. */
typedef struct
{
  int64_t high, low;
} ScWideSum;

typedef struct
{
  int64_t intensity;
  ScWideSum weighted_x, weighted_y;
  int64_t plain_x, plain_y;
  int64_t peak; /* the highest sc_peak_key() */
  uint32_t pixels;
  uint32_t first_inner; /* the first place that is not on the frame's rim, or SC_NO_PLACE */
  int32_t left, right, top, bottom; /* right and bottom are exclusive */
} ScSpotSums;

SC_SHARED_CODE ScWideSum
sc_wide_sum (int64_t value)
{
  const ScWideSum sum = { value >> 32, value & 0xffffffff };

  return sum;
}

/* A pixel as one number that orders by row, then column. */
SC_SHARED_CODE uint32_t
sc_place (uint32_t x, uint32_t y)
{
  return y << 16 | x;
}

SC_SHARED_CODE uint32_t
sc_place_x (uint32_t place)
{
  return place & 0xffff;
}

SC_SHARED_CODE uint32_t
sc_place_y (uint32_t place)
{
  return place >> 16;
}

/* Highest for the largest value, and among equals for the first. */
SC_SHARED_CODE int64_t
sc_peak_key (int32_t value, uint32_t place)
{
  return value * (INT64_C (1) << 32) + (UINT32_MAX - place);
}

SC_SHARED_CODE bool
sc_size_passes (ScSpotRule rule, uint32_t pixels)
{
  return pixels >= rule.min_pixels && pixels <= rule.max_pixels;
}

/* How many columns past its ends a run reaches in the next row. */
SC_SHARED_CODE int32_t
sc_run_reach (ScSpotRule rule)
{
  return rule.edges_only ? 0 : 1;
}

SC_SHARED_CODE ScSpotSums
sc_spot_sums_empty (void)
{
  const ScSpotSums sums = { 0, { 0, 0 },    { 0, 0 },  0, 0,         INT64_MIN,
                            0, SC_NO_PLACE, INT32_MAX, 0, INT32_MAX, 0 };

  return sums;
}

/* @row holds the pixels of the run's row, in a frame of @width × @height. */
SC_SHARED_CODE ScSpotSums
sc_run_sums (ScRun run, const int32_t *row, ScSpotRule rule, uint32_t width, uint32_t height)
{
  const uint32_t inner = run.begin > 0 ? run.begin : 1;
  ScSpotSums sums = sc_spot_sums_empty ();
  int64_t weighted_x = 0;

  for (int32_t x = run.begin; x < run.end; x++)
    {
      const int32_t value = row[x] >= rule.saturated_from ? rule.saturated_worth : row[x];
      const int64_t key = sc_peak_key (value, sc_place ((uint32_t) x, run.y));

      sums.intensity += value;
      weighted_x += (int64_t) value * x;
      sums.plain_x += x;
      sums.peak = key > sums.peak ? key : sums.peak;
    }
  if (run.y > 0 && run.y + 1U < height && inner < run.end && inner + 1 < width)
    sums.first_inner = sc_place (inner, run.y);
  sums.pixels = (uint32_t) (run.end - run.begin);
  sums.weighted_x = sc_wide_sum (weighted_x);
  sums.weighted_y = sc_wide_sum (sums.intensity * run.y);
  sums.plain_y = (int64_t) sums.pixels * run.y;
  sums.left = run.begin;
  sums.right = run.end;
  sums.top = run.y;
  sums.bottom = run.y + 1;
  return sums;
}
