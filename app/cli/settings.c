#include "cli/command.h"
#include "exchange/targets.h"

static bool export(const ScOptions *options, const ScSettingsTarget *target, const char *name,
                   const char *output, GError **error)
{
  g_auto (ScSubject) subject = { 0 };
  g_auto (ScExport) out = { 0 };
  ScSide side;

  if (options->files != NULL
          ? !sc_subject_load_with_sides (&subject, options, options->sides, 1, &side, error)
          : !sc_sides_parse ((const char *[]){ "cpu" }, 1, sc_options_defaults (options), &side,
                             error))
    return false;

  const ScPreset preset = sc_preset_from_side (name, &side);
  if (!sc_export_settings (target, &preset, subject.frame, &out, error))
    return false;
  sc_export_add_mask (target, options->preparation.shapes, &out);
  if (output != NULL && !sc_export_save (target, &out, output, error))
    return false;
  if (output == NULL)
    fputs (out.text->str, stdout);
  if (output != NULL)
    g_print ("%s", out.notes->str);
  else if (target->comment == NULL)
    g_printerr ("%s", out.notes->str);
  return true;
}

ScExit
sc_command_settings (GOptionContext *context, char **argv, GError **error)
{
  g_auto (ScOptions) options = { 0 };
  g_autofree char *output = NULL;
  g_autofree char *format = NULL;
  g_autofree char *name = NULL;
  const GOptionEntry entries[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
      N_ ("Save them: .json, .phil, .flags or .INP"), "FILE" },
    { "format", 0, 0, G_OPTION_ARG_STRING, &format,
      N_ ("json, phil, indexamajig, jungfraujoch, xds or xds-old"), "NAME" },
    { "name", 0, 0, G_OPTION_ARG_STRING, &name,
      N_ ("The preset’s name in a JSON file, whose other presets stay"), "NAME" },
    G_OPTION_ENTRY_NULL,
  };

  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  if (!sc_options_parse (&options, context,
                         SC_OPTIONS_FRAME | SC_OPTIONS_SETTINGS | SC_OPTIONS_JSON, argv, error))
    return SC_EXIT_ERROR;

  const ScSettingsTarget *target = sc_target_lookup (format, output, error);
  return target != NULL
                 && export(&options, target,
                           name != NULL             ? name
                           : options.preset != NULL ? options.preset
                                                    : "default",
                           output, error)
             ? SC_EXIT_DONE
             : SC_EXIT_ERROR;
}
