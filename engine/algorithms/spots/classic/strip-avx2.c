#include "algorithms/spots/classic/strip.h"

#include <immintrin.h>

#define GROUPS (SC_STRIP_COLUMNS / SC_SCREEN_GROUP)
#define MARGIN_GROUPS (SC_STRIP_MARGIN / SC_SCREEN_GROUP)

/* The sums of each group of 8 columns. */
typedef struct
{
  float n[GROUPS], sum[GROUPS], squares[GROUPS];
} Groups;

static inline __m256i
load (const void *from)
{
  return _mm256_loadu_si256 (from);
}

static inline void
store (void *to, __m256i value)
{
  _mm256_storeu_si256 (to, value);
}

/* The absolute value of SC_MASKED keeps its sign bit, so it fails too. */
static inline __m256i
valid_lanes (__m256i values)
{
  return _mm256_cmpeq_epi32 (_mm256_srli_epi32 (_mm256_abs_epi32 (values), 26),
                             _mm256_setzero_si256 ());
}

static inline void
add_to (void *sums, __m256i change)
{
  store (sums, _mm256_add_epi32 (load (sums), change));
}

static inline void
add_wide_to (uint64_t *sums, __m256i change)
{
  store (sums, _mm256_add_epi64 (load (sums), change));
}

static inline void
slide_any (ScStrip *strip, size_t column, __m256i entering, __m256i leaving)
{
  /* Puts columns 0 to 3 in the even lanes, which the widening multiply reads. */
  const __m256i spread = _mm256_setr_epi32 (0, 4, 1, 5, 2, 6, 3, 7);
  const __m256i enters = valid_lanes (entering);
  const __m256i leaves = valid_lanes (leaving);
  const __m256i in = _mm256_and_si256 (entering, enters);
  const __m256i out = _mm256_and_si256 (leaving, leaves);
  const __m256i change = _mm256_sub_epi32 (in, out);
  /* in² − out² as one product. */
  const __m256i a = _mm256_permutevar8x32_epi32 (change, spread);
  const __m256i b = _mm256_permutevar8x32_epi32 (_mm256_add_epi32 (in, out), spread);

  add_to (strip->n + column, _mm256_sub_epi32 (leaves, enters));
  add_to (strip->sum + column, change);
  add_wide_to (strip->squares + column, _mm256_mul_epi32 (a, b));
  add_wide_to (strip->squares + column + 4,
               _mm256_mul_epi32 (_mm256_srli_epi64 (a, 32), _mm256_srli_epi64 (b, 32)));
}

/* For counts below 2^14, which leave n as it is and need no wide product. */
static inline void
slide_small (ScStrip *strip, size_t column, __m256i in, __m256i out)
{
  const __m256i change = _mm256_sub_epi32 (in, out);
  const __m256i squares = _mm256_madd_epi16 (change, _mm256_add_epi32 (in, out));

  add_to (strip->sum + column, change);
  add_wide_to (strip->squares + column, _mm256_cvtepi32_epi64 (_mm256_castsi256_si128 (squares)));
  add_wide_to (strip->squares + column + 4,
               _mm256_cvtepi32_epi64 (_mm256_extracti128_si256 (squares, 1)));
}

static void
slide (ScStrip *strip, uint32_t column, uint32_t count, const int32_t *entering,
       const int32_t *leaving, const int32_t *next)
{
  size_t i = 0;

  for (; i + 16 <= count; i += 16)
    {
      const __m256i in[] = { load (entering + i), load (entering + i + 8) };
      const __m256i out[] = { load (leaving + i), load (leaving + i + 8) };

      __builtin_prefetch (next + i, 0, 2);
      if (_mm256_testz_si256 (in[0] | in[1] | out[0] | out[1], _mm256_set1_epi32 (-0x4000)))
        {
          slide_small (strip, column + i, in[0], out[0]);
          slide_small (strip, column + i + 8, in[1], out[1]);
          continue;
        }
      slide_any (strip, column + i, in[0], out[0]);
      slide_any (strip, column + i + 8, in[1], out[1]);
    }
  for (; i < count; i++)
    {
      sc_strip_count (strip, column + (uint32_t) i, entering[i], 1);
      sc_strip_count (strip, column + (uint32_t) i, leaving[i], -1);
    }
}

