/* The pages for a tracker event. */
#pragma once

#include "model/models.h"

#include <gtk/gtk.h>

GType sc_event_page_get_type (void);

GtkWidget *sc_seed_differences_page_new (ScModels *models);
GtkWidget *sc_seeds_page_new (ScModels *models);
/* The selected seed on both sides. It goes above either list. */
GtkWidget *sc_seed_box_new (ScModels *models);
GtkWidget *sc_grid_page_new (ScModels *models);
GtkWidget *sc_fits_page_new (ScModels *models);
