#include "analysis/measure/profile.h"
#include "core/number.h"

#define MAX_SAMPLES 100000
#define BASELINE_REACH 15
#define SIGMAS 5
#define CENTROID_REACH 2
/* Between two peaks the profile must fall to this share of the lower. */
#define VALLEY 0.6
/* A gap fits a period if it is within this of a whole number of them, up to the most. */
#define ORDER_SLACK 0.15
#define MAX_ORDER 8
#define FITTING_SHARE 0.6
#define MAX_TRIED_PERIODS 200

/* A saturated pixel counts as the saturation value. */
static double
sample (const ScFrame *frame, double x, double y, const double *along, uint32_t width)
{
  double sum = 0;
  uint32_t count = 0;

  for (uint32_t i = 0; i < width; i++)
    {
      const double offset = i - (width - 1) / 2.0;
      const double column = floor (x - offset * along[1] + 0.5);
      const double row = floor (y + offset * along[0] + 0.5);

      if (column < 0 || row < 0 || column >= frame->width || row >= frame->height)
        continue;

      const size_t index = (size_t) row * frame->width + (size_t) column;
      const double value = frame->pixels[index] == SC_MASKED      ? NAN
                           : frame->pixels[index] == SC_SATURATED ? frame->saturation_value
                                                                  : sc_frame_value (frame, index);

      sum += isnan (value) ? 0 : value;
      count += isnan (value) == 0;
    }
  return count > 0 ? sum / count : NAN;
}

static double
median_near (const double *values, uint32_t count, uint32_t at, uint32_t reach)
{
  double near[8 * BASELINE_REACH + 1];
  uint32_t n = 0;

  for (uint32_t i = MAX (at, reach) - reach; i <= at + reach && i < count; i++)
    if (!isnan (values[i]))
      near[n++] = values[i];
  return n > 0 ? sc_median (near, n) : 0;
}

static double
centroid (const double *excess, uint32_t count, uint32_t top)
{
  double weight = 0;
  double moment = 0;

  for (uint32_t i = MAX (top, CENTROID_REACH) - CENTROID_REACH;
       i <= top + CENTROID_REACH && i < count; i++)
    {
      weight += fmax (excess[i], 0);
      moment += fmax (excess[i], 0) * i;
    }
  return moment / weight;
}

/* @least_variance is what counting alone would give a value of 1. */
static void
find_peaks (ScProfile *profile, double least_variance)
{
  const uint32_t count = profile->count;
  g_autofree double *excess = g_new (double, count);
  g_autofree double *deviations = g_new (double, count);
  double last_height = 0;
  double valley = 0;

  for (uint32_t i = 0; i < count; i++)
    {
      excess[i] = profile->values[i] - median_near (profile->values, count, i, BASELINE_REACH);
      deviations[i] = fabs (excess[i]);
    }
  profile->peaks = g_new (double, count);
  for (uint32_t i = 1; i + 1 < count; i++)
    {
      valley = fmin (valley, excess[i]);
      if (!(excess[i] > excess[i - 1] && excess[i] >= excess[i + 1]))
        continue;

      const double counting = sqrt (fmax (profile->values[i] - excess[i], 1) * least_variance);
      const bool joins_last =
          profile->n_peaks > 0 && valley > VALLEY * fmin (last_height, excess[i]);

      if (excess[i] <= SIGMAS
                           * fmax (1.4826 * median_near (deviations, count, i, 4 * BASELINE_REACH),
                                   counting)
          || (joins_last && excess[i] <= last_height))
        continue;
      profile->n_peaks += !joins_last;
      profile->peaks[profile->n_peaks - 1] = centroid (excess, count, i);
      valley = last_height = excess[i];
    }
}

static double
order_of (double gap, double period)
{
  const double order = round (gap / period);

  return order <= MAX_ORDER && fabs (gap / period - order) < ORDER_SLACK ? order : 0;
}

/* The longest period that most gaps are a whole number of, so that absent spots do no harm; or NAN.
 */
