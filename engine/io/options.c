#include "io/options.h"

#include "core/number.h"
#include "core/settings.h"

#include <stddef.h>

const ScOverride sc_overrides[SC_N_OVERRIDES] = {
  { "wavelength", N_ ("Wavelength (Å)"), offsetof (ScOpenOptions, wavelength_a), false },
  { "distance", N_ ("Distance (mm)"), offsetof (ScOpenOptions, distance_mm), false },
  { "pixel-size", N_ ("Pixel size (mm)"), offsetof (ScOpenOptions, pixel_mm), false },
  { "beam-x", N_ ("Beam x (px)"), offsetof (ScOpenOptions, beam_x_px), true },
  { "beam-y", N_ ("Beam y (px)"), offsetof (ScOpenOptions, beam_y_px), true },
  { "saturation", N_ ("Saturation value"), offsetof (ScOpenOptions, saturation_value), false },
};

ScOpenOptions
sc_open_options_default (void)
{
  return (ScOpenOptions){ .wavelength_a = NAN,
                          .distance_mm = NAN,
                          .pixel_mm = NAN,
                          .beam_x_px = NAN,
                          .beam_y_px = NAN,
                          .saturation_value = NAN };
}

double
sc_override_get (const ScOverride *override, const ScOpenOptions *options)
{
  return G_STRUCT_MEMBER (double, options, (glong) override->offset);
}

bool
sc_override_parse (const ScOverride *override, const char *text, ScOpenOptions *options,
                   GError **error)
{
  double value = NAN;

  if (*text != '\0'
      && (!sc_parse_number (text, &value) || (value <= 0 && !override->may_be_negative)))
    return sc_fail (error, SC_ERROR_ARGUMENT,
                    override->may_be_negative ? _ ("%s cannot be “%s”: it takes a number")
                                              : _ ("%s cannot be “%s”: it takes a number above 0"),
                    override->flag, text);
  G_STRUCT_MEMBER (double, options, (glong) override->offset) = value;
  return true;
}

bool
sc_open_options_equal (const ScOpenOptions *a, const ScOpenOptions *b)
{
  bool equal =
      a->dataset == b->dataset && a->channel == b->channel && a->poni.name == b->poni.name
      && (a->poni.name == NULL || (a->poni.path == b->poni.path && a->poni.rows == b->poni.rows));

  for (size_t i = 0; i < SC_N_OVERRIDES; i++)
    equal = equal
            && sc_same_value (sc_override_get (&sc_overrides[i], a),
                              sc_override_get (&sc_overrides[i], b));
  return equal;
}

static void
replace (double *value, double override)
{
  if (!isnan (override))
    *value = override;
}

bool
sc_open_options_apply (ScOpenOptions *options, ScFrame *frame, GError **error)
{
  ScGeometry *geometry = &frame->geometry;
  g_autoptr (GString) replaced = g_string_new (NULL);

  if (options->poni.name != NULL
      && !sc_poni_apply (&options->poni, options->pixel_mm, frame, error))
    return false;
  replace (&geometry->wavelength_a, options->wavelength_a);
  replace (&geometry->distance_mm, options->distance_mm);
  replace (&geometry->pixel_x_mm, options->pixel_mm);
  replace (&geometry->pixel_y_mm, options->pixel_mm);
  replace (&geometry->beam_x_px, options->beam_x_px);
  replace (&geometry->beam_y_px, options->beam_y_px);
  replace (&frame->saturation_value, options->saturation_value);
  if (!isnan (options->saturation_value))
    sc_header_set_saturation_source (frame->header, _ ("set by the user"));

  for (size_t i = 0; i < SC_N_OVERRIDES; i++)
    if (!isnan (sc_override_get (&sc_overrides[i], options)))
      g_string_append_printf (replaced, "%s%s", replaced->len > 0 ? ", " : "",
                              sc_overrides[i].flag);
  if (replaced->len > 0)
    sc_header_warn (frame->header, _ ("Set by the user instead of the file: %s"), replaced->str);
  if (geometry->unmodelled != NULL)
    sc_header_warn (frame->header, _ ("No resolution is shown, because %s"), geometry->unmodelled);
  return true;
}
