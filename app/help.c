#include "help.h"

#include "algorithms/track/triplets.h"
#include "run/engine.h"

#include <stdlib.h>

/* The settings that every algorithm has are explained with the first. */
static void
describe_algorithm (const ScAlgorithm *algorithm, bool is_first, GString *text)
{
  const ScSettingTable *table = &algorithm->settings;

  g_string_append_printf (text, _ ("Settings of %s, with their defaults:"), algorithm->name);
  for (const ScSettingSpec *spec = table->specs; spec < table->specs + table->count; spec++)
    {
      g_autofree char *initial = sc_setting_format (spec, spec->initial);
      g_autofree char *range = sc_setting_describe_range (spec);

      g_string_append_printf (text,
                              is_first || spec->group == SC_GROUP_FINDER ? "\n  %s=%s\n      %s: %s"
                                                                         : "\n  %s=%s",
                              spec->name, initial, _ (spec->help), range);
    }
  g_string_append (text, "\n\n");
}

static void
describe_all (GString *text)
{
  for (const ScAlgorithm *const *algorithm = sc_algorithms; *algorithm != NULL; algorithm++)
    if (algorithm > sc_algorithms && (*algorithm)->settings.specs == algorithm[-1]->settings.specs)
      {
        g_string_append_printf (text, _ ("Settings of %s, with their defaults:"),
                                (*algorithm)->name);
        g_string_append_printf (text, _ ("\n  those of %s"), algorithm[-1]->name);
        g_string_append (text, "\n\n");
      }
    else
      describe_algorithm (*algorithm, algorithm == sc_algorithms, text);
  describe_algorithm (&sc_triplets_algorithm, true, text);
}

/* Those of the --algorithm in @argv, or else all. */
static void
print_settings (char *const *argv)
{
  static const char flag[] = "--algorithm";
  g_autoptr (GString) text = g_string_new (NULL);
  const ScAlgorithm *algorithm = NULL;

  for (; *argv != NULL && algorithm == NULL; argv++)
    if (g_str_has_prefix (*argv, flag) && ((*argv)[strlen (flag)] == '=' || argv[1] != NULL))
      algorithm =
          sc_algorithm_lookup ((*argv)[strlen (flag)] == '=' ? *argv + sizeof flag : argv[1], NULL);
  if (algorithm != NULL)
    describe_algorithm (algorithm, true, text);
  else
    describe_all (text);
  g_print ("%s", text->str);
}

void
sc_complete_help (GOptionContext *context, char *const *argv, bool takes_settings)
{
  static gboolean unused;
  const char *const *arguments = (const char *const *) argv;

  if (takes_settings)
    g_option_context_add_main_entries (
        context,
        (GOptionEntry[]){ { "help-settings", 0, 0, G_OPTION_ARG_NONE, &unused,
                            N_ ("List the settings, or those of --algorithm"), NULL },
                          G_OPTION_ENTRY_NULL },
        GETTEXT_PACKAGE);
  if (takes_settings && g_strv_contains (arguments, "--help-settings"))
    {
      print_settings (argv);
      exit (EXIT_SUCCESS);
    }

  g_autofree char *options = g_option_context_get_help (context, TRUE, NULL);
  g_autoptr (GString) text = g_string_new (NULL);

  if (strstr (options, "=SIDE") != NULL)
    {
      g_string_append (
          text,
          _ ("A SIDE is an engine with settings of its own, such as emulated,waves=32.\nEngines:"));
      for (const ScEngine *const *engine = sc_engines; *engine != NULL; engine++)
        g_string_append_printf (text, " %s", (*engine)->name);
      g_string_append_c (text, '\n');
    }
  if (takes_settings)
    {
      g_string_append (text, _ ("Algorithms:"));
      for (const ScAlgorithm *const *algorithm = sc_algorithms; *algorithm != NULL; algorithm++)
        g_string_append_printf (text, " %s", (*algorithm)->name);
    }
  if (takes_settings && g_strv_contains (arguments, "--help-all"))
    describe_all (g_string_append (text, "\n\n"));
  if (text->len > 0)
    g_option_context_set_description (context, text->str);
}
