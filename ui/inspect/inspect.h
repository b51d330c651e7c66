/* The parts that say why: the diagnosis, the pixel inspector and the waves. */
#pragma once

#include "view.h"

#include <gtk/gtk.h>

GtkWidget *sc_diagnosis_box_new (ScView *view);

/* Shrinks the present disagreement to a case at @path, and reports in the box. */
void sc_diagnosis_box_shrink (GtkWidget *box, const char *path);

GtkWidget *sc_pixel_page_new (ScView *view);
GtkWidget *sc_waves_page_new (ScView *view);
GtkWidget *sc_timeline_new (ScView *view);
