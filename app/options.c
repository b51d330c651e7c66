#include "options.h"

#include "algorithms/track/triplets.h"
#include "exchange/mask-file.h"
#include "exchange/presets.h"
#include "help.h"
#include "io/demo/demo.h"
#include "io/event-file.h"
#include "io/in-use.h"
#include "io/live/receiver.h"
#include "io/paths.h"
#include "run/engine.h"
#include "run/image/bin.h"

/* The options for reading, as they were typed. */
typedef struct
{
  char *bin, *poni, *poni_rows;
  char *texts[SC_N_TEXT_OPTIONS];
  char *overrides[SC_N_OVERRIDES];
  char *combines[SC_N_COMBINES];
} Reading;

static void
reading_clear (Reading *reading)
{
  g_free (reading->bin);
  for (size_t i = 0; i < SC_N_TEXT_OPTIONS; i++)
    g_free (reading->texts[i]);
  g_free (reading->poni);
  g_free (reading->poni_rows);
  for (size_t i = 0; i < SC_N_COMBINES; i++)
    g_free (reading->combines[i]);
  for (size_t i = 0; i < SC_N_OVERRIDES; i++)
    g_free (reading->overrides[i]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Reading, reading_clear)

static void
add_reading_options (GOptionContext *context, Reading *reading)
{
  GOptionGroup *group =
      g_option_group_new ("reading", _ ("Reading, and overriding what the file says:"),
                          _ ("Show options for datasets and geometry"), NULL, NULL);
  const GOptionEntry entries[] = {
    { "poni", 0, 0, G_OPTION_ARG_FILENAME, &reading->poni,
      N_ ("Take the geometry from a pyFAI calibration"), "FILE" },
    { "poni-rows", 0, 0, G_OPTION_ARG_STRING, &reading->poni_rows,
      N_ ("The row that it counts from"), "first|last" },
    G_OPTION_ENTRY_NULL,
  };

  g_option_group_set_translation_domain (group, GETTEXT_PACKAGE);
  for (size_t i = 0; i < SC_N_TEXT_OPTIONS; i++)
    g_option_group_add_entries (
        group, (GOptionEntry[]){ { sc_text_options[i].flag, 0, 0, G_OPTION_ARG_FILENAME,
                                   &reading->texts[i], sc_text_options[i].help,
                                   sc_text_options[i].example },
                                 G_OPTION_ENTRY_NULL });
  g_option_group_add_entries (group, entries);
  for (size_t i = 0; i < SC_N_OVERRIDES; i++)
    g_option_group_add_entries (
        group, (GOptionEntry[]){ { sc_overrides[i].flag, 0, 0, G_OPTION_ARG_STRING,
                                   &reading->overrides[i], sc_overrides[i].label, "N" },
                                 G_OPTION_ENTRY_NULL });
  g_option_context_add_group (context, group);
}

static bool
parse_reading (const Reading *reading, ScOpenOptions *open, GError **error)
{
  *open = sc_open_options_default ();
  for (size_t i = 0; i < SC_N_TEXT_OPTIONS; i++)
    if (!sc_text_option_parse (&sc_text_options[i], reading->texts[i], open, error))
      return false;
  for (size_t i = 0; i < SC_N_OVERRIDES; i++)
    if (reading->overrides[i] != NULL
        && !sc_override_parse (&sc_overrides[i], reading->overrides[i], open, error))
      return false;
  if (reading->poni != NULL && !sc_poni_load (reading->poni, &open->poni, error))
    return false;
  if (reading->poni_rows == NULL)
    return true;
  if (reading->poni == NULL
      || (!g_str_equal (reading->poni_rows, "first") && !g_str_equal (reading->poni_rows, "last")))
    return sc_fail (error, SC_ERROR_ARGUMENT,
                    _ ("--poni-rows takes first or last, and needs --poni"));
  open->poni.rows =
      g_str_equal (reading->poni_rows, "first") ? SC_ROWS_FROM_FIRST : SC_ROWS_FROM_LAST;
  return true;
}

static bool
parse_frame (ScOptions *options, const char *text, GError **error)
{
  uint64_t number = 1;

  if (text != NULL && !g_ascii_string_to_unsigned (text, 10, 1, UINT32_MAX, &number, NULL))
    return sc_fail (error, SC_ERROR_ARGUMENT, _ ("--frame cannot be “%s”: frames count from 1"),
                    text);
  options->frame_index = (uint32_t) number - 1;
  options->frame_given = text != NULL;
  return true;
}

bool
sc_parse_count_option (const char *flag, const char *text, uint32_t least, uint32_t most,
                       uint32_t *value, GError **error)
{
  uint64_t number = *value;

  if (text != NULL && !g_ascii_string_to_unsigned (text, 10, least, most, &number, NULL))
    return sc_fail (error, SC_ERROR_ARGUMENT,
                    _ ("--%s cannot be “%s”: it takes a whole number from %u to %u"), flag, text,
                    least, most);
  *value = (uint32_t) number;
  return true;
}

bool
sc_parse_size_option (const char *flag, const char *text, uint32_t *width, uint32_t *height,
                      GError **error)
{
  g_auto (GStrv) parts = g_strsplit (text != NULL ? text : "", "x", 2);

  return text == NULL
         || (g_strv_length (parts) == 2
             && sc_parse_count_option (flag, parts[0], 1, UINT32_MAX, width, NULL)
             && sc_parse_count_option (flag, parts[1], 1, UINT32_MAX, height, NULL))
         || sc_fail (error, SC_ERROR_ARGUMENT,
                     _ ("--%s cannot be “%s”: it takes a size such as 1200x900"), flag, text);
}

static bool
parse_preparation (ScOptions *options, const Reading *reading, GError **error)
{
  ScPreparation *preparation = &options->preparation;
  uint32_t factors[3] = { 0, 0, 0 };

  if (reading->bin != NULL && !sc_parse_bin_factors ("bin", reading->bin, factors, error))
    return false;
  if (factors[2] > SC_MAX_COMBINED)
    return sc_fail (error, SC_ERROR_ARGUMENT, _ ("--bin sums at most %u frames"), SC_MAX_COMBINED);
  *preparation = (ScPreparation){ SC_COMBINE_SUM, factors[2] > 1 ? factors[2] : 0, NULL, factors[0],
                                  factors[1] };

  for (ScCombine combine = 0; combine < SC_N_COMBINES; combine++)
    {
      if (reading->combines[combine] == NULL)
        continue;
      if (preparation->frames > 0)
        return sc_fail (error, SC_ERROR_ARGUMENT,
                        _ ("choose one of --sum, --mean, --max and a third factor of --bin"));
      preparation->combine = combine;
      if (!sc_parse_count_option (sc_combine_name (combine), reading->combines[combine], 1,
                                  SC_MAX_COMBINED, &preparation->frames, error))
        return false;
    }
  if (options->mask_file == NULL && options->settings_file != NULL
      && sc_has_exported_mask (options->settings_file))
    options->mask_file = g_strdup (options->settings_file);
  return options->mask_file == NULL
         || sc_mask_load (options->mask_file, &preparation->shapes, error);
}

const char *
sc_options_address (const ScOptions *options)
{
  return options->files != NULL && options->files[1] == NULL
                 && sc_is_live_address (options->files[0])
             ? options->files[0]
             : NULL;
}

ScDataset *
sc_options_open (const ScOptions *options, GError **error)
{
  if (sc_options_address (options) != NULL)
    return sc_live_open (options->files[0], options->takes_frames,
                         options->frame_index + MAX (options->preparation.frames, 1),
                         &options->open, error);
  /* A mistyped name among several would pass for a frame that cannot be read. */
  for (char **file = options->files; file != NULL && *file != NULL && options->files[1] != NULL;
       file++)
    if (strpbrk (*file, "#?") == NULL && !sc_is_live_address (*file)
        && !g_file_test (*file, G_FILE_TEST_EXISTS) && !sc_check_exists (*file, error))
      return NULL;
  if (options->files != NULL)
    return sc_dataset_open_all ((const char *const *) options->files, &options->open, error);
  sc_fail (error, SC_ERROR_ARGUMENT, _ ("name a FILE, or a demo such as demo:crystal"));
  return NULL;
}

/* Without a name: the first for the algorithm asked for, or else the first of all. */
static const ScPreset *
choose_preset (const ScOptions *options, const GArray *presets, GError **error)
{
  if (options->preset != NULL)
    return sc_presets_find (presets, options->preset, error);
  for (guint i = 0; i < presets->len; i++)
    if (g_strcmp0 (g_array_index (presets, ScPreset, i).algorithm->name, options->algorithm) == 0)
      return &g_array_index (presets, ScPreset, i);
  return &g_array_index (presets, ScPreset, 0);
}

static bool
apply_preset (ScOptions *options, GError **error)
{
  if (options->settings_file == NULL && options->preset == NULL)
    return true;

  g_autoptr (GError) damage = NULL;
  g_autoptr (GArray) presets = options->settings_file != NULL
                                   ? sc_presets_load (options->settings_file, error)
                                   : sc_known_presets (&damage);

  if (damage != NULL && sc_presets_find (presets, options->preset, NULL) == NULL)
    g_propagate_error (error, g_steal_pointer (&damage));
  if (presets == NULL || *error != NULL)
    return false;

  g_autoptr (GStrvBuilder) assignments = g_strv_builder_new ();
  const ScPreset *preset = choose_preset (options, presets, error);
  const ScAlgorithm *asked = preset == NULL ? NULL
                             : options->algorithm != NULL
                                 ? sc_algorithm_lookup (options->algorithm, error)
                                 : preset->algorithm;
  if (asked == NULL
      || (asked->settings.specs != preset->algorithm->settings.specs
          && !sc_fail (error, SC_ERROR_ARGUMENT, _ ("the preset “%s” is for %s, not for %s"),
                       preset->name, preset->algorithm->name, asked->name)))
    {
      if (options->settings_file != NULL)
        sc_error_name_file (error, options->settings_file);
      return false;
    }
  /* That may also lie above the file's own, so it has to be known while reading. */
  if (isnan (options->open.saturation_value))
    options->open.saturation_value = sc_settings_get (&preset->settings, "max_trusted");
  sc_preset_add_assignments (preset, assignments);
  if (options->assignments != NULL)
    g_strv_builder_addv (assignments, (const char **) options->assignments);
  g_strfreev (options->assignments);
  options->assignments = g_strv_builder_end (assignments);
  if (options->algorithm == NULL)
    options->algorithm = g_strdup (asked->name);
  return true;
}

static void
notice_event (ScOptions *options)
{
  const char *name = sc_triplets_algorithm.name;

  options->names_event = options->files != NULL && options->files[1] == NULL
                         && (sc_is_event_file (options->files[0])
                             || (g_strcmp0 (options->algorithm, name) == 0
                                 && !g_str_has_suffix (options->files[0], ".json")
                                 && !g_str_has_prefix (options->files[0], SC_DEMO_PREFIX)));
  if (options->names_event && options->algorithm == NULL)
    options->algorithm = g_strdup (name);
}

static void
protect_inputs (ScOptions *options, const Reading *reading)
{
  const char *const named[] = { options->mask_file, options->settings_file, reading->poni,
                                options->open.geometry };

  options->inputs = g_ptr_array_new_with_free_func ((GDestroyNotify) sc_in_use_free);
  for (size_t i = 0; i < G_N_ELEMENTS (named); i++)
    g_ptr_array_add (options->inputs, sc_in_use_new (named[i]));
  for (ScSideId id = SC_SIDE_A; id < SC_N_SIDES; id++)
    {
      ScSide side;

      if (options->sides[id] != NULL && sc_side_parse (options->sides[id], &side, NULL))
        g_ptr_array_add (options->inputs, sc_in_use_new (sc_side_file (&side)));
    }
}

/* Texts that may hold a path are taken as file names, which keeps their bytes. */
bool
sc_options_parse (ScOptions *options, GOptionContext *context, uint32_t sets, char **argv,
                  GError **error)
{
  g_autofree char *frame = NULL;
  g_auto (Reading) reading = { 0 };
  g_auto (GStrv) arguments = g_strdupv (argv);
  const struct
  {
    ScOptionSet set;
    GOptionEntry entry;
  } all[] = {
    { SC_OPTIONS_FILES,
      { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->files, NULL, NULL } },
    { SC_OPTIONS_CHOICE,
      { "frame", 0, 0, G_OPTION_ARG_STRING, &frame, N_ ("The frame, counted from 1"), "N" } },
    { SC_OPTIONS_PREPARATION,
      { "bin", 0, 0, G_OPTION_ARG_STRING, &reading.bin,
        N_ ("Sum blocks of pixels, and of frames, before finding"), "XxY[xN]" } },
    { SC_OPTIONS_PREPARATION,
      { "sum", 0, 0, G_OPTION_ARG_STRING, &reading.combines[SC_COMBINE_SUM],
        N_ ("Take the sum of N frames from that one on"), "N" } },
    { SC_OPTIONS_PREPARATION,
      { "mean", 0, 0, G_OPTION_ARG_STRING, &reading.combines[SC_COMBINE_MEAN],
        N_ ("Take their mean"), "N" } },
    { SC_OPTIONS_PREPARATION,
      { "max", 0, 0, G_OPTION_ARG_STRING, &reading.combines[SC_COMBINE_MAX],
        N_ ("Take their maximum"), "N" } },
    { SC_OPTIONS_FILES,
      { "mask", 0, 0, G_OPTION_ARG_FILENAME, &options->mask_file,
        N_ ("Mask pixels by Spotcheck’s JSON, or by an image where it isn’t 0"), "FILE" } },
    { SC_OPTIONS_FILES,
      { "take-frames", 0, 0, G_OPTION_ARG_NONE, &options->takes_frames,
        N_ ("Allow pull+tcp://, which takes frames away from the beamline’s writer"), NULL } },
    { SC_OPTIONS_SIDES,
      { "a", 0, 0, G_OPTION_ARG_FILENAME, &options->sides[SC_SIDE_A], N_ ("Side A (default: cpu)"),
        "SIDE" } },
    { SC_OPTIONS_SIDES,
      { "b", 0, 0, G_OPTION_ARG_FILENAME, &options->sides[SC_SIDE_B],
        N_ ("Side B (default: cuda if there is a GPU, else emulated)"), "SIDE" } },
    { SC_OPTIONS_SETTINGS,
      { "algorithm", 0, 0, G_OPTION_ARG_STRING, &options->algorithm,
        N_ ("The algorithm (default: classic)"), "NAME" } },
    { SC_OPTIONS_SETTINGS,
      { "set", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options->assignments,
        N_ ("Change a setting; may be repeated"), "KEY=VALUE" } },
    { SC_OPTIONS_SETTINGS,
      { "settings", 0, 0, G_OPTION_ARG_FILENAME, &options->settings_file,
        N_ ("Start from a settings file: Spotcheck’s JSON, or a DIALS .phil"), "FILE" } },
    { SC_OPTIONS_SETTINGS,
      { "preset", 0, 0, G_OPTION_ARG_STRING, &options->preset,
        N_ ("A preset of that file, or else a saved or built-in one"), "NAME" } },
    { SC_OPTIONS_ENGINE,
      { "engine", 0, 0, G_OPTION_ARG_FILENAME, &options->sides[SC_SIDE_A],
        N_ ("The side to run (default: cpu)"), "SIDE" } },
    { SC_OPTIONS_SECOND_SIDE,
      { "a", 0, 0, G_OPTION_ARG_FILENAME, &options->sides[SC_SIDE_A], N_ ("The same as --engine"),
        "SIDE" } },
    { SC_OPTIONS_SECOND_SIDE,
      { "b", 0, 0, G_OPTION_ARG_FILENAME, &options->sides[SC_SIDE_B],
        N_ ("A side to compare it with (default: none)"), "SIDE" } },
    { SC_OPTIONS_JSON,
      { "json", 0, 0, G_OPTION_ARG_NONE, &options->json, N_ ("Print one JSON object"), NULL } },
  };

  for (size_t i = 0; i < G_N_ELEMENTS (all); i++)
    if (sets & all[i].set)
      g_option_context_add_main_entries (
          context, (GOptionEntry[]){ all[i].entry, G_OPTION_ENTRY_NULL }, GETTEXT_PACKAGE);
  if (sets & SC_OPTIONS_FILES)
    add_reading_options (context, &reading);
  sc_complete_help (context, argv, sets & SC_OPTIONS_SETTINGS);
  if (!g_option_context_parse_strv (context, &arguments, error))
    return false;
  if (arguments[1] != NULL && !g_str_equal (arguments[1], "--"))
    return sc_fail (error, SC_ERROR_ARGUMENT, _ ("unexpected argument “%s”"), arguments[1]);
  notice_event (options);
  protect_inputs (options, &reading);
  return parse_frame (options, frame, error) && parse_reading (&reading, &options->open, error)
         && parse_preparation (options, &reading, error) && apply_preset (options, error);
}

void
sc_options_clear (ScOptions *options)
{
  g_clear_pointer (&options->inputs, g_ptr_array_unref);
  g_strfreev (options->files);
  g_free (options->sides[SC_SIDE_A]);
  g_free (options->sides[SC_SIDE_B]);
  g_free (options->algorithm);
  g_free (options->settings_file);
  g_free (options->preset);
  g_free (options->mask_file);
  sc_shapes_unref (options->preparation.shapes);
  g_strfreev (options->assignments);
}

ScSideDefaults
sc_options_defaults (const ScOptions *options)
{
  return (ScSideDefaults){ options->algorithm, (const char *const *) options->assignments,
                           options->from_starters };
}

bool
sc_options_sides (const ScOptions *options, ScSide *sides, GError **error)
{
  const char *texts[SC_N_SIDES];

  for (ScSideId id = SC_SIDE_A; id < SC_N_SIDES; id++)
    texts[id] = options->sides[id] != NULL ? options->sides[id] : sc_default_engine (id);
  return sc_sides_parse (texts, SC_N_SIDES, sc_options_defaults (options), sides, error);
}
