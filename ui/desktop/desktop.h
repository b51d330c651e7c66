/* How the window fits the desktop: its keys, its style, and what it remembers between starts. */
#pragma once

#include "window.h"

void sc_add_keys (ScWindow *window);
void sc_show_keys (ScWindow *window);

/* The user's, from window.ini in the configuration folder unless GSETTINGS_BACKEND says otherwise.
 * Borrowed; NULL if the schema is not installed. */
GSettings *sc_desktop_settings (void);

/* Restores the layout and the style, and keeps them from then on. Call it before the window is
 * shown. */
void sc_remember_layout (ScWindow *window);

/* Adds the action for recent files, and returns their menu, which lasts as long as the window. */
GMenuModel *sc_add_recent_files (ScWindow *window);
void sc_note_recent_file (const char *path);

/* Explains the demo, until it is dismissed or something else is opened. NULL once it was dismissed.
 */
GtkWidget *sc_welcome_bar_new (ScView *view);
