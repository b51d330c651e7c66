#include "widgets/plot.h"
#include "core/number.h"
#include "io/output.h"
#include "widgets/parts.h"

#define EXPORT_WIDTH 480
#define EXPORT_HEIGHT 320
#define EXPORT_SCALE 3
#define Y_TICK_SPACING 26
#define X_TICK_SPACING 48

static const char content_key[] = "sc-plot-content";
static const char chosen_key[] = "sc-chosen-plot";

static void
choose (GtkWidget *plot)
{
  g_object_set_data (G_OBJECT (gtk_widget_get_root (plot)), chosen_key, plot);
  gtk_widget_activate_action (plot, "win.export-plot", NULL);
}

GtkWidget *
sc_chosen_plot (GtkWindow *window)
{
  return g_object_get_data (G_OBJECT (window), chosen_key);
}

GtkWidget *
sc_plot_new (GtkWidget *area, const char *title, ScPlotContent content)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", title, "xalign", 0.0, "hexpand", TRUE,
                                   "ellipsize", PANGO_ELLIPSIZE_END, "css-classes",
                                   (const char *[]){ "caption-heading", NULL }, NULL);
  GtkWidget *button = sc_icon_button_new ("document-save-symbolic", NULL,
                                          _ ("Export this plot as a picture or as CSV"));
  GtkWidget *plot =
      sc_box_new (GTK_ORIENTATION_VERTICAL, 0,
                  sc_box_new (GTK_ORIENTATION_HORIZONTAL, 0, label, button, NULL), area, NULL);

  g_object_set_data_full (G_OBJECT (plot), content_key, g_memdup2 (&content, sizeof content),
                          g_free);
  gtk_widget_add_css_class (button, "small");
  gtk_widget_set_name (button, "export-plot");
  sc_describe (area, title, NULL);
  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (area), content.draw, content.state, NULL);
  g_signal_connect_swapped (button, "clicked", G_CALLBACK (choose), plot);
  return plot;
}

static void
draw_for_export (const void *data, cairo_t *cr)
{
  const ScPlotContent *content = data;

  cairo_translate (cr, 8, 8);
  content->draw (NULL, cr, EXPORT_WIDTH - 16, EXPORT_HEIGHT - 16, content->state);
}

GBytes *
sc_plot_picture (GtkWidget *plot, ScImageFormat format, GError **error)
{
  /* A plot may keep the layout that it drew last. */
  gtk_widget_queue_draw (gtk_widget_get_last_child (plot));
  return sc_draw_to_bytes (format, EXPORT_WIDTH, EXPORT_HEIGHT, EXPORT_SCALE, draw_for_export,
                           g_object_get_data (G_OBJECT (plot), content_key), error);
}

GBytes *
sc_plot_numbers (GtkWidget *plot)
{
  const ScPlotContent *content = g_object_get_data (G_OBJECT (plot), content_key);

  return sc_capture (content->print, content->state);
}

static ScNumberText
tick_text (double value)
{
  ScNumberText text = sc_format_count (value);

  if (fabs (value) < 1000 || fabs (value) >= 1e6)
    g_snprintf (text.text, sizeof text.text, "%.4g", value + 0.0);
  return text;
}

void
sc_plot_draw_y_axis (GtkWidget *area, cairo_t *cr, cairo_rectangle_t box, double low, double high)
{
  const double step = sc_round_step ((high - low) / fmax (box.height / Y_TICK_SPACING, 1));

  for (int64_t i = (int64_t) ceil (low / step); (double) i * step <= high; i++)
    {
      const double y = round (box.y + box.height * (high - (double) i * step) / (high - low));

      sc_use_plot_ink (area, cr, i == 0 ? 0.6 : 0.12);
      cairo_rectangle (cr, box.x, y, box.width, 1);
      cairo_fill (cr);
      sc_use_plot_ink (area, cr, 0.8);
      sc_plot_text (cr, tick_text ((double) i * step).text, box.x - 4, y + 4, 1);
    }
}

void
sc_plot_draw_x_tick (cairo_t *cr, cairo_rectangle_t box, double share, double value,
                     double *free_from)
{
  const double x = round (box.x + box.width * share);
  const double half = sc_text_width (tick_text (value).text, (ScFont){ .size = SC_PLOT_FONT }) / 2;

  if (!(share > -1e-9 && share < 1 + 1e-9) || x - half < *free_from)
    return;
  cairo_rectangle (cr, x, box.y + box.height, 1, 4);
  cairo_fill (cr);
  *free_from =
      sc_plot_text (cr, tick_text (value).text, x, box.y + box.height + 4 + SC_PLOT_FONT, 0.5) + 10;
}

void
sc_plot_draw_x_axis (cairo_t *cr, cairo_rectangle_t box, double first, double last,
                     double least_step)
{
  const double step =
      sc_round_step (fmax ((last - first) / fmax (box.width / X_TICK_SPACING, 1), least_step));
  double free_from = 0;

  for (int64_t i = (int64_t) ceil (first / step); last > first && (double) i * step <= last; i++)
    sc_plot_draw_x_tick (cr, box, ((double) i * step - first) / (last - first), (double) i * step,
                         &free_from);
}

void
sc_plot_print_cell (FILE *file, double value)
{
  fprintf (file, ",%s", isfinite (value) ? sc_format_exact (value).text : "");
}
