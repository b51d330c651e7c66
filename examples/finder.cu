/* A Spotcheck plugin in CUDA: the classic finder with one thread a pixel, each summing its own
 * window.
 *
 *   nvcc -O2 -shared -Xcompiler -fPIC -I engine/run/plugin examples/finder.cu -o finder-cuda.so */
#include <spotcheck-plugin.h>

#include <cstdio>

constexpr int32_t HALO = 15;
constexpr int32_t LIMIT = 1 << 26;

SPOTCHECK_PLUGIN

struct Image
{
  const int32_t *pixels;
  const uint8_t *excluded; /* the first pass's result, in the second */
  int32_t width, height;

  __device__ int32_t
  at (int32_t x, int32_t y) const
  {
    if (x < 0 || y < 0 || x >= width || y >= height)
      return SPOTCHECK_MASKED;
    return excluded != nullptr && excluded[y * width + x] ? SPOTCHECK_SATURATED
                                                          : pixels[y * width + x];
  }
};

static __device__ bool
stands_out (Image image, int32_t x, int32_t y, int64_t snr_milli)
{
  int64_t n = 0, sum = 0, squares = 0;

  for (int32_t dy = -HALO; dy <= HALO; dy++)
    for (int32_t dx = -HALO; dx <= HALO; dx++)
      {
        const int64_t v = image.at (x + dx, y + dy);

        if ((dx == 0 && dy == 0) || v <= -LIMIT || v >= LIMIT)
          continue;
        n++;
        sum += v;
        squares += v * v;
      }

  const __int128 d = image.at (x, y) * n - sum;
  return n >= 100 && d > 0
         && d * d * 1000000
                > (static_cast<__int128> (n) * squares - static_cast<__int128> (sum) * sum)
                      * (snr_milli * snr_milli);
}

static __global__ void
threshold (Image image, int64_t snr_milli, int32_t count_threshold, uint8_t *strong)
{
  const int32_t x = blockIdx.x * blockDim.x + threadIdx.x;
  const int32_t y = blockIdx.y;
  const int32_t v = image.at (x, y);

  if (x < image.width)
    strong[y * image.width + x] =
        v >= LIMIT
        || (v > count_threshold && (snr_milli == 0 || stands_out (image, x, y, snr_milli)));
}

int
spotcheck_find (SpotcheckJob *job)
{
  const size_t size = size_t{ job->width } * job->height;
  const auto snr_milli = static_cast<int64_t> (spotcheck_setting (job, "snr", 4) * 1000 + 0.25);
  const auto count_threshold =
      static_cast<int32_t> (spotcheck_setting (job, "count_threshold", 10));
  const dim3 grid ((job->width + 127) / 128, job->height);
  int32_t *pixels = nullptr;
  cudaError_t status = cudaMalloc (&pixels, size * (sizeof *pixels + 2));

  if (status == cudaSuccess)
    {
      uint8_t *first = reinterpret_cast<uint8_t *> (pixels + size);
      Image image = { pixels, nullptr, static_cast<int32_t> (job->width),
                      static_cast<int32_t> (job->height) };

      cudaMemcpy (pixels, job->pixels, size * sizeof *pixels, cudaMemcpyHostToDevice);
      threshold<<<grid, 128>>> (image, snr_milli, count_threshold, first);
      image.excluded = first;
      threshold<<<grid, 128>>> (image, snr_milli, count_threshold, first + size);
      cudaMemcpy (job->first_pass, first, size, cudaMemcpyDeviceToHost);
      cudaMemcpy (job->strong, first + size, size, cudaMemcpyDeviceToHost);
      status = cudaGetLastError ();
      cudaFree (pixels);
    }
  job->has_first_pass = 1;
  job->block = 128;
  snprintf (job->error, sizeof job->error, "%s", cudaGetErrorString (status));
  return status != cudaSuccess;
}
