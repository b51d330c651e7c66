/* The pages of the panel to the right of the image. */
#pragma once

#include "view.h"

#include <gtk/gtk.h>

GtkWidget *sc_differences_page_new (ScView *view);
GtkWidget *sc_spot_list_page_new (ScView *view);
GtkWidget *sc_rejected_page_new (ScView *view);
GtkWidget *sc_header_page_new (ScView *view);
