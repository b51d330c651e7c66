/* The kernels on an NVIDIA GPU. Each context has a stream of its own. */
#include "cuda/exports.hpp"

#include <cub/device/device_scan.cuh>
#include <memory>
#include <string>

namespace
{

constexpr uint32_t WARPS_PER_GROUP = 4;
constexpr uint32_t GROUPS_PER_MULTIPROCESSOR = 4;
constexpr uint32_t ITEMS_PER_GROUP = 256;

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

template <typename Kernel>
__global__ void
__launch_bounds__ (WARPS_PER_GROUP *WARP, GROUPS_PER_MULTIPROCESSOR)
    run_warps (uint32_t count, const Kernel kernel)
{
  __shared__ typename Kernel::Shared shared[WARPS_PER_GROUP];
  const uint32_t warp = blockIdx.x * WARPS_PER_GROUP + threadIdx.x / WARP;

  if (warp < count)
    kernel (warp, shared[threadIdx.x / WARP]);
}

template <typename Kernel>
__global__ void
run_items (uint32_t count, const Kernel kernel)
{
  const uint32_t item = blockIdx.x * ITEMS_PER_GROUP + threadIdx.x;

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

    check (cub::DeviceScan::ExclusiveSum (nullptr, bytes, numbers, numbers, count, stream.get ()));
    check (cub::DeviceScan::ExclusiveSum (scratch.reserve (bytes), bytes, numbers, numbers, count,
                                          stream.get ()));
  }

  template <typename Kernel>
  void
  for_warps (uint32_t count, const Kernel &kernel) const
  {
    run_warps<<<(count + WARPS_PER_GROUP - 1) / WARPS_PER_GROUP, WARPS_PER_GROUP * WARP, 0,
                stream.get ()>>> (count, kernel);
    check (cudaGetLastError ());
  }

  template <typename Kernel>
  void
  for_items (uint32_t count, const Kernel &kernel) const
  {
    run_items<<<(count + ITEMS_PER_GROUP - 1) / ITEMS_PER_GROUP, ITEMS_PER_GROUP, 0,
                stream.get ()>>> (count, kernel);
    check (cudaGetLastError ());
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
  std::unique_ptr<CUstream_st, Destroy> stream;
  Event started, stopped;
  Buffer<GpuDevice, uint8_t> scratch;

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
