#include "chart.h"

#include "core/number.h"
#include "parts.h"
#include "render/colours.h"

#define HEIGHT 140
#define LEFT 48
#define RIGHT 12
#define TOP 14
#define AXIS 16
#define TICKS 5

/* Bars reach from their position to the next. */
static double
span_of (const ScChart *chart)
{
  return MAX (chart->count - !chart->has_bars, 1);
}

static ScNumberText
position_text (const ScChart *chart, double index)
{
  const double at = chart->first + index * chart->step;
  const double shown = chart->axis == SC_AXIS_RECIPROCAL ? 1 / at
                       : chart->axis == SC_AXIS_DECADES  ? pow (10, at)
                                                         : at;
  ScNumberText text = { "∞" };

  if (isfinite (shown))
    g_snprintf (text.text, sizeof text.text,
                fabs (shown) >= 100 && fabs (shown) < 1e8 ? "%.0f%s" : "%.3g%s", shown,
                chart->unit != NULL ? chart->unit : "");
  return text;
}

static void
draw_series (const ScChart *chart, const ScSeries *series, cairo_t *cr, cairo_rectangle_t box,
             double low, double high)
{
  const double step = box.width / span_of (chart);

  for (uint32_t i = 0; i < chart->count; i++)
    {
      const double x = box.x + step * i;
      const double y = box.y + box.height * (high - fmin (series->values[i], high)) / (high - low);

      if (isnan (series->values[i]))
        cairo_new_sub_path (cr);
      else
        cairo_line_to (cr, x, y);
      if (chart->has_bars)
        cairo_line_to (cr, x + step, y);
      else if (step > 3 && !isnan (series->values[i]))
        {
          cairo_rectangle (cr, x - 0.7, y - 0.7, 1.4, 1.4);
          cairo_move_to (cr, x, y);
        }
    }
  cairo_set_line_width (cr, 1.2);
  cairo_set_line_join (cr, CAIRO_LINE_JOIN_ROUND);
  /* The second is dashed, so that the first shows where they coincide. */
  cairo_set_dash (cr, (double[]){ 3, 3 }, chart->has_bars && series > chart->series ? 2 : 0, 0);
  sc_set_colour (cr, series->colour, 1);
  cairo_stroke (cr);
}

static void
draw (GtkDrawingArea *area, cairo_t *cr, int width, int height, void *data)
{
  const ScChart *chart = data;
  const cairo_rectangle_t box = { LEFT, TOP, width - LEFT - RIGHT, height - AXIS - TOP };
  const double base = height - AXIS;
  double key_x = LEFT;
  double low = 0;
  double high = 0;

  if (chart->count == 0)
    return;
  for (size_t s = 0; s < SC_CHART_SERIES && chart->series[s].values != NULL; s++)
    for (uint32_t i = 0; i < chart->count; i++)
      {
        low = fmin (low, chart->series[s].values[i]);
        high = fmax (high, chart->series[s].values[i]);
      }
  high = chart->ceiling != 0 ? fmin (high, chart->ceiling) : high;
  high = high > low ? high : low + 1;
  sc_use_plot_ink (GTK_WIDGET (area), cr, 0.25);
  cairo_rectangle (cr, LEFT, round (TOP + box.height * high / (high - low)), box.width, 1);
  cairo_fill (cr);
  for (const ScSeries *series = chart->series;
       series < chart->series + SC_CHART_SERIES && series->values != NULL; series++)
    {
      draw_series (chart, series, cr, box, low, high);
      if (series->label != NULL)
        key_x = sc_plot_text (cr, series->label, key_x, SC_PLOT_FONT, 0) + 12;
    }
  sc_use_plot_ink (GTK_WIDGET (area), cr, 0.8);
  for (uint32_t i = 0; i < chart->n_marks; i++)
    cairo_rectangle (cr, round (LEFT + box.width * chart->marks[i] / span_of (chart)), 3, 1,
                     TOP - 6);
  cairo_rectangle (cr, LEFT, base, box.width, 1);
  cairo_fill (cr);
  for (uint32_t i = 0; i < TICKS; i++)
    {
      const double index = round (span_of (chart) * i / (TICKS - 1));
      const double x = LEFT + box.width * index / span_of (chart);

      cairo_rectangle (cr, round (x), base, 1, 3);
      cairo_fill (cr);
      sc_plot_text (cr, position_text (chart, index).text, x, height - 2,
                    i + 1 == TICKS ? 0.8 : 0.5);
    }
  sc_plot_text (cr, sc_format_figure (sc_round_to_digits (high, 3)).text, LEFT - 3, TOP + 4, 1);
  sc_plot_text (cr, sc_format_figure (sc_round_to_digits (low, 3)).text, LEFT - 3, base, 1);
}

static double
index_at (GtkWidget *area, double x)
{
  const ScChart *chart = sc_part_of (area);
  const double index =
      floor ((x - LEFT) * span_of (chart) / (gtk_widget_get_width (area) - LEFT - RIGHT)
             + (chart->has_bars ? 0 : 0.5));

  return index >= 0 && index < chart->count ? index : NAN;
}

double
sc_chart_position_at (GtkWidget *widget, double x)
{
  const ScChart *chart = sc_part_of (widget);

  return chart->first + index_at (widget, x) * chart->step;
}

static gboolean
describe_value (GtkWidget *area, int x, G_GNUC_UNUSED int y, G_GNUC_UNUSED gboolean keyboard,
                GtkTooltip *tooltip)
{
  const ScChart *chart = sc_part_of (area);
  const double index = index_at (area, x);

  if (isnan (index))
    return FALSE;

  g_autoptr (GString) text = g_string_new (position_text (chart, index).text);

  for (size_t s = 0; s < SC_CHART_SERIES && chart->series[s].values != NULL; s++)
    g_string_append_printf (text, s == 0 ? ": %s" : " · %s",
                            sc_format_figure (chart->series[s].values[(size_t) index]).text);
  gtk_tooltip_set_text (tooltip, text->str);
  return TRUE;
}

static const double *
keep (GtkWidget *widget, const char *key, const double *values, uint32_t count)
{
  double *copy = g_memdup2 (values, count * sizeof *values);

  g_object_set_data_full (G_OBJECT (widget), key, copy, g_free);
  return copy;
}

void
sc_chart_show (GtkWidget *widget, const ScChart *chart)
{
  ScChart *own = sc_part_of (widget);

  *own = chart != NULL ? *chart : (ScChart){ 0 };
  own->series[0].values = keep (widget, "sc-first", own->series[0].values, own->count);
  own->series[1].values = keep (widget, "sc-second", own->series[1].values, own->count);
  own->marks = keep (widget, "sc-marks", own->marks, own->n_marks);
  gtk_widget_queue_draw (widget);
}

GtkWidget *
sc_chart_new (const char *name, const char *label)
{
  GtkWidget *area =
      g_object_new (GTK_TYPE_DRAWING_AREA, "name", name, "content-height", HEIGHT, "has-tooltip",
                    TRUE, "accessible-role", GTK_ACCESSIBLE_ROLE_IMG, NULL);

  sc_describe (area, label, NULL);
  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (area), draw,
                                  sc_part_state (area, sizeof (ScChart)), NULL);
  g_signal_connect (area, "query-tooltip", G_CALLBACK (describe_value), NULL);
  return area;
}
