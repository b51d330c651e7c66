/* A tetragonal protein crystal turning before a detector of 3 × 8 modules. */
#include "core/parallel.h"
#include "core/random.h"
#include "io/demo/demo.h"

#define MODULE_WIDTH 487
#define MODULE_HEIGHT 195
#define GAP_WIDTH 7
#define GAP_HEIGHT 17
#define WIDTH (3 * MODULE_WIDTH + 2 * GAP_WIDTH)
#define HEIGHT (8 * MODULE_HEIGHT + 7 * GAP_HEIGHT)
#define CUTOFF 120000

#define WAVELENGTH_A 0.9795
#define DISTANCE_MM 230.0
#define PIXEL_MM 0.172
#define BEAM_X 741.3
#define BEAM_Y 902.6
#define BEAMSTOP_RADIUS 24
#define BEAMSTOP_ARM 7

#define CELL_A 58.0
#define CELL_C 150.0
#define BEST_RESOLUTION_A 1.5
#define B_FACTOR 26.0
#define STEP_RADIANS (0.5 * G_PI / 180)
#define SPOT_REACH 6

enum
{
  SEED_STRUCTURE = 1,
  SEED_DEFECTS,
  SEED_BACKGROUND,
  SEED_SPOTS
};

typedef struct
{
  ScFrame *frame;
  uint32_t index;
} Exposure;

static double
bell (double offset, double width)
{
  return exp (-0.5 * offset * offset / (width * width));
}

static bool
in_shadow (double dx, double dy)
{
  return hypot (dx, dy) < BEAMSTOP_RADIUS || (dx > 0 && fabs (dy - 0.04 * dx) < BEAMSTOP_ARM);
}

/* Air scatter and the water ring. */
static void
expose_row (uint32_t y, void *data)
{
  const Exposure *exposure = data;
  ScRandom random = sc_random_new (SEED_BACKGROUND, (uint64_t) exposure->index << 32 | y);
  ScSurface surface;
  double mean = 0;

  sc_geometry_surface (&exposure->frame->geometry, &surface);
  for (uint32_t x = 0; x < WIDTH; x++)
    {
      const double dx = x + 0.5 - BEAM_X;
      const double dy = y + 0.5 - BEAM_Y;
      const bool near_beamstop = fabs (dy) < 2 * BEAMSTOP_RADIUS;

      if (x % 4 == 0)
        {
          const double s = sqrt (sc_surface_inverse_d_squared (&surface, x + 1.5, y));

          mean =
              0.5 + 3.0 * exp (-s / 0.35) + 9 * exp (-s / 0.03) + 3.2 * bell (s - 1 / 3.4, 0.035);
        }
      sc_frame_row (exposure->frame, y)[x] =
          sc_random_poisson (&random, near_beamstop && in_shadow (dx, dy) ? 0.03 : mean);
    }
}

static void
add_spot (ScFrame *frame, ScRandom *random, double x, double y, double photons)
{
  const double width = 0.7 + 0.0004 * hypot (x - BEAM_X, y - BEAM_Y);

  if (x < SPOT_REACH || y < SPOT_REACH || x >= WIDTH - SPOT_REACH || y >= HEIGHT - SPOT_REACH
      || in_shadow (x - BEAM_X, y - BEAM_Y))
    return;
  for (uint32_t row = (uint32_t) y - SPOT_REACH; row <= (uint32_t) y + SPOT_REACH; row++)
    for (uint32_t column = (uint32_t) x - SPOT_REACH; column <= (uint32_t) x + SPOT_REACH; column++)
      {
        const double r = hypot (column + 0.5 - x, row + 0.5 - y);
        /* A sharp core on a weak, broad foot: the foot is what the second pass is for. */
        const double share =
            (0.9 * bell (r, width) + 0.1 / 4 * bell (r, 2 * width)) / (2 * G_PI * width * width);

        sc_frame_row (frame, row)[column] += sc_random_poisson (random, photons * share);
      }
}

/* Turns @v about the z, y and x axes. The last is the spindle. */
static ScVector
orient (ScVector v, uint32_t index)
{
  v = sc_vector_rotate (v, (ScVector){ 0, 0, 1 }, 0.35);
  v = sc_vector_rotate (v, (ScVector){ 0, 1, 0 }, 0.16);
  return sc_vector_rotate (v, (ScVector){ 1, 0, 0 }, 0.07 + index * STEP_RADIANS);
}

