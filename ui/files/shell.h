/* What tasks need of the window that holds them. */
#pragma once

#include "canvas/canvas.h"

#define SC_TYPE_SHELL (sc_shell_get_type ())
G_DECLARE_INTERFACE (ScShell, sc_shell, SC, SHELL, GtkApplicationWindow)

struct _ScShellInterface
{
  GTypeInterface parent;
  ScModels *(*models) (ScShell *self);
  ScCanvas *(*canvas) (ScShell *self);
  void (*announce) (ScShell *self, const char *text);
};

ScModels *sc_shell_models (ScShell *self);
ScCanvas *sc_shell_canvas (ScShell *self);

/* Shows @message until it is dismissed, or another frame is shown. */
void sc_shell_show_error (ScShell *self, const char *message);
/* Says for a moment that something was done. */
void sc_shell_announce (ScShell *self, const char *text);
void sc_shell_copy (ScShell *self, const char *text);

/* Adds it under "win.". @callback gets the shell, and a GVariant if there is a @parameter type. */
GSimpleAction *sc_shell_add_action (ScShell *self, const char *name, const char *parameter,
                                    GCallback callback);
