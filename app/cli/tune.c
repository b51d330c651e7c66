#include "batch/shards.h"
#include "batch/tuner.h"
#include "cli/command.h"
#include "cli/settings.h"
#include "core/number.h"

#include <unistd.h>

static void
json_yield (ScJson *json, const char *key, const ScSettings *settings, ScYield yield)
{
  sc_json_begin_object (json, key);
  if (settings != NULL)
    sc_json_settings (json, "settings", settings, SC_GROUP_FLOATS);
  sc_json_number (json, "spots", yield.spots);
  sc_json_number (json, "real", yield.real);
  sc_json_number (json, "blank_spots", yield.blank_spots);
  sc_json_number (json, "objective", sc_lattice_merit (yield.spots, yield.real));
  sc_json_end (json);
}

static void
print_json (const ScTuning *tuning, const ScSide *side)
{
  ScJson json = { .file = stdout };

  sc_json_begin_object (&json, NULL);
  sc_json_string (&json, "algorithm", side->algorithm->name);
  sc_json_count (&json, "frames", tuning->frames);
  sc_json_count (&json, "blanks", tuning->blanks);
  json_yield (&json, "baseline", &tuning->baseline.settings, tuning->baseline.yield);
  json_yield (&json, "best", &tuning->best.settings, tuning->best.yield);
  if (tuning->checked_frames == 0)
    sc_json_string (&json, "check", NULL);
  else
    {
      sc_json_begin_object (&json, "check");
      sc_json_string (&json, "method", tuning->is_cross_check ? "leave-one-out" : "other-frames");
      sc_json_count (&json, "frames", tuning->checked_frames);
      json_yield (&json, "baseline", NULL, tuning->checked_baseline);
      json_yield (&json, "best", NULL, tuning->checked_best);
      sc_json_end (&json);
    }
  sc_json_begin_array (&json, "front");
  for (guint i = 0; i < tuning->front->len; i++)
    json_yield (&json, NULL, &g_array_index (tuning->front, ScTrial, i).settings,
                g_array_index (tuning->front, ScTrial, i).yield);
  sc_json_end (&json);
  sc_json_end (&json);
}

static void
add_row (ScTable *table, const char *name, const ScTrial *trial)
{
  g_autofree char *settings = sc_trial_text (trial);

  sc_table_add_all (table, name, sc_format_count (trial->yield.spots).text,
                    sc_format_count (rint (trial->yield.real)).text, settings, NULL);
}

static void
print_table (const ScTuning *tuning)
{
  g_autoptr (ScTable) table = sc_table_new ("lrrl");
  g_autofree char *text = sc_tuning_text (tuning);

  sc_table_add_all (table, "", _ ("Spots"), _ ("Real"), _ ("Settings"), NULL);
  add_row (table, _ ("Baseline"), &tuning->baseline);
  add_row (table, _ ("Best"), &tuning->best);
  sc_print_table (table);
  g_print ("\n%s\n", text);
}

static void
show_progress (double share, G_GNUC_UNUSED void *data)
{
  g_printerr ("\r%.0f%%", 100 * share);
}

ScExit
sc_command_tune (GOptionContext *context, char **argv, GError **error)
{
  g_auto (ScOptions) options = { 0 };
  g_autofree char *cell = NULL;
  g_autofree char *range = NULL;
  g_auto (ScSettingsOutput) output = { 0 };
  ScTunerRun run = { .report = isatty (STDERR_FILENO) ? show_progress : NULL };
  const GOptionEntry entries[] = {
    { "frames", 0, 0, G_OPTION_ARG_STRING, &range, N_ ("Only these frames, counted from 1"),
      "FIRST:LAST" },
    SC_CELL_OPTION (&cell),
    G_OPTION_ENTRY_NULL,
  };

  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  sc_settings_output_add_options (&output, context);
  if (!sc_options_parse (&options, context, SC_OPTIONS_OF_FIND & ~(uint32_t) SC_OPTIONS_CHOICE,
                         argv, error)
      || !sc_index_options_parse (cell, &run.index, error)
      || sc_target_lookup (output.format, output.path, error) == NULL
      || !sc_sides_parse (
          (const char *[]){ options.sides[SC_SIDE_A] != NULL ? options.sides[SC_SIDE_A] : "cpu" },
          1, sc_options_defaults (&options), &run.side, error))
    return SC_EXIT_ERROR;

  g_autoptr (ScDataset) dataset = sc_options_open (&options, error);

  if (dataset == NULL
      || !sc_parse_frame_range (range != NULL ? range : ":", sc_dataset_count (dataset), &run.begin,
                                &run.end, error))
    return SC_EXIT_ERROR;
  run.dataset = dataset;
  run.preparation = options.preparation;

  g_autoptr (ScTuning) tuning = sc_tune (&run, error);

  if (run.report != NULL)
    g_printerr ("\r\033[K");
  if (tuning == NULL)
    {
      sc_error_name_file (error, options.files[0]);
      return SC_EXIT_ERROR;
    }
  run.side.settings = tuning->best.settings;

  g_autoptr (ScFrame) frame =
      output.path != NULL ? sc_read_prepared (dataset, run.begin, &run.preparation, NULL) : NULL;

  if (output.path != NULL && !sc_settings_output_write (&output, &options, &run.side, frame, error))
    return SC_EXIT_ERROR;
  if (options.json)
    print_json (tuning, &run.side);
  else
    print_table (tuning);
  return SC_EXIT_DONE;
}
