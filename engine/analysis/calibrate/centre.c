#include "analysis/calibrate/centre.h"

#include "core/ice.h"
#include "core/number.h"
#include "run/image/bin.h"

#define QUANTILE_SAMPLES 300000
#define ICE_RINGS 9

const char *const sc_centre_method_names[] = { "ring", "symmetry", NULL };

const ScCalibrant sc_calibrants[] = {
  { "CeO2", N_ ("CeO₂"), 5.41165, { 3, 4, 8, 11, 12, 16, 19, 20, 24, 27 } },
  { "LaB6", N_ ("LaB₆"), 4.15683, { 1, 2, 3, 4, 5, 6, 8, 9, 10, 11 } },
  { "Si", N_ ("Silicon"), 5.43114, { 3, 8, 11, 16, 19, 24, 27, 32 } },
  { "AgBh", N_ ("Silver behenate"), 58.380, { 1, 4, 9, 16, 25, 36, 49, 64, 81, 100, 121 } },
  { "ice", N_ ("Ice"), 0, { 0 } },
  { 0 },
};

double
sc_volume_quantile (const ScVolume *volume, double share)
{
  const size_t step = sc_volume_count (volume) / QUANTILE_SAMPLES | 1;
  g_autofree double *values = g_new (double, sc_volume_count (volume) / step + 1);
  size_t count = 0;

  for (size_t i = 0; i < sc_volume_count (volume); i += step)
    {
      values[count] = sc_volume_get (volume, i);
      count += isfinite (values[count]) != 0;
    }
  sc_sort_numbers (values, count);
  return count > 0 ? values[(size_t) (share * (double) (count - 1))] : NAN;
}

/* For a detector square to the beam. */
static double
distance_for (const ScGeometry *geometry, double radius_px, double spacing_a)
{
  const double angle = 2 * asin (geometry->wavelength_a / (2 * spacing_a));

  return angle < G_PI / 2 ? radius_px * geometry->pixel_x_mm / tan (angle) : NAN;
}

/* The ring that best fits the header's distance, or without one the innermost. */
static double
choose_spacing (const ScCalibrant *calibrant, const ScGeometry *geometry, double radius_px)
{
  uint32_t unused = 0;
  const double *ice = sc_ice_rings (&unused);
  double best = NAN;

  for (uint32_t i = 0; calibrant->cell_a > 0 ? calibrant->sums[i] > 0 : i < ICE_RINGS; i++)
    {
      const double d =
          calibrant->cell_a > 0 ? calibrant->cell_a / sqrt (calibrant->sums[i]) : 1 / sqrt (ice[i]);

      if (i == 0
          || fabs (log (distance_for (geometry, radius_px, d) / geometry->distance_mm))
                 < fabs (log (distance_for (geometry, radius_px, best) / geometry->distance_mm)))
        best = d;
    }
  return best;
}

bool
sc_find_centre (ScRunner *runner, const ScFrame *frame, const ScCentreQuery *query,
                ScCentre *centre, GError **error)
{
  const ScGeometry geometry = sc_stored_geometry (frame, frame->geometry);
  ScCentreQuery own = *query;

  own.near_x = sc_from_stored (frame, query->near_x, query->near_y).x;
  own.near_y = sc_from_stored (frame, query->near_x, query->near_y).y;
  *centre = (ScCentre){ .method = query->method,
                        .header_x_px = geometry.beam_x_px,
                        .header_y_px = geometry.beam_y_px,
                        .header_distance_mm = geometry.distance_mm,
                        .may_be_x_rays = !(geometry.wavelength_a < SC_LONGEST_ELECTRON_A) };
  centre->score = centre->error_x_px = centre->error_y_px = centre->radius_px =
      centre->radius_error_px = centre->chi2 = centre->rms_px = NAN;
  if (!(query->method == SC_CENTRE_RING ? sc_centre_by_ring : sc_centre_by_symmetry) (
          runner, frame, &own, centre, error))
    return false;

  double *const along_x[] = {
    &centre->beam_x_px,       &centre->error_x_px, &centre->radius_px,
    &centre->radius_error_px, &centre->rms_px,     &centre->tolerance_px
  };

  for (size_t i = 0; i < G_N_ELEMENTS (along_x); i++)
    *along_x[i] *= frame->bin_x;
  for (size_t i = 0; i < SC_RING_SECTORS; i++)
    centre->residuals_px[i] *= frame->bin_x;
  centre->beam_y_px *= frame->bin_y;
  centre->error_y_px *= frame->bin_y;
  centre->spacing_a = query->method != SC_CENTRE_RING ? NAN
                      : query->calibrant != NULL
                          ? choose_spacing (query->calibrant, &geometry, centre->radius_px)
                          : query->spacing_a;
  centre->distance_mm = distance_for (&geometry, centre->radius_px, centre->spacing_a);
  centre->distance_error_mm = centre->distance_mm * centre->radius_error_px / centre->radius_px;
  return true;
}

