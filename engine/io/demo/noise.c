#include "core/random.h"
#include "io/demo/demo.h"

#define PIXELS_A_SPOT 1500
#define PIXELS_A_HOLE 300
#define SPOT_REACH 4

ScFrame *
sc_demo_noise (uint32_t width, uint32_t height, double mean, uint64_t seed, GError **error)
{
  ScFrame *frame = sc_frame_new (width, height, error);
  ScRandom random = sc_random_new (seed, 0);

  if (frame == NULL)
    return NULL;
  for (size_t i = 0; i < sc_frame_size (frame); i++)
    frame->pixels[i] = sc_random_poisson (&random, mean);
  for (size_t spot = 0; spot <= sc_frame_size (frame) / PIXELS_A_SPOT; spot++)
    {
      const uint32_t cx = sc_random_below (&random, width);
      const uint32_t cy = sc_random_below (&random, height);
      const double peak = sqrt (mean + 1) * (5 + sc_random_below (&random, 200));

      for (uint32_t y = cy - MIN (cy, SPOT_REACH); y <= cy + SPOT_REACH && y < height; y++)
        for (uint32_t x = cx - MIN (cx, SPOT_REACH); x <= cx + SPOT_REACH && x < width; x++)
          sc_frame_row (frame, y)[x] +=
              (int32_t) (peak * exp (-(pow ((double) x - cx, 2) + pow ((double) y - cy, 2)) / 3));
    }
  for (size_t i = 0; i < sc_frame_size (frame) / PIXELS_A_HOLE; i++)
    frame->pixels[sc_random_below (&random, width * height)] = SC_MASKED;
  return frame;
}
