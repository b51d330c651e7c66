/* Parts that show the spots of the shown side, in any view. */
#pragma once

#include "model/models.h"
#include <gtk/gtk.h>

/* The plots, rings and funnel, for a page to scroll. */
GtkWidget *sc_survey_part_new (ScModels *models);
/* In a trial it has the baseline too. */
GtkWidget *sc_spot_plot_new (ScModels *models, ScHistogramKind kind);
GtkWidget *sc_gallery_new (ScModels *models, bool is_for_trials);
/* Why the selected pixel is strong or not: its window, and each pass's figures. */
GtkWidget *sc_pixel_story_new (ScModels *models);

/* The frame's counts with nothing on them, in the user's colours. */
ScScene sc_bare_scene (ScModels *models);
void sc_draw_cut_out (GtkDrawingArea *area, cairo_t *cr, const ScScene *scene,
                      const ScViewport *view);

/* A label of one or two lines, which shows all of a longer text on hovering. */
GtkWidget *sc_headline_label_new (const char *name);
/* Shows @markup. While that is NULL it says what failed or is awaited; or else keeps the last, so
 * that nothing flickers. Returns whether something failed. */
bool sc_headline_show (GtkWidget *label, ScModels *models, const char *markup);

/* Whether it has a text to keep. */
bool sc_headline_is_kept (GtkWidget *label);
