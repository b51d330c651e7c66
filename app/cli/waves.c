#include "analysis/explain/coverage.h"
#include "cli/command.h"
#include "run/runner.h"

static bool
parse_count (const char *flag, const char *text, uint32_t most, uint32_t *count, GError **error)
{
  uint64_t number = *count;

  if (text != NULL ? !g_ascii_string_to_unsigned (text, 10, 1, most, &number, NULL) : number == 0)
    return sc_fail (error, SC_ERROR_ARGUMENT, _ ("--%s takes a whole number from 1 to %u"), flag,
                    most);
  *count = (uint32_t) number;
  return true;
}

/* The algorithm's halo and blocks, which depend on no frame. */
static bool
find_layout (const ScOptions *options, ScPartition *partition, GError **error)
{
  g_autoptr (ScFrame) frame = sc_frame_new (1, 1, error);
  ScSide side;

  if (frame == NULL
      || !sc_sides_parse ((const char *[]){ sc_emulated_engine.name }, 1,
                          sc_options_defaults (options), &side, error))
    return false;
  if (!sc_side_has_waves (&side))
    return sc_fail (error, SC_ERROR_ARGUMENT, _ ("%s slides no window, and so has no waves"),
                    side.algorithm->name);

  const ScSettings settings = sc_side_resolve (&side, frame);
  ScFindParams job;
  if (!side.algorithm->describe (frame, &settings, &job, error))
    return false;
  *partition = job.partition;
  partition->waves = SC_FIXED_WAVES;
  return true;
}

static void
print_json (ScPartition partition, char *const *warnings)
{
  ScJson json = { .file = stdout };

  sc_json_begin_object (&json, NULL);
  sc_json_count (&json, "height", partition.height);
  sc_json_count (&json, "rows_per_wave", sc_partition_rows (partition));
  sc_json_count (&json, "main_rows", sc_main_rows (partition));
  sc_json_count (&json, "empty_waves", partition.waves - sc_partition_busy_waves (partition));
  sc_json_begin_array (&json, "warnings");
  for (; *warnings != NULL; warnings++)
    sc_json_string (&json, NULL, *warnings);
  sc_json_end (&json);
  sc_json_begin_array (&json, "waves");
  for (uint32_t index = 0; index < partition.waves; index++)
    {
      const ScWave wave = sc_partition_wave (partition, index);

      sc_json_begin_object (&json, NULL);
      sc_json_count (&json, "wave", index);
      sc_json_stage_rows (&json, "reads", wave.reads);
      sc_json_stage_rows (&json, "decides", wave.decides);
      sc_json_end (&json);
    }
  sc_json_end (&json);
  sc_json_end (&json);
}

static void
print_table (ScPartition partition, char *const *warnings)
{
  g_autoptr (ScTable) table = sc_table_new ("rrrrrrr");

  sc_table_add_all (table, _ ("Wave"), _ ("Rows"), _ ("Priming reads"), _ ("Main reads"),
                    _ ("Main decides"), _ ("Drain reads"), _ ("Drain decides"), NULL);
  for (uint32_t index = 0; index < sc_partition_busy_waves (partition); index++)
    {
      const ScWave wave = sc_partition_wave (partition, index);
      const ScRows columns[] = { wave.owns,
                                 wave.reads[SC_STAGE_PRIMING],
                                 wave.reads[SC_STAGE_MAIN],
                                 wave.decides[SC_STAGE_MAIN],
                                 wave.reads[SC_STAGE_DRAIN],
                                 wave.decides[SC_STAGE_DRAIN] };

      sc_table_addf (table, "%u", index);
      for (size_t i = 0; i < G_N_ELEMENTS (columns); i++)
        sc_table_add (table, sc_rows_text (columns[i]).text);
    }
  sc_print_table (table);
  g_print (_ ("\n%u rows a wave. The main loop decides %.0f%% of the frame.\n"),
           sc_partition_rows (partition), 100.0 * sc_main_rows (partition) / partition.height);
  for (; *warnings != NULL; warnings++)
    g_print ("%s\n", *warnings);
}

ScExit
sc_command_waves (GOptionContext *context, char **argv, GError **error)
{
  g_auto (ScOptions) options = { 0 };
  g_autofree char *height = NULL;
  g_autofree char *waves = NULL;
  const GOptionEntry entries[] = {
    { "height", 0, 0, G_OPTION_ARG_STRING, &height, N_ ("The frame’s rows"), "H" },
    { "waves", 0, 0, G_OPTION_ARG_STRING, &waves, N_ ("The wave count (default: 32)"), "N" },
    G_OPTION_ENTRY_NULL,
  };
  ScPartition partition = { 0 };

  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  if (!sc_options_parse (&options, context, SC_OPTIONS_SETTINGS | SC_OPTIONS_JSON, argv, error)
      || !find_layout (&options, &partition, error)
      || !parse_count ("height", height, SC_MAX_SIDE, &partition.height, error)
      || !parse_count ("waves", waves, SC_MAX_WAVES, &partition.waves, error))
    return SC_EXIT_ERROR;

  g_auto (GStrv) warnings = sc_coverage_warnings (partition, NULL);
  (options.json ? print_json : print_table) (partition, warnings);
  return SC_EXIT_DONE;
}
