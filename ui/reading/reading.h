/* Choosing files, and how they are read. */
#pragma once

#include "window.h"

/* Lets the user replace the geometry and the saturation value, and choose a channel. */
void sc_show_overrides (GtkWindow *parent, ScSource *source);

/* Asks which of a file's datasets to open. */
void sc_show_dataset_chooser (GtkWindow *parent, ScSource *source, const char *path,
                              const char *const *datasets);

/* Adds the actions that open files, and dropping of files. */
void sc_add_opening_actions (ScWindow *self);