ScDeviation
sc_centre_deviation (const ScCentre *a, const ScCentre *b)
{
  return sc_deviation_of_numbers ((double[]){ a->beam_x_px, a->beam_y_px, a->radius_px },
                                  (double[]){ b->beam_x_px, b->beam_y_px, b->radius_px }, 3,
                                  a->tolerance_px);
}

const char *
sc_centre_caveat (const ScCentre *centre)
{
  if (centre->is_rough)
    return _ ("These points are few or scatter as noise does, so this may be no ring, and its "
              "errors mean little.");
  if (centre->method == SC_CENTRE_RING)
    return _ ("A tilted detector turns a ring into an ellipse, which shows as two waves in the "
              "residuals and displaces this centre, the more so for larger rings.");
  return centre->may_be_x_rays
             ? _ ("For X-rays with a beamstop this only checks for gross errors in the header, of "
                  "over about 15 px: the background is broad and unevenly shadowed, and a high "
                  "score does not warn of a miss. Masking the beamstop and its arm helps.")
             : NULL;
}

char *
sc_centre_text (const ScCentre *c)
{
  GString *text = g_string_new (NULL);

  if (c->method == SC_CENTRE_RING)
    g_string_printf (text, _ ("Estimate: %.2f ± %.2f, %.2f ± %.2f px\n"), c->beam_x_px,
                     c->error_x_px, c->beam_y_px, c->error_y_px);
  else
    g_string_printf (text, _ ("Estimate: %.2f, %.2f px\n"), c->beam_x_px, c->beam_y_px);
  if (isnan (c->header_x_px + c->header_y_px))
    g_string_append (text, _ ("Header: no beam centre\n"));
  else
    g_string_append_printf (text, _ ("Header: %.2f, %.2f px, which is %.2f px away\n"),
                            c->header_x_px, c->header_y_px,
                            hypot (c->beam_x_px - c->header_x_px, c->beam_y_px - c->header_y_px));
  if (c->method == SC_CENTRE_SYMMETRY)
    g_string_append_printf (text,
                            c->is_capped
                                ? _ ("Score: %.3f, binned by %u, with bright pixels capped")
                                : _ ("Score: %.3f, binned by %u"),
                            c->score, c->factor);
  else
    g_string_append_printf (
        text, _ ("Radius: %.2f ± %.2f px\nResiduals: %.2f px rms in %u sectors, χ² %.1f"),
        c->radius_px, c->radius_error_px, c->rms_px, c->n_points, c->chi2);
  if (!isnan (c->distance_mm))
    g_string_append_printf (
        text, _ ("\nDistance: %.2f ± %.2f mm for a ring of %.3f Å (header: %s)"), c->distance_mm,
        c->distance_error_mm, c->spacing_a, sc_format_figure (c->header_distance_mm).text);
  else if (!isnan (c->spacing_a))
    g_string_append (text, _ ("\nThe distance needs the wavelength and the pixel size"));
  return g_string_free (text, FALSE);
}

void
sc_json_centre (ScJson *json, const ScCentre *c)
{
  const struct
  {
    const char *key;
    double value;
  } numbers[] = { { "beam_x_px", c->beam_x_px },
                  { "beam_y_px", c->beam_y_px },
                  { "header_beam_x_px", c->header_x_px },
                  { "header_beam_y_px", c->header_y_px },
                  { "score", c->score },
                  { "beam_x_error_px", c->error_x_px },
                  { "beam_y_error_px", c->error_y_px },
                  { "radius_px", c->radius_px },
                  { "radius_error_px", c->radius_error_px },
                  { "chi2", c->chi2 },
                  { "residual_rms_px", c->rms_px },
                  { "spacing_a", c->spacing_a },
                  { "distance_mm", c->distance_mm },
                  { "distance_error_mm", c->distance_error_mm } };

  sc_json_string (json, "method", sc_centre_method_names[c->method]);
  for (size_t i = 0; i < G_N_ELEMENTS (numbers); i++)
    sc_json_number (json, numbers[i].key, numbers[i].value);
  sc_json_numbers (json, "residuals_px", c->residuals_px,
                   c->method == SC_CENTRE_RING ? SC_RING_SECTORS : 0);
  sc_json_string (json, "caveat", sc_centre_caveat (c));
}
