/* What lets one kernel source run on a GPU and on the host.
 *
 * A kernel is written for a whole warp. `for (const uint32_t lane : Lanes ())` runs its body once
 * on the GPU, for the thread's own lane, and 32 times on the host. A PerLane value is a register
 * there and an array here. Lanes see each other's values only across two such loops, and all
 * lanes must reach the functions that exchange them. */
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>

#ifdef __CUDACC__
#define SC_DEVICE __device__ __forceinline__
#define SC_UNROLL _Pragma ("unroll")
#define SC_UNROLL_ALWAYS SC_UNROLL
#define SC_PRAGMA(text) _Pragma (#text)
/* Lets the loads of several turns overlap. */
#define SC_UNROLL_BY(turns) SC_PRAGMA (unroll turns)
constexpr bool IS_GPU = true;
#else
#define SC_DEVICE inline
/* GCC vectorises a short loop better if it hasn't unrolled it first. */
#define SC_UNROLL _Pragma ("GCC unroll 1")
/* For one that it cannot vectorise. */
#define SC_UNROLL_ALWAYS _Pragma ("GCC unroll 8")
#define SC_UNROLL_BY(turns)
constexpr bool IS_GPU = false;
#endif

constexpr uint32_t WARP = 32;

#ifdef __CUDACC__

constexpr uint32_t ALL_LANES = 0xffffffffU;

struct Lanes
{
  struct Iterator
  {
    uint32_t step;
    SC_DEVICE uint32_t
    operator* () const
    {
      return threadIdx.x % WARP;
    }
    SC_DEVICE void
    operator++ ()
    {
      step++;
    }
    SC_DEVICE bool
    operator!= (Iterator other) const
    {
      return step != other.step;
    }
  };
  SC_DEVICE static Iterator
  begin ()
  {
    return { 0 };
  }
  SC_DEVICE static Iterator
  end ()
  {
    return { 1 };
  }
};

template <typename T> struct PerLane
{
  T value;
  SC_DEVICE T &
  operator[] (uint32_t)
  {
    return value;
  }
  SC_DEVICE const T &
  operator[] (uint32_t) const
  {
    return value;
  }
};

/* The value of lane @source, modulo 32. */
template <typename T>
SC_DEVICE T
from_lane (const PerLane<T> &values, uint32_t source)
{
  return __shfl_sync (ALL_LANES, values.value, static_cast<int> (source));
}

SC_DEVICE bool
any_lane (const PerLane<uint32_t> &values)
{
  return __any_sync (ALL_LANES, values.value != 0);
}

/* A bit for each lane whose value isn't 0. */
SC_DEVICE uint32_t
lanes_where (const PerLane<uint32_t> &values)
{
  return __ballot_sync (ALL_LANES, values.value != 0);
}

/* Byte @index of @values, which is below 128, and 16 bits above it that of @flags. */
SC_DEVICE uint32_t
byte_with_flag (uint32_t values, uint32_t flags, uint32_t index)
{
  uint32_t word;

  /* A selector of 8 or more spreads the byte's sign, which gives the zeros. */
  asm("prmt.b32 %0, %1, %2, %3;"
      : "=r"(word)
      : "r"(values), "r"(flags), "r"(0x8480 + 0x101 * index));
  return word;
}

/* Asks for memory that will be read a few steps from now. */
SC_DEVICE void
prefetch (const void *at)
{
  asm volatile("prefetch.global.L2 [%0];" ::"l"(at));
}

/* a · b + c, rounded once or twice, and so only for screens. */
SC_DEVICE float
rough_multiply_add (float a, float b, float c)
{
  return __fmaf_rn (a, b, c);
}

/* Within 2^-22, and so only for screens. */
SC_DEVICE float
rough_sqrt (float value)
{
  asm("sqrt.approx.ftz.f32 %0, %0;" : "+f"(value));
  return value;
}

/* To the warp's shared memory, where other lanes may be adding too. */
SC_DEVICE void
add_for_warp (uint32_t *at, uint32_t value)
{
  atomicAdd (at, value);
}

SC_DEVICE void
atomic_or (uint64_t *at, uint64_t bits)
{
  atomicOr (reinterpret_cast<unsigned long long *> (at), bits);
}

/* Makes writes to the warp's shared memory visible to its other lanes. */
SC_DEVICE void
sync_lanes ()
{
  __syncwarp ();
}

SC_DEVICE uint64_t
clock_ns ()
{
  uint64_t now;

  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now)::"memory");
  return now;
}

SC_DEVICE uint32_t
multiprocessor ()
{
  uint32_t id;

  asm("mov.u32 %0, %%smid;" : "=r"(id));
  return id;
}

SC_DEVICE uint32_t
count_bits (uint64_t word)
{
  return __popcll (word);
}

SC_DEVICE uint32_t
lowest_bit (uint64_t word)
{
  return __ffsll (static_cast<long long> (word)) - 1;
}

SC_DEVICE uint32_t
atomic_read (const uint32_t *at)
{
  return *static_cast<const volatile uint32_t *> (at);
}

/* Returns the earlier value. */
SC_DEVICE uint32_t
atomic_add (uint32_t *at, uint32_t value)
{
  return atomicAdd (at, value);
}

SC_DEVICE void
atomic_add (int64_t *at, int64_t value)
{
  atomicAdd (reinterpret_cast<unsigned long long *> (at), static_cast<unsigned long long> (value));
}

/* Returns the earlier value. */
template <typename T>
SC_DEVICE T
atomic_min (T *at, T value)
{
  return atomicMin (at, value);
}

