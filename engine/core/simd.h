/* Vectors of 32-bit lanes, as wide as the instruction set that the including file is built for.
 * The operators are the compiler's; the rest is here. */
#pragma once

#include <math.h>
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

/* Of lanes below 2^15. */
static inline ScWords
sc_square_small (ScWords a)
{
#ifdef SC_X86
  return (ScWords) SC_X86 (madd_epi16) ((SC_X86_INTEGERS) a, (SC_X86_INTEGERS) a);
#else
  return a * a;
#endif
}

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
