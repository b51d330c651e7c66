/* Vectors of 32-bit lanes, as wide as the instruction set that the including file is built for.
 * The operators are the compiler's; the rest is here. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#ifdef __SSE2__
#include <immintrin.h>
#endif

#if defined(__AVX512BW__)
#define SC_LANES 16U
#define SC_X86(name) _mm512_##name
#define SC_X86_INTEGERS __m512i
#elif defined(__AVX2__)
#define SC_LANES 8U
#define SC_X86(name) _mm256_##name
#define SC_X86_INTEGERS __m256i
#else
#define SC_LANES 4U
#endif

typedef uint32_t ScWords __attribute__ ((vector_size (4 * SC_LANES)));
typedef int32_t ScInts __attribute__ ((vector_size (4 * SC_LANES)));
typedef float ScFloats __attribute__ ((vector_size (4 * SC_LANES)));

static inline ScWords
sc_load (const void *from)
{
  ScWords words;

  memcpy (&words, from, sizeof words);
  return words;
}

static inline void
sc_store (void *to, ScWords words)
{
  memcpy (to, &words, sizeof words);
}

static inline ScWords
sc_splat (uint32_t value)
{
  return (ScWords){ 0 } + value;
}

/* Of lanes taken as signed. */
static inline ScFloats
sc_to_floats (ScWords words)
{
  return __builtin_convertvector((ScInts) words, ScFloats);
}

/* Unsigned. */
static inline ScWords
sc_min (ScWords a, ScWords b)
{
#ifdef SC_X86
  return (ScWords) SC_X86 (min_epu32) ((SC_X86_INTEGERS) a, (SC_X86_INTEGERS) b);
#else
  return b ^ ((a ^ b) & (ScWords) (a < b));
#endif
}

/* Of lanes within ±2^15, of which @b's are not negative. */
static inline ScWords
sc_multiply_small (ScWords a, ScWords b)
{
#ifdef SC_X86
  return (ScWords) SC_X86 (madd_epi16) ((SC_X86_INTEGERS) a, (SC_X86_INTEGERS) b);
#else
  return a * b;
#endif
}

/* Each lane's word @by places further on, given in @ahead those 4 places on. @by is a constant. */
#ifdef SC_X86
#define SC_SHIFT_IN(words, ahead, by)                                                              \
  ((ScWords) SC_X86 (alignr_epi8) ((SC_X86_INTEGERS) (ahead), (SC_X86_INTEGERS) (words), 4 * (by)))
#else
#define SC_SHIFT_IN(words, ahead, by)                                                              \
  __builtin_shufflevector (words, ahead, by, (by) + 1, (by) + 2, (by) + 3)
#endif

static inline ScFloats
sc_sqrt (ScFloats a)
{
#ifdef SC_X86
  return SC_X86 (sqrt_ps) (a);
#else
  for (uint32_t i = 0; i < SC_LANES; i++)
    a[i] = sqrtf (a[i]);
  return a;
#endif
}

/* A bit for each lane in which a comparison held. */
static inline uint64_t
sc_bits (ScInts held)
{
#if defined(__AVX512BW__)
  return _mm512_movepi32_mask ((__m512i) held);
#elif defined(__AVX2__)
  return (uint32_t) _mm256_movemask_ps ((__m256) held);
#elif defined(__SSE2__)
  return (uint32_t) _mm_movemask_ps ((__m128) held);
#else
  return (uint32_t) ((held[0] & 1) | (held[1] & 2) | (held[2] & 4) | (held[3] & 8));
#endif
}

/* Whether any lane has any of the @bits. */
static inline bool
sc_has_any (ScWords words, uint32_t bits)
{
#if defined(__AVX2__) && !defined(__AVX512BW__)
  return !_mm256_testz_si256 ((__m256i) words, (__m256i) sc_splat (bits));
#else
  return sc_bits ((words & bits) != 0) != 0;
#endif
}
