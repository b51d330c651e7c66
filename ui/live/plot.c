#include "widgets/plot.h"
#include "core/number.h"
#include "live/live.h"
#include "render/colours.h"
#include "widgets/parts.h"

#define HEIGHT 46
#define LABELS 92
#define FLAG 3
#define MISS_COLOUR 0x9a9996U

static void
draw_label (cairo_t *cr, uint32_t colour, const char *format, double value, double x, double y)
{
  g_autofree char *text = g_strdup_printf (format, sc_format_count (value).text);

  sc_set_colour (cr, colour, 1);
  sc_plot_text (cr, text, x, y, 0);
}

static void
draw (GtkDrawingArea *area, cairo_t *cr, int width, int height, void *models)
{
  const ScLiveFigures *figures = sc_live_figures (((ScModels *) models)->live);
  const ScLivePoint *points = figures->points;
  const double right = width - LABELS;
  const double step = right / SC_LIVE_POINTS;
  const double left = right - figures->count * step;
  const double base = height - FLAG - 1;
  uint32_t highest = 1;

  sc_use_plot_ink (GTK_WIDGET (area), cr, 0.2);
  cairo_rectangle (cr, 0, base, right, 1);
  cairo_fill (cr);
  if (figures->count == 0)
    return;
  for (uint32_t i = 0; i < figures->count; i++)
    highest = MAX (highest, points[i].spots);
  for (uint32_t i = 0; i < figures->count; i++)
    {
      const double x = round (left + i * step);
      const double wide = fmax (round (left + (i + 1) * step) - x, 1);

      sc_set_colour (cr, points[i].is_hit ? SC_BLUE : MISS_COLOUR, 0.6);
      cairo_rectangle (cr, x, base, wide, -round (0.85 * base * points[i].spots / highest));
      cairo_fill (cr);
      sc_set_colour (cr, SC_ORANGE, points[i].disagrees);
      cairo_rectangle (cr, x, base + 1, wide, FLAG);
      cairo_fill (cr);
    }
  for (uint32_t i = 0; i < figures->count; i++)
    cairo_line_to (cr, left + (i + 0.5) * step, 1 + (base - 1) * (1 - points[i].hit_rate));
  sc_set_colour (cr, SC_GREEN, 1);
  cairo_set_line_width (cr, 1.5);
  cairo_stroke (cr);
  draw_label (cr, SC_GREEN, _ ("%s%% hits"), round (100 * points[figures->count - 1].hit_rate),
              right + 6, 0.35 * height);
  draw_label (cr, SC_BLUE, _ ("up to %s spots"), highest, right + 6, 0.8 * height);
}

GtkWidget *
sc_live_plot_new (ScModels *models)
{
  GtkWidget *area =
      g_object_new (GTK_TYPE_DRAWING_AREA, "name", "live-plot", "content-height", HEIGHT,
                    "content-width", 2 * LABELS, "accessible-role", GTK_ACCESSIBLE_ROLE_IMG, NULL);

  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (area), draw, models, NULL);
  sc_describe (area, _ ("Spots and hit rate"),
               _ ("Bars: the spots of the last 300 frames examined, marked below where A and B "
                  "differ. Line: the hit rate of 50 frames."));
  g_signal_connect_object (models->live, "ticked", G_CALLBACK (gtk_widget_queue_draw), area,
                           G_CONNECT_SWAPPED);
  return area;
}
