#include "analysis/survey/sharp-rings.h"

/* Lengths are in pixels. */
#define BIN 2
#define N_BINS 4096
#define RING_REACH 5
#define LEAST_RADIUS 60 /* nearer in, a beamstop's rim would pass for a ring */
/* In bins from a ring's middle, of which a ring has one on each side. */
#define FLANK_FROM 4
#define FLANK_TO 12

#define LEAST_SPOTS 10
#define SPOT_SIGMAS 6
#define SAMPLES 250000
#define LEAST_SAMPLES 100
#define LEAST_EXCESS 0.15
#define COUNT_SIGMAS 8

#define SEARCH_REACH 162
#define SEARCH_STEP 6
#define SEARCH_SPOTS 800

/* Counts are averaged as roots, which evens out their noise and tames the spots. */
typedef struct
{
  double spots, n, sum, squares;
} Shell;

typedef struct
{
  float x[SEARCH_SPOTS], y[SEARCH_SPOTS];
  uint32_t count;
} Sample;

static double
radius_of_spacing (const ScGeometry *geometry, double d)
{
  return tan (2 * asin (geometry->wavelength_a / (2 * d))) * geometry->distance_mm
         / geometry->pixel_x_mm;
}

static double
radius_of_spot (const ScSharpRings *rings, const ScFrame *frame, const ScSpot *spot)
{
  return isnan (rings->x) ? radius_of_spacing (&frame->geometry, spot->d_a)
                          : hypot (spot->x - rings->x, spot->y - rings->y);
}

static Shell *
shell_at (Shell *shells, double radius)
{
  return &shells[radius >= 0 && radius < N_BINS * BIN ? (size_t) (radius / BIN) : N_BINS];
}

static void
sample_counts (const ScSharpRings *rings, const ScFrame *frame, Shell *shells)
{
  const uint32_t step = (uint32_t) ceil (sqrt ((double) sc_frame_size (frame) / SAMPLES));
  ScSurface surface;

  sc_geometry_surface (&frame->geometry, &surface);
  for (uint32_t y = 0; y < frame->height; y += step)
    for (uint32_t x = y / step % step; x < frame->width; x += step)
      {
        const int32_t value = sc_frame_row (frame, y)[x];
        const ScSpot place = { x, y,
                               .d_a = isnan (rings->x)
                                          ? 1 / sqrt (sc_surface_inverse_d_squared (&surface, x, y))
                                          : NAN };
        Shell *shell = shell_at (shells, radius_of_spot (rings, frame, &place));

        if (value < 0 || value == SC_SATURATED)
          continue;
        shell->n++;
        shell->sum += sqrt (value + 0.375);
        shell->squares += value + 0.375;
      }
}

static Shell
sum_shells (const Shell *first, const Shell *end)
{
  Shell all = { 0, 0, 0, 0 };

  for (; first < end; first++)
    all = (Shell){ all.spots + first->spots, all.n + first->n, all.sum + first->sum,
                   all.squares + first->squares };
  return all;
}

static bool
is_brighter (Shell ring, Shell flank)
{
  const double mean = ring.sum / ring.n;
  const double beside = flank.sum / flank.n;
  const double variance = (ring.squares / ring.n - mean * mean) / ring.n
                          + (flank.squares / flank.n - beside * beside) / flank.n;

  return fmin (ring.n, flank.n) >= LEAST_SAMPLES
         && mean * mean > (1 + LEAST_EXCESS) * beside * beside
         && mean - beside > COUNT_SIGMAS * sqrt (variance);
}

/* A smooth ring stands above both flanks, and a grainy one has far more spots. 0 for neither. */
static double
strength_at (const Shell *middle)
{
  const Shell ring = sum_shells (middle - 1, middle + 2);
  const Shell inner = sum_shells (middle - FLANK_TO, middle - FLANK_FROM + 1);
  const Shell outer = sum_shells (middle + FLANK_FROM, middle + FLANK_TO + 1);
  const double expected = 1.5 * (inner.spots + outer.spots + 1) / (FLANK_TO - FLANK_FROM + 1);

  if (is_brighter (ring, inner) && is_brighter (ring, outer)
      && is_brighter (ring, sum_shells (middle - FLANK_FROM - 1, middle - FLANK_FROM + 2))
      && is_brighter (ring, sum_shells (middle + FLANK_FROM - 1, middle + FLANK_FROM + 2)))
    return ring.spots + ring.sum / ring.n;
  return ring.spots >= LEAST_SPOTS && ring.spots > 2 * expected + SPOT_SIGMAS * sqrt (expected)
             ? ring.spots
             : 0;
}

