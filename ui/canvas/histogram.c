/* The frame's values on a logarithmic axis, with the two ends of the contrast to drag. */
#include "canvas/canvas.h"
#include "core/number.h"
#include "widgets/parts.h"

#define BINS 80
#define RAMP_HEIGHT 10
#define INSET 5

typedef struct
{
  ScModels *models;
  GtkWidget *area;
  bool dragging_high;
  double drag_start;
} Histogram;

/* Linear within @unit of @origin, and logarithmic beyond. */
typedef struct
{
  double origin, unit, length, width;
} Axis;

static Axis
axis_of (const Histogram *self, const ScPicture *picture)
{
  const ScContrast usual = sc_picture_auto_contrast (picture);
  Axis axis = { .unit = (usual.high - usual.low) / 4,
                .width = gtk_widget_get_width (self->area) - 2 * INSET };

  axis.origin = fmax (picture->sample[0], usual.low - axis.unit);
  axis.length = asinh ((fmax (picture->max, usual.high + 8 * axis.unit) - axis.origin) / axis.unit);
  return axis;
}

static double
position_of (const Axis *axis, double value)
{
  const double fraction = asinh ((value - axis->origin) / axis->unit) / axis->length;

  return INSET + axis->width * CLAMP (fraction, 0, 1);
}

static double
value_at (const Axis *axis, double x)
{
  const double fraction = (x - INSET) / axis->width;

  return axis->origin + axis->unit * sinh (CLAMP (fraction, 0, 1) * axis->length);
}

/* Each bar reaches to the next value that occurs, so whole counts leave no comb. */
static void
draw_bars (cairo_t *cr, const Axis *axis, const ScPicture *picture, double height)
{
  const double bin = axis->width / BINS;

  for (uint32_t begin = 0, end = 0; begin < picture->n_sample; begin = end)
    {
      const double left = position_of (axis, picture->sample[begin]);
      const double limit = fmax (value_at (axis, left + bin), picture->sample[begin]);

      while (end < picture->n_sample && picture->sample[end] <= limit)
        end++;

      const double right =
          picture->float_keys ? left + bin
                              : fmax (left + bin, position_of (axis, picture->sample[end - 1] + 1));
      const double bar = height * log1p (end - begin) / log1p (picture->n_sample);
      cairo_rectangle (cr, round (left), height - bar, round (right) - round (left), bar);
    }
  sc_set_colour (cr, 0x8a8f98, 0.9);
  cairo_fill (cr);
}

static void
draw (G_GNUC_UNUSED GtkDrawingArea *area, cairo_t *cr, int width, int height, void *data)
{
  const Histogram *self = data;
  const ScScene scene = sc_models_scene (self->models);
  uint32_t table[SC_COLOUR_STEPS];

  if (sc_scene_image (&scene) == NULL)
    return;

  const Axis axis = axis_of (self, sc_scene_image (&scene));
  draw_bars (cr, &axis, sc_scene_image (&scene), height - RAMP_HEIGHT - 2);
  sc_colour_map_fill (scene.colours, table);
  for (int32_t x = INSET; x < width - INSET; x++)
    {
      const double t =
          (value_at (&axis, x) - scene.contrast.low) / (scene.contrast.high - scene.contrast.low);

      sc_set_colour (
          cr,
          table[(size_t) (sc_scale_apply (scene.scale, CLAMP (t, 0, 1)) * (SC_COLOUR_STEPS - 1))],
          1);
      cairo_rectangle (cr, x, height - RAMP_HEIGHT, 1, RAMP_HEIGHT);
      cairo_fill (cr);
    }
  sc_set_colour (cr, 0x3584e4, 1);
  for (int32_t end = 0; end < 2; end++)
    {
      const double x =
          round (position_of (&axis, end == 0 ? scene.contrast.low : scene.contrast.high));

      cairo_rectangle (cr, x - 1, 0, 2, height);
      cairo_rectangle (cr, x - 4, 0, 8, 12);
    }
  cairo_fill (cr);
}

static void
drag_moved (Histogram *self, double offset)
{
  ScScene scene = sc_models_scene (self->models);

  if (sc_scene_image (&scene) == NULL)
    return;

  const Axis axis = axis_of (self, sc_scene_image (&scene));
  const double value = value_at (&axis, self->drag_start + offset);
  *(self->dragging_high ? &scene.contrast.high : &scene.contrast.low) =
      sc_scene_image (&scene)->float_keys ? sc_round_to_digits (value, 5) : round (value);
  sc_display_set_contrast (self->models->display, scene.contrast);
}

static void
drag_began (Histogram *self, double x)
{
  const ScScene scene = sc_models_scene (self->models);

  if (sc_scene_image (&scene) == NULL)
    return;

  const Axis axis = axis_of (self, sc_scene_image (&scene));
  self->dragging_high =
      x > (position_of (&axis, scene.contrast.low) + position_of (&axis, scene.contrast.high)) / 2;
  self->drag_start = x;
  drag_moved (self, 0);
}

GtkWidget *
sc_histogram_new (ScModels *models)
{
  GtkWidget *area = g_object_new (GTK_TYPE_DRAWING_AREA, "name", "histogram", "content-height", 64,
                                  "accessible-role", GTK_ACCESSIBLE_ROLE_IMG, NULL);
  GtkGesture *drag = gtk_gesture_drag_new ();
  Histogram *self = sc_part_state (area, sizeof *self);

  *self = (Histogram){ .models = models, .area = area };
  sc_describe (area, _ ("Histogram"),
               _ ("Pixel values, on logarithmic axes. Drag either handle to set the contrast"));
  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (area), draw, self, NULL);
  gtk_widget_set_cursor_from_name (area, "col-resize");
  g_signal_connect_swapped (drag, "drag-begin", G_CALLBACK (drag_began), self);
  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (drag_moved), self);
  gtk_widget_add_controller (area, GTK_EVENT_CONTROLLER (drag));
  return area;
}
