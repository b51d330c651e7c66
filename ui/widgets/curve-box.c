/* The spot count behind a slider, on a logarithmic scale from its least to its most. */
#include "core/number.h"
#include "widgets/parts.h"
#include "widgets/plot.h"
#include "widgets/settings.h"

#define MAX_POINTS 25

typedef struct
{
  ScModels *models;
  ScSideId side;
  ScAxis axis;
  double places[MAX_POINTS]; /* along the slider, from 0 to 1 */
  GtkWidget *area, *slider;
  double tick;
} Box;

static void
update (Box *self)
{
  const ScPicture *picture = sc_source_picture (self->models->source);
  const ScSide *side = sc_pipeline_side (self->models->pipeline,
                                         sc_setup_view (self->models->setup) == SC_VIEW_COMPARE
                                             ? self->side
                                             : sc_setup_shown_id (self->models->setup));

  if (picture != NULL && sc_display_shows_curves (self->models->display)
      && gtk_widget_get_mapped (self->area) && gtk_widget_is_sensitive (self->area)
      && !side->engine->is_recorded
      && sc_settings_spec (&side->settings, self->axis.spec->name) == self->axis.spec)
    sc_curves_want (sc_findings_curves (self->models->findings), self, side, picture->frame,
                    &self->axis,
                    sc_setup_view (self->models->setup) == SC_VIEW_TUNE
                        ? sc_weighing_lattice (sc_lattices_weighing (self->models->lattices))
                        : NULL);
  else
    sc_curves_forget (sc_findings_curves (self->models->findings), self);
  gtk_widget_queue_draw (self->area);
}

static void
redraw (Box *self)
{
  gtk_widget_queue_draw (self->area);
}

static void
find_range (const Box *self, const ScSweepPoint *points, double *least, double *most)
{
  *least = INFINITY;
  *most = 0;
  for (guint i = 0; i < self->axis.values->len; i++)
    {
      *least = fmin (*least, fmin (points[i].spots, points[i].real));
      *most = fmax (*most, points[i].spots);
    }
}

static void
draw (G_GNUC_UNUSED GtkDrawingArea *area, cairo_t *cr, G_GNUC_UNUSED int width, int height,
      void *data)
{
  const Box *self = data;
  bool is_stale = false;
  const ScSweepPoint *points =
      sc_curves_get (sc_findings_curves (self->models->findings), self, &is_stale);
  double least = 0, most = 0, x = 0;
  graphene_point_t origin;
  GdkRectangle trough;

  if (!gtk_widget_compute_point (self->slider, self->area, &GRAPHENE_POINT_INIT (0, 0), &origin))
    return;
  gtk_range_get_range_rect (GTK_RANGE (self->slider), &trough);
  if (!isnan (self->tick))
    cairo_rectangle (cr, round ((double) origin.x + trough.x + self->tick * trough.width) - 1, 0, 2,
                     height);
  sc_set_colour (cr, SC_BLUE, 1);
  cairo_fill (cr);
  if (points == NULL)
    return;
  find_range (self, points, &least, &most);

  /* A small change stays small: the height stands for at least a factor of two. */
  const double span = fmax (log1p (most) - log1p (least), G_LN2);
  const bool has_real = !isnan (points[self->axis.values->len / 2].real);

  for (uint32_t real = 0; real <= has_real; real++)
    {
      const uint32_t colour = has_real && !real ? 0x8a8a8a : 0x2a9d7f;

      for (guint i = 0; i < self->axis.values->len; i++)
        {
          const double count = real ? points[i].real : points[i].spots;

          if (isnan (count))
            continue;
          x = (double) origin.x + trough.x + self->places[i] * trough.width;
          if (!cairo_has_current_point (cr))
            cairo_move_to (cr, x, height + 1);
          cairo_line_to (cr, x, height - 2 - (height - 3) * (log1p (count) - log1p (least)) / span);
        }
      cairo_line_to (cr, x, height + 1);
      sc_set_colour (cr, colour, is_stale ? 0.06 : 0.18);
      cairo_fill_preserve (cr);
      sc_set_colour (cr, colour, is_stale ? 0.25 : 0.9);
      cairo_set_line_width (cr, 1);
      cairo_stroke (cr);
    }
}

static gboolean
describe (Box *self, G_GNUC_UNUSED int x, G_GNUC_UNUSED int y, G_GNUC_UNUSED gboolean keyboard,
          GtkTooltip *tooltip)
{
  bool is_stale = false;
  const ScSweepPoint *points =
      sc_curves_get (sc_findings_curves (self->models->findings), self, &is_stale);
  double least = 0, most = 0;

  if (points == NULL || is_stale)
    return FALSE;
  find_range (self, points, &least, &most);

  g_autofree char *text =
      g_strdup_printf (isnan (points[self->axis.values->len / 2].real)
                           ? _ ("%s (--set %s=…)\nThe curve is the spot count, from %s to %s on a "
                                "logarithmic scale (spotcheck-cli sweep)")
                           : _ ("%s (--set %s=…)\nGrey is all spots and green the real ones, from "
                                "%s to %s on a logarithmic scale"),
                       _ (self->axis.spec->help), self->axis.spec->name,
                       sc_format_count (rint (least)).text, sc_format_count (most).text);
  gtk_tooltip_set_text (tooltip, text);
  return TRUE;
}

GtkWidget *
sc_curve_box_new (ScModels *models, ScSideId side, const ScSettingSpec *spec, GtkWidget *slider,
                  const double *stops, uint32_t n_stops)
{
  GtkWidget *area = g_object_new (GTK_TYPE_DRAWING_AREA, "accessible-role",
                                  GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
  GtkWidget *box =
      g_object_new (GTK_TYPE_OVERLAY, "child", area, "hexpand", TRUE, "has-tooltip", TRUE, NULL);
  Box *self = sc_part_state (box, sizeof *self);
  const uint32_t count = MIN (n_stops, MAX_POINTS);
  g_autofree char *name =
      g_strdup_printf ("%c-%s-curve", side == SC_SIDE_A ? 'a' : 'b', spec->name);

  *self = (Box){ models, side, { spec, g_array_new (FALSE, FALSE, sizeof (double)) }, { 0 }, area,
                 slider, NAN };
  g_object_set_data_full (G_OBJECT (box), "values", self->axis.values,
                          (GDestroyNotify) g_array_unref);
  for (uint32_t i = 0; i < count; i++)
    {
      const uint32_t stop = i * (n_stops - 1) / (count - 1);

      g_array_append_vals (self->axis.values, &stops[stop], 1);
      self->places[i] = (double) stop / (n_stops - 1);
    }
  gtk_widget_set_name (box, name);
  gtk_overlay_add_overlay (GTK_OVERLAY (box), slider);
  gtk_overlay_set_measure_overlay (GTK_OVERLAY (box), slider, TRUE);
  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (area), draw, self, NULL);
  sc_part_watch (box, area, "map", G_CALLBACK (update), self);
  sc_part_watch (box, area, "unmap", G_CALLBACK (update), self);
  sc_part_watch (box, box, "query-tooltip", G_CALLBACK (describe), self);
  sc_part_watch (box, models, "changed", G_CALLBACK (update), self);
  sc_part_watch (box, sc_findings_curves (models->findings), "changed", G_CALLBACK (redraw), self);
  return box;
}

void
sc_curve_box_set_tick (GtkWidget *box, double place)
{
  ((Box *) sc_part_of (box))->tick = place;
  redraw (sc_part_of (box));
}
