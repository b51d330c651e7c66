/* The Measure page: a line, a rectangle and the radial profile. */
#pragma once

#include "measure/profile.h"
#include "view.h"

#include <gtk/gtk.h>

GtkWidget *sc_measure_page_new (ScView *view);

GtkWidget *sc_profile_plot_new (const char *name, const char *label);
/* Copies @profile, which may be NULL. */
void sc_profile_plot_show (GtkWidget *plot, const ScProfile *profile);
