#include "io/cbf/byte-offset.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#define ESCAPE 0x80

/* The escape of each width is that width's most negative number. */
static bool
decode_one (ScByteOffset *stream)
{
  for (size_t bytes = 1; bytes <= 8; bytes *= 2)
    {
      const uint32_t unused_bits = (uint32_t) (64 - 8 * bytes);
      uint64_t bits = 0;

      if ((size_t) (stream->end - stream->next) < bytes)
        return false;
      for (size_t i = 0; i < bytes; i++)
        bits |= (uint64_t) *stream->next++ << (8 * i);
      if (bits << unused_bits != UINT64_C (1) << 63 || bytes == 8)
        {
          stream->value += (uint32_t) ((int64_t) (bits << unused_bits) >> unused_bits);
          break;
        }
    }
  return true;
}

#ifdef __SSE2__
static inline __m128i
running_sums (__m128i eight)
{
  eight = _mm_add_epi16 (eight, _mm_slli_si128 (eight, 2));
  eight = _mm_add_epi16 (eight, _mm_slli_si128 (eight, 4));
  return _mm_add_epi16 (eight, _mm_slli_si128 (eight, 8));
}

/* Stores eight sums on top of @base, and returns the last in every lane. */
static inline __m128i
store_sums (uint32_t *to, __m128i base, __m128i doubled_bytes)
{
  const __m128i sums = running_sums (_mm_srai_epi16 (doubled_bytes, 8));
  const __m128i low = _mm_srai_epi32 (_mm_unpacklo_epi16 (sums, sums), 16);
  const __m128i high = _mm_srai_epi32 (_mm_unpackhi_epi16 (sums, sums), 16);

  _mm_storeu_si128 ((__m128i *) to, _mm_add_epi32 (base, low));
  _mm_storeu_si128 ((__m128i *) (to + 4), _mm_add_epi32 (base, high));
  return _mm_add_epi32 (base, _mm_shuffle_epi32 (high, 0xff));
}

/* Decodes one-byte differences, 16 at a time, up to the first escape. Returns how many. */
static size_t
decode_short (ScByteOffset *stream, uint32_t *values, size_t count)
{
  const size_t limit = MIN (count, (size_t) (stream->end - stream->next));
  __m128i base = _mm_set1_epi32 ((int32_t) stream->value);
  size_t done = 0;

  while (done + 16 <= limit)
    {
      const __m128i bytes = _mm_loadu_si128 ((const __m128i *) (stream->next + done));
      const int escapes = _mm_movemask_epi8 (_mm_cmpeq_epi8 (bytes, _mm_set1_epi8 ((char) ESCAPE)));

      base = store_sums (values + done, base, _mm_unpacklo_epi8 (bytes, bytes));
      base = store_sums (values + done + 8, base, _mm_unpackhi_epi8 (bytes, bytes));
      if (escapes != 0)
        {
          done += (size_t) __builtin_ctz ((unsigned) escapes);
          break;
        }
      done += 16;
    }
  if (done > 0)
    stream->value = values[done - 1];
  stream->next += done;
  return done;
}
#endif

bool
sc_byte_offset_decode (ScByteOffset *stream, uint32_t *values, size_t count)
{
  for (size_t done = 0; done < count; done++)
    {
#ifdef __SSE2__
      done += decode_short (stream, values + done, count - done);
      if (done == count)
        break;
#endif
      if (!decode_one (stream))
        return false;
      values[done] = stream->value;
    }
  return true;
}
