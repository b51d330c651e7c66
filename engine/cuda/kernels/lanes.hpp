/* What lets one kernel source run on a GPU and on the host.
 *
 * A kernel is written for a whole warp. `for (const uint32_t lane : Lanes ())` runs its body once
 * on the GPU, for the thread's own lane, and 32 times on the host. A PerLane value is a register
 * there and an array here. Lanes see each other's values only across two such loops, and all
 * lanes must reach the functions that exchange them. */
#pragma once

#include <cstddef>
#include <cstdint>

#ifdef __CUDACC__
#define SC_DEVICE __device__ __forceinline__
#define SC_UNROLL _Pragma ("unroll")
#else
#define SC_DEVICE inline
/* GCC vectorises a short loop better if it hasn't unrolled it first. */
#define SC_UNROLL _Pragma ("GCC unroll 1")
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

SC_DEVICE void
atomic_add (uint32_t *at, uint32_t value)
{
  atomicAdd (at, value);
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
inline void
atomic_add (T *at, T value)
{
  __atomic_fetch_add (at, value, __ATOMIC_RELAXED);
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

inline void
atomic_max (int32_t *at, int32_t value)
{
  int32_t seen = atomic_read (at);

  while (value > seen && !atomic_replace (at, &seen, value))
    {
    }
}

#endif

/* Replaces each lane's value by the sum of those before it, and returns the sum of all. */
SC_DEVICE uint32_t
scan_lanes (PerLane<uint32_t> &values)
{
  PerLane<uint32_t> sums = values;

  SC_UNROLL
  for (uint32_t distance = 1; distance < WARP; distance *= 2)
    {
      PerLane<uint32_t> before;

      for (const uint32_t lane : Lanes ())
        before[lane] = from_lane (sums, lane - distance);
      for (const uint32_t lane : Lanes ())
        sums[lane] += lane >= distance ? before[lane] : 0;
    }
  for (const uint32_t lane : Lanes ())
    values[lane] = sums[lane] - values[lane];
  return from_lane (sums, WARP - 1);
}
