#include "exchange/targets.h"

#include "core/ice.h"
#include "core/names.h"
#include "core/number.h"
#include "exchange/mask-file.h"
#include "exchange/phil-update.h"
#include "exchange/phil.h"
#include "io/output.h"

#define XDS_LOWEST_RESOLUTION 999

void
sc_export_note (ScExport *out, const char *note)
{
  g_string_append_printf (out->notes, "%s\n", note);
}

static double
get (const ScExport *out, const char *name)
{
  return sc_settings_get (&out->settings, name);
}

bool
sc_has_resolution_limits (const ScSettings *settings)
{
  return !isnan (sc_settings_get (settings, "d_min"))
         || !isnan (sc_settings_get (settings, "d_max"))
         || sc_settings_get (settings, "exclude_ice") != 0;
}

static ScNumberText
text_or (const ScExport *out, const char *name, double unset)
{
  return sc_format_exact (isnan (get (out, name)) ? unset : get (out, name));
}

static ScNumberText
text_of (const ScExport *out, const char *name)
{
  return isnan (get (out, name)) ? (ScNumberText){ "null" } : sc_format_exact (get (out, name));
}

static bool
write_own (ScExport *out, G_GNUC_UNUSED GError **error)
{
  g_autoptr (GArray) presets =
      g_array_append_vals (g_array_new (FALSE, FALSE, sizeof (ScPreset)), out->preset, 1);
  g_autoptr (GBytes) json = sc_presets_to_json (presets);

  g_string_append (out->text, g_bytes_get_data (json, NULL));
  return true;
}

static bool
write_indexamajig (ScExport *out, G_GNUC_UNUSED GError **error)
{
  static const char *const names[] = { "threshold",     "min_snr",         "min_pix_count",
                                       "max_pix_count", "local_bg_radius", "min_res",
                                       "max_res" };

  g_string_append (out->text, "--peaks=peakfinder8");
  for (size_t i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autofree char *flag = g_strdelimit (g_strdup (names[i]), "_", '-');

      g_string_append_printf (out->text, " --%s=%s", flag, text_of (out, names[i]).text);
    }
  g_string_append_c (out->text, '\n');
  if (!isnan (get (out, "beam_x") + get (out, "beam_y")))
    g_string_append_printf (
        out->notes,
        _ ("The geometry file must have one panel, with corner_x = %s and corner_y = %s.\n"),
        sc_format_exact (-get (out, "beam_x")).text, sc_format_exact (-get (out, "beam_y")).text);
  if (get (out, "max_peaks") != sc_settings_spec (&out->settings, "max_peaks")->initial)
    sc_export_note (out, _ ("max_peaks does not carry over: CrystFEL keeps 2048 an image."));
  if (sc_has_resolution_limits (&out->settings))
    sc_export_note (out,
                    _ ("d_min, d_max and exclude_ice do not carry over; min_res and max_res do."));
  return true;
}

/* The body of PUT /config/spot_finding, as release 1.0.0 takes it. That needs more than the
 * finder's settings, so the rest have ordinary values. */
static bool
write_jungfraujoch (ScExport *out, GError **error)
{
  static const char *const names[][2] = {
    { "signal_to_noise_threshold", "snr" }, { "photon_count_threshold", "count_threshold" },
    { "min_pix_per_spot", "min_pixels" },   { "max_pix_per_spot", "max_pixels" },
    { "high_resolution_limit", "d_min" },   { "low_resolution_limit", "d_max" },
  };

  if (get (out, "max_pixels") <= get (out, "min_pixels"))
    return sc_fail (error, SC_ERROR_ARGUMENT,
                    _ ("Jungfraujoch needs max_pixels to be above min_pixels"));
  g_string_append (out->text, "{\n");
  for (size_t i = 0; i < G_N_ELEMENTS (names); i++)
    if (!isnan (get (out, names[i][1])))
      g_string_append_printf (out->text, "  \"%s\": %s,\n", names[i][0],
                              text_of (out, names[i][1]).text);
  g_string_append (out->text, "  \"enable\": true,\n"
                              "  \"indexing\": true,\n"
                              "  \"quick_integration\": false,\n"
                              "  \"ice_ring_width_q_recipA\": 0.03,\n"
                              "  \"high_resolution_limit_for_spot_count_low_res\": 5.0\n}\n");
  sc_export_note (
      out, _ ("For PUT /config/spot_finding of Jungfraujoch 1.0.0. The last five keys are "
              "required, but are not Spotcheck’s to choose: set them as the beamline has them."));
  sc_export_note (out, _ ("The classic finder follows Jungfraujoch’s method, but has not been "
                          "compared with its output."));
  if (get (out, "snr") < 1)
    sc_export_note (out, _ ("Jungfraujoch may refuse a signal-to-noise threshold below 1, as its "
                            "release of 2023 does."));
  if (get (out, "exclude_ice") != 0)
    sc_export_note (out, _ ("exclude_ice does not carry over."));
  return true;
}

