#include "algorithms/spots/classic/strip.h"

#include <immintrin.h>

static inline __m512i
load (const void *from)
{
  return _mm512_loadu_si512 (from);
}

/* Unsigned, the absolute value of SC_MASKED is too large as well. */
static inline __mmask16
valid_lanes (__m512i values)
{
  return _mm512_cmplt_epu32_mask (_mm512_abs_epi32 (values), _mm512_set1_epi32 (SC_CLASSIC_LIMIT));
}

static inline void
slide_sixteen (ScStrip *strip, size_t column, __m512i entering, __m512i leaving)
{
  /* Puts columns 0 to 7 in the even lanes, which the widening multiply reads. */
  const __m512i spread = _mm512_setr_epi32 (0, 8, 1, 9, 2, 10, 3, 11, 4, 12, 5, 13, 6, 14, 7, 15);
  const __mmask16 enters = valid_lanes (entering);
  const __mmask16 leaves = valid_lanes (leaving);
  const __m512i in = _mm512_maskz_mov_epi32 (enters, entering);
  const __m512i change = _mm512_mask_sub_epi32 (in, leaves, in, leaving);
  /* in² − out² as one product. */
  const __m512i a = _mm512_permutexvar_epi32 (spread, change);
  const __m512i b =
      _mm512_permutexvar_epi32 (spread, _mm512_mask_add_epi32 (in, leaves, in, leaving));
  const __m512i upper = _mm512_mul_epi32 (_mm512_srli_epi64 (a, 32), _mm512_srli_epi64 (b, 32));
  uint32_t *n = strip->n + column;
  uint32_t *sum = strip->sum + column;
  uint64_t *squares = strip->squares + column;

  if (enters != leaves)
    _mm512_storeu_si512 (
        n, _mm512_add_epi32 (load (n), _mm512_sub_epi32 (_mm512_movm_epi32 (leaves),
                                                         _mm512_movm_epi32 (enters))));
  _mm512_storeu_si512 (sum, _mm512_add_epi32 (load (sum), change));
  _mm512_storeu_si512 (squares, _mm512_add_epi64 (load (squares), _mm512_mul_epi32 (a, b)));
  _mm512_storeu_si512 (squares + 8, _mm512_add_epi64 (load (squares + 8), upper));
}

static void
slide (ScStrip *strip, uint32_t column, uint32_t count, const int32_t *entering,
       const int32_t *leaving, const int32_t *next)
{
  size_t i = 0;

  for (; i + 16 <= count; i += 16)
    {
      __builtin_prefetch (next + i, 0, 2);
      slide_sixteen (strip, column + i, load (entering + i), load (leaving + i));
    }

  /* The strip's margin has room for the lanes that are left over, which add 0. */
  const __mmask16 rest = (__mmask16) ((1U << (count - i)) - 1);
  if (rest != 0)
    slide_sixteen (strip, column + i, _mm512_maskz_loadu_epi32 (rest, entering + i),
                   _mm512_maskz_loadu_epi32 (rest, leaving + i));
}

const ScStripOps sc_strip_avx512 = { slide, sc_strip_decide_avx2 };
