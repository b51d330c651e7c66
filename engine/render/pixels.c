/* What appears when zoomed in: single strong and differing pixels, then values. */
#include "render/scene.h"

#define DIFFERING_FROM_ZOOM 2
#define OUTLINES_FROM_ZOOM 6
#define VALUES_FROM_ZOOM 26

/* Screen pixels [left, right) × [top, bottom). */
typedef struct
{
  int32_t left, right, top, bottom;
} Box;

/* Exactly the screen pixels that show frame pixel (x, y). */
static Box
box_of (const ScViewport *view, uint32_t x, uint32_t y)
{
  const ScPoint from = sc_viewport_to_view (view, (ScPoint){ x - 0.5, y - 0.5 });
  const ScPoint to = sc_viewport_to_view (view, (ScPoint){ x + 0.5, y + 0.5 });

  return (Box){ (int32_t) ceil (from.x - 0.5), (int32_t) ceil (to.x - 0.5),
                (int32_t) ceil (from.y - 0.5), (int32_t) ceil (to.y - 0.5) };
}

static void
fill (const ScPainter *painter, Box box, uint32_t colour)
{
  if (painter->is_vector)
    {
      sc_set_colour (painter->cr, colour, 1);
      cairo_rectangle (painter->cr, box.left, box.top, box.right - box.left, box.bottom - box.top);
      cairo_fill (painter->cr);
      return;
    }
  for (int32_t y = MAX (box.top, 0); y < MIN (box.bottom, painter->view.height); y++)
    for (int32_t x = MAX (box.left, 0); x < MIN (box.right, painter->view.width); x++)
      painter->pixels[(size_t) y * painter->stride + (size_t) x] = colour;
}

/* Draws the sides of pixel (x, y) where its neighbour is not in @mask, or all for NULL. */
static void
outline (const ScPainter *painter, const ScMask *mask, uint32_t x, uint32_t y, int32_t width,
         uint32_t colour)
{
  const Box box = box_of (&painter->view, x, y);

  if (mask == NULL || x == 0 || !sc_mask_get (mask, x - 1, y))
    fill (painter, (Box){ box.left, box.left + width, box.top, box.bottom }, colour);
  if (mask == NULL || x + 1 == mask->width || !sc_mask_get (mask, x + 1, y))
    fill (painter, (Box){ box.right - width, box.right, box.top, box.bottom }, colour);
  if (mask == NULL || y == 0 || !sc_mask_get (mask, x, y - 1))
    fill (painter, (Box){ box.left, box.right, box.top, box.top + width }, colour);
  if (mask == NULL || y + 1 == mask->height || !sc_mask_get (mask, x, y + 1))
    fill (painter, (Box){ box.left, box.right, box.bottom - width, box.bottom }, colour);
}

/* A's pixels are boxed. B's have a corner filled as well, to tell them apart without colour. */
static void
draw_differing (const ScPainter *painter, uint32_t x, uint32_t y, ScSideId side)
{
  const uint32_t colour = sc_match_colour (side == SC_SIDE_A ? SC_MATCH_ONLY_A : SC_MATCH_ONLY_B,
                                           painter->scene->colours);
  const Box box = box_of (&painter->view, x, y);
  const int32_t corner = (box.right - box.left) * 2 / 5;

  outline (painter, NULL, x, y,
           (int32_t) CLAMP (painter->view.zoom / 6, painter->scale, 3 * painter->scale), colour);
  for (int32_t row = 0; side == SC_SIDE_B && row < corner; row++)
    fill (painter, (Box){ box.left, box.left + corner - row, box.top + row, box.top + row + 1 },
          colour);
}

static void
draw_pixel (const ScPainter *painter, const ScMask *strong, uint32_t x, uint32_t y)
{
  const ScScene *scene = painter->scene;
  const ScComparison *comparison = scene->comparison;

  if (comparison != NULL && comparison->differing != NULL
      && sc_mask_get (comparison->differing, x, y))
    {
      const ScSideId side =
          sc_mask_get (comparison->results[SC_SIDE_A]->strong, x, y) ? SC_SIDE_A : SC_SIDE_B;

      if (scene->shown == SC_SHOW_BOTH || scene->shown == (ScShown) side)
        draw_differing (painter, x, y, side);
    }
  else if (painter->view.zoom >= OUTLINES_FROM_ZOOM * painter->scale && sc_mask_get (strong, x, y))
    outline (painter, strong, x, y,
             painter->scale * (painter->view.zoom >= 16 * painter->scale ? 2 : 1),
             sc_match_colour (SC_MATCH_SAME, scene->colours));
}

void
sc_paint_strong_pixels (const ScPainter *painter)
{
  const ScResult *result = sc_scene_single_result (painter->scene);

  if (!(painter->scene->layers & SC_LAYER_PIXELS) || result == NULL || result->strong == NULL
      || painter->view.zoom < DIFFERING_FROM_ZOOM * painter->scale)
    return;

  const ScRegion region =
      sc_viewport_visible (&painter->view, result->frame->width, result->frame->height);
  for (uint32_t y = region.top; y < region.bottom; y++)
    for (uint32_t x = region.left; x < region.right; x++)
      draw_pixel (painter, result->strong, x, y);
}

static void
draw_value (const ScPainter *painter, const char *text, uint32_t x, uint32_t y)
{
  const ScViewport *view = &painter->view;
  const ScPoint at = sc_viewport_to_view (view, (ScPoint){ x, y });
  const size_t length = strlen (text);
  const double size = floor (
      fmin (fmin (0.36 * view->zoom, 15.0 * painter->scale), 1.35 * view->zoom / (double) length));
  const uint32_t under =
      painter->pixels[(size_t) CLAMP (at.y, 0, view->height - 1) * painter->stride
                      + (size_t) CLAMP (at.x, 0, view->width - 1)];
  const uint32_t brightness = 3 * (under >> 16 & 0xff) + 6 * (under >> 8 & 0xff) + (under & 0xff);

  sc_set_colour (painter->cr, brightness > 1280 ? 0x000000 : 0xffffff, 1);
  sc_draw_text (painter->cr, text, at.x, round (at.y + 0.36 * size), (ScFont){ size, false, 0.5 });
}

void
sc_paint_values (const ScPainter *painter)
{
  const ScFrame *frame = sc_scene_image (painter->scene)->frame;
  const ScRegion region = sc_viewport_visible (&painter->view, frame->width, frame->height);

  if (!(painter->scene->layers & SC_LAYER_VALUES)
      || painter->view.zoom < VALUES_FROM_ZOOM * painter->scale)
    return;
  for (uint32_t y = region.top; y < region.bottom; y++)
    for (uint32_t x = region.left; x < region.right; x++)
      {
        const size_t index = (size_t) y * frame->width + x;
        char text[32];

        if (frame->pixels[index] == SC_MASKED)
          continue;
        /* Translators: short for "saturated"; it must fit a small square. */
        if (frame->pixels[index] == SC_SATURATED)
          g_strlcpy (text, _ ("sat"), sizeof text);
        else
          {
            const double value = sc_frame_value (frame, index);

            g_snprintf (text, sizeof text,
                        value == trunc (value) && fabs (value) < 1e10 ? "%.0f" : "%.4g", value);
          }
        draw_value (painter, text, x, y);
      }
}
