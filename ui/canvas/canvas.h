/* The image with its overlays, in one pane or two, and the wave gutter. */
#pragma once

#include "model/models.h"

#include <gtk/gtk.h>

#define SC_TYPE_CANVAS (sc_canvas_get_type ())
G_DECLARE_FINAL_TYPE (ScCanvas, sc_canvas, SC, CANVAS, GtkWidget)

/* Emits "zoomed" when the zoom, the place or what is drawn changes. */
/* It shows the frame, or that @plane of an event. */
GtkWidget *sc_canvas_new (ScModels *models, ScPlane plane);

/* The view of one pane, in the widget's units. */
ScViewport sc_canvas_viewport (ScCanvas *self);

/* 0 without waves. */
int32_t sc_canvas_gutter_width (ScCanvas *self);

/* The frame then stays fitted as the window changes size. */
void sc_canvas_fit (ScCanvas *self);

/* @anchor is a position in the widget, or NULL for the middle of the pane. */
void sc_canvas_zoom (ScCanvas *self, double zoom, const ScPoint *anchor);
void sc_canvas_pan (ScCanvas *self, double dx, double dy);

/* For a workspace: the zoom is NAN while the frame is fitted. Setting them waits for a frame that
 * is loading. */
double sc_canvas_kept_zoom (ScCanvas *self);
void sc_canvas_place (ScCanvas *self, double zoom, ScPoint centre);

/* The place in the frame's picture under a position in the widget. */
ScPoint sc_canvas_to_picture (ScCanvas *self, ScPoint at);

/* @at is a position in the widget, or NAN once the pointer has left. */
void sc_canvas_point (ScCanvas *self, ScPoint at);

/* Asks about the pixel under the pointer, or else the one in the middle. */
void sc_canvas_inspect (ScCanvas *self, bool at_pointer);

/* Adds dragging, scrolling, pinching and the arrow keys. */
void sc_canvas_add_gestures (ScCanvas *canvas, ScModels *models);

/* A few pixels around the pointer, with their values, for a corner of the canvas. */
GtkWidget *sc_magnifier_new (ScModels *models);

/* What floats over the canvas. */
GtkWidget *sc_legend_new (ScModels *models, ScCanvas *canvas);
GtkWidget *sc_readout_new (ScModels *models);
GtkWidget *sc_contrast_panel_new (ScModels *models);
GtkWidget *sc_histogram_new (ScModels *models);

/* The canvas with all of that, its tools, and for an event a second one. */
GType sc_canvas_stage_get_type (void);
/* The one that the zoom keys act on. */
ScCanvas *sc_stage_canvas (GtkWidget *stage);
