/* Compare: where and why do two finders differ? */
#pragma once

#include "model/models.h"
#include <gtk/gtk.h>

GType sc_compare_page_get_type (void);
GType sc_verdict_bar_get_type (void);

/* The page's parts. */
GType sc_diagnosis_page_get_type (void);
/* Shrinks the present disagreement to a case at @path, and reports on the page. */
void sc_diagnosis_page_shrink (GtkWidget *page, const char *path);
GtkWidget *sc_differences_page_new (ScModels *models);
GtkWidget *sc_waves_page_new (ScModels *models);
GtkWidget *sc_warp_timeline_new (ScModels *models);
