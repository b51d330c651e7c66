/* The Spots page: one side's spots as plots, as a gallery, and as lists. */
#pragma once

#include "view.h"

#include <gtk/gtk.h>

GtkWidget *sc_spots_page_new (ScView *view);
GtkWidget *sc_summary_page_new (ScView *view);
GtkWidget *sc_spot_plot_new (ScView *view, ScHistogramKind kind);
GtkWidget *sc_gallery_page_new (ScView *view);
