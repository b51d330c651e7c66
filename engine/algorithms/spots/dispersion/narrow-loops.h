/* The body of narrow.h's operations, for the vectors of whichever file includes it. */
#pragma once

#include "algorithms/spots/dispersion/narrow.h"
#include "core/simd.h"

#define COUNT_UNIT (1U << SC_NARROW_SHIFT)

typedef struct
{
  ScWords counted, squares;
} Sums;

static inline Sums
sums_of (ScWords pixels, uint32_t cap)
{
  const ScWords summed = (ScWords) (pixels >> 24 == 0);
  const ScWords value = sc_min (pixels, sc_splat (cap)) & summed;

  return (Sums){ value | (summed & COUNT_UNIT), sc_square_small (value) };
}

static void
slide (ScNarrowStrip *strip, uint32_t column, uint32_t count, uint32_t cap, const int32_t *entering,
       const int32_t *leaving, const int32_t *next)
{
  uint32_t *counted = strip->counted + column;
  uint32_t *squares = strip->squares + column;
  size_t i = 0;

  for (; i + SC_LANES <= count; i += SC_LANES)
    {
      const Sums in = sums_of (sc_load (entering + i), cap);
      const Sums out = sums_of (sc_load (leaving + i), cap);

      __builtin_prefetch (next + i, 0, 2);
      sc_store (counted + i, sc_load (counted + i) + in.counted - out.counted);
      sc_store (squares + i, sc_load (squares + i) + in.squares - out.squares);
    }
  for (; i < count; i++)
    {
      const Sums in = sums_of (sc_splat ((uint32_t) entering[i]), cap);
      const Sums out = sums_of (sc_splat ((uint32_t) leaving[i]), cap);

      counted[i] += in.counted[0] - out.counted[0];
      squares[i] += in.squares[0] - out.squares[0];
    }
}

static inline __attribute__ ((always_inline)) Sums
windows_at (const ScNarrowStrip *strip, size_t x, size_t halo)
{
  const size_t first = SC_NARROW_MARGIN + x - halo;
  Sums window = { sc_load (strip->counted + first), sc_load (strip->squares + first) };

#pragma GCC unroll 6
  for (size_t c = 1; c <= 2 * halo; c++)
    {
      window.counted += sc_load (strip->counted + first + c);
      window.squares += sc_load (strip->squares + first + c);
    }
  return window;
}

static inline __attribute__ ((always_inline)) void
screen_words (const ScNarrowStrip *strip, const int32_t *row, uint32_t n_words, ScNarrowRule rule,
              bool extended, ScNarrowVerdict *verdicts, size_t halo)
{

  const int32_t exact_below = (int32_t) (rule.cap * rule.cap);

  for (size_t word = 0; word < n_words; word++)
    {
      ScNarrowVerdict verdict = { 0, 0, 0 };

      for (size_t bit = 0; bit < 64; bit += SC_LANES)
        {
          const Sums window = windows_at (strip, word * 64 + bit, halo);
          const ScWords pixels = sc_load (row + word * 64 + bit);
          const ScFloats n = sc_to_floats (window.counted >> SC_NARROW_SHIFT);
          const ScFloats s = sc_to_floats (window.counted & (COUNT_UNIT - 1));
          const ScFloats spread = n * sc_to_floats (window.squares);
          const ScFloats generous = spread * (1 + SC_NARROW_SLACK);
          const uint64_t cut = sc_bits ((ScInts) window.squares >= exact_below);

          if (extended)
            verdict.valid |= sc_bits ((ScInts) (pixels + 1) > 0) << bit;
          if (__builtin_expect ((sc_bits (generous > s * (s + n * rule.sieve)) | cut) == 0, 1))
            continue;

          const ScFloats bar = s * (s + (n - 1) * rule.gain + sc_sqrt (n - 1) * rule.spread);
          uint64_t maybe = sc_bits (generous > bar);
          if (extended)
            verdict.sure |=
                (sc_bits ((spread * (1 - SC_NARROW_SLACK) > bar) & (n >= rule.min_local)) & ~cut)
                << bit;
          else
            {
              /* Exact up to the cap, and far above the limit for a pixel that is in no sum. */
              const ScFloats excess = n * sc_to_floats (pixels) - s;

              maybe &= sc_bits ((excess > 0) & (excess * excess > s * n * rule.brightness));
            }
          verdict.doubtful |= (maybe | cut) << bit;
        }
      verdict.doubtful &= ~verdict.sure;
      verdicts[word] = verdict;
    }
}

static void
screen (const ScNarrowStrip *strip, const int32_t *row, uint32_t n_words,
        const ScDispersionParams *params, const ScNarrowRule *rule, bool extended,
        ScNarrowVerdict *verdicts)
{
  /* The usual window is unrolled. */
  if (params->kernel_size != 3)
    screen_words (strip, row, n_words, *rule, extended, verdicts, (size_t) params->kernel_size);
  else if (extended)
    screen_words (strip, row, n_words, *rule, true, verdicts, 3);
  else
    screen_words (strip, row, n_words, *rule, false, verdicts, 3);
}