static void
write_xds_keywords (ScExport *out, const char *strong_keyword)
{
  const double reach = get (out, "ice_width") / 2;
  uint32_t n_rings = 0;
  const double *rings = sc_ice_rings (&n_rings);

  sc_export_note (out, _ ("An approximation: XDS has its own test, and the same numbers do not "
                          "give the same spots."));
  if (get (out, "gain") != 1 || get (out, "global_threshold") != 0)
    sc_export_note (out, _ ("gain and global_threshold do not carry over."));
  g_string_append_printf (out->text, "%s= %s\nBACKGROUND_PIXEL= %s\nNBX= %s\nNBY= %s\n",
                          strong_keyword, text_of (out, "sigma_strong").text,
                          text_of (out, "sigma_background").text, text_of (out, "kernel_size").text,
                          text_of (out, "kernel_size").text);
  g_string_append_printf (
      out->text,
      "MINIMUM_NUMBER_OF_PIXELS_IN_A_SPOT= %s\nSPOT_MAXIMUM-CENTROID= "
      "%s\nINCLUDE_RESOLUTION_RANGE= %s %s\n",
      text_or (out, "min_spot_size", 3).text, text_of (out, "max_separation").text,
      text_or (out, "d_max", XDS_LOWEST_RESOLUTION).text, text_or (out, "d_min", 0).text);
  for (uint32_t i = 0; get (out, "exclude_ice") != 0 && i < n_rings
                       && !(1 / sqrt (rings[i] - reach) < get (out, "d_min"));
       i++)
    g_string_append_printf (
        out->text, "EXCLUDE_RESOLUTION_RANGE= %s %s\n",
        sc_format_exact (
            sc_round_to_digits (fmin (1 / sqrt (rings[i] - reach), XDS_LOWEST_RESOLUTION), 4))
            .text,
        sc_format_exact (sc_round_to_digits (1 / sqrt (rings[i] + reach), 4)).text);
}

static bool
write_xds (ScExport *out, G_GNUC_UNUSED GError **error)
{
  write_xds_keywords (out, "SIGNAL_PIXEL");
  return true;
}

static bool
write_old_xds (ScExport *out, G_GNUC_UNUSED GError **error)
{
  write_xds_keywords (out, "STRONG_PIXEL");
  return true;
}

#define DIALS_ALGORITHMS                                                                           \
  {                                                                                                \
    "dispersion", "dispersion-extended"                                                            \
  }

const ScSettingsTarget sc_settings_targets[] = {
  { "json", N_ ("Spotcheck (JSON)"), "settings.json", SC_FILE_PRESETS, NULL, { NULL }, write_own },
  { "phil", N_ ("DIALS (.phil)"), "find_spots.phil", SC_FILE_PHIL, "#", DIALS_ALGORITHMS,
    sc_phil_write },
  { "indexamajig",
    N_ ("CrystFEL (indexamajig flags)"),
    "indexamajig.flags",
    SC_FILE_CRYSTFEL_FLAGS,
    NULL,
    { "peakfinder8" },
    write_indexamajig },
  { "jungfraujoch",
    N_ ("Jungfraujoch"),
    "jungfraujoch.json",
    SC_FILE_JUNGFRAUJOCH,
    NULL,
    { "classic" },
    write_jungfraujoch },
  { "xds", N_ ("XDS.INP (approximate)"), "spots.INP", SC_FILE_XDS_SETTINGS, "!", DIALS_ALGORITHMS,
    write_xds },
  { "xds-old", N_ ("XDS.INP before July 2024 (approximate)"), "spots.INP", SC_FILE_XDS_SETTINGS,
    "!", DIALS_ALGORITHMS, write_old_xds },
  { 0 },
};

