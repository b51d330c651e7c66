#include "cli/events.h"
#include "cli/series.h"
#include "compare/diagnosis.h"
#include "compare/verdict.h"
#include "compare/weighing.h"
#include "core/number.h"
#include "core/table.h"

static void
print_json (const ScComparison *comparison, const ScDiagnosis *diagnosis,
            const ScWeighing *weighing)
{
  ScJson json = { .file = stdout };

  sc_json_begin_object (&json, NULL);
  sc_json_bool (&json, "agree", comparison->agree);
  sc_json_number (&json, "differing_pixels",
                  comparison->differing != NULL ? (double) comparison->differing_pixels : NAN);
  sc_json_number (&json, "median_offset_x", comparison->offset_x);
  sc_json_number (&json, "median_offset_y", comparison->offset_y);
  sc_json_count (&json, "matched", comparison->counts[SC_MATCH_SAME]);
  sc_json_count (&json, "changed", comparison->counts[SC_MATCH_CHANGED]);
  sc_json_count (&json, "only_a", comparison->counts[SC_MATCH_ONLY_A]);
  sc_json_count (&json, "only_b", comparison->counts[SC_MATCH_ONLY_B]);
  sc_json_number (&json, "agreement_percent", sc_comparison_agreement (comparison));
  sc_json_number (&json, "speedup", sc_comparison_speedup (comparison));
  for (ScSideId id = SC_SIDE_A; id < SC_N_SIDES; id++)
    {
      sc_json_begin_object (&json, id == SC_SIDE_A ? "a" : "b");
      sc_json_result (&json, comparison->results[id]);
      sc_json_count (&json, "spots", comparison->results[id]->list.n_spots);
      if (weighing != NULL)
        {
          const bool is_indexed = sc_weighing_lattice (weighing) != NULL;

          sc_json_number (&json, "on_lattice", is_indexed ? (double) weighing->counts[id].on : NAN);
          sc_json_number (&json, "chance", is_indexed ? weighing->counts[id].chance : NAN);
          sc_json_number (&json, "real", is_indexed ? weighing->counts[id].real : NAN);
        }
      sc_json_end (&json);
    }
  if (weighing != NULL)
    {
      sc_json_string (&json, "better",
                      (const char *[]){ "a", "b", NULL }[sc_weighing_better (weighing)]);
      sc_json_begin_object (&json, "lattice");
      sc_json_indexing (&json, &weighing->indexing, comparison->results[SC_SIDE_A]->frame);
      sc_json_end (&json);
    }
  if (diagnosis != NULL)
    sc_diagnosis_json (diagnosis, &json, "diagnosis");
  else
    sc_json_number (&json, "diagnosis", NAN);
  sc_json_end (&json);
}

void
sc_print_sides (const ScSideRow *rows, const char *const *headings, bool agree, double agreement,
                uint32_t matched, const char *verdict)
{
  const double speedup = rows[SC_SIDE_A].time_ms / rows[SC_SIDE_B].time_ms;
  g_autoptr (ScTable) table = sc_table_new ("llrrrr");
  g_autofree char *faster = sc_speedup_text (speedup);

  sc_table_add_all (table, _ ("Side"), _ ("Engine"), headings[0], _ ("Time (ms)"), headings[1],
                    headings[2], NULL);
  for (ScSideId id = SC_SIDE_A; id < SC_N_SIDES; id++)
    {
      const ScSideRow *row = &rows[id];

      sc_table_add (table, id == SC_SIDE_A ? "A" : "B");
      sc_table_addf (table, row->side->algorithm == rows[1 - id].side->algorithm ? "%s" : "%s: %s",
                     row->label, row->side->algorithm->name);
      sc_table_addf (table, row->parts > 0 ? "%u" : "-", row->parts);
      sc_table_add_all (
          table, sc_format_rounded (row->time_ms).text, sc_format_count (row->found).text,
          isnan (row->candidates) ? "-" : sc_format_count (row->candidates).text, NULL);
    }
  sc_print_table (table);
  g_print ("\n");
  for (ScSideId id = SC_SIDE_A; id < SC_N_SIDES; id++)
    if (rows[id].note != NULL)
      g_print (_ ("Side %c: %s\n"), id == SC_SIDE_A ? 'A' : 'B', rows[id].note);
  if (*faster != '\0')
    g_print (_ ("Speed-up: %s (%s)\n"), sc_format_rounded (speedup).text, faster);
  /* Rounding down keeps 100 for full agreement. */
  if (agree || agreement < 100)
    g_print (_ ("Agreement: %.1f%% (%s matched)\n"), floor (agreement * 10) / 10,
             sc_format_count (matched).text);
  else
    g_print (_ ("Agreement: %s matched, and yet the sides differ\n"),
             sc_format_count (matched).text);
  g_print ("%s\n", verdict);
}

