/* Small windows about how the open file is read. */
#pragma once

#include "pipeline/source.h"

#include <gtk/gtk.h>

/* Lets the user replace the geometry and the saturation value, and choose a channel. */
void sc_show_overrides (GtkWindow *parent, ScSource *source);

/* Asks which of a file's datasets to open. */
void sc_show_dataset_chooser (GtkWindow *parent, ScSource *source, const char *path,
                              const char *const *datasets);
