/* The pages for a tracker event. */
#pragma once

#include "view.h"

#include <gtk/gtk.h>

GtkWidget *sc_seed_differences_page_new (ScView *view);
GtkWidget *sc_seeds_page_new (ScView *view);
/* The selected seed on both sides. It goes above either list. */
GtkWidget *sc_seed_box_new (ScView *view);
GtkWidget *sc_grid_page_new (ScView *view);
GtkWidget *sc_fits_page_new (ScView *view);