static inline __m256
add_pairs (__m256 a, __m256 b)
{
  return _mm256_add_ps (_mm256_shuffle_ps (a, b, 0x88), _mm256_shuffle_ps (a, b, 0xdd));
}

static inline __m256
load_floats (const uint32_t *from)
{
  return _mm256_cvtepi32_ps (load (from));
}

/* The partial sums of 4 groups: their lower halves, then their upper halves. */
static inline __m256
fold_four (const uint32_t *c)
{
  return add_pairs (add_pairs (load_floats (c), load_floats (c + 8)),
                    add_pairs (load_floats (c + 16), load_floats (c + 24)));
}

static inline __m256
total_eight (const uint32_t *columns)
{
  const __m256 a = fold_four (columns);
  const __m256 b = fold_four (columns + 32);

  return _mm256_add_ps (_mm256_permute2f128_ps (a, b, 0x20), _mm256_permute2f128_ps (a, b, 0x31));
}

static inline __m256i
fold_two_wide (const uint64_t *c)
{
  const __m256i a = _mm256_add_epi64 (load (c), load (c + 4));
  const __m256i b = _mm256_add_epi64 (load (c + 8), load (c + 12));

  return _mm256_add_epi64 (_mm256_unpacklo_epi64 (a, b), _mm256_unpackhi_epi64 (a, b));
}

static inline __m256
total_two_and_two (const uint64_t *first, const uint64_t *second)
{
  const __m256i a = fold_two_wide (first);
  const __m256i b = fold_two_wide (second);

  return _mm256_castsi256_ps (_mm256_add_epi64 (_mm256_permute2x128_si256 (a, b, 0x20),
                                                _mm256_permute2x128_si256 (a, b, 0x31)));
}

/* AVX2 cannot convert 64-bit integers, so the halves go separately. Dropping the lowest bit only
 * lowers the screen's bound. */
static inline __m256
total_eight_wide (const uint64_t *columns)
{
  const __m256 a = total_two_and_two (columns, columns + 32);
  const __m256 b = total_two_and_two (columns + 16, columns + 48);
  const __m256i low = _mm256_castps_si256 (_mm256_shuffle_ps (a, b, 0x88));
  const __m256i high = _mm256_castps_si256 (_mm256_shuffle_ps (a, b, 0xdd));
  const __m256 half = _mm256_cvtepi32_ps (_mm256_srli_epi32 (low, 1));

  return _mm256_add_ps (_mm256_mul_ps (_mm256_cvtepi32_ps (high), _mm256_set1_ps (0x1p32F)),
                        _mm256_add_ps (half, half));
}

static inline __m256
core_of (const float *groups)
{
  return _mm256_add_ps (_mm256_add_ps (_mm256_loadu_ps (groups - 1), _mm256_loadu_ps (groups)),
                        _mm256_loadu_ps (groups + 1));
}

