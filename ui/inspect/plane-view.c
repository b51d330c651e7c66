#include "analysis/calibrate/centre.h"
#include "core/number.h"
#include "inspect/operations.h"
#include "widgets/parts.h"

#define CAPTION 16
#define HEADROOM 2.2
#define LONGEST_SIDE 1024
#define ONE_SIDED 0xe0218aU

typedef struct
{
  cairo_surface_t *surface;
  char caption[200];
} Plane;

static uint32_t
difference_colour (double value, double tolerance)
{
  const uint32_t pale = value == 0 || isnan (value)
                            ? 255
                            : (uint32_t) (225 * (1 - fmin (fabs (value) / tolerance, 1)));

  return isinf (value) ? ONE_SIDED
         : value > 0   ? 0xff0000 | pale << 8 | pale
                       : pale << 16 | pale << 8 | 0xff;
}

/* Of a block of values the largest is shown, so that nothing small vanishes. */
static double
largest_in (const ScVolume *plane, uint32_t left, uint32_t top, uint32_t step, bool by_magnitude)
{
  double largest = NAN;

  for (size_t y = top; y < MIN (top + step, plane->size[1]); y++)
    for (size_t x = left; x < MIN (left + step, plane->size[0]); x++)
      {
        const double value = sc_volume_get (plane, y * plane->size[0] + x);

        if (isnan (largest) || (by_magnitude ? fabs (value) > fabs (largest) : value > largest))
          largest = value;
      }
  return largest;
}

static cairo_surface_t *
paint (const ScVolume *plane, double low, double high, bool is_difference)
{
  const uint32_t step = (MAX (plane->size[0], plane->size[1]) + LONGEST_SIDE - 1) / LONGEST_SIDE;
  const uint32_t width = (plane->size[0] + step - 1) / step;
  const uint32_t height = (plane->size[1] + step - 1) / step;
  cairo_surface_t *surface =
      cairo_image_surface_create (CAIRO_FORMAT_RGB24, (int) width, (int) height);
  uint32_t *pixels = (uint32_t *) cairo_image_surface_get_data (surface);
  uint32_t table[SC_COLOUR_STEPS];

  sc_colour_map_fill (sc_colour_maps, table);
  for (uint32_t i = 0; pixels != NULL && i < width * height; i++)
    {
      const double value =
          largest_in (plane, i % width * step, i / width * step, step, is_difference);

      pixels[i] = is_difference   ? difference_colour (value, high)
                  : isnan (value) ? sc_colour_maps->masked
                                  : table[(size_t) ((SC_COLOUR_STEPS - 1)
                                                    * CLAMP ((value - low) / (high - low), 0, 1))];
    }
  cairo_surface_mark_dirty (surface);
  return surface;
}

void
sc_plane_view_show (GtkWidget *models, const ScVolume *plane, double tolerance)
{
  Plane *self = sc_part_of (models);
  const bool is_difference = !isnan (tolerance);
  const double least = plane == NULL || is_difference ? 0 : sc_volume_quantile (plane, 0.01);
  const double most = plane == NULL || is_difference
                          ? tolerance
                          : fmin (least + HEADROOM * (sc_volume_quantile (plane, 0.99) - least),
                                  sc_volume_quantile (plane, 1));
  const double low = isnan (least) ? 0 : least;
  const double high = most > low ? most : low + 1;

  self->surface = plane != NULL ? paint (plane, low, high, is_difference) : NULL;
  g_object_set_data_full (G_OBJECT (models), "sc-surface", self->surface,
                          (GDestroyNotify) cairo_surface_destroy);
  if (is_difference)
    g_snprintf (self->caption, sizeof self->caption,
                _ ("B − A: white where equal, full red or blue at ±%.2g"), high);
  else
    g_snprintf (self->caption, sizeof self->caption, _ ("White at %.4g, black at %.4g"),
                fabs (low) < 1e-4 * fabs (high) ? 0 : low, high);
  gtk_widget_queue_draw (models);
}

static void
draw (GtkDrawingArea *area, cairo_t *cr, int width, int height, void *data)
{
  const Plane *self = data;

  if (self->surface == NULL || height <= CAPTION + 2 || width <= 2)
    return;

  const double across = cairo_image_surface_get_width (self->surface);
  const double down = cairo_image_surface_get_height (self->surface);
  const double zoom = fmin ((width - 2) / across, (height - CAPTION - 2) / down);

  sc_use_plot_ink (GTK_WIDGET (area), cr, 0.8);
  sc_plot_text (cr, self->caption, width / 2.0, height - 3, 0.5);
  cairo_translate (cr, round ((width - zoom * across) / 2),
                   round ((height - CAPTION - zoom * down) / 2));
  sc_use_plot_ink (GTK_WIDGET (area), cr, 0.3);
  cairo_rectangle (cr, 0, 0, zoom * across, zoom * down);
  cairo_stroke_preserve (cr);
  cairo_scale (cr, zoom, zoom);
  cairo_set_source_surface (cr, self->surface, 0, 0);
  cairo_pattern_set_filter (cairo_get_source (cr),
                            zoom >= 1 ? CAIRO_FILTER_NEAREST : CAIRO_FILTER_GOOD);
  cairo_fill (cr);
}

GtkWidget *
sc_plane_view_new (const char *name, const char *label, int32_t height)
{
  GtkWidget *area = g_object_new (GTK_TYPE_DRAWING_AREA, "name", name, "content-height", height,
                                  "accessible-role", GTK_ACCESSIBLE_ROLE_IMG, NULL);

  sc_describe (area, label, NULL);
  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (area), draw,
                                  sc_part_state (area, sizeof (Plane)), NULL);
  return area;
}
