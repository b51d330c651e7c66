#include "cli/command.h"
#include "run/inventory.h"

ScExit
sc_command_about (GOptionContext *context, char **argv, GError **error)
{
  g_auto (ScOptions) options = { 0 };

  if (!sc_options_parse (&options, context, 0, argv, error))
    return SC_EXIT_ERROR;

  g_autofree char *text = sc_inventory ();

  g_print ("%s", text);
  return SC_EXIT_DONE;
}
