#include "run/image/deviation.h"

#include "core/number.h"

/* NAN where both lack a value alike. */
static double
difference_of (double a, double b)
{
  return isfinite (a) && isfinite (b) ? b - a : sc_same_value (a, b) ? NAN : INFINITY;
}

/* The mean is a sum until the end. */
static void
add (ScDeviation *deviation, double difference, size_t *count)
{
  deviation->one_sided += isinf (difference) != 0;
  if (!isfinite (difference))
    return;
  deviation->largest = MAX (deviation->largest, fabs (difference));
  deviation->mean += fabs (difference);
  ++*count;
}

ScDeviation
sc_deviation_of_numbers (const double *a, const double *b, size_t count, double tolerance)
{
  ScDeviation deviation = { .tolerance = tolerance };
  size_t shared = 0;

  for (size_t i = 0; i < count; i++)
    add (&deviation, difference_of (a[i], b[i]), &shared);
  deviation.mean /= (double) MAX (shared, 1);
  return deviation;
}

ScDeviation
sc_deviation_of_volumes (const ScVolume *a, const ScVolume *b, double share)
{
  ScDeviation deviation = { 0 };
  size_t shared = 0;

  for (size_t i = 0; i < sc_volume_count (a); i++)
    {
      const double value = sc_volume_get (a, i);

      add (&deviation, difference_of (value, sc_volume_get (b, i)), &shared);
      if (isfinite (value))
        deviation.tolerance = MAX (deviation.tolerance, share * fabs (value));
    }
  deviation.mean /= (double) MAX (shared, 1);
  return deviation;
}

ScVolume *
sc_volume_difference (const ScVolume *a, const ScVolume *b, GError **error)
{
  ScVolume *difference = sc_volume_new (a->size[0], a->size[1], a->size[2], SC_VOXEL_FLOAT, error);

  for (size_t i = 0; difference != NULL && i < sc_volume_count (a); i++)
    sc_volume_floats (difference)[i] =
        (float) difference_of (sc_volume_get (a, i), sc_volume_get (b, i));
  return difference;
}

char *
sc_deviation_text (const ScDeviation *deviation)
{
  GString *text = g_string_new (NULL);

  g_string_printf (text,
                   sc_deviation_is_within (deviation)
                       ? _ ("A and B agree: largest error %.2g, mean %.2g, tolerance %.2g")
                       : _ ("A and B differ: largest error %.2g, mean %.2g, tolerance %.2g"),
                   deviation->largest, deviation->mean, deviation->tolerance);
  if (deviation->one_sided > 0)
    g_string_append_printf (text, _ ("; %s valid on one side only"),
                            sc_format_count (deviation->one_sided).text);
  return g_string_free (text, FALSE);
}

void
sc_json_deviation (ScJson *json, const ScDeviation *deviation)
{
  if (deviation != NULL)
    sc_json_bool (json, "agree", sc_deviation_is_within (deviation));
  else
    sc_json_string (json, "agree", NULL);
  sc_json_number (json, "largest_error", deviation != NULL ? deviation->largest : NAN);
  sc_json_number (json, "mean_error", deviation != NULL ? deviation->mean : NAN);
  sc_json_number (json, "tolerance", deviation != NULL ? deviation->tolerance : NAN);
}
