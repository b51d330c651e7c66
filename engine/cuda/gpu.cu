/* The kernels on an NVIDIA GPU. Each context has a stream of its own. */
#include "cuda/exports.hpp"

#include <cub/block/block_scan.cuh>
#include <cub/device/device_scan.cuh>
#include <memory>
#include <string>

namespace
{

constexpr uint32_t WARPS_PER_GROUP = 4;
constexpr uint32_t GROUPS_PER_MULTIPROCESSOR = 4;
constexpr uint32_t ITEMS_PER_GROUP = 256;
constexpr uint32_t SCAN_THREADS = 1024;
constexpr uint32_t SCAN_STRETCH = 16;
/* Up to here one group scans faster than CUB's two launches do. */
constexpr uint32_t FEW_NUMBERS = SCAN_THREADS * SCAN_STRETCH;

void
check (cudaError_t status)
{
  if (status == cudaSuccess)
    return;
  /* Left pending, the error would also fail the next launch. */
  cudaGetLastError ();
  throw std::runtime_error (std::string (cudaGetErrorString (status)) + " ("
                            + cudaGetErrorName (status) + ")");
}

/* From sm_90 on, a kernel can start while the one before it runs, and wait for it here. That hides
 * the gap between launches, which is as long as most of the labelling kernels. */
__device__ void
await_turn ()
{
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

/* One group. A thread takes a stretch of the numbers. */
__global__ void
__launch_bounds__ (SCAN_THREADS) scan_few (uint32_t count, uint32_t *numbers)
{
  using Scan = cub::BlockScan<uint32_t, SCAN_THREADS, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage storage;
  const uint32_t first = threadIdx.x * SCAN_STRETCH;
  const bool is_whole = first + SCAN_STRETCH <= count;
  struct alignas (16) Stretch
  {
    uint32_t v[SCAN_STRETCH];
  } own;

  await_turn ();
  if (is_whole)
    own = *reinterpret_cast<const Stretch *> (numbers + first);
  else
    for (uint32_t i = 0; i < SCAN_STRETCH; i++)
      own.v[i] = first + i < count ? numbers[first + i] : 0;
  Scan (storage).ExclusiveSum (own.v, own.v);
  if (is_whole)
    *reinterpret_cast<Stretch *> (numbers + first) = own;
  else
    for (uint32_t i = 0; i < SCAN_STRETCH; i++)
      if (first + i < count)
        numbers[first + i] = own.v[i];
}

template <typename Kernel>
__global__ void
__launch_bounds__ (WARPS_PER_GROUP *WARP, GROUPS_PER_MULTIPROCESSOR)
    run_warps (uint32_t count, const Kernel kernel)
{
  __shared__ typename Kernel::Shared shared[WARPS_PER_GROUP];
  const uint32_t warp = blockIdx.x * WARPS_PER_GROUP + threadIdx.x / WARP;

  await_turn ();
  if (warp < count)
    kernel (warp, shared[threadIdx.x / WARP]);
}

template <typename Kernel>
__global__ void
run_items (uint32_t count, const Kernel kernel)
{
  const uint32_t item = blockIdx.x * ITEMS_PER_GROUP + threadIdx.x;

  await_turn ();
  if (item < count)
    kernel (item);
}

/* A warp a group, so that a few thousand items reach every multiprocessor, each with all its
 * registers. */
template <typename Kernel>
__global__ void
__launch_bounds__ (WARP) run_heavy_items (uint32_t count, const Kernel kernel)
{
  const uint32_t item = blockIdx.x * WARP + threadIdx.x;

  await_turn ();
  if (item < count)
    kernel (item);
}

class GpuDevice
{
public:
  static constexpr uint32_t GROUPS_PER_READER = 4;

  GpuDevice (uint32_t device, ScKernelHost) : index (static_cast<int> (device))
  {
    cudaStream_t created = nullptr;

    select ();
    check (cudaStreamCreateWithFlags (&created, cudaStreamNonBlocking));
    stream.reset (created);
    started = new_event ();
    stopped = new_event ();

    /* This loads the code, and so fails where there is none for the GPU. */
    cudaFuncAttributes compiled;
    check (cudaFuncGetAttributes (&compiled, scan_few));
    starts_early = compiled.ptxVersion >= 90;
  }

  static uint32_t
  count ()
  {
    int devices = 0;

    check (cudaGetDeviceCount (&devices));
    return static_cast<uint32_t> (devices);
  }

  static ScDeviceInfo
  describe (uint32_t device)
  {
    cudaDeviceProp properties;
    ScDeviceInfo info;

    check (cudaGetDeviceProperties (&properties, static_cast<int> (device)));
    snprintf (info.name, sizeof info.name, "%s", properties.name);
    const auto fitting = static_cast<uint32_t> (
        properties.sharedMemPerMultiprocessor / (WARPS_PER_GROUP * sizeof (ClassicShared) + 1024));
    info.resident_warps = properties.multiProcessorCount
                          * std::clamp (fitting, 1U, GROUPS_PER_MULTIPROCESSOR) * WARPS_PER_GROUP;
    return info;
  }

  static void *
  allocate (size_t bytes, Memory place)
  {
    void *memory = nullptr;

    check (place == Memory::HOST ? cudaMallocHost (&memory, bytes) : cudaMalloc (&memory, bytes));
    return memory;
  }

  static void
  release (void *memory, Memory place)
  {
    if (memory != nullptr
        && (place == Memory::HOST ? cudaFreeHost (memory) : cudaFree (memory)) != cudaSuccess)
      cudaGetLastError ();
  }

  /* The current device belongs to the thread, and a context may move between threads. */
  void
  select () const
  {
    check (cudaSetDevice (index));
  }

  void
  wait () const
  {
    check (cudaStreamSynchronize (stream.get ()));
  }

  void
  zero (void *to, size_t bytes) const
  {
    check (cudaMemsetAsync (to, 0, bytes, stream.get ()));
  }

  void
  upload_rows (void *to, size_t pitch, const void *from, size_t row_bytes, size_t rows) const
  {
    check (rows == 1 ? cudaMemcpyAsync (to, from, row_bytes, cudaMemcpyHostToDevice, stream.get ())
                     : cudaMemcpy2DAsync (to, pitch, from, row_bytes, row_bytes, rows,
                                          cudaMemcpyHostToDevice, stream.get ()));
  }

  /* Returns once the bytes are there. */
  void
  download (void *to, const void *from, size_t bytes) const
  {
    if (bytes > 0)
      check (cudaMemcpyAsync (to, from, bytes, cudaMemcpyDeviceToHost, stream.get ()));
    wait ();
  }

  void
  exclusive_sum (uint32_t *numbers, uint32_t count)
  {
    size_t bytes = 0;

    if (count <= FEW_NUMBERS)
      return launch (scan_few, 1, SCAN_THREADS, count, numbers);

    check (cub::DeviceScan::ExclusiveSum (nullptr, bytes, numbers, numbers, count, stream.get ()));
    check (cub::DeviceScan::ExclusiveSum (scratch.reserve (bytes), bytes, numbers, numbers, count,
                                          stream.get ()));
  }

  template <typename Kernel>
  void
  for_warps (uint32_t count, const Kernel &kernel) const
  {
    launch (run_warps<Kernel>, (count + WARPS_PER_GROUP - 1) / WARPS_PER_GROUP,
            WARPS_PER_GROUP * WARP, count, kernel);
  }

  template <typename Kernel>
  void
  for_items (uint32_t count, const Kernel &kernel) const
  {
    launch (run_items<Kernel>, (count + ITEMS_PER_GROUP - 1) / ITEMS_PER_GROUP, ITEMS_PER_GROUP,
            count, kernel);
  }

  template <typename Kernel>
  void
  for_heavy_items (uint32_t count, const Kernel &kernel) const
  {
    launch (run_heavy_items<Kernel>, (count + WARP - 1) / WARP, WARP, count, kernel);
  }

  /* What was free when this was first asked. */
  size_t
  memory_bytes ()
  {
    size_t total = 0;

    if (free_bytes == 0)
      check (cudaMemGetInfo (&free_bytes, &total));
    return free_bytes;
  }

  void
  start_timer () const
  {
    check (cudaEventRecord (started.get (), stream.get ()));
  }

  void
  stop_timer () const
  {
    check (cudaEventRecord (stopped.get (), stream.get ()));
  }

  double
  timer_ms () const
  {
    float ms = 0;

    check (cudaEventSynchronize (stopped.get ()));
    check (cudaEventElapsedTime (&ms, started.get (), stopped.get ()));
    return ms;
  }

private:
  struct Destroy
  {
    void
    operator() (cudaStream_t handle) const
    {
      cudaStreamDestroy (handle);
    }
    void
    operator() (cudaEvent_t handle) const
    {
      cudaEventDestroy (handle);
    }
  };
  using Event = std::unique_ptr<CUevent_st, Destroy>;

  int index;
  size_t free_bytes = 0;
  std::unique_ptr<CUstream_st, Destroy> stream;
  Event started, stopped;
  Buffer<GpuDevice, uint8_t> scratch;
  bool starts_early = false; /* whether the kernels' code has await_turn()'s wait */

  template <typename Argument>
  void
  launch (void (*function) (uint32_t, Argument), uint32_t groups, uint32_t threads, uint32_t count,
          const Argument &argument) const
  {
    cudaLaunchAttribute early = {};
    const cudaLaunchConfig_t config = { groups,        threads, 0,
                                        stream.get (), &early,  starts_early ? 1U : 0U };

    early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    early.val.programmaticStreamSerializationAllowed = 1;
    check (cudaLaunchKernelEx (&config, function, count, argument));
  }

  static Event
  new_event ()
  {
    cudaEvent_t event = nullptr;

    check (cudaEventCreate (&event));
    return Event (event);
  }
};

}

__attribute__ ((visibility ("default"))) const ScKernelModule *
sc_cuda_module (void)
{
  return &Exports<GpuDevice>::module;
}
