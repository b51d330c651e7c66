#include "algorithms/spots/limits.h"

#include "algorithms/spots/dispersion/untrusted.h"
#include "core/ice.h"
#include "core/parallel.h"

/* Pixels are only tested one by one in stretches near a limit. */
#define STRETCH 32

static const char *const names[SC_N_LIMIT_SETTINGS] = { "d_min",     "d_max",     "exclude_ice",
                                                        "ice_width", "ice_d_min", "parallax",
                                                        "border",    "untrusted" };

/* Of 1/d², with both ends. */
typedef struct
{
  double low, high;
} Band;

/* One panel's work. */
typedef struct
{
  ScSurface flat;
  ScRegion block;
  double thickness_mm, attenuation; /* the second is 0 without parallax */
  GArray *bands;                    /* rising, and apart */
  ScMask *mask;
} Panel;

static double
value_at (const Panel *panel, double x, double y)
{
  const ScVector place = sc_surface_position (&panel->flat, x, y);

  return sc_inverse_d_squared (panel->attenuation > 0
                                   ? sc_undo_parallax (place, sc_vector_unit (panel->flat.step_x),
                                                       sc_vector_unit (panel->flat.step_y),
                                                       panel->thickness_mm, panel->attenuation)
                                   : place,
                               panel->flat.wavelength_a);
}

/* The first band that does not end below a value, or NULL. */
static const Band *
band_from (const GArray *bands, double value)
{
  guint low = 0;

  for (guint high = bands->len; low < high;)
    if (g_array_index (bands, Band, (low + high) / 2).high < value)
      low = (low + high) / 2 + 1;
    else
      high = (low + high) / 2;
  return low < bands->len ? &g_array_index (bands, Band, low) : NULL;
}

static void
fill_row (uint32_t row, void *data)
{
  const Panel *panel = data;
  const uint32_t y = panel->block.top + row;
  const double margin = (STRETCH / 2.0 + 2) * sc_surface_steepest_change (&panel->flat);

  for (uint32_t left = panel->block.left; left < panel->block.right; left += STRETCH)
    {
      const double middle = sqrt (value_at (panel, left + STRETCH / 2.0, y));
      const Band span = { pow (fmax (middle - margin, 0), 2), pow (middle + margin, 2) };
      const Band *near = band_from (panel->bands, span.low);

      if (near == NULL || near->low > span.high)
        continue;
      for (uint32_t x = left; x < MIN (left + STRETCH, panel->block.right); x++)
        {
          const bool is_sure = near->low <= span.low && near->high >= span.high;
          const double value = is_sure ? span.low : value_at (panel, x, y);
          const Band *band = is_sure ? near : band_from (panel->bands, value);

          if (band != NULL && band->low <= value)
            sc_mask_set (panel->mask, x, y);
        }
    }
}

static int
by_low_end (const void *a, const void *b)
{
  return (((const Band *) a)->low > ((const Band *) b)->low)
         - (((const Band *) a)->low < ((const Band *) b)->low);
}

static void
merge_bands (GArray *bands)
{
  Band *all = (Band *) bands->data;
  guint count = 0;

  g_array_sort (bands, by_low_end);
  for (guint i = 0; i < bands->len; i++)
    if (count > 0 && all[i].low <= all[count - 1].high)
      all[count - 1].high = fmax (all[count - 1].high, all[i].high);
    else
      all[count++] = all[i];
  g_array_set_size (bands, count);
}

static void
add_ice (const Panel *panel, const ScSettings *settings)
{
  const bool is_dials = sc_settings_spec (settings, "ice_d_min") != NULL;
  const double reach = sc_settings_get (settings, "ice_width") / 2;
  const double stated = pow (is_dials ? sc_settings_get (settings, "ice_d_min") : SC_ICE_D_MIN, -2);
  double corners = 0;

  for (uint32_t k = 0; k < 4; k++)
    corners =
        fmax (corners, value_at (panel, (k & 1 ? panel->block.right : panel->block.left) - 0.5,
                                 (k & 2 ? panel->block.bottom : panel->block.top) - 0.5));

  g_autoptr (GArray) rings = sc_ice_rings_up_to (isnan (stated) ? corners : stated);
  for (guint i = 0; i < rings->len; i++)
    g_array_append_vals (panel->bands,
                         &(Band){ g_array_index (rings, double, i) - reach,
                                  g_array_index (rings, double, i) + reach },
                         1);
}

/* The same on every panel. */
static GArray *
list_bands (const ScSettings *settings, const GArray *shapes)
{
  const double d_min = sc_settings_get (settings, "d_min"),
               d_max = sc_settings_get (settings, "d_max");
  GArray *bands = g_array_new (FALSE, FALSE, sizeof (Band));

  if (!isnan (d_max))
    g_array_append_vals (bands, &(Band){ 0, 1 / (d_max * d_max) }, 1);
  if (!isnan (d_min))
    g_array_append_vals (bands, &(Band){ 1 / (d_min * d_min), INFINITY }, 1);
  for (guint i = 0; i < shapes->len; i++)
    {
      const double *n = g_array_index (shapes, ScUntrusted, i).numbers;

      if (g_array_index (shapes, ScUntrusted, i).kind == SC_UNTRUSTED_RANGE)
        g_array_append_vals (
            bands, &(Band){ pow (fmax (n[0], n[1]), -2), pow (fmin (n[0], n[1]), -2) }, 1);
    }
  return bands;
}

