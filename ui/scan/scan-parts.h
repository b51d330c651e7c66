/* A scan in the window. */
#pragma once

#include "window.h"

/* Starts a scan, or cancels it. */
GtkWidget *sc_scan_button_new (ScView *view);
/* The plot with its figures and controls; hidden without a scan. */
GtkWidget *sc_scan_panel_new (ScView *view);

GtkWidget *sc_scan_plot_new (ScView *view);
void sc_scan_plot_set_metric (GtkWidget *plot, ScMetric metric);

void sc_add_scan_actions (ScWindow *window);
