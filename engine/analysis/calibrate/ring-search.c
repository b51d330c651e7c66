/* From a frame to points on one powder ring, and from those to its circle. Rows are stretched to
 * make pixels square, so positions here are in widths of a pixel. */
#include "analysis/calibrate/centre.h"
#include "core/number.h"

#define BRIGHT_QUANTILE 0.99
#define MAX_BRIGHT 20000
#define SEARCH_REACH 30
#define SEARCH_STEP 2
#define LEAST_SHELL_PIXELS 200
#define MEDIAN_REACH 20
#define PEAK_REACH 7
#define HIGHEST_PEAKS 5
#define SIGNIFICANCE 8
#define CLICK_REACH 25
#define ANNULUS 5
#define LEAST_VALID 0.9
#define LEAST_WEIGHT 0.3
#define SECTOR_SIGMA 0.5
#define OUTLIER_SIGMAS 3
#define LEAST_SECTORS 8
#define ROUNDS 3
/* Powder rings measure 0.1 to 0.2 px, grainy ice up to 0.4, and noise from 0.5. */
#define ROUGHEST 0.42
/* Fewer pairs of neighbouring sectors can lie that close by chance. */
#define LEAST_PAIRS 12

typedef struct
{
  ScRunner *runner;
  const ScVolume *image;
  double stretch;
  ScCircle circle;
  uint32_t n_radii;
} Search;

typedef struct
{
  double x, y, value;
} Sample;

static Sample
sample_at (const Search *search, size_t index)
{
  const size_t row = index / search->image->size[0];

  return (Sample){ (double) (index % search->image->size[0]), (double) row * search->stretch,
                   sc_volume_get (search->image, index) };
}

static double
radius_of (const ScCircle *circle, double x, double y)
{
  return sqrt ((x - circle->x) * (x - circle->x) + (y - circle->y) * (y - circle->y));
}

/* About the right centre, the bright pixels' radii pile up. */
static void
sharpen_centre (Search *search)
{
  const double least = sc_volume_quantile (search->image, BRIGHT_QUANTILE);
  const ScCircle start = search->circle;
  g_autoptr (GArray) bright = g_array_new (FALSE, FALSE, sizeof (Sample));
  g_autofree uint32_t *histogram = g_new (uint32_t, search->n_radii);
  uint64_t best = 0;

  for (size_t i = 0; i < sc_volume_count (search->image); i++)
    if (sc_volume_get (search->image, i) > least)
      g_array_append_vals (bright, (Sample[]){ sample_at (search, i) }, 1);
  for (int32_t dy = -SEARCH_REACH; dy <= SEARCH_REACH; dy += SEARCH_STEP)
    for (int32_t dx = -SEARCH_REACH; dx <= SEARCH_REACH; dx += SEARCH_STEP)
      {
        const ScCircle tried = { .x = start.x + dx, .y = start.y + dy };
        uint64_t pairs = 0;

        memset (histogram, 0, search->n_radii * sizeof *histogram);
        for (guint i = 0; i < bright->len; i += bright->len / MAX_BRIGHT + 1)
          pairs += histogram[(size_t) radius_of (&tried, g_array_index (bright, Sample, i).x,
                                                 g_array_index (bright, Sample, i).y)]++;
        if (pairs > best)
          {
            best = pairs;
            search->circle = tried;
          }
      }
}

/* For each radius, the mean count less its running median; NAN for too few pixels. */
static double *
radial_excess (const Search *search)
{
  g_autofree double *means = g_new0 (double, search->n_radii);
  g_autofree uint32_t *counts = g_new0 (uint32_t, search->n_radii);
  double *excess = g_new (double, search->n_radii);

  for (size_t i = 0; i < sc_volume_count (search->image); i++)
    {
      const Sample sample = sample_at (search, i);
      const size_t shell = (size_t) (radius_of (&search->circle, sample.x, sample.y) + 0.5);

      if (isfinite (sample.value))
        means[shell] += (sample.value - means[shell]) / ++counts[shell];
    }
  for (uint32_t r = 0; r < search->n_radii; r++)
    {
      double near[2 * MEDIAN_REACH + 1];
      uint32_t n = 0;

      for (uint32_t i = MAX (r, MEDIAN_REACH) - MEDIAN_REACH;
           i <= r + MEDIAN_REACH && i < search->n_radii; i++)
        if (counts[i] > LEAST_SHELL_PIXELS)
          near[n++] = means[i];
      excess[r] = counts[r] > LEAST_SHELL_PIXELS ? means[r] - sc_median (near, n) : NAN;
    }
  return excess;
}

static bool
is_peak (const double *excess, uint32_t count, uint32_t r, double noise)
{
  for (uint32_t i = MAX (r, PEAK_REACH) - PEAK_REACH; i <= r + PEAK_REACH && i < count; i++)
    if (excess[i] > excess[r])
      return false;
  return excess[r] > SIGNIFICANCE * noise;
}

