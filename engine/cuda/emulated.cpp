/* The kernels on the host: warps run as tasks on the engine's threads. */
#include "cuda/exports.hpp"

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <numeric>

namespace
{

template <typename Kernel>
void
run_warp (const Kernel &kernel, uint32_t warp)
{
  const Kernel own = kernel;
  typename Kernel::Shared shared;

  own (warp, shared);
}

/* The same kernel again, inlined whole into code for AVX2, where a lane's 8 columns are a vector.
 */
template <typename Kernel>
#ifdef __x86_64__
__attribute__ ((target ("avx2"), flatten))
#endif
void
run_warp_avx2 (const Kernel &kernel, uint32_t warp)
{
  run_warp (kernel, warp);
}

class EmulatedDevice
{
public:
  static constexpr uint32_t GROUPS_PER_READER = 1;

  EmulatedDevice (uint32_t, ScKernelHost threads) : host (threads) {}

  static uint32_t
  count ()
  {
    return 1;
  }

  static ScDeviceInfo
  describe (uint32_t)
  {
    return { "emulated", 0 };
  }

  static void *
  allocate (size_t bytes, Memory)
  {
    void *memory = malloc (bytes);

    if (memory == nullptr)
      throw std::runtime_error ("out of memory");
    return memory;
  }

  static void
  release (void *memory, Memory)
  {
    free (memory);
  }

  static void
  select ()
  {
  }

  static void
  wait ()
  {
  }

  static void
  zero (void *to, size_t bytes)
  {
    memset (to, 0, bytes);
  }

  static void
  upload_rows (void *to, size_t pitch, const void *from, size_t row_bytes, size_t rows)
  {
    for (size_t y = 0; y < rows; y++)
      memcpy (static_cast<uint8_t *> (to) + y * pitch,
              static_cast<const uint8_t *> (from) + y * row_bytes, row_bytes);
  }

  static void
  download (void *to, const void *from, size_t bytes)
  {
    if (bytes > 0)
      memcpy (to, from, bytes);
  }

  static void
  exclusive_sum (uint32_t *numbers, uint32_t count)
  {
    std::exclusive_scan (numbers, numbers + count, numbers, 0U);
  }

  template <typename Kernel>
  void
  for_warps (uint32_t count, const Kernel &kernel) const
  {
    const auto run = host.has_avx2 ? run_warp_avx2<Kernel> : run_warp<Kernel>;

    in_parallel (count, [&] (uint32_t warp) { run (kernel, warp); });
  }

  template <typename Kernel>
  void
  for_items (uint32_t count, const Kernel &kernel) const
  {
    constexpr uint32_t batch = 2048;

    in_parallel ((count + batch - 1) / batch, [&] (uint32_t index) {
      const Kernel own = kernel;
      const uint32_t end = std::min (count, (index + 1) * batch);

      for (uint32_t item = index * batch; item < end; item++)
        own (item);
    });
  }

  template <typename Kernel>
  void
  for_heavy_items (uint32_t count, const Kernel &kernel) const
  {
    for_items (count, kernel);
  }

  /* That of a very small GPU. */
  static size_t
  memory_bytes ()
  {
    return size_t{ 256 } << 20;
  }

  void
  start_timer ()
  {
    started = Clock::now ();
  }

  void
  stop_timer ()
  {
    stopped = Clock::now ();
  }

  double
  timer_ms () const
  {
    return std::chrono::duration<double, std::milli> (stopped - started).count ();
  }

private:
  using Clock = std::chrono::steady_clock;
  ScKernelHost host;
  Clock::time_point started, stopped;

  template <typename Task>
  void
  in_parallel (uint32_t count, Task task) const
  {
    host.parallel_for (
        count, host.threads,
        [] (uint32_t index, void *data) { (*static_cast<Task *> (data)) (index); }, &task);
  }
};

}

const ScKernelModule *
sc_emulated_module (void)
{
  return &Exports<EmulatedDevice>::module;
}
