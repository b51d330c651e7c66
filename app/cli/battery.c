#include "cli/battery.h"

#include "batch/shards.h"
#include "core/system.h"
#include "exchange/battery/results.h"
#include "exchange/battery/suite.h"
#include "io/in-use.h"
#include "io/lock.h"
#include "io/output.h"
#include "io/paths.h"
#include "render/image-export.h"

#include <unistd.h>

/* Saving takes at most this share of the time. */
#define SAVING_SHARE 0.05

typedef struct
{
  const char *path; /* or NULL */
  double save_at;
  GError *error;
} Progress;

void
sc_reports_add_options (ScReports *reports, GOptionContext *context)
{
  const GOptionEntry entries[] = {
    SC_JUNIT_OPTION (&reports->junit),
    { "html", 0, 0, G_OPTION_ARG_FILENAME, &reports->html,
      N_ ("Write a battery’s report, with pictures"), "FILE" },
    { "baseline", 0, 0, G_OPTION_ARG_FILENAME, &reports->baseline_path,
      N_ ("Say what has changed since this saved run of a battery"), "RUN.json" },
    G_OPTION_ENTRY_NULL,
  };

  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
}

bool
sc_reports_prepare (ScReports *reports, const ScOptions *options, const char *output,
                    GError **error)
{
  const char *const paths[] = { output, reports->junit, reports->html };
  const ScFileKind kinds[] = { SC_FILE_BATTERY, SC_FILE_JUNIT, SC_FILE_REPORT };

  g_ptr_array_add (options->inputs, sc_in_use_new (reports->baseline_path));
  for (size_t i = 0; i < G_N_ELEMENTS (paths); i++)
    if (paths[i] != NULL && !sc_check_output (paths[i], kinds[i], error))
      return false;
  if (reports->baseline_path != NULL)
    reports->baseline = sc_battery_load (reports->baseline_path, error);
  return *error == NULL;
}

void
sc_reports_clear (ScReports *reports)
{
  g_free (reports->junit);
  g_free (reports->html);
  g_free (reports->baseline_path);
  g_clear_pointer (&reports->baseline, sc_battery_free);
}

static void
print_text (const ScBattery *battery, const char *const *changes)
{
  const char *const outcomes[] = { _ ("passed"), _ ("failed"), _ ("error") };
  g_autoptr (ScTable) table = sc_table_new ("lll");
  g_autofree char *tally = sc_battery_tally_text (battery);

  for (guint i = 0; i < battery->cases->len; i++)
    {
      const ScBatteryCase *one = battery->cases->pdata[i];

      sc_table_add_all (table, outcomes[one->outcome], one->texts[SC_CASE_NAME],
                        one->texts[SC_CASE_MESSAGE], NULL);
    }
  sc_print_table (table);
  for (guint i = 0; i < battery->cases->len; i++)
    {
      const ScBatteryCase *one = battery->cases->pdata[i];
      g_autofree char *details =
          sc_battery_example (battery, one) == one ? sc_battery_case_details (battery, one) : NULL;

      if (details != NULL)
        g_print ("\n%s\n%s\n", one->texts[SC_CASE_NAME], details);
    }
  if (changes != NULL)
    g_print ("\n%s\n", _ ("Since the baseline"));
  for (; changes != NULL && *changes != NULL; changes++)
    g_print ("  %s\n", *changes);
  g_print ("\nA: %s\nB: %s\n", battery->labels[SC_SIDE_A], battery->labels[SC_SIDE_B]);
  if (battery->n_shards > 1)
    g_print (_ ("Shard %u of %u: "), battery->shard + 1, battery->n_shards);
  g_print ("%s\n", tally);
}

ScExit
sc_report_battery (const ScBattery *battery, const ScReports *reports, const char *output,
                   bool as_json, GError **error)
{
  g_auto (GStrv) lines =
      reports->baseline != NULL ? sc_battery_changes (battery, reports->baseline) : NULL;
  const char *const *changes = (const char *const *) lines;

  if ((output != NULL && !sc_battery_save (battery, output, error))
      || (reports->junit != NULL && !sc_battery_save_junit (battery, reports->junit, error))
      || (reports->html != NULL && !sc_battery_save_html (battery, changes, reports->html, error)))
    return SC_EXIT_ERROR;
  if (as_json)
    sc_battery_print_json (battery, changes, stdout);
  else
    print_text (battery, changes);
  for (guint i = 0; i < battery->cases->len; i++)
    {
      const ScBatteryCase *one = battery->cases->pdata[i];

      if (one->outcome == SC_OUTCOME_ERROR
          && !sc_fail (error, SC_ERROR_IO, _ ("%s could not run: %s"), one->texts[SC_CASE_NAME],
                       one->texts[SC_CASE_MESSAGE]))
        return SC_EXIT_ERROR;
    }
  return sc_battery_count (battery, SC_OUTCOME_FAILED) > 0 ? SC_EXIT_DIFFER : SC_EXIT_DONE;
}