bool
sc_target_has (const ScSettingsTarget *target, const ScAlgorithm *algorithm)
{
  return target->algorithms[0] == NULL || g_strv_contains (target->algorithms, algorithm->name);
}

const ScSettingsTarget *
sc_target_lookup (const char *name, const char *path, GError **error)
{
  const char *ending = path != NULL ? strrchr (path, '.') : NULL;
  const char *names[G_N_ELEMENTS (sc_settings_targets)] = { NULL };

  if (name == NULL && path != NULL && g_str_has_suffix (path, "jungfraujoch.json"))
    name = "jungfraujoch";

  for (const ScSettingsTarget *target = sc_settings_targets; target->name != NULL; target++)
    {
      if (name != NULL
              ? g_str_equal (name, target->name)
              : path == NULL
                    || (ending != NULL
                        && g_ascii_strcasecmp (ending, strrchr (target->file_name, '.')) == 0))
        return target;
      names[target - sc_settings_targets] = target->name;
    }
  sc_fail_choice (error,
                  name != NULL ? _ ("there is no format")
                               : _ ("give --format, since no format goes by the name"),
                  name != NULL ? name : path, names);
  return NULL;
}

static bool
fail_algorithm (const ScSettingsTarget *target, const ScAlgorithm *algorithm, GError **error)
{
  g_autofree char *its = g_strjoinv (", ", (char **) target->algorithms);

  return sc_fail (error, SC_ERROR_ARGUMENT,
                  _ ("the format %s is for %s, not for %s; export the spots instead"), target->name,
                  its, algorithm->name);
}

bool
sc_export_settings (const ScSettingsTarget *target, const ScPreset *preset, const ScFrame *frame,
                    ScExport *out, GError **error)
{
  const ScSide side = { .algorithm = preset->algorithm, .settings = preset->settings };

  *out = (ScExport){ preset, frame, sc_side_resolve (&side, frame), g_string_new (NULL),
                     g_string_new (NULL) };
  if (!sc_target_has (target, preset->algorithm))
    return fail_algorithm (target, preset->algorithm, error);
  if (!sc_settings_check (&out->settings, error) || !target->write (out, error))
    return false;
  if (target != sc_settings_targets && get (out, "scale") != 1)
    sc_export_note (out, _ ("scale does not carry over."));

  g_auto (GStrv) notes = g_strsplit (out->notes->str, "\n", -1);
  for (guint i = g_strv_length (notes); target->comment != NULL && i-- > 0;)
    {
      g_autofree char *line = g_strdup_printf ("%s %s\n", target->comment, notes[i]);

      if (*notes[i] != '\0')
        g_string_prepend (out->text, line);
    }
  return true;
}

void
sc_export_add_mask (const ScSettingsTarget *target, const ScShapes *shapes, ScExport *out)
{
  if (shapes == NULL)
    return;
  if (target->kind != SC_FILE_PHIL && target->kind != SC_FILE_XDS_SETTINGS)
    {
      sc_export_note (
          out,
          _ ("Your mask is not in this file, which has no place for one: export it as an image."));
      return;
    }

  g_autoptr (GBytes) text =
      sc_capture (target->kind == SC_FILE_PHIL ? sc_print_dials_mask : sc_print_xds_mask,
                  &(ScMaskExport){ shapes, out->frame });

  g_string_append (out->text, g_bytes_get_data (text, NULL));
}

void
sc_export_clear (ScExport *out)
{
  if (out->text == NULL)
    return;
  g_string_free (g_steal_pointer (&out->text), TRUE);
  g_string_free (g_steal_pointer (&out->notes), TRUE);
}

bool
sc_export_save (const ScSettingsTarget *target, const ScExport *out, const char *path,
                GError **error)
{
  g_autoptr (GBytes) content = g_bytes_new (out->text->str, out->text->len);

  if (target->kind == SC_FILE_PRESETS)
    return sc_preset_store (out->preset, path, error);
  if (target->kind == SC_FILE_PHIL)
    return sc_phil_save (path, out->text->str, sc_phil_merge_both, error);
  return sc_save (path, target->kind, content, error);
}
