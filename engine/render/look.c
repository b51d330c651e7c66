#include "render/look.h"

#include "analysis/measure/profile.h"
#include "core/names.h"

const char *const sc_mode_names[] = { "overlay", "split", "blink", NULL };
const char *const sc_layer_names[SC_N_LAYERS + 1] = { "agreeing", "differences", "pixels",
                                                      "values",   "waves",       "ice",
                                                      "rings",    "mask",        "rejected",
                                                      "all-ice",  "as-stored",   NULL };
const char *const sc_map_names[SC_N_MAPS + 1] = { "counts",     "first-pass", "second-pass",
                                                  "mean",       "deviation",  "snr",
                                                  "dispersion", "threshold",  "response",
                                                  NULL };
const char *const sc_scale_names[] = { "linear", "sqrt", "log", NULL };
const char *const sc_probe_names[] = { "none", "line", "rectangle", NULL };

ScLook
sc_look_default (void)
{
  return (ScLook){ .colours = sc_colour_maps,
                   .layers = SC_USUAL_LAYERS,
                   .auto_contrast = true,
                   .contrast = { 0, 1 },
                   .probe.width = SC_USUAL_LINE_WIDTH };
}

bool
sc_look_set_mode (ScLook *look, const char *name, GError **error)
{
  const int32_t found = sc_choose_name (name, sc_mode_names, _ ("mode"), error);

  look->mode = found >= 0 ? (ScMode) found : look->mode;
  return found >= 0;
}

bool
sc_look_set_scale (ScLook *look, const char *name, GError **error)
{
  const int32_t found = sc_choose_name (name, sc_scale_names, _ ("contrast scale"), error);

  look->scale = found >= 0 ? (ScScale) found : look->scale;
  return found >= 0;
}

bool
sc_look_set_map (ScLook *look, const char *name, GError **error)
{
  const int32_t found = sc_choose_name (name, sc_map_names, _ ("image"), error);

  look->map = found >= 0 ? (ScMap) found : look->map;
  return found >= 0;
}

bool
sc_look_set_colours (ScLook *look, const char *name, GError **error)
{
  g_autofree const char **names = g_new0 (const char *, sc_n_colour_maps + 1);

  for (uint32_t i = 0; i < sc_n_colour_maps; i++)
    names[i] = sc_colour_maps[i].name;

  const int32_t found = sc_choose_name (name, names, _ ("colour map"), error);

  look->colours = found >= 0 ? &sc_colour_maps[found] : look->colours;
  return found >= 0;
}

bool
sc_look_set_layer (ScLook *look, const char *name, bool on, GError **error)
{
  const int32_t found = sc_choose_name (name, sc_layer_names, _ ("layer"), error);

  if (found >= 0)
    look->layers = on ? look->layers | 1U << found : look->layers & ~(1U << found);
  return found >= 0;
}

bool
sc_look_set_contrast (ScLook *look, ScContrast contrast, GError **error)
{
  if (!((float) contrast.low < (float) contrast.high)
      || fmax (fabs (contrast.low), fabs (contrast.high)) > FLT_MAX)
    return sc_fail (error, SC_ERROR_ARGUMENT, _ ("the contrast takes a lower and a higher value"));
  look->contrast = contrast;
  look->auto_contrast = false;
  return true;
}
