/* The controls of the sides and their settings. */
#pragma once

#include "model/models.h"

#include <gtk/gtk.h>

/* A slider and an entry for the number @name of one side. They are named "SIDE-NAME-slider" and
 * "SIDE-NAME-entry", where SIDE is a or b. */
GtkWidget *sc_setting_row_new (ScModels *models, ScSideId side, const ScSettingSpec *spec);

/* @slider with the curve of the spot count behind it. Its positions are the indexes of @stops. */
GtkWidget *sc_curve_box_new (ScModels *models, ScSideId side, const ScSettingSpec *spec,
                             GtkWidget *slider, const double *stops, uint32_t n_stops);

/* Marks a place along the slider, from 0 to 1, or none for NAN. */
void sc_curve_box_set_tick (GtkWidget *box, double place);

/* The algorithm and its settings. */
GtkWidget *sc_finder_panel_new (ScModels *models);
/* Chooses the side that those are of, and links and pins the sides. */
GtkWidget *sc_side_switcher_new (void);
/* Each side's engine, fault, waves and time. */
GtkWidget *sc_sides_panel_new (ScModels *models);