static ScSharpRings
look_about (double x, double y, const ScFrame *frame, const ScSpotList *list, bool takes_counts)
{
  g_autofree Shell *shells = g_new0 (Shell, N_BINS + 1);
  ScSharpRings rings = { .x = x, .y = y };
  double strongest = 0;
  uint32_t last = 0;
  uint32_t end = takes_counts ? N_BINS : 0;

  for (uint32_t i = 0; i < list->n_spots; i++)
    {
      Shell *shell = shell_at (shells, radius_of_spot (&rings, frame, &list->spots[i]));

      shell->spots++;
      end = MAX (end, (uint32_t) (shell - shells) + 2);
    }
  if (takes_counts)
    sample_counts (&rings, frame, shells);
  for (uint32_t bin = LEAST_RADIUS / BIN; bin < MIN (end, N_BINS - FLANK_TO); bin++)
    {
      const double strength = strength_at (&shells[bin]);
      const bool is_another = bin > last + 2;

      if (strength == 0 || (is_another && rings.count == SC_MAX_SHARP_RINGS))
        continue;
      rings.count += is_another;
      if (is_another || strength > strongest)
        {
          strongest = strength;
          rings.radii[rings.count - 1] = (bin + 0.5) * BIN;
        }
      last = bin;
    }
  return rings;
}

/* How many more pairs of spots share a radius than lie a little apart. */
static int32_t
sharpness (const Sample *sample, float x, float y, float bin)
{
  uint16_t counts[N_BINS / 2] = { 0 };
  int32_t pairs = 0;

  for (uint32_t i = 0; i < sample->count; i++)
    {
      const float dx = sample->x[i] - x;
      const float dy = sample->y[i] - y;
      const float place = sqrtf (dx * dx + dy * dy) * (1 / bin);

      if (!(place >= 2 && place < 0.5F * N_BINS - 2))
        continue;

      uint16_t *count = &counts[(size_t) place];

      pairs += 2 * (*count)++ - count[-2] - count[2];
    }
  return pairs;
}

static void
search_centre (const ScSpotList *list, int32_t reach, int32_t step, float *x, float *y)
{
  const float from[] = { *x, *y };
  int32_t best = INT32_MIN;
  Sample sample = { .count = 0 };

  for (uint32_t i = 0; i < list->n_spots; i += list->n_spots / SEARCH_SPOTS + 1)
    {
      sample.x[sample.count] = (float) list->spots[i].x;
      sample.y[sample.count++] = (float) list->spots[i].y;
    }

  for (int32_t dy = -reach; dy <= reach; dy += step)
    for (int32_t dx = -reach; dx <= reach; dx += step)
      {
        const int32_t pairs =
            sharpness (&sample, from[0] + (float) dx, from[1] + (float) dy, (float) (step + BIN));

        if (pairs <= best)
          continue;
        best = pairs;
        *x = from[0] + (float) dx;
        *y = from[1] + (float) dy;
      }
}

/* A centre of our own choosing has to show more than the stated one, and more than one ring. */
ScSharpRings
sc_find_sharp_rings (const ScFrame *frame, const ScSpotList *list, bool is_thorough)
{
  const ScGeometry *geometry = &frame->geometry;
  const bool has_beam = !isnan (geometry->beam_x_px + geometry->beam_y_px);
  float x = (float) (has_beam ? geometry->beam_x_px - 0.5 : frame->width / 2.0);
  float y = (float) (has_beam ? geometry->beam_y_px - 0.5 : frame->height / 2.0);
  const bool has_surface = sc_geometry_surface (geometry, &(ScSurface){ 0 });
  const ScSharpRings stated = look_about (has_surface ? NAN : x, y, frame, list, is_thorough);

  if (!is_thorough || list->n_spots < 2 * LEAST_SPOTS)
    return stated;
  search_centre (list, SEARCH_REACH, SEARCH_STEP, &x, &y);
  search_centre (list, SEARCH_STEP, 1, &x, &y);

  const ScSharpRings found = look_about (x, y, frame, list, true);

  return found.count > 2 * stated.count && found.count > 1 ? found : stated;
}

bool
sc_is_on_sharp_ring (const ScSharpRings *rings, const ScFrame *frame, const ScSpot *spot)
{
  const double radius = rings->count > 0 ? radius_of_spot (rings, frame, spot) : NAN;

  for (uint32_t i = 0; i < rings->count; i++)
    if (fabs (radius - rings->radii[i]) <= RING_REACH)
      return true;
  return false;
}

double
sc_sharp_ring_spacing (const ScSharpRings *rings, const ScFrame *frame, uint32_t index)
{
  const ScGeometry *geometry = &frame->geometry;
  const double angle = atan (rings->radii[index] * geometry->pixel_x_mm / geometry->distance_mm);

  return isnan (rings->x) ? geometry->wavelength_a / (2 * sin (angle / 2)) : NAN;
}
