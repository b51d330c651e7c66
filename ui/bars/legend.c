#include "bars/bars.h"
#include "compare/verdict.h"
#include "parts.h"

#define SWATCH 20

/* After the marks come ice, the two special pixels, then the stages. */
enum
{
  ICE = SC_N_MARKS,
  MASKED,
  SATURATED,
  FIRST_STAGE,
  N_ENTRIES = FIRST_STAGE + SC_N_STAGES
};

typedef struct
{
  ScView *view;
  uint32_t kind;
  GtkWidget *box, *swatch, *label;
} Entry;

typedef struct
{
  const ScColourMap *colours;
  Entry entries[N_ENTRIES];
} Legend;

static const char *const texts[N_ENTRIES][2] = {
  [SC_MATCH_SAME] = { NULL, N_ ("Both sides found this spot, with the same pixels") },
  [SC_MATCH_CHANGED] = { NULL, N_ ("Both sides have a spot here, but of different pixels") },
  [SC_MATCH_ONLY_A] = { NULL,
                        N_ ("A spot, or when zoomed in a strong pixel, that only side A found") },
  [SC_MATCH_ONLY_B] = { NULL,
                        N_ ("A spot, or when zoomed in a strong pixel, that only side B found") },
  [SC_MATCH_PIXELS] = { NULL, N_ ("Pixels that differ, but belong to no spot") },
  [SC_MARK_REJECTED] = { N_ ("Rejected"),
                         N_ ("Strong pixels that a filter removed; zoom in for the reason") },
  [ICE] = { N_ ("Ice"), N_ ("A ring of hexagonal ice that was detected") },
  [MASKED] = { N_ ("Masked"), N_ ("Gaps and bad pixels") },
  [SATURATED] = { N_ ("Saturated"), N_ ("Pixels above the detector’s saturation value") },
  [FIRST_STAGE +
      SC_STAGE_PRIMING] = { N_ ("Priming"), N_ ("Rows that a wave reads before it decides any; its "
                                                "main loop decides them") },
  [FIRST_STAGE +
      SC_STAGE_MAIN] = { N_ ("Main"),
                         N_ ("Rows that a wave both reads and decides in its main loop") },
  [FIRST_STAGE + SC_STAGE_DRAIN] = { N_ ("Drain"), N_ ("Rows that a wave decides while it reads on "
                                                       "into the next wave’s rows") },
};

static void
draw_swatch (G_GNUC_UNUSED GtkDrawingArea *area, cairo_t *cr, int width, int height, void *data)
{
  const Entry *entry = data;
  const ScColourMap *colours = sc_view_scene (entry->view).colours;

  sc_set_colour (cr,
                 entry->kind == MASKED      ? colours->masked
                 : entry->kind == SATURATED ? colours->saturated
                                            : colours->stops[0],
                 1);
  cairo_paint (cr);
  if (entry->kind == ICE)
    {
      sc_set_colour (cr, SC_ICE_COLOUR, 1);
      cairo_rectangle (cr, 2, height / 2.0 - 1, 6, 2);
      cairo_rectangle (cr, 12, height / 2.0 - 1, 6, 2);
      cairo_fill (cr);
    }
  else if (entry->kind < SC_N_MARKS)
    sc_draw_mark (cr, entry->kind, colours,
                  (ScPoint){ width / 2.0, height / 2.0 + (entry->kind == SC_MATCH_CHANGED) }, 5.5,
                  1);
  else if (entry->kind >= FIRST_STAGE)
    {
      sc_set_colour (cr, sc_stage_colour (entry->kind - FIRST_STAGE),
                     entry->kind == FIRST_STAGE + SC_STAGE_MAIN ? 0.25 : 0.5);
      cairo_paint (cr);
    }
}

static void
update (Legend *self)
{
  const ScScene scene = sc_view_scene (self->entries[0].view);
  ScPipeline *pipeline = sc_view_pipeline (self->entries[0].view);
  const char *alone = scene.results[SC_SIDE_A] == NULL && scene.results[SC_SIDE_B] != NULL
                          ? _ ("In B")
                          : _ ("In A");

  sc_label_update (self->entries[SC_MATCH_SAME].label,
                   scene.comparison != NULL ? sc_match_label (SC_MATCH_SAME) : alone);
  for (Entry *entry = self->entries; entry < self->entries + N_ENTRIES; entry++)
    {
      if (entry->kind >= FIRST_STAGE)
        gtk_widget_set_visible (
            entry->box, (scene.layers & SC_LAYER_WAVES) != 0
                            && (sc_side_has_waves (sc_pipeline_side (pipeline, SC_SIDE_A))
                                || sc_side_has_waves (sc_pipeline_side (pipeline, SC_SIDE_B))));
      if (entry->kind == SC_MARK_REJECTED || entry->kind == ICE)
        gtk_widget_set_visible (entry->box, entry->kind == ICE
                                                ? scene.ice != NULL
                                                : (scene.layers & SC_LAYER_REJECTED) != 0);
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
  for (uint32_t kind = 0; kind < N_ENTRIES; kind++)
    {
      Entry *entry = &self->entries[kind];

      *entry = (Entry){ .view = view, .kind = kind };
      entry->swatch =
          g_object_new (GTK_TYPE_DRAWING_AREA, "content-width", SWATCH, "content-height", SWATCH,
                        "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
      entry->label = sc_label_new (kind < SC_N_MATCHES ? sc_match_label (kind) : _ (texts[kind][0]),
                                   "caption");
      entry->box = sc_box_new (GTK_ORIENTATION_HORIZONTAL, 4, entry->swatch, entry->label, NULL);
      gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (entry->swatch), draw_swatch, entry, NULL);
      gtk_widget_set_tooltip_text (entry->box, _ (texts[kind][1]));
      gtk_box_append (GTK_BOX (rows[kind >= ICE]), entry->box);
    }
  gtk_label_set_width_chars (GTK_LABEL (self->entries[SC_MATCH_SAME].label), 5);
  sc_part_watch (legend, view, "changed", G_CALLBACK (update), self);
  update (self);
  return legend;
}
