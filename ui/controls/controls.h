/* The controls beside the image. */
#pragma once

#include "view.h"

#include <gtk/gtk.h>

/* A slider and an entry for the number @name of one side. They are named "SIDE-NAME-slider" and
 * "SIDE-NAME-entry", where SIDE is a or b. */
GtkWidget *sc_setting_row_new (ScView *view, ScSideId side, const ScSettingSpec *spec);

/* @slider with the curve of the spot count behind it. Its positions are the indexes of @stops. */
GtkWidget *sc_curve_box_new (ScView *view, ScSideId side, const ScSettingSpec *spec,
                             GtkWidget *slider, const double *stops, uint32_t n_stops);

/* Two buttons that choose the view's side. */
GtkWidget *sc_side_switcher_new (const char *a_label, const char *b_label);

/* The algorithm and its settings, for both sides or for each. */
GtkWidget *sc_finder_panel_new (ScView *view, GMenuModel *presets);

/* Each side's engine, fault, waves and time. */
GtkWidget *sc_sides_panel_new (ScView *view);

/* The histogram with the contrast limits, and the colour map. */
GtkWidget *sc_contrast_panel_new (ScView *view);
GtkWidget *sc_histogram_new (ScView *view);

/* The tools that draw the mask, and its shapes. */
GtkWidget *sc_mask_panel_new (ScView *view);
