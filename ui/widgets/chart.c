#include "widgets/chart.h"

#include "core/number.h"
#include "render/colours.h"
#include "widgets/parts.h"

#define HEIGHT 136
#define LEFT 44
#define RIGHT 14
#define TOP 20
#define AXIS 30

/* Bars reach from their position to the next. */
static double
span_of (const ScChart *chart)
{
  return MAX (chart->count - !chart->has_bars, 1);
}

static double
value_at (const ScChart *chart, double index)
{
  const double at = chart->first + index * chart->step;

  if (chart->axis == SC_AXIS_RECIPROCAL || chart->axis == SC_AXIS_RECIPROCAL_SQUARE)
    return 1 / (chart->axis == SC_AXIS_RECIPROCAL ? at : sqrt (at));
  return chart->axis == SC_AXIS_DECADES ? pow (10, at) : at;
}

static void
draw_x_axis (const ScChart *chart, cairo_t *cr, cairo_rectangle_t box)
{
  static const double spacings[] = { 50,  20,  10, 6,   4,   3,   2.5, 2,   1.8, 1.6,
                                     1.4, 1.2, 1,  0.9, 0.8, 0.7, 0.6, 0.5, 0.4 };
  const double length = span_of (chart) * chart->step;
  double free_from = 0;

  if (chart->axis == SC_AXIS_PLAIN)
    sc_plot_draw_x_axis (cr, box, chart->first, chart->first + length, chart->step);
  else if (chart->axis == SC_AXIS_DECADES)
    for (int32_t power = (int32_t) ceil (chart->first); power <= chart->first + length; power++)
      sc_plot_draw_x_tick (cr, box, (power - chart->first) / length, pow (10, power), &free_from);
  else
    for (size_t i = 0; i < G_N_ELEMENTS (spacings); i++)
      sc_plot_draw_x_tick (
          cr, box,
          (pow (spacings[i], chart->axis == SC_AXIS_RECIPROCAL ? -1 : -2) - chart->first) / length,
          spacings[i], &free_from);
  sc_plot_text (cr, chart->x_title, box.x + box.width / 2, box.y + box.height + AXIS - 3, 0.5);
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
  cairo_set_line_width (cr, 1.3);
  cairo_set_line_join (cr, CAIRO_LINE_JOIN_ROUND);
  sc_set_colour (cr, series->colour, 1);

  /* The first bars are filled, so that a second outline stands out against them. */
  if (!chart->has_bars || series > chart->series)
    {
      cairo_stroke (cr);
      return;
    }
  cairo_line_to (cr, box.x + box.width, box.y + box.height);
  cairo_line_to (cr, box.x, box.y + box.height);
  sc_set_colour (cr, series->colour, 0.55);
  cairo_fill (cr);
}

static void
draw (GtkDrawingArea *area, cairo_t *cr, int width, int height, void *data)
{
  const ScChart *chart = data;
  const cairo_rectangle_t box = { LEFT, TOP, width - LEFT - RIGHT, height - AXIS - TOP };
  double key_x = width - RIGHT;
  double low = 0;
  double high = chart->least_top;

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
  sc_plot_draw_y_axis (GTK_WIDGET (area), cr, box, low, high);
  for (const ScSeries *series = chart->series;
       series < chart->series + SC_CHART_SERIES && series->values != NULL; series++)
    {
      draw_series (chart, series, cr, box, low, high);
      sc_set_colour (cr, series->colour, 1);
      if (series->label == NULL)
        continue;
      sc_plot_text (cr, series->label, key_x, SC_PLOT_FONT, 1);
      key_x -= sc_text_width (series->label, (ScFont){ .size = SC_PLOT_FONT }) + 12;
    }
  sc_use_plot_ink (GTK_WIDGET (area), cr, 0.8);
  for (uint32_t i = 0; i < chart->n_marks; i++)
    cairo_rectangle (cr, round (LEFT + box.width * chart->marks[i] / span_of (chart)), TOP - 7, 1,
                     7);
  cairo_fill (cr);
  if (chart->mark_label != NULL && chart->n_marks > 0)
    sc_plot_text (cr, chart->mark_label, LEFT + box.width * *chart->marks / span_of (chart),
                  TOP + SC_PLOT_FONT, 0.5);
  sc_plot_text (cr, chart->y_title, 2, SC_PLOT_FONT, 0);
  draw_x_axis (chart, cr, box);
}

static void
print (FILE *file, const void *data)
{
  const ScChart *chart = data;

  fprintf (file, "point,\"%s\"", chart->count > 0 ? chart->x_title : "");
  for (size_t s = 0; s < SC_CHART_SERIES && chart->series[s].values != NULL; s++)
    fprintf (file, ",\"%s\"",
             chart->series[s].label != NULL ? chart->series[s].label : chart->y_title);
  for (uint32_t i = 0; i < chart->count; i++)
    {
      fprintf (file, "\n%u", i + 1);
      sc_plot_print_cell (file, value_at (chart, i));
      for (size_t s = 0; s < SC_CHART_SERIES && chart->series[s].values != NULL; s++)
        sc_plot_print_cell (file, chart->series[s].values[i]);
    }
  fputc ('\n', file);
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

  g_autoptr (GString) text = g_string_new (sc_format_figure (value_at (chart, index)).text);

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
  gtk_widget_queue_draw (gtk_widget_get_last_child (widget));
}

GtkWidget *
sc_chart_new (const char *name, const char *label)
{
  ScChart *chart = g_new0 (ScChart, 1);
  GtkWidget *area = g_object_new (GTK_TYPE_DRAWING_AREA, "content-height", HEIGHT,
                                  "accessible-role", GTK_ACCESSIBLE_ROLE_IMG, NULL);
  GtkWidget *plot = sc_plot_new (area, label, (ScPlotContent){ draw, print, chart });

  g_object_set_data_full (G_OBJECT (plot), "sc-state", chart, g_free);
  g_object_set (plot, "name", name, "has-tooltip", TRUE, NULL);
  g_signal_connect (plot, "query-tooltip", G_CALLBACK (describe_value), NULL);
  return plot;
}
