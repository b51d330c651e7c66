/* The controls beside the image. */
#pragma once

#include "view.h"

#include <gtk/gtk.h>

/* A slider and an entry for the number @name of one side. They are named "SIDE-NAME-slider" and
 * "SIDE-NAME-entry", where SIDE is a or b. */
GtkWidget *sc_setting_row_new (ScView *view, ScSideId side, const ScSettingSpec *spec);

/* The algorithm and its settings, for both sides or for each. */
GtkWidget *sc_finder_panel_new (ScView *view);

/* Each side's engine, fault, waves and time. */
GtkWidget *sc_sides_panel_new (ScView *view);

/* The histogram with the contrast limits, and the colour map. */
GtkWidget *sc_contrast_panel_new (ScView *view);
GtkWidget *sc_histogram_new (ScView *view);