/* The peak nearest to @near; or for NAN, the innermost of the highest that lies past @beyond. NAN
 * if there is none. */
static double
choose_radius (const Search *search, double near, double beyond)
{
  g_autofree double *excess = radial_excess (search);
  g_autofree double *sorted = g_new (double, search->n_radii + 1);
  uint32_t count = 0;
  double chosen = NAN;

  for (uint32_t r = 0; r + 1 < search->n_radii; r++)
    if (!isnan (excess[r] + excess[r + 1]))
      sorted[count++] = fabs (excess[r + 1] - excess[r]);

  const double noise = count > 0 ? sc_median (sorted, count) : 0;

  count = 0;
  for (uint32_t r = 0; r < search->n_radii; r++)
    if (is_peak (excess, search->n_radii, r, noise))
      sorted[count++] = excess[r];
  sc_sort_numbers (sorted, count);
  for (uint32_t r = search->n_radii; r-- > 0;)
    if (is_peak (excess, search->n_radii, r, noise)
        && (isnan (near) ? r > beyond && excess[r] >= sorted[count - MIN (count, HIGHEST_PEAKS)]
                         : fabs (r - near) < fmin (fabs (chosen - near), CLICK_REACH)))
      chosen = r;
  return chosen;
}

/* NAN where the sector is too little valid, or has nothing above its median. */
static ScRingPoint
point_of (const ScCircle *circle, const GArray *sector)
{
  const Sample *samples = (const Sample *) sector->data;
  g_autofree double *values = g_new (double, sector->len + 1);
  uint32_t valid = 0;
  double sums[4] = { 0 };

  for (guint i = 0; i < sector->len; i++)
    if (isfinite (samples[i].value))
      values[valid++] = samples[i].value;
  if (valid == 0 || valid < LEAST_VALID * sector->len)
    return (ScRingPoint){ NAN, NAN, 0 };

  const double median = sc_median (values, valid);

  for (guint i = 0; i < sector->len; i++)
    {
      const double weight = samples[i].value - median;

      if (!isfinite (weight) || weight < LEAST_WEIGHT * (values[valid - 1] - median))
        continue;
      sums[0] += weight;
      sums[1] += weight * radius_of (circle, samples[i].x, samples[i].y);
      sums[2] += weight * (samples[i].x - circle->x);
      sums[3] += weight * (samples[i].y - circle->y);
    }

  const double scale = sums[1] / sums[0] / hypot (sums[2], sums[3]);

  return (ScRingPoint){ circle->x + scale * sums[2], circle->y + scale * sums[3], SECTOR_SIGMA };
}

/* Pixels beyond the frame count as invalid. */
static void
find_points (const Search *search, ScRingPoint *points)
{
  const ScCircle *circle = &search->circle;
  const int64_t width = search->image->size[0];
  const int64_t height = search->image->size[1];
  const double outer = circle->radius + ANNULUS;
  GArray *sectors[SC_RING_SECTORS];

  for (uint32_t i = 0; i < SC_RING_SECTORS; i++)
    sectors[i] = g_array_new (FALSE, FALSE, sizeof (Sample));
  for (int64_t y = MAX (llround ((circle->y - outer) / search->stretch), -ANNULUS);
       y <= MIN (llround ((circle->y + outer) / search->stretch), height + ANNULUS); y++)
    for (int64_t x = MAX (llround (circle->x - outer), -ANNULUS);
         x <= MIN (llround (circle->x + outer), width + ANNULUS); x++)
      {
        Sample sample = { (double) x, (double) y * search->stretch, NAN };

        if (fabs (radius_of (circle, sample.x, sample.y) - circle->radius) > ANNULUS)
          continue;
        if (x >= 0 && y >= 0 && x < width && y < height)
          sample.value = sc_volume_get (search->image, (size_t) (y * width + x));
        g_array_append_val (
            sectors[(uint32_t) ((atan2 (sample.y - circle->y, sample.x - circle->x) / (2 * G_PI)
                                 + 1)
                                * SC_RING_SECTORS)
                    % SC_RING_SECTORS],
            sample);
      }
  for (uint32_t i = 0; i < SC_RING_SECTORS; i++)
    {
      points[i] = point_of (circle, sectors[i]);
      g_array_unref (sectors[i]);
    }
}

static bool
fail_no_ring (GError **error)
{
  return sc_fail (
      error, SC_ERROR_ARGUMENT,
      _ ("no clear powder ring was found; point at a faint one (--near), whose centre must be "
         "within %d px of the header’s beam, or of the frame’s middle without one"),
      SEARCH_REACH);
}