static void
print_table (const ScComparison *comparison, const ScDiagnosis *diagnosis,
             const ScWeighing *weighing)
{
  g_autofree char *verdict = sc_verdict (comparison);
  ScSideRow rows[SC_N_SIDES];

  for (ScSideId id = SC_SIDE_A; id < SC_N_SIDES; id++)
    {
      const ScResult *r = comparison->results[id];

      rows[id] = (ScSideRow){ &r->side,
                              r->label,
                              r->note,
                              r->partition.waves,
                              r->time_ms,
                              r->list.n_spots,
                              r->strong != NULL ? (double) r->strong_pixels : NAN };
    }
  sc_print_sides (rows, (const char *[]){ _ ("Waves"), _ ("Spots"), _ ("Strong pixels") },
                  comparison->agree, sc_comparison_agreement (comparison),
                  comparison->counts[SC_MATCH_SAME], verdict);
  if (weighing != NULL)
    {
      g_autofree char *text = sc_weighing_text (weighing, false);

      g_print ("%s\n", text);
    }
  if (diagnosis != NULL)
    {
      g_autofree char *text = sc_diagnosis_text (diagnosis);

      g_print ("\n%s\n", text);
    }
}

ScExit
sc_command_compare (GOptionContext *context, char **argv, GError **error)
{
  g_auto (ScOptions) options = { 0 };
  g_auto (ScSubject) subject = { 0 };
  gboolean skip_diagnosis = FALSE;
  gboolean by_lattice = FALSE;
  g_autofree char *range = NULL;
  g_autofree char *cell = NULL;
  ScIndexOptions index;
  const GOptionEntry entries[] = {
    SC_FRAMES_OPTION (&range),
    SC_NO_DIAGNOSIS_OPTION (&skip_diagnosis),
    { "lattice", 0, 0, G_OPTION_ARG_NONE, &by_lattice,
      N_ ("Say which side has more spots on the crystal’s lattice"), NULL },
    SC_CELL_OPTION (&cell),
    G_OPTION_ENTRY_NULL,
  };

  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  if (!sc_options_parse (&options, context, SC_OPTIONS_OF_COMPARE, argv, error)
      || !sc_index_options_parse (cell, &index, error))
    return SC_EXIT_ERROR;
  by_lattice = by_lattice || cell != NULL;
  if (by_lattice && (options.names_event || range != NULL))
    {
      sc_fail (error, SC_ERROR_ARGUMENT, _ ("--lattice is for one frame"));
      return SC_EXIT_ERROR;
    }

  if (options.names_event)
    return sc_compare_event (&options, error);
  if (range != NULL)
    return sc_compare_series (&options, range, error);

  g_autoptr (ScComparison) first = sc_subject_compare (&subject, &options, error);
  if (first == NULL)
    return SC_EXIT_ERROR;

  g_autoptr (ScComparison) comparison =
      skip_diagnosis ? sc_comparison_ref (first) : sc_compare_again (first);

  g_autoptr (ScDiagnosis) diagnosis =
      comparison->agree || skip_diagnosis ? NULL : sc_diagnose (comparison, NULL, error);
  if (*error != NULL)
    return SC_EXIT_ERROR;
  g_autoptr (ScWeighing) weighing =
      by_lattice ? sc_weighing_new (comparison->results[SC_SIDE_A], comparison->results[SC_SIDE_B],
                                    index, false, NULL)
                 : NULL;

  (options.json ? print_json : print_table) (comparison, diagnosis, weighing);
  if (!options.json)
    sc_subject_print_warnings (&subject);
  if (!options.json && options.sides[SC_SIDE_B] == NULL)
    sc_print_emulation_reason (&comparison->results[SC_SIDE_B]->side);
  return comparison->agree ? SC_EXIT_DONE : SC_EXIT_DIFFER;
}
