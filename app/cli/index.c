#include "cli/command.h"
#include "compare/weighing.h"
#include "core/number.h"

static void
print_text (const ScIndexing *indexing, const ScResult *result)
{
  g_autofree char *text = sc_indexing_text (indexing);
  const ScCrystal *first = &indexing->crystals[0];
  ScPoint beam;

  g_print ("%s\n", text);
  if (indexing->n_crystals == 0)
    return;
  g_print (_ ("Real spots: %s, since %.1f would be on it by chance\nScore %.0f, in %s ms\n"),
           sc_format_count (rint (first->count.real)).text, first->count.chance, first->score,
           sc_format_rounded (indexing->time_ms).text);
  if (sc_lattice_beam (&first->lattice, result->frame, &beam))
    g_print (_ ("The lattice puts the beam elsewhere: --beam-x %.1f --beam-y %.1f\n"), beam.x,
             beam.y);
}

ScExit
sc_command_index (GOptionContext *context, char **argv, GError **error)
{
  g_auto (ScOptions) options = { 0 };
  g_auto (ScSubject) subject = { 0 };
  g_autofree char *cell = NULL;
  g_autofree char *most = NULL;
  g_autofree char *threads_text = NULL;
  uint32_t crystals = SC_MAX_CRYSTALS, threads = SC_ALL_THREADS;
  ScIndexOptions index;
  ScIndexing indexing;
  const GOptionEntry entries[] = {
    SC_CELL_OPTION (&cell),
    { "lattices", 0, 0, G_OPTION_ARG_STRING, &most,
      N_ ("Look for up to this many crystals (default: 4)"), "N" },
    { "threads", 0, 0, G_OPTION_ARG_STRING, &threads_text,
      N_ ("Use this many cores (default: all)"), "N" },
    G_OPTION_ENTRY_NULL,
  };

  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  if (!sc_options_parse (&options, context, SC_OPTIONS_OF_FIND, argv, error)
      || !sc_index_options_parse (cell, &index, error)
      || !sc_parse_count_option ("lattices", most, 1, SC_MAX_CRYSTALS, &crystals, error)
      || !sc_parse_count_option ("threads", threads_text, 1, 4096, &threads, error))
    return SC_EXIT_ERROR;
  index.more_crystals = crystals - 1;

  g_autoptr (ScResult) result = sc_subject_run (&subject, &options, error);
  g_autoptr (ScRunner) runner = sc_runner_new (threads);

  if (result == NULL
      || (!result->side.engine->is_foreign && !sc_runner_use (runner, &result->side, error))
      || !sc_index (runner, result, index, &indexing, error))
    return SC_EXIT_ERROR;
  if (!options.json)
    {
      print_text (&indexing, result);
      sc_subject_print_warnings (&subject);
      return SC_EXIT_DONE;
    }

  g_autofree char *label = sc_runner_label (runner);
  ScJson json = { .file = stdout };

  sc_json_begin_object (&json, NULL);
  sc_json_string (&json, "label", label);
  sc_json_indexing (&json, &indexing, result->frame);
  sc_json_end (&json);
  return SC_EXIT_DONE;
}
