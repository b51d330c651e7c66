#include "cli/command.h"
#include "compare/case.h"
#include "compare/verdict.h"

ScExit
sc_command_shrink (GOptionContext *context, char **argv, GError **error)
{
  g_auto (ScOptions) options = { 0 };
  g_auto (ScSubject) subject = { 0 };
  g_autofree char *output = NULL;
  const GOptionEntry entries[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &output, N_ ("The case file to write"), "CASE.h5" },
    G_OPTION_ENTRY_NULL,
  };
  ScCase shrunk = { 0 };
  ScJson json = { .file = stdout };

  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  if (!sc_options_parse (&options, context, SC_OPTIONS_OF_COMPARE, argv, error)
      || (output == NULL && !sc_fail (error, SC_ERROR_ARGUMENT, _ ("name the case file with -o"))))
    return SC_EXIT_ERROR;

  g_autoptr (ScComparison) comparison = sc_subject_compare (&subject, &options, error);
  if (comparison == NULL || !sc_check_output (output, SC_FILE_CASE, error)
      || !sc_shrink (comparison, &shrunk, NULL, error))
    return SC_EXIT_ERROR;

  g_autoptr (ScComparison) small = shrunk.comparison;
  const ScFrame *frame = small->results[SC_SIDE_A]->frame;
  g_autofree char *verdict = sc_verdict (small);
  g_autofree char *name = sc_printable (output);
  if (!sc_case_save (&shrunk, output, error))
    return SC_EXIT_ERROR;
  if (!options.json)
    {
      g_print (_ ("%s: %u × %u pixels, from %u,%u\n%s\n"), name, frame->width, frame->height,
               shrunk.x, shrunk.y, verdict);
      if (shrunk.is_unsteady)
        g_print ("%s\n", sc_unsteady_case_warning ());
      return SC_EXIT_DONE;
    }
  sc_json_begin_object (&json, NULL);
  sc_json_string (&json, "output", name);
  sc_json_count (&json, "x", shrunk.x);
  sc_json_count (&json, "y", shrunk.y);
  sc_json_count (&json, "width", frame->width);
  sc_json_count (&json, "height", frame->height);
  sc_json_count (&json, "differing_pixels", small->differing_pixels);
  sc_json_string (&json, "warning", shrunk.is_unsteady ? sc_unsteady_case_warning () : NULL);
  sc_json_end (&json);
  return SC_EXIT_DONE;
}
