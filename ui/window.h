/* The main window. Its actions, under "win.", are listed in window-actions.c. */
#pragma once

#include "canvas/canvas.h"

#include <adwaita.h>

#define SC_TYPE_WINDOW (sc_window_get_type ())
G_DECLARE_FINAL_TYPE (ScWindow, sc_window, SC, WINDOW, AdwApplicationWindow)

ScWindow *sc_window_new (GtkApplication *application, ScPipeline *pipeline);

ScView *sc_window_view (ScWindow *self);
ScCanvas *sc_window_canvas (ScWindow *self);

/* The window keeps within the screen. For 0, each gets the usual size. */
void sc_window_set_sizes (ScWindow *self, int32_t width, int32_t height, int32_t lists_width);
/* 0 while they are folded away. */
int32_t sc_window_lists_width (ScWindow *self);

/* Explains the demo, unless the user has had enough of that. */
void sc_window_welcome (ScWindow *self);

/* Shows @message above the image until it is dismissed, or another frame is shown. */
void sc_window_show_error (ScWindow *self, const char *message);

/* Says for a moment that something was done. */
void sc_window_announce (ScWindow *self, const char *text);
void sc_window_copy (ScWindow *self, const char *text);

/* @callback gets the window, and a GVariant if there is a @parameter type. */
GSimpleAction *sc_window_add_action (ScWindow *self, const char *name, const char *parameter,
                                     GCallback callback);

/* Saves the present disagreement as a case, in the background. */
void sc_window_shrink (ScWindow *self, const char *path);

/* Adds the actions and their keys. */
void sc_window_add_actions (ScWindow *self);
/* Disables those that are for the other kind of document. */
void sc_window_suit_actions (ScWindow *self, bool is_event);