/* Drops the worst point until none is an outlier. */
static bool
fit_points (Search *search, ScRingPoint *points, ScCentre *centre, GError **error)
{
  for (;;)
    {
      ScRingPoint kept[SC_RING_SECTORS];
      uint32_t worst = 0;

      centre->n_points = 0;
      for (uint32_t i = 0; i < SC_RING_SECTORS; i++)
        if (isfinite (points[i].x + points[i].y))
          kept[centre->n_points++] = points[worst = i];
      if (centre->n_points < LEAST_SECTORS)
        return fail_no_ring (error);
      if (!sc_fit_ring (search->runner, kept, centre->n_points, &search->circle, error))
        return false;
      for (uint32_t i = 0; i < SC_RING_SECTORS; i++)
        centre->residuals_px[i] =
            radius_of (&search->circle, points[i].x, points[i].y) - search->circle.radius;
      for (uint32_t i = 0; i < SC_RING_SECTORS; i++)
        worst = fabs (centre->residuals_px[i]) > fabs (centre->residuals_px[worst]) ? i : worst;
      if (fabs (centre->residuals_px[worst]) <= OUTLIER_SIGMAS * SECTOR_SIGMA)
        return search->circle.radius < search->n_radii || fail_no_ring (error);
      points[worst].x = NAN;
    }
}

/* The scatter from sector to sector, to which a tilt adds little. */
static double
roughness_of (const ScCentre *centre)
{
  double squares = 0;
  uint32_t count = 0;

  for (uint32_t i = 0; i < SC_RING_SECTORS; i++)
    {
      const double step = centre->residuals_px[i] - centre->residuals_px[(i + 1) % SC_RING_SECTORS];

      squares += isnan (step) ? 0 : step * step / 2;
      count += isnan (step) == 0 ? 1U : 0U;
    }
  return count >= LEAST_PAIRS ? sqrt (squares / count) : INFINITY;
}

static bool
refine (Search *search, ScCentre *centre, GError **error)
{
  ScRingPoint points[SC_RING_SECTORS];

  if (isnan (search->circle.radius))
    return fail_no_ring (error);
  for (uint32_t round = 0; round < ROUNDS; round++)
    {
      find_points (search, points);
      if (!fit_points (search, points, centre, error))
        return false;
    }
  centre->is_rough = roughness_of (centre) > ROUGHEST;
  return true;
}

/* A beamstop's edge or a shell of spots makes a peak too, but its points scatter. */
static bool
refine_first_smooth (Search *search, ScCentre *centre, GError **error)
{
  const ScCircle start = search->circle;

  for (double radius = choose_radius (search, NAN, 0); !isnan (radius);
       radius = choose_radius (search, NAN, radius))
    {
      search->circle.radius = radius;
      if (refine (search, centre, error) && !centre->is_rough)
        return true;
      if (*error != NULL && !g_error_matches (*error, SC_ERROR, SC_ERROR_ARGUMENT))
        return false;
      g_clear_error (error);
      search->circle = start;
    }
  return fail_no_ring (error);
}

bool
sc_centre_by_ring (ScRunner *runner, const ScFrame *frame, const ScCentreQuery *query,
                   ScCentre *centre, GError **error)
{
  const ScGeometry *geometry = &frame->geometry;
  const double stretch = isnan (geometry->pixel_y_mm / geometry->pixel_x_mm)
                             ? (double) frame->bin_y / frame->bin_x
                             : CLAMP (geometry->pixel_y_mm / geometry->pixel_x_mm, 0.05, 20);
  const bool has_beam = fabs (geometry->beam_x_px) + fabs (geometry->beam_y_px) < 4.0 * SC_MAX_SIDE;
  g_autoptr (ScVolume) image = sc_volume_from_frame (frame, false, error);
  Search search = { runner,
                    image,
                    stretch,
                    { .x = (has_beam ? geometry->beam_x_px : frame->width / 2.0) - 0.5,
                      .y = ((has_beam ? geometry->beam_y_px : frame->height / 2.0) - 0.5)
                           * stretch },
                    0 };
  const ScCircle *circle = &search.circle;
  double squares = 0;

  if (image == NULL)
    return false;
  search.n_radii =
      (uint32_t) (radius_of (circle, 0, 0) + hypot (frame->width, frame->height * stretch))
      + 2 * SEARCH_REACH;
  sharpen_centre (&search);
  const double near = radius_of (circle, query->near_x, query->near_y * stretch);

  search.circle.radius = isnan (near) ? NAN : choose_radius (&search, near, 0);
  if (!(isnan (near) ? refine_first_smooth : refine) (&search, centre, error))
    return false;
  for (uint32_t i = 0; i < SC_RING_SECTORS; i++)
    squares +=
        isnan (centre->residuals_px[i]) ? 0 : centre->residuals_px[i] * centre->residuals_px[i];
  centre->beam_x_px = circle->x + 0.5;
  centre->beam_y_px = circle->y / stretch + 0.5;
  centre->radius_px = circle->radius;
  centre->error_x_px = sqrt (circle->covariance[0][0]);
  centre->error_y_px = sqrt (circle->covariance[1][1]) / stretch;
  centre->radius_error_px = sqrt (circle->covariance[2][2]);
  centre->chi2 = circle->chi2;
  centre->rms_px = sqrt (squares / centre->n_points);
  centre->tolerance_px = SC_RING_TOLERANCE * circle->radius;
  return true;
}
