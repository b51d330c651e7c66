#include "cli/settings.h"

#include "cli/command.h"

void
sc_settings_output_add_options (ScSettingsOutput *output, GOptionContext *context)
{
  const GOptionEntry entries[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &output->path,
      N_ ("Save them: .json, .phil, .flags or .INP"), "FILE" },
    { "format", 0, 0, G_OPTION_ARG_STRING, &output->format,
      N_ ("json, phil, indexamajig, jungfraujoch, xds or xds-old"), "NAME" },
    { "name", 0, 0, G_OPTION_ARG_STRING, &output->name,
      N_ ("The preset’s name in a JSON file, whose other presets stay"), "NAME" },
    G_OPTION_ENTRY_NULL,
  };

  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
}

bool
sc_settings_output_write (const ScSettingsOutput *output, const ScOptions *options,
                          const ScSide *side, const ScFrame *frame, GError **error)
{
  const ScSettingsTarget *target = sc_target_lookup (output->format, output->path, error);
  const char *usual_name = options->preset != NULL ? options->preset : "default";
  const ScPreset preset =
      sc_preset_from_side (output->name != NULL ? output->name : usual_name, side);
  g_auto (ScExport) out = { 0 };

  if (target == NULL || !sc_export_settings (target, &preset, frame, &out, error))
    return false;
  sc_export_add_mask (target, options->preparation.shapes, &out);
  if (output->path != NULL && !sc_export_save (target, &out, output->path, error))
    return false;
  if (output->path == NULL)
    fputs (out.text->str, stdout);
  if (output->path != NULL && !options->json)
    g_print ("%s", out.notes->str);
  else if (output->path != NULL || target->comment == NULL)
    g_printerr ("%s", out.notes->str);
  return true;
}

void
sc_settings_output_clear (ScSettingsOutput *output)
{
  g_free (output->path);
  g_free (output->format);
  g_free (output->name);
}

ScExit
sc_command_settings (GOptionContext *context, char **argv, GError **error)
{
  g_auto (ScOptions) options = { 0 };
  g_auto (ScSettingsOutput) output = { 0 };
  g_auto (ScSubject) subject = { 0 };
  ScSide side;

  sc_settings_output_add_options (&output, context);
  if (!sc_options_parse (&options, context,
                         SC_OPTIONS_FRAME | SC_OPTIONS_SETTINGS | SC_OPTIONS_JSON, argv, error)
      || (options.files != NULL
              ? !sc_subject_load_with_sides (&subject, &options, options.sides, 1, &side, error)
              : !sc_sides_parse ((const char *[]){ "cpu" }, 1, sc_options_defaults (&options),
                                 &side, error)))
    return SC_EXIT_ERROR;
  return sc_settings_output_write (&output, &options, &side, subject.frame, error) ? SC_EXIT_DONE
                                                                                   : SC_EXIT_ERROR;
}
