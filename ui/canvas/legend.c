/* The marks that are on the screen, and the colour scale. */
#include "render/legend.h"
#include "canvas/canvas.h"
#include "core/number.h"
#include "widgets/parts.h"

#define SCALE_WIDTH 104
#define SCALE_HEIGHT 9

typedef struct
{
  ScModels *models;
  uint32_t kind;
  GtkWidget *box, *label;
} Entry;

typedef struct
{
  ScModels *models;
  ScCanvas *canvas;
  GtkWidget *scale_box, *scale, *low, *high;
  Entry entries[SC_N_LEGEND_ENTRIES];
  uint32_t shown;
  const ScColourMap *colours;
  ScScale curve;
} Legend;

static void
draw_swatch (G_GNUC_UNUSED GtkDrawingArea *area, cairo_t *cr, G_GNUC_UNUSED int width,
             G_GNUC_UNUSED int height, void *data)
{
  const Entry *entry = data;

  sc_legend_draw_swatch (entry->kind, sc_display_look (entry->models->display)->colours, cr);
}

static void
draw_scale (G_GNUC_UNUSED GtkDrawingArea *area, cairo_t *cr, int width, int height, void *models)
{
  const ScScene scene = sc_models_scene (models);

  sc_legend_draw_scale (&scene, cr, width, height);
}

static void
show_entries (Legend *self, const ScScene *scene)
{
  const ScViewport view = sc_canvas_viewport (self->canvas);
  const bool compares_seeds = sc_models_event_scene (self->models).comparison != NULL;

  self->shown =
      scene->picture != NULL ? sc_legend_entries (scene, &view) : (2U << SC_MATCH_ONLY_B) - 1;
  for (Entry *entry = self->entries; entry < self->entries + SC_N_LEGEND_ENTRIES; entry++)
    {
      sc_label_update (entry->label, compares_seeds && entry->kind == SC_MATCH_SAME
                                         ? sc_match_label (SC_MATCH_SAME)
                                         : sc_legend_label (entry->kind, scene));
      gtk_widget_set_visible (entry->box, (self->shown >> entry->kind & 1) != 0);
    }
}

/* While the sides are at work it stays as it is, or it would flicker under a slider. */
static void
update (Legend *self)
{
  const ScScene scene = sc_models_scene (self->models);
  ScPipeline *pipeline = self->models->pipeline;
  const bool is_settled = sc_pipeline_runs_b (pipeline)
                              ? sc_judgement_standing (sc_pipeline_judgement (pipeline)).exists
                                    || sc_pipeline_failure (pipeline, SC_SIDE_B) != NULL
                              : !sc_pipeline_side_is_busy (pipeline, SC_SIDE_A);

  if (is_settled || self->shown == 0)
    show_entries (self, &scene);
  gtk_widget_set_visible (self->scale_box, scene.picture != NULL);
  sc_label_update (self->low, sc_format_figure (scene.contrast.low).text);
  sc_label_update (self->high, sc_format_figure (scene.contrast.high).text);
  if (scene.colours == self->colours && scene.scale == self->curve)
    return;
  self->colours = scene.colours;
  self->curve = scene.scale;
  gtk_widget_queue_draw (self->scale);
  for (size_t i = 0; i < SC_N_LEGEND_ENTRIES; i++)
    gtk_widget_queue_draw (gtk_widget_get_first_child (self->entries[i].box));
}

static GtkWidget *
area_new (int32_t width, int32_t height, GtkDrawingAreaDrawFunc draw, void *data)
{
  GtkWidget *area =
      g_object_new (GTK_TYPE_DRAWING_AREA, "content-width", width, "content-height", height,
                    "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);

  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (area), draw, data, NULL);
  return area;
}

GtkWidget *
sc_legend_new (ScModels *models, ScCanvas *canvas)
{
  GtkWidget *legend = g_object_new (GTK_TYPE_BOX, "name", "legend", "orientation",
                                    GTK_ORIENTATION_VERTICAL, "spacing", 2, "css-classes",
                                    (const char *[]){ "plate", "caption", NULL }, NULL);
  Legend *self = sc_part_state (legend, sizeof *self);

  *self =
      (Legend){ models, canvas, .scale = area_new (SCALE_WIDTH, SCALE_HEIGHT, draw_scale, models),
                .low = sc_label_new ("", NULL), .high = sc_label_new ("", NULL) };
  for (uint32_t kind = 0; kind < SC_N_LEGEND_ENTRIES; kind++)
    {
      Entry *entry = &self->entries[kind];

      *entry = (Entry){ models, kind, .label = sc_label_new ("", NULL) };
      entry->box = sc_box_new (GTK_ORIENTATION_HORIZONTAL, 6,
                               area_new (SC_SWATCH_SIZE, SC_SWATCH_SIZE, draw_swatch, entry),
                               entry->label, NULL);
      g_object_set (entry->box, "tooltip-text", sc_legend_help (kind), "visible", FALSE, NULL);
      gtk_box_append (GTK_BOX (legend), entry->box);
    }
  gtk_widget_set_hexpand (self->low, TRUE);
  self->scale_box =
      sc_box_new (GTK_ORIENTATION_VERTICAL, 0, self->scale,
                  sc_box_new (GTK_ORIENTATION_HORIZONTAL, 0, self->low, self->high, NULL), NULL);
  gtk_widget_set_margin_top (self->scale_box, 3);
  gtk_box_append (GTK_BOX (legend), self->scale_box);
  sc_part_watch (legend, canvas, "zoomed", G_CALLBACK (update), self);
  sc_part_watch (legend, models, "changed", G_CALLBACK (update), self);
  return legend;
}