static bool
keep_progress (const ScBattery *battery, void *data)
{
  Progress *progress = data;
  const double start = sc_now_ms ();

  if (isatty (STDERR_FILENO))
    {
      g_autofree char *tally = sc_battery_tally_text (battery);

      g_printerr ("%s\033[K\r", tally);
    }
  if (progress->path == NULL || start < progress->save_at)
    return true;
  sc_battery_save (battery, progress->path, &progress->error);
  progress->save_at = start + (sc_now_ms () - start) / SAVING_SHARE;
  return progress->error == NULL;
}

/* Beside the first of the files that are written, or else in the current folder. */
static char *
usual_case_folder (const char *suite, const char *const *outputs, size_t count)
{
  g_autofree char *stem = g_path_get_basename (suite);
  g_autofree char *name = g_strdup_printf ("%.*s-cases", (int) strcspn (stem, "."), stem);

  for (size_t i = 0; i < count; i++)
    if (outputs[i] != NULL && !sc_is_stream (outputs[i]))
      {
        g_autofree char *folder = g_path_get_dirname (outputs[i]);

        return g_build_filename (folder, name, NULL);
      }
  return g_steal_pointer (&name);
}

ScExit
sc_command_battery (GOptionContext *context, char **argv, GError **error)
{
  g_auto (ScOptions) options = { 0 };
  g_auto (ScReports) reports = { 0 };
  g_autofree char *output = NULL;
  g_autofree char *shard = NULL;
  g_autofree char *folder = NULL;
  gboolean restart = FALSE;
  const GOptionEntry entries[] = {
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options.files, NULL, NULL },
    { "a", 0, 0, G_OPTION_ARG_FILENAME, &options.sides[SC_SIDE_A],
      N_ ("Side A, instead of the suite’s"), "SIDE" },
    { "b", 0, 0, G_OPTION_ARG_FILENAME, &options.sides[SC_SIDE_B],
      N_ ("Side B, instead of the suite’s"), "SIDE" },
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
      N_ ("Save the run as it goes, or resume an unfinished one that is there"), "RUN.json" },
    { "restart", 0, 0, G_OPTION_ARG_NONE, &restart, N_ ("Don’t resume"), NULL },
    { "cases", 0, 0, G_OPTION_ARG_FILENAME, &folder,
      N_ ("Where shrunk cases go (default: SUITE-cases, beside the output)"), "FOLDER" },
    SC_SHARD_OPTION (&shard),
    G_OPTION_ENTRY_NULL,
  };
  ScScanSpec share = { .n_shards = 1 };

  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  sc_reports_add_options (&reports, context);
  if (!sc_options_parse (&options, context, SC_OPTIONS_JSON, argv, error)
      || !sc_parse_shard (shard, &share, error))
    return SC_EXIT_ERROR;
  if (options.files == NULL || options.files[1] != NULL)
    {
      sc_fail (error, SC_ERROR_ARGUMENT, _ ("name one suite"));
      return SC_EXIT_ERROR;
    }

  g_autoptr (ScSuite) suite =
      sc_suite_load (*options.files, (const char *const *) options.sides, error);

  if (suite == NULL || !sc_reports_prepare (&reports, &options, output, error))
    return SC_EXIT_ERROR;

  Progress progress = { .path = output != NULL && !sc_is_stream (output) ? output : NULL };
  g_autoptr (ScLock) lock = progress.path != NULL ? sc_lock_take (output, error) : NULL;
  g_autoptr (ScBattery) earlier =
      lock != NULL && !restart && sc_file_kind (output) == SC_FILE_BATTERY
          ? sc_battery_load (output, error)
          : NULL;

  if (*error != NULL)
    return SC_EXIT_ERROR;
  if (folder == NULL)
    folder = usual_case_folder (*options.files,
                                (const char *[]){ output, reports.html, reports.junit }, 3);

  /* A finished run is never taken for a new one: what a plugin depends on may have changed unseen.
   */
  g_autoptr (ScBattery) battery = sc_battery_run (&(ScBatteryRun){
      suite, share.shard, share.n_shards, earlier != NULL && !earlier->is_finished ? earlier : NULL,
      folder, sc_difference_picture, keep_progress, &progress });

  if (isatty (STDERR_FILENO))
    g_printerr ("\033[K");
  if (progress.error == NULL)
    return sc_report_battery (battery, &reports, output, options.json, error);
  g_propagate_error (error, progress.error);
  return SC_EXIT_ERROR;
}
