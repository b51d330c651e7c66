#include "algorithms/spots/classic/strip.h"

static void
slide (ScStrip *restrict strip, uint32_t column, uint32_t count, const int32_t *restrict entering,
       const int32_t *restrict leaving, const int32_t *next)
{
  uint32_t *n = strip->n + column;
  uint32_t *sum = strip->sum + column;
  uint64_t *squares = strip->squares + column;

  __builtin_prefetch (next);
  for (uint32_t i = 0; i < count; i++)
    {
      const int32_t enters = sc_classic_valid (entering[i]);
      const int32_t leaves = sc_classic_valid (leaving[i]);
      const int32_t in = entering[i] & -enters;
      const int32_t out = leaving[i] & -leaves;

      n[i] += (uint32_t) (enters - leaves);
      sum[i] += (uint32_t) (in - out);
      squares[i] += (uint64_t) ((int64_t) (in - out) * (in + out));
    }
}

static uint64_t
group_above (const int32_t *group, int32_t limit)
{
  uint64_t bits = 0;

  for (uint32_t i = 0; i < SC_SCREEN_GROUP; i++)
    bits |= (uint64_t) (group[i] > limit) << i;
  return bits;
}

static void
decide (const ScStrip *strip, const int32_t *row, uint32_t words, ScClassicParams params,
        uint64_t *strong)
{
  const int32_t least = sc_classic_floor (params);
  const float snr_squared = sc_screen_snr_squared (params);

  for (; words != 0; words &= words - 1)
    {
      const uint32_t word = (uint32_t) __builtin_ctz (words);
      uint64_t candidates = 0;

      for (uint32_t x = word * 64; x < word * 64 + 64; x += SC_SCREEN_GROUP)
        {
          if (group_above (row + x, least) == 0)
            continue;

          const ScMoments core =
              sc_strip_total (strip, SC_STRIP_MARGIN + x - SC_SCREEN_GROUP, 3 * SC_SCREEN_GROUP);
          const int32_t limit = sc_screen_limit ((float) core.n, (float) core.sum,
                                                 (float) core.squares, snr_squared, least);
          candidates |= group_above (row + x, limit) << (x % 64);
        }
      strong[word] |=
          sc_strip_confirm (strip, row, word, candidates & ~strong[word], params.snr_milli);
    }
}

const ScStripOps sc_strip_portable = { slide, decide };