/* Adds the reflection at reciprocal-lattice point @q if that lies on the Ewald sphere. */
static void
reflect (ScFrame *frame, ScRandom *random, ScVector q, uint64_t identity)
{
  const double s_squared = q.x * q.x + q.y * q.y + q.z * q.z;
  const double miss = q.z + s_squared * WAVELENGTH_A / 2;
  const double mosaic = 0.00025 + 0.0016 * sqrt (s_squared);

  if (fabs (miss) > 3 * mosaic || s_squared == 0
      || s_squared * BEST_RESOLUTION_A * BEST_RESOLUTION_A > 1)
    return;

  ScRandom structure = sc_random_new (SEED_STRUCTURE, identity);
  const double wilson = -log (sc_random_uniform (&structure));
  const double photons = (2600 + 600000 * exp (-s_squared / 0.0016)) * wilson
                         * exp (-B_FACTOR * s_squared / 2) * bell (miss, mosaic);
  const double scale = DISTANCE_MM / PIXEL_MM / (q.z + 1 / WAVELENGTH_A);
  add_spot (frame, random, BEAM_X + q.x * scale, BEAM_Y + q.y * scale, photons);
}

static void
diffract (ScFrame *frame, uint32_t index)
{
  const ScVector a = orient ((ScVector){ 0, 0, 1 / CELL_A }, index);
  const ScVector b = orient ((ScVector){ 0, 1 / CELL_A, 0 }, index);
  const ScVector c = orient ((ScVector){ 1 / CELL_C, 0, 0 }, index);
  const int32_t most_h = (int32_t) (CELL_A / BEST_RESOLUTION_A);
  const int32_t most_l = (int32_t) (CELL_C / BEST_RESOLUTION_A);
  ScRandom random = sc_random_new (SEED_SPOTS, index);

  for (int32_t h = -most_h; h <= most_h; h++)
    for (int32_t k = -most_h; k <= most_h; k++)
      for (int32_t l = -most_l; l <= most_l; l++)
        {
          const ScVector q = { h * a.x + k * b.x + l * c.x, h * a.y + k * b.y + l * c.y,
                               h * a.z + k * b.z + l * c.z };

          reflect (frame, &random, q,
                   (uint64_t) ABS (h) << 32 | (uint64_t) ABS (k) << 16 | (uint64_t) ABS (l));
        }
}

/* Dead, hot and stuck pixels, the same in every frame; then the gaps and the cutoff. */
static void
add_defects (ScFrame *frame)
{
  ScRandom random = sc_random_new (SEED_DEFECTS, 0);

  for (uint32_t i = 0; i < 60; i++)
    {
      int32_t *pixel = &frame->pixels[sc_random_below (&random, WIDTH * HEIGHT)];

      *pixel = i < 40   ? SC_MASKED
               : i < 57 ? 300 + (int32_t) sc_random_below (&random, 60000)
                        : SC_SATURATED;
    }
  for (uint32_t y = 0; y < HEIGHT; y++)
    for (uint32_t x = 0; x < WIDTH; x++)
      {
        int32_t *pixel = &sc_frame_row (frame, y)[x];

        if (x % (MODULE_WIDTH + GAP_WIDTH) >= MODULE_WIDTH
            || y % (MODULE_HEIGHT + GAP_HEIGHT) >= MODULE_HEIGHT)
          *pixel = SC_MASKED;
        else if (*pixel > CUTOFF)
          *pixel = SC_SATURATED;
      }
}

ScFrame *
sc_demo_crystal (uint32_t index, GError **error)
{
  ScFrame *frame = sc_frame_new (WIDTH, HEIGHT, error);
  Exposure exposure = { frame, index };

  if (frame == NULL)
    return NULL;
  frame->saturation_value = CUTOFF;
  sc_header_set_saturation_source (frame->header, _ ("generated"));
  sc_header_add (frame->header, "Detector", "generated pixel array");
  sc_header_add_mask_source (frame->header, _ ("generated gaps and dead pixels"));
  frame->geometry.wavelength_a = WAVELENGTH_A;
  frame->geometry.distance_mm = DISTANCE_MM;
  frame->geometry.pixel_x_mm = frame->geometry.pixel_y_mm = PIXEL_MM;
  frame->geometry.beam_x_px = BEAM_X;
  frame->geometry.beam_y_px = BEAM_Y;
  sc_parallel_for (HEIGHT, SC_ALL_THREADS, expose_row, &exposure);
  diffract (frame, index);
  add_defects (frame);
  return frame;
}
