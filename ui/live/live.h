/* Watching a detector live. */
#pragma once

#include "files/shell.h"

GType sc_live_bar_get_type (void);
/* Spots as bars, and the hit rate as a line, of the frames last examined. */
GtkWidget *sc_live_plot_new (ScModels *models);
void sc_add_live_actions (ScShell *window);
