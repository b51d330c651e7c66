/* The inner loops of the tuned classic finder, one set for each instruction set. They work on a
 * strip of columns whose sums fit the first-level cache. */
#pragma once

#include "algorithms/spots/classic/rule.h"

#include <stdalign.h>

#define SC_STRIP_WORDS 16 /* mask words, of 64 pixels each */
#define SC_STRIP_MARGIN 32
#define SC_STRIP_COLUMNS (SC_STRIP_WORDS * 64 + 2 * SC_STRIP_MARGIN)

/* Per-column sums over the window's rows. The strip's first pixel is column SC_STRIP_MARGIN.
 * Unsigned, because a partly updated sum may wrap. */
typedef struct
{
  alignas (64) uint32_t n[SC_STRIP_COLUMNS];
  alignas (64) uint32_t sum[SC_STRIP_COLUMNS];
  alignas (64) uint64_t squares[SC_STRIP_COLUMNS];
} ScStrip;

typedef struct
{
  /* Adds the valid pixels of @entering to @count columns from @column on, and takes those of
   * @leaving away. @next is a row worth prefetching. */
  void (*slide) (ScStrip *strip, uint32_t column, uint32_t count, const int32_t *entering,
                 const int32_t *leaving, const int32_t *next);

  /* Finds the strong pixels of @row in the @words whose bits are set. Those set in @strong already
   * are left out of the sums and stay set. */
  void (*decide) (const ScStrip *strip, const int32_t *row, uint32_t words, ScClassicParams params,
                  uint64_t *strong);
} ScStripOps;

extern const ScStripOps sc_strip_portable;
extern const ScStripOps sc_strip_avx2;
extern const ScStripOps sc_strip_avx512;

/* AVX-512 shares it. */
void sc_strip_decide_avx2 (const ScStrip *strip, const int32_t *row, uint32_t words,
                           ScClassicParams params, uint64_t *strong);

/* @weight is 1 to add a pixel and −1 to take it away. */
static inline void
sc_strip_count (ScStrip *strip, uint32_t column, int32_t value, int32_t weight)
{
  if (!sc_classic_valid (value))
    return;
  strip->n[column] += (uint32_t) weight;
  strip->sum[column] += (uint32_t) (weight * value);
  strip->squares[column] += (uint64_t) ((int64_t) weight * value * value);
}

static inline ScMoments
sc_strip_total (const ScStrip *strip, uint32_t column, uint32_t count)
{
  const uint32_t *n = strip->n + column;
  const uint32_t *sum = strip->sum + column;
  const uint64_t *squares = strip->squares + column;
  uint32_t pixels = 0;
  ScMoments total = { 0, 0, 0 };

  for (uint32_t c = 0; c < count; c++)
    {
      pixels += n[c];
      total.sum += (int32_t) sum[c];
      total.squares += (int64_t) squares[c];
    }
  total.n = pixels;
  return total;
}

/* Those of a word's @candidates that pass the exact test. */
static inline uint64_t
sc_strip_confirm (const ScStrip *strip, const int32_t *row, uint32_t word, uint64_t candidates,
                  int32_t snr_milli)
{
  uint64_t strong = candidates;

  for (; snr_milli != 0 && candidates != 0; candidates &= candidates - 1)
    {
      const uint32_t bit = (uint32_t) __builtin_ctzll (candidates);
      const uint32_t x = word * 64 + bit;
      const int32_t value = row[x];

      if (value >= SC_CLASSIC_LIMIT)
        continue;

      /* 32 columns vectorise, where 31 don't. */
      const uint32_t left = SC_STRIP_MARGIN + x - SC_CLASSIC_HALO;
      const ScMoments wide = sc_strip_total (strip, left, SC_CLASSIC_WINDOW + 1);
      const ScMoments extra = sc_strip_total (strip, left + SC_CLASSIC_WINDOW, 1);
      const ScMoments around = { wide.n - extra.n - 1, wide.sum - extra.sum - value,
                                 wide.squares - extra.squares - (int64_t) value * value };
      strong ^= (uint64_t) !sc_classic_stands_out (value, around, snr_milli) << bit;
    }
  return strong;
}
