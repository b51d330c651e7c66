#include "core/number.h"
#include "measure/measure-parts.h"
#include "parts.h"

#define HEIGHT 150
#define LEFT 44
#define RIGHT 10
#define TOP 10
#define AXIS 16
#define TICKS 5

/* How far along the axis a position lies. */
static double
share_of (const ScProfile *profile, double position)
{
  return position / MAX (profile->count - 1, 1);
}

static ScNumberText
position_text (const ScProfile *profile, double position)
{
  const double at = position * profile->step;
  ScNumberText text = { "∞" };

  if (!profile->is_reciprocal)
    g_snprintf (text.text, sizeof text.text, _ ("%.0f px"), at);
  else if (at > 0)
    g_snprintf (text.text, sizeof text.text, _ ("%.3g Å"), 1 / at);
  return text;
}

/* Near the beam a shell is so small that one spot would flatten the rest of a radial profile. */
static ScContrast
range_of (const ScProfile *profile)
{
  g_autofree double *values = g_new (double, profile->count + 1);
  uint32_t count = 0;

  for (uint32_t i = 0; i < profile->count; i++)
    if (!isnan (profile->values[i]))
      values[count++] = profile->values[i];
  if (count == 0)
    return (ScContrast){ 0, 1 };
  sc_sort_numbers (values, count);

  const double low = fmin (values[0], 0);
  const double usual = low + 2 * (values[(size_t) (0.97 * (count - 1))] - low);
  const double high =
      profile->peaks == NULL && usual > low ? fmin (values[count - 1], usual) : values[count - 1];

  return (ScContrast){ low, high > low ? high : low + 1 };
}

static void
draw (GtkDrawingArea *area, cairo_t *cr, int full_width, int full_height, void *data)
{
  const ScProfile *profile = data;
  const double width = full_width - LEFT - RIGHT;
  const double base = full_height - AXIS;
  const ScContrast range = range_of (profile);
  const double low = range.low;
  const double high = range.high;

  if (profile->count == 0)
    return;
  for (uint32_t i = 0; i < profile->count; i++)
    if (isnan (profile->values[i]))
      cairo_new_sub_path (cr);
    else
      cairo_line_to (cr, LEFT + width * share_of (profile, i),
                     base - (base - TOP) * (fmin (profile->values[i], high) - low) / (high - low));
  cairo_set_line_width (cr, 1.2);
  cairo_set_line_join (cr, CAIRO_LINE_JOIN_ROUND);
  sc_set_colour (cr, profile->peaks != NULL ? SC_PROBE_COLOUR : 0x3584e4, 1);
  cairo_stroke (cr);
  sc_use_plot_ink (GTK_WIDGET (area), cr, 0.8);
  for (uint32_t i = 0; profile->peaks != NULL && i < profile->n_peaks; i++)
    cairo_rectangle (cr, round (LEFT + width * share_of (profile, profile->peaks[i])), 0, 1,
                     TOP - 3);
  cairo_rectangle (cr, LEFT, base, width, 1);
  for (uint32_t i = 0; i < TICKS; i++)
    cairo_rectangle (cr, round (LEFT + width * i / (TICKS - 1)), base, 1, 3);
  cairo_fill (cr);
  for (uint32_t i = 0; i < TICKS; i++)
    sc_plot_text (cr, position_text (profile, (profile->count - 1.0) * i / (TICKS - 1)).text,
                  LEFT + width * i / (TICKS - 1), full_height - 2, i + 1 == TICKS ? 0.8 : 0.5);
  sc_plot_text (cr, sc_format_figure (sc_round_to_digits (high, 3)).text, LEFT - 3, TOP + 4, 1);
  sc_plot_text (cr, sc_format_figure (sc_round_to_digits (low, 3)).text, LEFT - 3, base, 1);
}

static gboolean
describe_value (GtkWidget *area, int x, G_GNUC_UNUSED int y, G_GNUC_UNUSED gboolean keyboard,
                GtkTooltip *tooltip)
{
  const ScProfile *profile = sc_part_of (area);
  const double position =
      round ((x - LEFT) * (profile->count - 1.0) / (gtk_widget_get_width (area) - LEFT - RIGHT));

  if (!(position >= 0 && position < profile->count))
    return FALSE;

  g_autofree char *text =
      g_strjoin (": ", position_text (profile, position).text,
                 sc_format_figure (profile->values[(size_t) position]).text, NULL);

  gtk_tooltip_set_text (tooltip, text);
  return TRUE;
}

void
sc_profile_plot_show (GtkWidget *plot, const ScProfile *profile)
{
  ScProfile *own = sc_part_of (plot);

  *own = profile != NULL ? *profile : (ScProfile){ 0 };
  own->values = g_memdup2 (own->values, own->count * sizeof (double));
  own->peaks = g_memdup2 (own->peaks, own->count * sizeof (double));
  g_object_set_data_full (G_OBJECT (plot), "sc-values", own->values, g_free);
  g_object_set_data_full (G_OBJECT (plot), "sc-peaks", own->peaks, g_free);
  gtk_widget_queue_draw (plot);
}

GtkWidget *
sc_profile_plot_new (const char *name, const char *label)
{
  GtkWidget *area =
      g_object_new (GTK_TYPE_DRAWING_AREA, "name", name, "content-height", HEIGHT, "has-tooltip",
                    TRUE, "accessible-role", GTK_ACCESSIBLE_ROLE_IMG, NULL);

  sc_describe (area, label, NULL);
  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (area), draw,
                                  sc_part_state (area, sizeof (ScProfile)), NULL);
  g_signal_connect (area, "query-tooltip", G_CALLBACK (describe_value), NULL);
  return area;
}
