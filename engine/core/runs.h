/* Runs of strong pixels and the integer sums that spots are made from. Kernels include this too,
 * so every engine adds up a spot with the same code. */
#pragma once

#include "core/pixel.h"

#define SC_NO_SPOT UINT32_MAX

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
  uint32_t pixels;
  int32_t max;
  int32_t left, right, top, bottom; /* right and bottom are exclusive */
} ScSpotSums;

SC_SHARED_CODE ScWideSum
sc_wide_sum (int64_t value)
{
  const ScWideSum sum = { value >> 32, value & 0xffffffff };

  return sum;
}

SC_SHARED_CODE ScSpotSums
sc_spot_sums_empty (void)
{
  const ScSpotSums sums = { 0, { 0, 0 }, { 0, 0 }, 0, 0, 0, INT32_MIN, INT32_MAX, 0, INT32_MAX, 0 };

  return sums;
}

/* @row holds the pixels of the run's row. */
SC_SHARED_CODE ScSpotSums
sc_run_sums (ScRun run, const int32_t *row, ScSpotRule rule)
{
  ScSpotSums sums = sc_spot_sums_empty ();
  int64_t weighted_x = 0;

  for (int32_t x = run.begin; x < run.end; x++)
    {
      const int32_t value = row[x] >= rule.saturated_from ? rule.saturated_worth : row[x];

      sums.intensity += value;
      weighted_x += (int64_t) value * x;
      sums.plain_x += x;
      sums.max = value > sums.max ? value : sums.max;
    }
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
