/* Pixel markers and frame limits. Plain C that kernels include too. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#ifdef __CUDACC__
#define SC_SHARED_CODE static __host__ __device__ __forceinline__
#else
#define SC_SHARED_CODE static inline
#endif

#define SC_MASKED INT32_MIN
#define SC_SATURATED INT32_MAX

#define SC_MAX_SIDE 65535U
#define SC_MAX_PIXELS (1U << 28)
#define SC_MAX_FRAMES 10000000U

__extension__ typedef __int128 ScInt128;

/* Number, sum and sum of squares of some valid pixels. */
typedef struct
{
  int64_t n, sum, squares;
} ScMoments;

SC_SHARED_CODE void
sc_moments_add (ScMoments *moments, int64_t value)
{
  moments->n += 1;
  moments->sum += value;
  moments->squares += value * value;
}

/* Pixels [left, right) × [top, bottom). */
typedef struct
{
  uint32_t left, right, top, bottom;
} ScRegion;
