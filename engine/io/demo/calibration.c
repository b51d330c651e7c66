/* Demos for calibrating. */
#include "core/random.h"
#include "io/demo/demo.h"

#define SQUARES 6
#define PITCH 80
#define POWDER_SIDE 800
#define CELL_A 5.41165
#define RING_WIDTH 1.6

ScFrame *
sc_demo_target (G_GNUC_UNUSED uint32_t index, GError **error)
{
  const uint32_t side = SQUARES * PITCH + PITCH / 2;
  ScFrame *frame = sc_frame_new (side, side, error);

  for (size_t i = 0; frame != NULL && i < sc_frame_size (frame); i++)
    frame->pixels[i] = i % side % PITCH >= PITCH / 2 && i / side % PITCH >= PITCH / 2 ? 200 : 20;
  return frame;
}

ScFrame *
sc_demo_powder (uint32_t index, GError **error)
{
  static const double sums[] = { 3, 4, 8, 11, 12, 16 };
  static const double heights[] = { 400, 110, 220, 170, 30, 30 };
  ScFrame *frame = sc_frame_new (POWDER_SIDE, POWDER_SIDE, error);
  ScRandom random = sc_random_new (POWDER_SIDE, index);
  double radii[G_N_ELEMENTS (sums)];

  if (frame == NULL)
    return NULL;

  ScGeometry *geometry = &frame->geometry;

  geometry->wavelength_a = 0.7;
  geometry->distance_mm = 100;
  geometry->pixel_x_mm = geometry->pixel_y_mm = 0.172;
  geometry->beam_x_px = geometry->beam_y_px = POWDER_SIDE / 2.0;
  for (size_t ring = 0; ring < G_N_ELEMENTS (sums); ring++)
    radii[ring] = geometry->distance_mm / geometry->pixel_x_mm
                  * tan (2 * asin (geometry->wavelength_a * sqrt (sums[ring]) / (2 * CELL_A)));
  for (uint32_t y = 0; y < POWDER_SIDE; y++)
    for (uint32_t x = 0; x < POWDER_SIDE; x++)
      {
        const double radius = hypot (x + 0.5 - 407.25 - 0.3 * index, y + 0.5 - 388.5 + 0.2 * index);
        double mean = 8;

        for (size_t ring = 0; ring < G_N_ELEMENTS (sums); ring++)
          if (fabs (radius - radii[ring]) < 5 * RING_WIDTH)
            mean += heights[ring] * exp (-0.5 * pow ((radius - radii[ring]) / RING_WIDTH, 2));
        sc_frame_row (frame, y)[x] = sc_random_poisson (&random, mean);
      }
  return frame;
}
