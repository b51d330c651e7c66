#include "io/options.h"

#include "core/names.h"
#include "core/number.h"
#include "core/settings.h"
#include "io/geometry/reader.h"
#include "io/paths.h"
#include "io/sites.h"

#include <stddef.h>

const ScOverride sc_overrides[SC_N_OVERRIDES] = {
  { "wavelength", N_ ("Wavelength (Å)"), offsetof (ScOpenOptions, wavelength_a), false },
  { "distance", N_ ("Distance (mm)"), offsetof (ScOpenOptions, distance_mm), false },
  { "pixel-size", N_ ("Pixel size (mm)"), offsetof (ScOpenOptions, pixel_mm), false },
  { "beam-x", N_ ("Beam x (px)"), offsetof (ScOpenOptions, beam_x_px), true },
  { "beam-y", N_ ("Beam y (px)"), offsetof (ScOpenOptions, beam_y_px), true },
  { "saturation", N_ ("Saturation value"), offsetof (ScOpenOptions, saturation_value), false },
  { "gain", N_ ("Detector gain"), offsetof (ScOpenOptions, gain), false },
  { "pedestal", N_ ("Pedestal"), offsetof (ScOpenOptions, pedestal), true },
};

static bool
check_convention (const char *text, GError **error)
{
  return g_strv_contains (sc_beam_conventions, text)
         || sc_fail_choice (error, _ ("there is no beam convention"), text, sc_beam_conventions);
}

static bool
parse_axis (const char *text, ScVector *axis)
{
  double n[3];

  if (sc_parse_numbers (text, n, 3) != 3)
    return false;
  *axis = sc_from_dials (sc_vector_unit ((ScVector){ n[0], n[1], n[2] }));
  return sc_vector_length (*axis) > 0;
}

static bool
check_axis (const char *text, GError **error)
{
  return parse_axis (text, &(ScVector){ 0 })
         || sc_fail (error, SC_ERROR_ARGUMENT,
                     _ ("rotation-axis cannot be “%s”: it takes a direction such as -1,0,0"), text);
}

const ScTextOption sc_text_options[SC_N_TEXT_OPTIONS] = {
  { "dataset", N_ ("HDF5 dataset"), N_ ("The HDF5 dataset that holds the frames"), "PATH",
    offsetof (ScOpenOptions, dataset), NULL, false },
  { "channel", N_ ("HDF5 channel"), N_ ("The channel of multi-threshold data, by name or from 1"),
    "NAME", offsetof (ScOpenOptions, channel), NULL, false },
  { "beam-convention", N_ ("Beam convention"),
    N_ ("How SMV gives the beam centre: swapped, denzo, from-bottom, as-named, pixels or spatial"),
    "NAME", offsetof (ScOpenOptions, beam_convention), check_convention, false },
  { "rotation-axis", N_ ("Rotation axis"), N_ ("The axis of rotation, in DIALS’s frame"), "X,Y,Z",
    offsetof (ScOpenOptions, rotation_axis), check_axis, false },
  { "geometry", N_ ("Geometry file"), N_ ("Take the panels from a CrystFEL .geom or a DIALS .expt"),
    "FILE", offsetof (ScOpenOptions, geometry), sc_geometry_file_check, true },
};

const char *
sc_text_option_get (const ScTextOption *option, const ScOpenOptions *options)
{
  return G_STRUCT_MEMBER (const char *, options, (glong) option->offset);
}

bool
sc_text_option_parse (const ScTextOption *option, const char *text, ScOpenOptions *options,
                      GError **error)
{
  if (text != NULL && *text == '\0')
    text = NULL;
  if (text != NULL && option->check != NULL && !option->check (text, error))
    return false;
  G_STRUCT_MEMBER (const char *, options, (glong) option->offset) = g_intern_string (text);
  return true;
}

ScOpenOptions
sc_open_options_default (void)
{
  return (ScOpenOptions){ .wavelength_a = NAN,
                          .distance_mm = NAN,
                          .pixel_mm = NAN,
                          .beam_x_px = NAN,
                          .beam_y_px = NAN,
                          .saturation_value = NAN,
                          .gain = NAN,
                          .pedestal = NAN };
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
sc_open_options_take_geometry (ScOpenOptions *options, const char *path, GError **error)
{
  const bool is_poni = sc_path_ending (path, (const char *[]){ ".poni", NULL }) != NULL;

  options->poni.name = NULL;
  options->geometry = is_poni ? NULL : g_intern_string (path);
  return is_poni ? sc_poni_load (path, &options->poni, error)
                 : sc_geometry_file_check (path, error);
}

bool
sc_open_options_equal (const ScOpenOptions *a, const ScOpenOptions *b)
{
  bool equal =
      a->poni.name == b->poni.name
      && (a->poni.name == NULL || (a->poni.path == b->poni.path && a->poni.rows == b->poni.rows));

  for (size_t i = 0; i < SC_N_OVERRIDES; i++)
    equal = equal
            && sc_same_value (sc_override_get (&sc_overrides[i], a),
                              sc_override_get (&sc_overrides[i], b));
  for (size_t i = 0; i < SC_N_TEXT_OPTIONS; i++)
    equal = equal
            && sc_text_option_get (&sc_text_options[i], a)
                   == sc_text_option_get (&sc_text_options[i], b);
  return equal;
}

bool
sc_open_options_set (ScOpenOptions *options, const char *flag, const char *text, GError **error)
{
  const char *known[SC_N_TEXT_OPTIONS + SC_N_OVERRIDES + 1] = { NULL };

  for (size_t i = 0; i < SC_N_TEXT_OPTIONS; i++)
    if (g_str_equal (flag, known[i] = sc_text_options[i].flag))
      return sc_text_option_parse (&sc_text_options[i], text, options, error);
  for (size_t i = 0; i < SC_N_OVERRIDES; i++)
    if (g_str_equal (flag, known[SC_N_TEXT_OPTIONS + i] = sc_overrides[i].flag))
      return sc_override_parse (&sc_overrides[i], text, options, error);
  return sc_fail_choice (error, _ ("there is no key"), flag, known);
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
  if (geometry->detector != NULL && !isnan (options->pixel_mm))
    return sc_fail (error, SC_ERROR_ARGUMENT,
                    _ ("the pixel size of a detector of several panels cannot be changed"));
  if (options->rotation_axis != NULL)
    parse_axis (options->rotation_axis, &geometry->rotation.axis);
  replace (&frame->sensor.gain, options->gain);
  replace (&frame->sensor.pedestal, options->pedestal);
  replace (&geometry->wavelength_a, options->wavelength_a);
  /* Panels move along the beam together. */
  if (geometry->detector != NULL && options->distance_mm > 0)
    geometry->anchor = sc_vector_add (
        sc_vector_scale (geometry->anchor, geometry->distance_mm / options->distance_mm),
        1 - geometry->distance_mm / options->distance_mm, (ScVector){ 0, 0, 1 });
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
