#include "analysis/survey/sweep.h"

#include "core/number.h"

static bool
add_value (ScAxis *axis, const char *text, GError **error)
{
  double value = 0;

  return sc_setting_parse (axis->spec, text, &value, error)
         && g_array_append_val (axis->values, value) != NULL;
}

static bool
add_range (ScAxis *axis, const char *text, GError **error)
{
  g_auto (GStrv) parts = g_strsplit (text, ":", -1);
  double from = 0, to = 0, step = 1;

  if (g_strv_length (parts) > 3 || !sc_parse_number (parts[0], &from)
      || !sc_parse_number (parts[1], &to)
      || (parts[2] != NULL && !sc_parse_number (parts[2], &step)) || step == 0)
    return sc_fail (error, SC_ERROR_ARGUMENT,
                    _ ("%s cannot vary over “%s”: give FROM:TO:STEP, or values with commas"),
                    axis->spec->name, text);

  const double steps = floor (fabs ((to - from) / step) + 1e-9);
  if (steps >= SC_MAX_SWEEP_POINTS)
    return sc_fail (error, SC_ERROR_TOO_LARGE, _ ("%s=%s has more than %d values"),
                    axis->spec->name, text, SC_MAX_SWEEP_POINTS);
  for (uint32_t i = 0; i <= steps; i++)
    {
      const double value = from + i * copysign (step, to - from);

      if (!add_value (axis,
                      sc_format_exact (
                          fabs (value) < 1e-9 * fabs (step) ? 0 : sc_round_to_digits (value, 12))
                          .text,
                      error))
        return false;
    }
  return true;
}

bool
sc_axis_parse (const char *text, const ScSettings *settings, ScAxis *axis, GError **error)
{
  g_auto (GStrv) parts = g_strsplit (text, "=", 2);

  if (g_strv_length (parts) < 2 || *parts[1] == '\0')
    return sc_fail (error, SC_ERROR_ARGUMENT, _ ("“%s” is not of the form NAME=FROM:TO:STEP"),
                    text);
  axis->spec = sc_settings_lookup (settings, parts[0], error);
  if (axis->spec == NULL)
    return false;
  axis->values = g_array_new (FALSE, FALSE, sizeof (double));
  if (strchr (parts[1], ':') != NULL)
    return add_range (axis, parts[1], error);

  g_auto (GStrv) values = g_strsplit (parts[1], ",", -1);
  for (char **value = values; *value != NULL; value++)
    if (!add_value (axis, *value, error))
      return false;
  return true;
}

void
sc_axis_clear (ScAxis *axis)
{
  g_clear_pointer (&axis->values, g_array_unref);
}

ScSweepPoint *
sc_sweep (ScRunner *runner, const ScSide *side, const ScFrame *frame, const ScAxis *axes,
          uint32_t n_axes, const ScLattice *lattice, GCancellable *cancellable, GError **error)
{
  const uint32_t rows = axes[0].values->len;
  const uint32_t columns = n_axes > 1 ? axes[1].values->len : 1;

  if ((uint64_t) rows * columns > SC_MAX_SWEEP_POINTS)
    {
      sc_fail (error, SC_ERROR_TOO_LARGE, _ ("a sweep has at most %d points"), SC_MAX_SWEEP_POINTS);
      return NULL;
    }

  g_autofree ScSweepPoint *points = g_new (ScSweepPoint, rows * columns);
  sc_runner_reuse_masks (runner);
  for (uint32_t i = 0; i < rows * columns; i++)
    {
      /* A filter needs no new mask, so it changes fastest. */
      const uint32_t row = axes[0].spec->is_filter ? i % rows : i / columns;
      const uint32_t column = axes[0].spec->is_filter ? i / rows : i % columns;
      ScSide varied = *side;

      sc_side_set (&varied, axes[0].spec->name, sc_axis_value (&axes[0], row));
      if (n_axes > 1)
        sc_side_set (&varied, axes[1].spec->name, sc_axis_value (&axes[1], column));
      points[row * columns + column] = (ScSweepPoint){ NAN, NAN, NAN };
      varied.settings = sc_side_resolve (&varied, frame);
      if (!sc_side_check (&varied, NULL))
        continue;

      g_autoptr (ScResult) result = !g_cancellable_set_error_if_cancelled (cancellable, error)
                                        ? sc_runner_find (runner, &varied, frame, error)
                                        : NULL;
      if (result == NULL)
        return NULL;
      points[row * columns + column] = (ScSweepPoint){
        result->list.n_spots, result->strong != NULL ? (double) result->strong_pixels : NAN,
        lattice != NULL
            ? sc_lattice_count_spots (lattice, &result->frame->geometry, &result->list, NULL).real
            : NAN
      };
    }
  return g_steal_pointer (&points);
}