SC_DEVICE void
atomic_max (int32_t *at, int32_t value)
{
  atomicMax (at, value);
}

SC_DEVICE void
atomic_max (int64_t *at, int64_t value)
{
  atomicMax (reinterpret_cast<long long *> (at), static_cast<long long> (value));
}

#else

struct Lanes
{
  struct Iterator
  {
    uint32_t lane;
    uint32_t
    operator* () const
    {
      return lane;
    }
    void
    operator++ ()
    {
      lane++;
    }
    bool
    operator!= (Iterator other) const
    {
      return lane != other.lane;
    }
  };
  static Iterator
  begin ()
  {
    return { 0 };
  }
  static Iterator
  end ()
  {
    return { WARP };
  }
};

template <typename T> struct PerLane
{
  T values[WARP];
  T &
  operator[] (uint32_t lane)
  {
    return values[lane];
  }
  const T &
  operator[] (uint32_t lane) const
  {
    return values[lane];
  }
};

template <typename T>
inline T
from_lane (const PerLane<T> &values, uint32_t source)
{
  return values[source % WARP];
}

inline bool
any_lane (const PerLane<uint32_t> &values)
{
  uint32_t any = 0;

  for (const uint32_t value : values.values)
    any |= value;
  return any != 0;
}

inline uint32_t
lanes_where (const PerLane<uint32_t> &values)
{
  uint32_t bits = 0;

  for (const uint32_t lane : Lanes ())
    bits |= static_cast<uint32_t> (values[lane] != 0) << lane;
  return bits;
}

inline uint32_t
byte_with_flag (uint32_t values, uint32_t flags, uint32_t index)
{
  return (values >> 8 * index & 0xff) | (flags >> 8 * index & 0xff) << 16;
}

inline void
prefetch (const void *at)
{
  __builtin_prefetch (at, 0, 2);
}

inline float
rough_multiply_add (float a, float b, float c)
{
  return a * b + c;
}

inline float
rough_sqrt (float value)
{
  return sqrtf (value);
}

inline void
add_for_warp (uint32_t *at, uint32_t value)
{
  *at += value;
}

inline void
atomic_or (uint64_t *at, uint64_t bits)
{
  __atomic_fetch_or (at, bits, __ATOMIC_RELAXED);
}

inline void
sync_lanes ()
{
}

/* The emulation has no timeline to give. */
inline uint64_t
clock_ns ()
{
  return 0;
}

inline uint32_t
multiprocessor ()
{
  return 0;
}

inline uint32_t
count_bits (uint64_t word)
{
  return word == 0 ? 0 : static_cast<uint32_t> (__builtin_popcountll (word));
}

inline uint32_t
lowest_bit (uint64_t word)
{
  return static_cast<uint32_t> (__builtin_ctzll (word));
}

template <typename T>
inline T
atomic_read (const T *at)
{
  return __atomic_load_n (at, __ATOMIC_RELAXED);
}

template <typename T>
inline T
atomic_add (T *at, T value)
{
  return __atomic_fetch_add (at, value, __ATOMIC_RELAXED);
}

template <typename T>
inline bool
atomic_replace (T *at, T *expected, T value)
{
  return __atomic_compare_exchange_n (at, expected, value, true, __ATOMIC_RELAXED,
                                      __ATOMIC_RELAXED);
}

template <typename T>
inline T
atomic_min (T *at, T value)
{
  T seen = atomic_read (at);

  while (value < seen && !atomic_replace (at, &seen, value))
    {
    }
  return seen;
}

template <typename T>
inline void
atomic_max (T *at, T value)
{
  T seen = atomic_read (at);

  while (value > seen && !atomic_replace (at, &seen, value))
    {
    }
}

#endif

/* Replaces each lane's value by the sum of those before it, and returns the sum of all. */
template <typename T>
SC_DEVICE T
scan_lanes (PerLane<T> &values)
{
#ifdef __CUDACC__
  T sum = values.value;

  SC_UNROLL
  for (uint32_t distance = 1; distance < WARP; distance *= 2)
    {
      const T before = __shfl_up_sync (ALL_LANES, sum, distance);

      sum += threadIdx.x % WARP >= distance ? before : 0;
    }
  values.value = sum - values.value;
  return __shfl_sync (ALL_LANES, sum, WARP - 1);
#else
  T sum = 0;

  for (T &value : values.values)
    sum += std::exchange (value, sum);
  return sum;
#endif
}

SC_DEVICE uint32_t
least_of_lanes (PerLane<uint32_t> values)
{
  SC_UNROLL
  for (uint32_t distance = 1; distance < WARP; distance *= 2)
    {
      PerLane<uint32_t> other;

      for (const uint32_t lane : Lanes ())
        other[lane] = from_lane (values, lane ^ distance);
      for (const uint32_t lane : Lanes ())
        values[lane] = other[lane] < values[lane] ? other[lane] : values[lane];
    }
  return from_lane (values, 0);
}

/* Replaces each lane's value by the largest of those up to it. */
SC_DEVICE void
most_up_to_lane (PerLane<uint32_t> &values)
{
#ifdef __CUDACC__
  SC_UNROLL
  for (uint32_t distance = 1; distance < WARP; distance *= 2)
    values.value = max (values.value, __shfl_up_sync (ALL_LANES, values.value, distance));
#else
  for (uint32_t lane = 1; lane < WARP; lane++)
    values[lane] = values[lane - 1] > values[lane] ? values[lane - 1] : values[lane];
#endif
}