/* sc_screen_limit() for the 8 groups from @group on. */
static inline __m256i
screen_limits (const Groups *groups, size_t group, float snr_squared, int32_t least)
{
  const __m256 n = core_of (groups->n + group);
  const __m256 sum = core_of (groups->sum + group);
  const __m256 squares = core_of (groups->squares + group);
  const __m256 gain =
      (snr_squared * (n - 1) - SC_SCREEN_OUTSIDE) / (n + (SC_SCREEN_OUTSIDE + snr_squared));
  const __m256 spread = n * squares * (1 - SC_SCREEN_SLACK) - sum * sum;
  const __m256 reach = _mm256_sqrt_ps (_mm256_max_ps (gain * spread, _mm256_setzero_ps ()));
  const __m256 size = _mm256_andnot_ps (_mm256_set1_ps (-0.0F), sum) + reach;
  const __m256 bound =
      _mm256_min_ps ((sum + reach - size * SC_SCREEN_SLACK) / n, _mm256_set1_ps (SC_CLASSIC_LIMIT));
  const __m256 usable = _mm256_cmp_ps (gain, _mm256_set1_ps (SC_SCREEN_MIN_GAIN), _CMP_GE_OQ);
  const __m256i limit = _mm256_cvttps_epi32 (_mm256_and_ps (bound, usable));

  return _mm256_max_epi32 (_mm256_min_epi32 (limit, _mm256_set1_epi32 (SC_CLASSIC_LIMIT - 1)),
                           _mm256_set1_epi32 (least));
}

static inline bool
word_exceeds (const int32_t *pixels, int32_t least)
{
  __m256i top = load (pixels);

  for (size_t i = 8; i < 64; i += 8)
    top = _mm256_max_epi32 (top, load (pixels + i));
  return _mm256_movemask_epi8 (_mm256_cmpgt_epi32 (top, _mm256_set1_epi32 (least))) != 0;
}

static inline uint64_t
word_above (const int32_t *pixels, const int32_t *limits)
{
  uint64_t bits = 0;

  for (size_t g = 0; g < 8; g++)
    {
      const __m256i above =
          _mm256_cmpgt_epi32 (load (pixels + 8 * g), _mm256_set1_epi32 (limits[g]));

      bits |= (uint64_t) _mm256_movemask_ps (_mm256_castsi256_ps (above)) << (8 * g);
    }
  return bits;
}

/* Each step is a loop of its own over a bit set of words, which keeps branches predictable. */
void
sc_strip_decide_avx2 (const ScStrip *strip, const int32_t *row, uint32_t words,
                      ScClassicParams params, uint64_t *strong)
{
  const int32_t least = sc_classic_floor (params);
  const float snr_squared = sc_screen_snr_squared (params);
  Groups groups;
  int32_t limits[GROUPS];
  uint64_t candidates[SC_STRIP_WORDS];
  uint32_t busy = 0;
  uint32_t doubtful = 0;

  for (; words != 0; words &= words - 1)
    {
      const size_t word = (size_t) __builtin_ctz (words);

      busy |= (uint32_t) word_exceeds (row + 64 * word, least) << word;
    }

  /* With the margin, a word's groups and their neighbours lie in two batches of 8. */
  for (uint32_t rest = busy | busy << 1; rest != 0; rest &= rest - 1)
    {
      const size_t batch = (size_t) __builtin_ctz (rest);

      _mm256_storeu_ps (groups.n + 8 * batch, total_eight (strip->n + 64 * batch));
      _mm256_storeu_ps (groups.sum + 8 * batch, total_eight (strip->sum + 64 * batch));
      _mm256_storeu_ps (groups.squares + 8 * batch, total_eight_wide (strip->squares + 64 * batch));
    }
  for (uint32_t rest = busy; rest != 0; rest &= rest - 1)
    {
      const size_t word = (size_t) __builtin_ctz (rest);

      store (limits + 8 * word,
             screen_limits (&groups, MARGIN_GROUPS + 8 * word, snr_squared, least));
    }
  for (uint32_t rest = busy; rest != 0; rest &= rest - 1)
    {
      const size_t word = (size_t) __builtin_ctz (rest);

      candidates[word] = word_above (row + 64 * word, limits + 8 * word) & ~strong[word];
      doubtful |= (uint32_t) (candidates[word] != 0) << word;
    }
  for (; doubtful != 0; doubtful &= doubtful - 1)
    {
      const uint32_t word = (uint32_t) __builtin_ctz (doubtful);

      strong[word] |= sc_strip_confirm (strip, row, word, candidates[word], params.snr_milli);
    }
}

const ScStripOps sc_strip_avx2 = { slide, sc_strip_decide_avx2 };
