/* Going through a dataset, and its scan. */
#pragma once

#include "files/shell.h"

GType sc_timeline_get_type (void);
GType sc_scan_page_get_type (void);
void sc_add_scan_actions (ScShell *window);

/* The scan as bars, for the timeline; and with axes, as bars or a heat map. */
GtkWidget *sc_scan_strip_new (ScModels *models);
GtkWidget *sc_scan_plot_new (ScModels *models);
/* Its state and figures in words; "" without one. */
char *sc_scan_summary (ScModels *models);