static double
fit_period (const double *gaps, uint32_t count, double *error)
{
  double best = NAN;
  uint32_t most = 0;

  for (uint32_t i = 0; i < MIN (count, MAX_TRIED_PERIODS); i++)
    {
      uint32_t fitting = 0;

      for (uint32_t j = 0; j < count; j++)
        fitting += order_of (gaps[j], gaps[i]) > 0;
      if (fitting > most || (fitting == most && gaps[i] > best))
        {
          most = fitting;
          best = gaps[i];
        }
    }

  double length = 0;
  double orders = 0;
  double squares = 0;

  for (uint32_t j = 0; j < count; j++)
    {
      orders += order_of (gaps[j], best);
      length += order_of (gaps[j], best) > 0 ? gaps[j] : 0;
    }
  for (uint32_t j = 0; j < count; j++)
    squares += order_of (gaps[j], best) > 0
                   ? pow (gaps[j] - order_of (gaps[j], best) * length / orders, 2)
                   : 0;
  *error = most > 1 ? sqrt (squares * most / (most - 1)) / orders : NAN;
  return most > 0 && most >= FITTING_SHARE * count ? length / orders : NAN;
}

static void
find_spacing (ScProfile *profile, const ScFrame *frame, const double *start, const double *along)
{
  const uint32_t count = MAX (profile->n_peaks, 1) - 1;
  g_autofree double *gaps = g_new (double, count + 1);
  double error = NAN;
  ScSurface surface;

  for (uint32_t i = 0; i < count; i++)
    gaps[i] = (profile->peaks[i + 1] - profile->peaks[i]) * profile->step;
  profile->period_px = fit_period (gaps, count, &error);
  if (!sc_geometry_surface (&frame->geometry, &surface))
    return;
  for (uint32_t i = 0; i < count; i++)
    {
      const double from = profile->peaks[i] * profile->step;
      const double to = profile->peaks[i + 1] * profile->step;

      gaps[i] = sc_vector_length (
          sc_vector_add (sc_surface_scattering_vector (&surface, start[0] + to * along[0],
                                                       start[1] + to * along[1]),
                         -1,
                         sc_surface_scattering_vector (&surface, start[0] + from * along[0],
                                                       start[1] + from * along[1])));
    }
  profile->spacing_a = 1 / fit_period (gaps, count, &error);
  profile->spacing_error_a = error * profile->spacing_a * profile->spacing_a;
}

ScProfile
sc_line_profile (const ScFrame *frame, const double *ends, uint32_t width)
{
  const double length = hypot (ends[2] - ends[0], ends[3] - ends[1]);
  const double along[] = { length > 0 ? (ends[2] - ends[0]) / length : 1,
                           length > 0 ? (ends[3] - ends[1]) / length : 0 };
  const uint32_t count = (uint32_t) fmin (round (length), MAX_SAMPLES) + 1;
  ScProfile profile = { .count = count,
                        .values = g_new (double, count),
                        .step = count > 1 ? length / (count - 1) : 1,
                        .spacing_a = NAN,
                        .spacing_error_a = NAN };

  for (uint32_t i = 0; i < count; i++)
    profile.values[i] = sample (frame, ends[0] + i * profile.step * along[0],
                                ends[1] + i * profile.step * along[1], along, width);
  find_peaks (&profile, frame->stored == NULL ? 1.0 / width : 0);
  find_spacing (&profile, frame, ends, along);
  return profile;
}

void
sc_profile_clear (ScProfile *profile)
{
  g_clear_pointer (&profile->values, g_free);
  g_clear_pointer (&profile->peaks, g_free);
}

char *
sc_line_profile_text (const ScProfile *profile)
{
  GString *text = g_string_new (NULL);

  g_string_printf (text, _ ("Length: %.1f px\nPeaks: %u"), (profile->count - 1) * profile->step,
                   profile->n_peaks);
  if (!isnan (profile->period_px))
    g_string_append_printf (text, _ (", repeating every %.2f px"), profile->period_px);
  if (!isnan (profile->spacing_error_a))
    g_string_append_printf (text, _ ("\nLattice spacing: %.1f ± %.1f Å"), profile->spacing_a,
                            profile->spacing_error_a);
  else if (!isnan (profile->spacing_a))
    g_string_append_printf (text, _ ("\nLattice spacing: %.1f Å, if the two are neighbours"),
                            profile->spacing_a);
  else if (isnan (profile->period_px))
    g_string_append (text, _ ("\nFor the lattice spacing, draw along a row of spots."));
  return g_string_free (text, FALSE);
}
