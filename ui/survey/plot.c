/* One histogram of a side's spots. */
#include "core/number.h"

#include "parts.h"
#include "survey/survey-pages.h"

#define HEIGHT 104
#define AXIS 16
#define LEFT 34
#define RIGHT 12
#define TOP 6

typedef struct
{
  ScView *view;
  ScHistogramKind kind;
  GtkWidget *box, *area;
} Plot;

/* How far along the axis a value lies, from 0 to 1. */
static double
place_of (ScHistogramKind kind, const ScHistogram *histogram, double value)
{
  const double first = histogram->edges[0];
  const double last = histogram->edges[histogram->n_bins];

  return kind == SC_BY_RESOLUTION ? last * last / (value * value)
         : kind == SC_BY_SIZE     ? (value + 0.5 - first) / (last - first)
                                  : log (value / first) / log (last / first);
}

static void
draw_ticks (const Plot *self, const ScHistogram *histogram, cairo_t *cr, double width, double base)
{
  static const double spacings[] = { 100, 20,  10,  6, 4,   3,   2.5, 2,   1.8,
                                     1.6, 1.4, 1.2, 1, 0.9, 0.8, 0.7, 0.6, 0.5 };
  const double size_step =
      fmax (pow (10, ceil (log10 (histogram->edges[histogram->n_bins])) - 1) / 2, 1);
  double free_from = 0;

  for (uint32_t i = 0; i < G_N_ELEMENTS (spacings); i++)
    {
      const double value = self->kind == SC_BY_RESOLUTION ? spacings[i]
                           : self->kind == SC_BY_SIZE     ? fmax (i * floor (size_step), 1)
                                                          : pow (10, i);
      const double place = place_of (self->kind, histogram, value);
      const double x = LEFT + place * width;

      if (place < (self->kind == SC_BY_RESOLUTION ? 0.015 : -1e-9) || place > 0.97 || x < free_from)
        continue;
      cairo_rectangle (cr, round (x), base, 1, 3);
      cairo_fill (cr);
      free_from = 2
                      * sc_plot_text (cr,
                                      value < 1000 ? sc_format_exact (value).text
                                                   : sc_format_count (value).text,
                                      x, base + AXIS - 2, 0.5)
                  - x + 12;
    }
}

static void
draw_line (cairo_t *cr, double place, double width, double base)
{
  if (place <= 1)
    cairo_rectangle (cr, round (LEFT + place * width), TOP, 1, base - TOP);
  cairo_fill (cr);
}

static void
draw (GtkDrawingArea *area, cairo_t *cr, int full_width, int height, void *data)
{
  const Plot *self = data;
  const ScSurvey *survey = sc_view_survey (self->view);
  const double width = full_width - LEFT - RIGHT;
  const double base = height - AXIS;

  uint32_t most = 1;

  if (survey == NULL || survey->histograms[self->kind].n_bins == 0)
    return;

  const ScHistogram *histogram = &survey->histograms[self->kind];
  for (uint32_t i = 0; i < histogram->n_bins; i++)
    most = MAX (most, histogram->counts[i]);
  for (uint32_t i = 0; i < histogram->n_bins; i++)
    {
      const double left = round (LEFT + width * i / histogram->n_bins);

      cairo_rectangle (cr, left, base,
                       round (LEFT + width * (i + 1) / histogram->n_bins) - left - 1,
                       -ceil ((base - TOP) * histogram->counts[i] / most));
    }
  sc_set_colour (cr, 0x009e73, 0.85);
  cairo_fill (cr);
  sc_set_colour (cr, SC_ICE_COLOUR, 1);
  for (uint32_t i = 0; self->kind == SC_BY_RESOLUTION && i < survey->ice.count; i++)
    draw_line (cr,
               place_of (self->kind, histogram, 1 / sqrt (survey->ice.rings[i].inverse_d_squared)),
               width, base);

  sc_use_plot_ink (GTK_WIDGET (area), cr, 0.8);
  cairo_rectangle (cr, LEFT, base, width, 1);
  cairo_fill (cr);
  sc_plot_text (cr,
                most < 10000 ? sc_format_exact (most).text
                             : sc_format_exact (sc_round_to_digits (most, 2)).text,
                LEFT - 3, TOP + SC_PLOT_FONT - 2, 1);
  sc_plot_text (cr, "0", LEFT - 3, base, 1);
  draw_ticks (self, histogram, cr, width, base);
  if (self->kind == SC_BY_RESOLUTION && !isnan (survey->resolution))
    {
      const double place = place_of (self->kind, histogram, survey->resolution);

      draw_line (cr, place, width, base);
      sc_plot_text (cr, _ ("estimate"), LEFT + place * width + (place > 0.7 ? -3 : 4),
                    TOP + SC_PLOT_FONT, place > 0.7);
    }
}

static void
update (Plot *self)
{
  const ScSurvey *survey = sc_view_survey (self->view);

  if (survey != NULL)
    gtk_widget_set_visible (self->box, survey->histograms[self->kind].n_bins > 0);
  gtk_widget_queue_draw (self->area);
}

GtkWidget *
sc_spot_plot_new (ScView *view, ScHistogramKind kind)
{
  GtkWidget *area = g_object_new (GTK_TYPE_DRAWING_AREA, "content-height", HEIGHT,
                                  "accessible-role", GTK_ACCESSIBLE_ROLE_IMG, NULL);
  GtkWidget *box =
      sc_box_new (GTK_ORIENTATION_VERTICAL, 0,
                  sc_label_new (sc_histogram_label (kind), "caption-heading"), area, NULL);
  Plot *self = sc_part_state (box, sizeof *self);

  *self = (Plot){ view, kind, box, area };
  sc_describe (area, sc_histogram_label (kind),
               _ ("The number of spots in each bin (spotcheck-cli stats --json)"));
  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (area), draw, self, NULL);
  sc_part_watch (box, view, "changed", G_CALLBACK (update), self);
  return box;
}
