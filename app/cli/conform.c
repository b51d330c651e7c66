#include "compare/conform.h"
#include "cli/command.h"
#include "compare/case.h"
#include "core/number.h"
#include "io/output.h"
#include "run/engine.h"

static void
print_failure (const ScTrial *trial, const ScSide *side)
{
  g_autofree char *why = sc_diagnosis_text (trial->diagnosis);
  g_autofree char *settings = sc_side_to_text (&trial->comparison->results[SC_SIDE_B]->side);
  g_autofree char *command = sc_trial_command (side, trial->name);

  g_print (_ ("\nCase %s, as %s:\n%s\nRun it alone, and save it with -o CASE.h5:\n  %s\n"),
           trial->name, settings, why, command);
}

static bool
save_first_failure (const ScConformance *report, const char *path, GError **error)
{
  for (guint i = 0; i < report->trials->len; i++)
    if (g_array_index (report->trials, ScTrial, i).comparison != NULL)
      return sc_case_save (
          &(ScCase){ .comparison = g_array_index (report->trials, ScTrial, i).comparison }, path,
          error);
  return true;
}

static void
print_table (const ScConformance *report, const ScSide *side)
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
      sc_table_add_all (
          table, trial->is_operation ? "-" : sc_format_count (trial->strong_pixels).text,
          trial->failure != NULL
              ? trial->failure
              : (const char *[]){ _ ("passed"),
                                  _ ("skipped: the reference finds nothing") }[trial->is_skipped],
          NULL);
    }
  sc_print_table (table);
  for (int32_t covered = 1; covered >= 0; covered--)
    {
      g_autoptr (GString) list = g_string_new (NULL);

      for (ScCover cover = 0; cover < SC_N_COVERS; cover++)
        if (report->applies[cover] && report->covered[cover] == covered)
          g_string_append_printf (list, "%s%s", list->len > 0 ? ", " : "", sc_cover_label (cover));
      if (list->len > 0)
        g_print (covered ? _ ("\nCovered: %s\n")
                         : _ ("\nNot covered, by the partition that the engine reports: %s\n"),
                 list->str);
    }
  for (guint i = 0; i < report->trials->len; i++)
    if (g_array_index (report->trials, ScTrial, i).diagnosis != NULL)
      print_failure (&g_array_index (report->trials, ScTrial, i), side);
  g_print (_ ("\n%s: %u of %u cases passed\n"), report->label,
           report->trials->len - report->failed - report->skipped,
           report->trials->len - report->skipped);
}

ScExit
sc_command_conform (GOptionContext *context, char **argv, GError **error)
{
  g_auto (ScOptions) options = { 0 };
  g_autofree char *junit = NULL;
  g_autofree char *only = NULL;
  g_autofree char *output = NULL;
  gboolean skip_diagnosis = FALSE;
  const GOptionEntry entries[] = {
    { "case", 0, 0, G_OPTION_ARG_STRING, &only, N_ ("Run this case alone"), "NAME" },
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &output, N_ ("Save the first case that fails"),
      "CASE.h5" },
    SC_JUNIT_OPTION (&junit),
    SC_NO_DIAGNOSIS_OPTION (&skip_diagnosis),
    G_OPTION_ENTRY_NULL,
  };
  ScSide side;

  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  if (!sc_options_parse (&options, context,
                         SC_OPTIONS_ENGINE | SC_OPTIONS_SETTINGS | SC_OPTIONS_JSON, argv, error)
      || !sc_sides_parse ((const char *[]){ *options.sides != NULL ? *options.sides : "cpu" }, 1,
                          sc_options_defaults (&options), &side, error)
      || (junit != NULL && !sc_check_output (junit, SC_FILE_JUNIT, error))
      || (output != NULL && !sc_check_output (output, SC_FILE_CASE, error)))
    return SC_EXIT_ERROR;

  g_autoptr (ScConformance) report = sc_conform (
      &side, (ScConformChoice){ only, (const char *const *) options.assignments }, error);
  const bool takes_all = options.algorithm == NULL && side.algorithm == sc_algorithms[0]
                         && !side.engine->is_foreign && sc_side_faults (&side) == 0;

  if (report == NULL || (takes_all && !sc_conform_operations (report, &side, only, error))
      || (report->trials->len == 0
          && !sc_fail (error, SC_ERROR_ARGUMENT, _ ("there is no case “%s” for %s"), only,
                       side.algorithm->name)))
    return SC_EXIT_ERROR;
  if (!skip_diagnosis)
    sc_conformance_diagnose (report);
  if ((junit != NULL && !sc_conformance_save_junit (report, junit, error))
      || (output != NULL && !save_first_failure (report, output, error)))
    return SC_EXIT_ERROR;
  if (options.json)
    sc_conformance_json (report, &(ScJson){ .file = stdout });
  else
    print_table (report, &side);
  return report->failed == 0 ? SC_EXIT_DONE : SC_EXIT_DIFFER;
}
