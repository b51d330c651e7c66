#include "batch/merge.h"

#include "cli/battery.h"
#include "exchange/battery/results.h"
#include "io/in-use.h"

ScExit
sc_command_merge (GOptionContext *context, char **argv, GError **error)
{
  g_auto (ScOptions) options = { 0 };
  g_auto (ScReports) reports = { 0 };
  g_autofree char *output = NULL;
  g_autofree char *hit_text = NULL;
  g_autofree char *gaps = NULL;
  gboolean allows_gaps = FALSE;
  uint32_t hit_spots = 0;
  const GOptionEntry entries[] = {
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options.files, NULL, NULL },
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &output, N_ ("Save the whole"), "FILE" },
    { "partial", 0, 0, G_OPTION_ARG_NONE, &allows_gaps,
      N_ ("Join what there is, even if shards are missing or unfinished"), NULL },
    { "hit-spots", 0, 0, G_OPTION_ARG_STRING, &hit_text,
      N_ ("The spots that make a frame a hit (default: 10)"), "N" },
    G_OPTION_ENTRY_NULL,
  };

  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  sc_reports_add_options (&reports, context);
  if (!sc_options_parse (&options, context, SC_OPTIONS_JSON, argv, error)
      || !sc_parse_hit_spots (hit_text, &hit_spots, error))
    return SC_EXIT_ERROR;
  if (options.files == NULL)
    {
      sc_fail (error, SC_ERROR_ARGUMENT, _ ("name the shards’ files"));
      return SC_EXIT_ERROR;
    }

  for (char **shard = options.files; *shard != NULL; shard++)
    g_ptr_array_add (options.inputs, sc_in_use_new (*shard));
  if (sc_file_kind (*options.files) == SC_FILE_BATTERY || reports.junit != NULL
      || reports.html != NULL || reports.baseline_path != NULL)
    {
      g_autoptr (ScBattery) battery =
          sc_reports_prepare (&reports, &options, output, error)
              ? sc_battery_merge ((const char *const *) options.files, allows_gaps, error)
              : NULL;

      return battery != NULL ? sc_report_battery (battery, &reports, output, options.json, error)
                             : SC_EXIT_ERROR;
    }

  g_autoptr (ScScan) scan =
      sc_scan_merge ((const char *const *) options.files, allows_gaps, &gaps, error);

  if (scan == NULL || (output != NULL && !sc_scan_save_merged (scan, output, error)))
    return SC_EXIT_ERROR;
  if (gaps != NULL)
    g_printerr (_ ("Note: %s\n"), gaps);
  return sc_report_scan (
      scan, (ScScanReport){ hit_spots, options.json, output != NULL, false, NULL }, error);
}
