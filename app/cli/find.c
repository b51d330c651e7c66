#include "cli/command.h"
#include "compare/verdict.h"
#include "core/number.h"
#include "core/table.h"
#include "find/engine.h"

static void
print_json (const ScResult *result)
{
  ScJson json = { .file = stdout };

  sc_json_begin_object (&json, NULL);
  sc_json_result (&json, result);
  sc_json_begin_array (&json, "spots");
  for (uint32_t i = 0; i < result->list.n_spots; i++)
    {
      const ScSpot *spot = &result->list.spots[i];

      sc_json_begin_object (&json, NULL);
      sc_json_number (&json, "x", spot->x);
      sc_json_number (&json, "y", spot->y);
      sc_json_number (&json, "intensity", spot->intensity);
      sc_json_number (&json, "pixels", spot->pixels > 0 ? (double) spot->pixels : NAN);
      sc_json_number (&json, "max", result->strong != NULL ? (double) spot->max : NAN);
      sc_json_number (&json, "d_a", spot->d_a);
      sc_json_end (&json);
    }
  sc_json_end (&json);
  sc_json_end (&json);
}

static void
print_table (const ScResult *result)
{
  g_autoptr (ScTable) table = sc_table_new ("rrrrrr");
  g_autofree char *outcome = sc_outcome_text (result);

  sc_table_add_all (table, "x", "y", _ ("Intensity"), _ ("Pixels"), _ ("Maximum"), _ ("d (Å)"),
                    NULL);
  for (uint32_t i = 0; i < result->list.n_spots; i++)
    {
      const ScSpot *spot = &result->list.spots[i];

      sc_table_addf (table, "%.2f", spot->x);
      sc_table_addf (table, "%.2f", spot->y);
      sc_table_addf (table, isnan (spot->intensity) ? "-" : "%.0f", spot->intensity);
      sc_table_addf (table, spot->pixels > 0 ? "%u" : "-", spot->pixels);
      sc_table_addf (table, result->strong != NULL ? "%d" : "-", spot->max);
      sc_table_addf (table, isnan (spot->d_a) ? "-" : "%.2f", spot->d_a);
    }
  if (result->list.n_spots > 0)
    sc_print_table (table);
  g_print ("%s: %s\n", result->label, outcome);
  if (result->strong != NULL)
    g_print (_ ("Strong pixels: %s\n"), sc_format_count (result->strong_pixels).text);
}

ScExit
sc_command_find (GOptionContext *context, char **argv, GError **error)
{
  g_auto (ScOptions) options = { 0 };
  g_auto (ScSubject) subject = { 0 };
  g_autofree char *engine = NULL;
  const GOptionEntry entries[] = {
    { "engine", 0, 0, G_OPTION_ARG_FILENAME, &engine, N_ ("The side to run (default: cpu)"),
      "SIDE" },
    G_OPTION_ENTRY_NULL,
  };
  ScSide side;

  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  if (!sc_options_parse (&options, context,
                         SC_OPTIONS_FRAME | SC_OPTIONS_SETTINGS | SC_OPTIONS_JSON, argv, error))
    return SC_EXIT_ERROR;

  if (!sc_subject_load_with_sides (&subject, &options, &engine, 1, &side, error))
    return SC_EXIT_ERROR;

  g_autoptr (ScResult) result = sc_subject_find (&subject, &side, error);
  if (result == NULL)
    return SC_EXIT_ERROR;
  (options.json ? print_json : print_table) (result);
  if (!options.json)
    sc_subject_print_warnings (&subject);
  return SC_EXIT_DONE;
}