static const char *
setting_that_needs_geometry (const ScSettings *settings, const GArray *bands)
{
  for (size_t i = 0; i < 3; i++)
    if (sc_settings_get (settings, names[i]) > 0)
      return names[i];
  return bands->len > 0 ? "untrusted" : NULL;
}

static bool
fill_mask (ScLimits *limits, const ScFrame *frame, const ScSettings *settings, bool has_surface,
           uint32_t threads, GError **error)
{
  g_autoptr (GArray) shapes = sc_untrusted_parse (sc_settings_text (settings, "untrusted"));
  g_autoptr (GArray) bands = list_bands (settings, shapes);
  const char *needy = setting_that_needs_geometry (settings, bands);
  const uint32_t border = (uint32_t) fmax (sc_settings_get (settings, "border"), 0);

  if (needy != NULL && !has_surface)
    return sc_fail (
        error, SC_ERROR_ARGUMENT,
        _ ("%s needs the wavelength, distance, pixel size and beam centre, which this frame lacks"),
        needy);
  for (guint i = 0; i < shapes->len; i++)
    if (!sc_untrusted_fill (&g_array_index (shapes, ScUntrusted, i), &limits->surface,
                            limits->left_out, error))
      return false;
  for (uint32_t i = 0; i < sc_surface_panels (&limits->surface); i++)
    {
      const ScRegion block = sc_surface_block (&limits->surface, i, frame->width, frame->height);
      g_autoptr (GArray) own = g_array_copy (bands);
      Panel panel = { sc_surface_of_panel (&limits->surface, i), block, frame->sensor.thickness_mm,
                      limits->key[SC_N_LIMIT_SETTINGS],          own,   limits->left_out };

      sc_fill_border (limits->left_out, block,
                      (ScRegion){ block.left + border, block.right - MIN (border, block.right),
                                  block.top + border, block.bottom - MIN (border, block.bottom) });
      if (sc_settings_get (settings, "exclude_ice") > 0)
        add_ice (&panel, settings);
      merge_bands (own);
      if (own->len > 0)
        sc_parallel_for (block.bottom - block.top, threads, fill_row, &panel);
    }
  return true;
}

static ScMask *
complement (const ScMask *mask)
{
  ScMask *rest = sc_mask_new_unset (mask->width, mask->height);

  for (uint32_t y = 0; y < mask->height; y++)
    for (uint32_t word = 0; word < mask->stride; word++)
      sc_mask_row (rest, y)[word] =
          ~sc_mask_row (mask, y)[word] & UINT64_MAX >> (64 - MIN (64, mask->width - word * 64));
  return rest;
}

bool
sc_limits_update (ScLimits *limits, const ScFrame *frame, const ScSettings *settings,
                  uint32_t threads, GError **error)
{
  ScLimits wanted = { .key[SC_N_LIMIT_SETTINGS + 1] = frame->sensor.thickness_mm };
  const bool has_surface = sc_geometry_surface (&frame->geometry, &wanted.surface);
  bool leaves_out =
      sc_settings_get (settings, "border") > 0 || *sc_settings_text (settings, "untrusted") != '\0';
  bool is_same = limits->left_out != NULL && limits->left_out->width == frame->width
                 && limits->left_out->height == frame->height;

  if (!has_surface)
    wanted.surface =
        (ScSurface){ .detector = wanted.surface.detector, .layout = wanted.surface.layout };
  if (sc_settings_get (settings, "parallax") > 0)
    wanted.key[SC_N_LIMIT_SETTINGS] =
        sc_sensor_attenuation (&frame->sensor, frame->geometry.wavelength_a);
  for (size_t i = 0; i < G_N_ELEMENTS (wanted.key); i++)
    {
      if (i < SC_N_LIMIT_SETTINGS)
        wanted.key[i] = sc_settings_get (settings, names[i]);
      leaves_out |= i < 3 && wanted.key[i] > 0;
      is_same &= sc_same_value (wanted.key[i], limits->key[i]);
    }
  if (is_same && sc_surface_equal (&limits->surface, &wanted.surface))
    return true;
  sc_limits_clear (limits);
  if (!leaves_out)
    return true;
  wanted.left_out = sc_mask_new (frame->width, frame->height);
  if (!fill_mask (&wanted, frame, settings, has_surface, threads, error))
    {
      sc_limits_clear (&wanted);
      return false;
    }
  wanted.allowed = complement (wanted.left_out);
  *limits = wanted;
  return true;
}

void
sc_limits_clear (ScLimits *limits)
{
  g_clear_pointer (&limits->left_out, sc_mask_unref);
  g_clear_pointer (&limits->allowed, sc_mask_unref);
}

/* Each is tried alone. */
const char *
sc_limiting_setting (const ScFrame *frame, const ScSettings *settings, uint32_t x, uint32_t y)
{
  static const char *const causes[] = { "d_min", "d_max", "exclude_ice", "border", "untrusted" };

  for (size_t i = 0; i < G_N_ELEMENTS (causes); i++)
    {
      ScSettings alone = *settings;
      ScLimits limits = { 0 };

      for (size_t k = 0; k < G_N_ELEMENTS (causes); k++)
        if (k != i && sc_settings_spec (settings, causes[k]) != NULL)
          alone.values[sc_settings_find (settings, causes[k])] =
              sc_settings_spec (settings, causes[k])->initial;
      sc_limits_update (&limits, frame, &alone, SC_ALL_THREADS, NULL);

      const bool is_cause = limits.left_out != NULL && sc_mask_get (limits.left_out, x, y);
      sc_limits_clear (&limits);
      if (is_cause)
        return causes[i];
    }
  return "max_trusted";
}
