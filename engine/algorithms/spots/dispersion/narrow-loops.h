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

  return (Sums){ value | (summed & COUNT_UNIT), sc_multiply_small (value, value) };
}

static void
slide (ScNarrowStrip *strip, uint32_t column, uint32_t count, uint32_t cap, const int32_t *entering,
       const int32_t *leaving)
{
  uint32_t *counted = strip->counted + column;
  uint32_t *squares = strip->squares + column;
  /* Counts without these bits are below the cap, and leave n as it is. */
  const uint32_t large = UINT32_MAX << (31 - __builtin_clz (cap));
  size_t i = 0;

  for (; i + SC_LANES <= count; i += SC_LANES)
    {
      const ScWords in = sc_load (entering + i);
      const ScWords out = sc_load (leaving + i);
      Sums change = { in - out, sc_multiply_small (in - out, in + out) };

      if (__builtin_expect (sc_has_any (in | out, large), 0))
        change = (Sums){ sums_of (in, cap).counted - sums_of (out, cap).counted,
                         sums_of (in, cap).squares - sums_of (out, cap).squares };
      sc_store (counted + i, sc_load (counted + i) + change.counted);
      sc_store (squares + i, sc_load (squares + i) + change.squares);
    }
  for (; i < count; i++)
    {
      const Sums in = sums_of (sc_splat ((uint32_t) entering[i]), cap);
      const Sums out = sums_of (sc_splat ((uint32_t) leaving[i]), cap);

      counted[i] += in.counted[0] - out.counted[0];
      squares[i] += in.squares[0] - out.squares[0];
    }
}

/* With three loads instead of seven, which would mostly cross cache lines. */
static inline ScWords
sum_seven (const uint32_t *centre)
{
  const ScWords own = sc_load (centre);
  const ScWords pairs = sc_load (centre - 4) + own;
  const ScWords ahead = own + sc_load (centre + 4);

  return own + SC_SHIFT_IN (pairs, ahead, 1)
         + (SC_SHIFT_IN (pairs, ahead, 2) + SC_SHIFT_IN (pairs, ahead, 3));
}

static inline __attribute__ ((always_inline)) Sums
sums_at (const ScNarrowStrip *strip, size_t x, size_t halo)
{
  if (halo == 3)
    return (Sums){ sum_seven (strip->counted + SC_NARROW_MARGIN + x),
                   sum_seven (strip->squares + SC_NARROW_MARGIN + x) };

  const size_t first = SC_NARROW_MARGIN + x - halo;
  Sums window = { sc_load (strip->counted + first), sc_load (strip->squares + first) };

  for (size_t c = 1; c <= 2 * halo; c++)
    {
      window.counted += sc_load (strip->counted + first + c);
      window.squares += sc_load (strip->squares + first + c);
    }
  return window;
}

typedef struct
{
  ScFloats n, s, spread, generous;
  ScInts is_cut;
} Window;

static inline __attribute__ ((always_inline)) Window
window_at (const ScNarrowStrip *strip, size_t x, size_t halo, ScNarrowRule rule)
{
  const Sums sums = sums_at (strip, x, halo);
  const ScFloats n = sc_to_floats (sums.counted >> SC_NARROW_SHIFT);
  const ScFloats spread = n * sc_to_floats (sums.squares);

  return (Window){ n, sc_to_floats (sums.counted & (COUNT_UNIT - 1)), spread,
                   spread * (1 + SC_NARROW_SLACK),
                   (ScInts) sums.squares > (int32_t) (rule.cap * rule.cap - 1) };
}

static inline __attribute__ ((always_inline)) void
judge (Window w, ScWords pixels, ScNarrowRule rule, bool extended, uint32_t bit,
       ScNarrowVerdict *verdict)
{
  const ScFloats bar = w.s * (w.s + (w.n - 1) * rule.gain + sc_sqrt (w.n - 1) * rule.spread);
  /* Exact up to the cap, and far above the limit for a pixel that is in no sum. */
  const ScFloats excess = w.n * sc_to_floats (pixels) - w.s;
  ScInts maybe = w.generous > bar;

  if (extended)
    verdict->sure |=
        sc_bits ((w.spread * (1 - SC_NARROW_SLACK) > bar) & (w.n >= rule.min_local) & ~w.is_cut)
        << bit;
  else
    maybe &= (excess > 0) & (excess * excess > w.s * w.n * rule.brightness);
  verdict->doubtful |= sc_bits (maybe | w.is_cut) << bit & ~verdict->sure;
}

/* The whole row is sieved first, since a branch on each vector would wait for its long sum. */
static inline __attribute__ ((always_inline)) void
screen_words (const ScNarrowStrip *strip, const int32_t *row, const int32_t *next, uint32_t n_words,
              ScNarrowRule rule, bool extended, ScNarrowVerdict *verdicts, size_t halo)
{
  uint32_t busy = 0;

  for (size_t word = 0; word < n_words; word++)
    {
      uint64_t valid = 0, sieved = 0;

#pragma GCC unroll 8
      for (size_t bit = 0; bit < 64; bit += SC_LANES)
        {
          const Window w = window_at (strip, word * 64 + bit, halo, rule);

          if (bit % 16 == 0)
            __builtin_prefetch (next + word * 64 + bit, 0, 2);
          if (extended)
            valid |= sc_bits ((ScInts) (sc_load (row + word * 64 + bit) + 1) > 0) << bit;
          sieved |= sc_bits ((w.generous > w.s * (w.s + w.n * rule.sieve)) | w.is_cut) << bit;
        }
      verdicts[word] = (ScNarrowVerdict){ valid, 0, sieved };
      busy |= (uint32_t) (sieved != 0) << word;
    }
  for (; busy != 0; busy &= busy - 1)
    {
      const size_t word = (size_t) __builtin_ctz (busy);
      ScNarrowVerdict verdict = { verdicts[word].valid, 0, 0 };

      for (uint64_t rest = verdicts[word].doubtful; rest != 0;)
        {
          const uint32_t bit = (uint32_t) __builtin_ctzll (rest) / SC_LANES * SC_LANES;

          judge (window_at (strip, word * 64 + bit, halo, rule), sc_load (row + word * 64 + bit),
                 rule, extended, bit, &verdict);
          rest &= ~(((UINT64_C (1) << SC_LANES) - 1) << bit);
        }
      verdicts[word] = verdict;
    }
}

static void
screen (const ScNarrowStrip *strip, const int32_t *row, const int32_t *next, uint32_t n_words,
        const ScDispersionParams *params, const ScNarrowRule *rule, bool extended,
        ScNarrowVerdict *verdicts)
{
  /* The usual window is unrolled. */
  if (params->kernel_size != 3)
    screen_words (strip, row, next, n_words, *rule, extended, verdicts,
                  (size_t) params->kernel_size);
  else if (extended)
    screen_words (strip, row, next, n_words, *rule, true, verdicts, 3);
  else
    screen_words (strip, row, next, n_words, *rule, false, verdicts, 3);
}
