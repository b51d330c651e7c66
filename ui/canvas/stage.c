#include "canvas/canvas.h"
#include "widgets/page.h"

#define ZOOM_TOOLS_WIDTH 190

typedef struct
{
  ScPage parent;
  ScModels *models;
  ScCanvas *canvas, *side_canvas;
} ScCanvasStage;

ScCanvas *
sc_stage_canvas (GtkWidget *stage)
{
  const ScCanvasStage *self = (void *) stage;

  return gtk_widget_has_focus (GTK_WIDGET (self->side_canvas)) ? self->side_canvas : self->canvas;
}

static void
show_zoom (ScCanvasStage *self)
{
  g_autofree char *text =
      g_strdup_printf ("%.0f%%", 100 * sc_canvas_viewport (self->canvas).zoom
                                     * gtk_widget_get_scale_factor (GTK_WIDGET (self)));

  sc_label_update (sc_child (self, "zoom"), text);
}

/* Only what applies to this view and document is offered. */
static void
update (ScCanvasStage *self)
{
  static const char *const for_frames[] = { "frame-tools", "contrast", "frame-layers", "magnify" };
  const bool is_event = sc_source_event (self->models->source) != NULL;
  const ScPicture *picture = sc_source_picture (self->models->source);
  const ScViewKind view = sc_setup_view (self->models->setup);

  for (size_t i = 0; i < G_N_ELEMENTS (for_frames); i++)
    gtk_widget_set_visible (sc_child (self, for_frames[i]), !is_event);
  gtk_widget_set_visible (GTK_WIDGET (self->side_canvas), is_event);
  gtk_widget_set_visible (sc_child (self, "differences-layer"), view != SC_VIEW_INSPECT);
  gtk_widget_set_visible (sc_child (self, "curves-layer"), view != SC_VIEW_INSPECT);
  gtk_widget_set_visible (sc_child (self, "stored-layer"),
                          picture != NULL
                              && sc_is_assembled (sc_frame_arrangement (picture->frame, false)));
  gtk_widget_set_visible (sc_child (self, "waves-layer"), view == SC_VIEW_COMPARE);
  gtk_widget_set_margin_end (sc_child (self, "zoom-tools"), sc_canvas_gutter_width (self->canvas));
  gtk_widget_set_margin_end (sc_child (self, "readout"),
                             gtk_widget_get_margin_end (sc_child (self, "zoom-tools"))
                                 + ZOOM_TOOLS_WIDTH);
  sc_set_style (sc_child (self, "mask-tool"), "in-use",
                sc_editor_tool (self->models->editor) < SC_TOOL_SELECT);
}

static void
start (ScCanvasStage *self, ScModels *models)
{
  self->models = models;
  self->canvas = SC_CANVAS (sc_canvas_new (models, SC_PLANE_XY));
  self->side_canvas = SC_CANVAS (sc_canvas_new (models, SC_PLANE_RZ));
  gtk_overlay_set_child (sc_child (self, "overlay"), GTK_WIDGET (self->canvas));
  gtk_overlay_add_overlay (sc_child (self, "overlay"), sc_magnifier_new (models));
  gtk_paned_set_end_child (sc_child (self, "planes"), GTK_WIDGET (self->side_canvas));
  sc_page_fill (self, "legend", sc_legend_new (models, self->canvas));
  sc_page_fill (self, "readout", sc_readout_new (models));
  sc_page_fill (self, "contrast-panel", sc_contrast_panel_new (models));
  sc_page_watch (self, self->canvas, "zoomed", G_CALLBACK (show_zoom));
  sc_page_follow (self, models, G_CALLBACK (update));
}

SC_DEFINE_PAGE (ScCanvasStage, sc_canvas_stage, "canvas/stage.ui")
