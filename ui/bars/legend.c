#include "render/legend.h"

#include "bars/bars.h"
#include "parts.h"

typedef struct
{
  ScView *view;
  uint32_t kind;
  GtkWidget *box, *swatch, *label;
} Entry;

typedef struct
{
  const ScColourMap *colours;
  Entry entries[SC_N_LEGEND_ENTRIES];
} Legend;

static void
draw_swatch (G_GNUC_UNUSED GtkDrawingArea *area, cairo_t *cr, G_GNUC_UNUSED int width,
             G_GNUC_UNUSED int height, void *data)
{
  const Entry *entry = data;

  sc_legend_draw_swatch (entry->kind, sc_view_scene (entry->view).colours, cr);
}

static void
update (Legend *self)
{
  const ScScene scene = sc_view_scene (self->entries[0].view);
  ScPipeline *pipeline = sc_view_pipeline (self->entries[0].view);
  const bool is_event = sc_view_event_scene (self->entries[0].view).event != NULL;
  const bool has_waves = sc_side_has_waves (sc_pipeline_side (pipeline, SC_SIDE_A))
                         || sc_side_has_waves (sc_pipeline_side (pipeline, SC_SIDE_B));

  for (Entry *entry = self->entries; entry < self->entries + SC_N_LEGEND_ENTRIES; entry++)
    {
      const bool is_compared = sc_view_event_scene (entry->view).comparison != NULL;

      sc_label_update (entry->label, is_compared && entry->kind == SC_MATCH_SAME
                                         ? sc_match_label (SC_MATCH_SAME)
                                         : sc_legend_label (entry->kind, &scene));
      gtk_widget_set_visible (entry->box, is_event
                                              ? entry->kind <= SC_MATCH_ONLY_B
                                              : entry->kind < SC_LEGEND_FIRST_STAGE || has_waves);
      if (scene.colours != self->colours)
        gtk_widget_queue_draw (entry->swatch);
    }
  self->colours = scene.colours;
}

GtkWidget *
sc_legend_new (ScView *view)
{
  GtkWidget *rows[] = { gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 10),
                        gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 10) };
  GtkWidget *legend = g_object_new (GTK_TYPE_FLOW_BOX, "name", "legend", "selection-mode",
                                    GTK_SELECTION_NONE, "can-focus", FALSE, "column-spacing", 10,
                                    "row-spacing", 3, "max-children-per-line", 2, NULL);
  Legend *self = sc_part_state (legend, sizeof *self);

  /* In a narrow window the marks get one line, and the rest another. */
  gtk_widget_add_css_class (legend, "legend");
  for (size_t i = 0; i < G_N_ELEMENTS (rows); i++)
    gtk_flow_box_append (GTK_FLOW_BOX (legend), rows[i]);
  for (uint32_t kind = 0; kind < SC_N_LEGEND_ENTRIES; kind++)
    {
      Entry *entry = &self->entries[kind];

      *entry = (Entry){ .view = view, .kind = kind };
      entry->swatch =
          g_object_new (GTK_TYPE_DRAWING_AREA, "content-width", SC_SWATCH_SIZE, "content-height",
                        SC_SWATCH_SIZE, "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
      entry->label = sc_label_new ("", "caption");
      entry->box = sc_box_new (GTK_ORIENTATION_HORIZONTAL, 4, entry->swatch, entry->label, NULL);
      gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (entry->swatch), draw_swatch, entry, NULL);
      gtk_widget_set_tooltip_text (entry->box, sc_legend_help (kind));
      gtk_box_append (GTK_BOX (rows[kind >= SC_LEGEND_ICE]), entry->box);
    }
  gtk_label_set_width_chars (GTK_LABEL (self->entries[SC_MATCH_SAME].label), 5);
  sc_part_watch (legend, view, "changed", G_CALLBACK (update), self);
  update (self);
  return legend;
}
