/* The main window, which puts the tasks together. Its actions, under "win.", are its models'
 * properties and those that actions.c adds. */
#pragma once

#include "files/shell.h"
#include <adwaita.h>

#define SC_TYPE_WINDOW (sc_window_get_type ())
G_DECLARE_FINAL_TYPE (ScWindow, sc_window, SC, WINDOW, AdwApplicationWindow)

/* While the pipeline has nothing open, it shows the start page. */
ScShell *sc_window_new (GtkApplication *application, ScPipeline *pipeline);

/* The window keeps within the screen. For 0, each gets the usual size. */
void sc_window_set_sizes (ScWindow *self, int32_t width, int32_t height, int32_t sidebar_width);
/* 0 while it is folded away. */
int32_t sc_window_sidebar_width (ScWindow *self);
/* Explains the demo. */
void sc_window_welcome (ScWindow *self);

/* Whether no window has been closed before. */
bool sc_is_first_start (void);
/* Restores the layout, the view and the style, and keeps them from then on. Call it before the
 * window is shown. */
void sc_remember_layout (ScWindow *window);
