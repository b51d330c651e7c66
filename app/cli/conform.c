#include "compare/conform.h"
#include "cli/command.h"
#include "core/number.h"
#include "io/output.h"
#include "run/engine.h"

static void
print_json (const ScConformance *report)
{
  ScJson json = { .file = stdout };

  sc_json_begin_object (&json, NULL);
  sc_json_string (&json, "label", report->label);
  sc_json_count (&json, "passed", report->trials->len - report->failed);
  sc_json_count (&json, "failed", report->failed);
  sc_json_begin_object (&json, "covered");
  for (ScCover cover = 0; cover < SC_N_COVERS; cover++)
    sc_json_bool (&json, sc_cover_name (cover), report->covered[cover]);
  sc_json_end (&json);
  sc_json_begin_array (&json, "cases");
  for (guint i = 0; i < report->trials->len; i++)
    {
      const ScTrial *trial = &g_array_index (report->trials, ScTrial, i);

      sc_json_begin_object (&json, NULL);
      sc_json_string (&json, "name", trial->name);
      sc_json_count (&json, "width", trial->width);
      sc_json_count (&json, "height", trial->height);
      sc_json_number (&json, "strong_pixels",
                      trial->is_operation ? NAN : (double) trial->strong_pixels);
      sc_json_string (&json, "failure", trial->failure);
      sc_json_end (&json);
    }
  sc_json_end (&json);
  sc_json_end (&json);
}

static void
print_table (const ScConformance *report)
{
  g_autoptr (ScTable) table = sc_table_new ("lrrrl");

  sc_table_add_all (table, _ ("Case"), _ ("Size"), _ ("Waves"), _ ("Strong pixels"), _ ("Result"),
                    NULL);
  for (guint i = 0; i < report->trials->len; i++)
    {
      const ScTrial *trial = &g_array_index (report->trials, ScTrial, i);

      sc_table_add (table, trial->name);
      sc_table_addf (table, "%u × %u", trial->width, trial->height);
      sc_table_addf (table, trial->waves > 0 ? "%u" : "-", trial->waves);
      sc_table_add_all (table,
                        trial->is_operation ? "-" : sc_format_count (trial->strong_pixels).text,
                        trial->failure != NULL ? trial->failure : _ ("passed"), NULL);
    }
  sc_print_table (table);
  for (int32_t covered = 1; covered >= 0; covered--)
    {
      g_autoptr (GString) list = g_string_new (NULL);

      for (ScCover cover = 0; cover < SC_N_COVERS; cover++)
        if (report->covered[cover] == covered)
          g_string_append_printf (list, "%s%s", list->len > 0 ? ", " : "", sc_cover_label (cover));
      if (list->len > 0)
        g_print (covered ? _ ("\nCovered: %s\n")
                         : _ ("\nNot covered, by the partition that the engine reports: %s\n"),
                 list->str);
    }
  g_print (_ ("\n%s: %u of %u cases passed\n"), report->label, report->trials->len - report->failed,
           report->trials->len);
}

ScExit
sc_command_conform (GOptionContext *context, char **argv, GError **error)
{
  g_auto (ScOptions) options = { 0 };
  g_autofree char *engine = NULL;
  g_autofree char *junit = NULL;
  const GOptionEntry entries[] = {
    { "engine", 0, 0, G_OPTION_ARG_FILENAME, &engine, N_ ("The side to test (default: cpu)"),
      "SIDE" },
    { "junit", 0, 0, G_OPTION_ARG_FILENAME, &junit, N_ ("Also write the results as JUnit XML"),
      "FILE" },
    G_OPTION_ENTRY_NULL,
  };
  ScSide side;

  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  if (!sc_options_parse (&options, context, SC_OPTIONS_SETTINGS | SC_OPTIONS_JSON, argv, error)
      || !sc_sides_parse ((const char *[]){ engine != NULL ? engine : "cpu" }, 1,
                          sc_options_defaults (&options), &side, error)
      || (junit != NULL && !sc_check_output (junit, SC_FILE_JUNIT, error)))
    return SC_EXIT_ERROR;

  g_autoptr (ScConformance) report = sc_conform (&side, error);
  const bool takes_all = options.algorithm == NULL && side.algorithm == sc_algorithms[0]
                         && !side.engine->is_foreign && sc_side_faults (&side) == 0;

  if (report == NULL || (takes_all && !sc_conform_operations (report, &side, error))
      || (junit != NULL && !sc_conformance_save_junit (report, junit, error)))
    return SC_EXIT_ERROR;
  (options.json ? print_json : print_table) (report);
  return report->failed == 0 ? SC_EXIT_DONE : SC_EXIT_DIFFER;
}
