/* The arithmetic of the finders that take a threshold from each ring about the beam, shared by
 * every engine. Ring sums are exact integers, and the code that turns them into levels uses only
 * operations that IEEE 754 rounds alike everywhere. */
#pragma once

#include "core/runs.h"

#include <float.h>
#include <math.h>

/* In a ring map: a pixel that is not used. */
#define SC_NO_RING UINT16_MAX
#define SC_ADAPTIVE_MIN_PIXELS 30
/* Above this mean, a Poisson quantile comes from its series in 1/√mean. */
#define SC_POISSON_SUMMED_UP_TO 1e6

typedef enum
{
  SC_RINGS_PEAKFINDER8,
  SC_RINGS_ADAPTIVE,
} ScRingKind;

typedef struct
{
  ScRingKind kind;
  double beam_x, beam_y;
  bool has_panels; /* then only the map has a pixel's ring, and the map's first ring is empty */

  /* peakfinder8 */
  float min_res, max_res, threshold, min_snr;
  int32_t background_radius;
  uint32_t max_peaks;

  /* adaptive */
  double false_pixels;
} ScRingParams;

/* For the adaptive finder: the chance that one pixel of noise may pass, and its normal deviate. */
typedef struct
{
  double p, z;
} ScTail;

typedef struct
{
  int64_t n, sum;
  ScWideSum squares;
} ScRingSums;

typedef struct
{
  int32_t lowest, highest; /* the values that the next round counts */
  int32_t strong_above;
  uint32_t n; /* the pixels that this came from */
  float mean, deviation, threshold;
} ScRingLevel;

/* What an engine holds in its own memory. Both pitches are in pixels. */
typedef struct
{
  const int32_t *pixels;
  const uint16_t *rings;
  uint32_t pitch, ring_pitch, width, height;
  uint32_t first_ring; /* the number of the map's ring 0 */
  const ScRingLevel *levels;
} ScRingScene;

/* The ring of a pixel, and for peakfinder8 its @radius. That cuts each offset to a whole number, as
 * CrystFEL does. */
SC_SHARED_CODE uint32_t
sc_ring_of (const ScRingParams *params, double x, double y, float *radius)
{
  const bool cuts = params->kind == SC_RINGS_PEAKFINDER8;
  const double dx = cuts ? (double) (int32_t) (x - params->beam_x) : x + 0.5 - params->beam_x;
  const double dy = cuts ? (double) (int32_t) (y - params->beam_y) : y + 0.5 - params->beam_y;
  const double distance = sqrt (dx * dx + dy * dy);

  *radius = (float) distance;
  return cuts ? (uint32_t) lrintf (*radius) : (uint32_t) (distance / 2);
}

SC_SHARED_CODE bool
sc_ring_valid (ScRingKind kind, int32_t value)
{
  return value != SC_SATURATED && value > (kind == SC_RINGS_PEAKFINDER8 ? -1 : SC_MASKED);
}

SC_SHARED_CODE bool
sc_ring_counts (const ScRingLevel *level, int32_t value)
{
  return value >= level->lowest && value <= level->highest;
}

SC_SHARED_CODE bool
sc_ring_strong (ScRingKind kind, const ScRingLevel *level, int32_t value)
{
  return value == SC_SATURATED ? kind == SC_RINGS_ADAPTIVE
                               : value > level->strong_above && sc_ring_valid (kind, value);
}

SC_SHARED_CODE ScRingSums
sc_ring_sums_of (int32_t value)
{
  const ScRingSums sums = { 1, value, sc_wide_sum ((int64_t) value * value) };

  return sums;
}

/* @sign is 1 or −1. */
SC_SHARED_CODE void
sc_ring_sums_add (ScRingSums *total, ScRingSums part, int64_t sign)
{
  total->n += sign * part.n;
  total->sum += sign * part.sum;
  total->squares.high += sign * part.squares.high;
  total->squares.low += sign * part.squares.low;
}

SC_SHARED_CODE uint32_t
sc_ring_rounds (ScRingKind kind)
{
  return kind == SC_RINGS_PEAKFINDER8 ? 5 : 3;
}

/* The highest count that, as a float32, is at most @limit, or with @strictly is below it; −1 if
 * none is. */
SC_SHARED_CODE int32_t
sc_highest_count (float limit, bool strictly)
{
  int64_t count = !(limit >= 0)     ? -1
                  : limit > 0x1p31F ? INT32_MAX - 1
                                    : (int64_t) limit + (limit >= 0x1p24F ? 128 : 0);

  count = count < INT32_MAX ? count : INT32_MAX - 1;
  while (count >= 0 && (strictly ? (float) count >= limit : (float) count > limit))
    count--;
  return (int32_t) count;
}

SC_SHARED_CODE ScRingLevel
sc_peakfinder8_level (float low, float high)
{
  const ScRingLevel level = { sc_highest_count (low, false) + 1,
                              sc_highest_count (high, true),
                              sc_highest_count (high, false),
                              0,
                              0,
                              0,
                              high };

  return level;
}

