#include "files/shell.h"

G_DEFINE_INTERFACE (ScShell, sc_shell, GTK_TYPE_APPLICATION_WINDOW)

static void
sc_shell_default_init (G_GNUC_UNUSED ScShellInterface *shell)
{
}

ScModels *
sc_shell_models (ScShell *self)
{
  return SC_SHELL_GET_IFACE (self)->models (self);
}

ScCanvas *
sc_shell_canvas (ScShell *self)
{
  return SC_SHELL_GET_IFACE (self)->canvas (self);
}

void
sc_shell_show_error (ScShell *self, const char *message)
{
  sc_model_fail (sc_shell_models (self), message);
}

void
sc_shell_announce (ScShell *self, const char *text)
{
  SC_SHELL_GET_IFACE (self)->announce (self, text);
}

void
sc_shell_copy (ScShell *self, const char *text)
{
  gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (self)), text);
  sc_shell_announce (self, _ ("Copied"));
}

GSimpleAction *
sc_shell_add_action (ScShell *self, const char *name, const char *parameter, GCallback callback)
{
  g_autoptr (GSimpleAction) action =
      g_simple_action_new (name, parameter != NULL ? G_VARIANT_TYPE (parameter) : NULL);

  g_signal_connect_swapped (action, "activate", callback, self);
  g_action_map_add_action (G_ACTION_MAP (self), G_ACTION (action));
  return action;
}
