#include "cli/events.h"
#include "compare/verdict.h"
#include "core/number.h"
#include "core/table.h"
#include "run/engine.h"

static void
print_table (const ScResult *result)
{
  g_autoptr (ScTable) table = sc_table_new ("rrrrrr");
  g_autofree ScSpot *spots = sc_reported_spots (result);

  sc_table_add_all (table, "x", "y", _ ("Intensity"), _ ("Pixels"), _ ("Maximum"), _ ("d (Å)"),
                    NULL);
  for (uint32_t i = 0; i < result->list.n_spots; i++)
    {
      const ScSpot *spot = &spots[i];

      sc_table_addf (table, "%.2f", spot->x);
      sc_table_addf (table, "%.2f", spot->y);
      sc_table_addf (table,
                     isnan (spot->intensity)                ? "-"
                     : result->side.algorithm->gives_scores ? "%.4f"
                                                            : "%.0f",
                     spot->intensity);
      sc_table_addf (table, spot->pixels > 0 ? "%u" : "-", spot->pixels);
      sc_table_addf (table, result->strong != NULL ? "%d" : "-", spot->max);
      sc_table_addf (table, isnan (spot->d_a) ? "-" : "%.2f", spot->d_a);
    }
  if (result->list.n_spots > 0)
    sc_print_table (table);
}

ScExit
sc_command_find (GOptionContext *context, char **argv, GError **error)
{
  g_auto (ScOptions) options = { 0 };
  g_auto (ScSubject) subject = { 0 };
  g_autofree char *output = NULL;
  g_autofree char *format_name = NULL;
  const GOptionEntry entries[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
      N_ ("Save the spots: .csv, .json, SPOT.XDS, .refl or .cxi"), "FILE" },
    { "format", 0, 0, G_OPTION_ARG_STRING, &format_name,
      N_ ("csv, json, xds, refl or cxi, whatever the file’s name"), "NAME" },
    G_OPTION_ENTRY_NULL,
  };

  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  if (!sc_options_parse (&options, context, SC_OPTIONS_OF_FIND, argv, error))
    return SC_EXIT_ERROR;

  if (options.names_event)
    return sc_find_seeds (&options, output, format_name, error);

  const ScSpotFormat *format = output != NULL || format_name != NULL
                                   ? sc_spot_format_lookup (format_name, output, error)
                                   : NULL;
  g_autoptr (ScResult) result = *error == NULL ? sc_subject_run (&subject, &options, error) : NULL;
  if (result == NULL || (output != NULL && !sc_spots_save (format, result, output, error)))
    return SC_EXIT_ERROR;
  if (options.json || (format != NULL && output == NULL))
    return sc_print_bytes (
        (options.json ? sc_spot_format_lookup ("json", NULL, NULL) : format)->make (result, error));

  g_autofree char *outcome = sc_outcome_text (result);
  if (output == NULL)
    print_table (result);
  g_print ("%s: %s\n", result->label, outcome);
  if (result->strong != NULL)
    g_print (_ ("Strong pixels: %s\n"), sc_format_count (result->strong_pixels).text);
  sc_subject_print_warnings (&subject);
  return SC_EXIT_DONE;
}