/* Before the first round. */
SC_SHARED_CODE ScRingLevel
sc_ring_first_level (ScRingKind kind)
{
  const ScRingLevel open = { SC_MASKED + 1, SC_SATURATED - 1, SC_SATURATED - 1, 0, 0, 0, INFINITY };

  return kind == SC_RINGS_PEAKFINDER8 ? sc_peakfinder8_level (-1e9F, 1e9F) : open;
}

/* The smallest k with P(X ≥ k) ≤ p for Poisson's X. Terms are taken relative to the largest, which
 * needs no exp(). */
SC_SHARED_CODE double
sc_poisson_threshold (double mean, ScTail tail)
{
  const double mode = floor (mean);
  const double negligible = tail.p * 0x1p-40;
  double total = 1;
  double term = 1;
  double beyond = 0;
  double k = mode;

  if (tail.p >= 1)
    return 0;
  if (mean > SC_POISSON_SUMMED_UP_TO)
    return ceil (mean + tail.z * sqrt (mean) + (tail.z * tail.z - 1) / 6 + 0.5);
  for (; k > 0 && term > 0x1p-60; k--)
    total += term *= k / mean;
  for (term = 1, k = mode; term > negligible; k++)
    total += term *= mean / (k + 1);
  for (; k >= 0 && beyond + term <= tail.p * total; k--)
    {
      beyond += term;
      term *= k / mean;
    }
  return k + 1;
}

SC_SHARED_CODE ScRingLevel
sc_adaptive_level (ScRingSums sums, ScTail tail)
{
  const ScInt128 squares = (ScInt128) sums.squares.high * (INT64_C (1) << 32) + sums.squares.low;
  const ScInt128 spread = squares * sums.n - (ScInt128) sums.sum * sums.sum;
  const double n = (double) sums.n;
  ScRingLevel level = sc_ring_first_level (SC_RINGS_ADAPTIVE);

  if (sums.n < SC_ADAPTIVE_MIN_PIXELS)
    return level;

  const double mean = (double) sums.sum / n;
  const double deviation =
      sqrt ((double) (uint64_t) (spread >> 64) * 0x1p64 + (double) (uint64_t) spread) / n;
  const double threshold =
      fmax (sc_poisson_threshold (fmax (mean, 1 / n), tail), floor (mean + tail.z * deviation) + 1);
  level.highest = level.strong_above = (int32_t) fmin (threshold - 1, SC_SATURATED - 1.0);
  level.mean = (float) mean;
  level.deviation = (float) deviation;
  level.threshold = (float) threshold;
  return level;
}

/* One round, given the sums of the pixels that the last level counts. */
SC_SHARED_CODE ScRingLevel
sc_ring_next_level (const ScRingParams *params, ScTail tail, ScRingSums sums)
{
  ScRingLevel level = sc_peakfinder8_level (FLT_MIN, FLT_MAX);

  if (params->kind == SC_RINGS_ADAPTIVE)
    level = sc_adaptive_level (sums, tail);
  else if (sums.n > 0)
    {
      const float mean = (float) sums.sum / (float) sums.n;
      const float variance =
          (float) ((double) sums.squares.high * 0x1p32 + (double) sums.squares.low) / (float) sums.n
          - mean * mean;
      const float deviation = variance < 0 ? variance : sqrtf (variance);

      level = sc_peakfinder8_level (mean - params->min_snr * deviation,
                                    fmaxf (mean + params->min_snr * deviation, params->threshold));
      level.mean = mean;
      level.deviation = deviation;
    }
  level.n = (uint32_t) sums.n;
  return level;
}

/* On the host, once a frame. @totals are those of all valid pixels. */
static inline ScTail
sc_ring_tail (const ScRingParams *params, const ScRingSums *totals, uint32_t n_rings)
{
  int64_t valid = 0;
  double low = -40, high = 40;

  for (uint32_t ring = 0; ring < n_rings; ring++)
    valid += totals[ring].n;

  const double p = params->false_pixels / fmax ((double) valid, 1);
  for (int32_t step = 0; step < 60; step++)
    *(erfc ((low + high) / 2 / sqrt (2.0)) / 2 > p ? &low : &high) = (low + high) / 2;

  const ScTail tail = { p, high };
  return tail;
}

/* The tuned engines sum every valid pixel once. Each round then only takes away the pixels outside
 * their ring's range, and skips the cells that can hold none. */
#define SC_CELL_SIDE 8U

typedef struct
{
  int32_t least, most;            /* of its valid pixels; @most also of saturated ones */
  uint16_t first_ring, last_ring; /* the first is above the last if it has none */
} ScRingCell;

/* Whether it may hold a pixel that a round leaves out, or with @marking one that is strong. */
SC_SHARED_CODE bool
sc_cell_is_busy (ScRingCell cell, const ScRingLevel *levels, bool marking)
{
  bool busy = false;

  for (uint32_t ring = cell.first_ring; ring <= cell.last_ring; ring++)
    busy |= marking ? cell.most > levels[ring].strong_above
                    : (cell.most > levels[ring].highest) | (cell.least < levels[ring].lowest);
  return busy;
}
