/* What a diagnosis found, drawn on the frame: seams, a region, a move, or the window that a side
 * uses. */
#include "render/scene.h"

#define COLOUR 0xc0259aU
/* Seams that are closer than this on the screen would hide the image. */
#define LEAST_SPACING 5

/* The view's position of a pixel's top left corner. */
static ScPoint
corner (const ScPainter *painter, double x, double y)
{
  return sc_picture_to_view (&painter->view, (ScPoint){ x - 0.5, y - 0.5 });
}

static void
trace_box (const ScPainter *painter, double x, double y, double width, double height)
{
  const ScPoint from = corner (painter, x, y), to = corner (painter, x + width, y + height);

  cairo_rectangle (painter->cr, round (from.x) + 0.5, round (from.y) + 0.5,
                   round (to.x) - round (from.x), round (to.y) - round (from.y));
}

static void
trace_seams (const ScPainter *painter, const ScSketch *sketch, ScRegion visible)
{
  const uint32_t ends[2][2] = { { visible.left, visible.right }, { visible.top, visible.bottom } };

  for (uint32_t axis = 0; axis < 2; axis++)
    {
      const uint32_t period = sketch->periods[axis];

      if (period * painter->view.zoom < LEAST_SPACING * painter->scale)
        continue;
      for (uint32_t at = ends[axis][0] / period * period + sketch->phases[axis]; at < ends[axis][1];
           at += period)
        if (axis == 0)
          trace_box (painter, at, visible.top, 0, visible.bottom - visible.top);
        else
          trace_box (painter, visible.left, at, visible.right - visible.left, 0);
    }
}

static void
trace_arrow (const ScPainter *painter, const ScSketch *sketch)
{
  const ScPoint from = sc_picture_to_view (&painter->view, sketch->from),
                to = sc_picture_to_view (&painter->view, sketch->to);
  const double angle = atan2 (to.y - from.y, to.x - from.x), barb = 10.0 * painter->scale;

  cairo_move_to (painter->cr, from.x, from.y);
  cairo_line_to (painter->cr, to.x, to.y);
  for (int32_t side = -1; side <= 1; side += 2)
    {
      cairo_move_to (painter->cr, to.x, to.y);
      cairo_rel_line_to (painter->cr, -barb * cos (angle + 0.45 * side),
                         -barb * sin (angle + 0.45 * side));
    }
}

/* The side's window is filled, and the definition's outlined. It follows the selection. */
static void
paint_window (const ScPainter *painter, const ScSketch *sketch)
{
  const ScPoint selected = painter->scene->selected;
  const ScPoint at =
      isnan (selected.x) ? sketch->from : (ScPoint){ round (selected.x), round (selected.y) };
  const double reach = sketch->right_reach;

  for (int32_t y = -SC_SKETCH_REACH; y <= SC_SKETCH_REACH; y++)
    for (int32_t x = -SC_SKETCH_REACH; x <= SC_SKETCH_REACH; x++)
      if (sketch->window[y + SC_SKETCH_REACH] >> (x + SC_SKETCH_REACH) & 1)
        trace_box (painter, at.x + x, at.y + y, 1, 1);
  sc_set_colour (painter->cr, COLOUR, 0.25);
  cairo_fill (painter->cr);
  trace_box (painter, at.x - reach, at.y - reach, 2 * reach + 1, 2 * reach + 1);
}

void
sc_paint_cause (const ScPainter *painter)
{
  const ScSketch *sketch = painter->scene->sketch;

  if (sketch == NULL || !(painter->scene->layers & SC_LAYER_DIFFERENCES))
    return;

  const ScFrame *frame = painter->scene->picture->frame;
  const ScRegion region = sketch->region;

  cairo_set_line_width (painter->cr, painter->scale);
  trace_seams (painter, sketch, sc_viewport_visible (&painter->view, frame->width, frame->height));
  sc_set_colour (painter->cr, COLOUR, 0.55);
  cairo_stroke (painter->cr);
  if (sketch->right_reach > 0)
    paint_window (painter, sketch);
  if (region.right > region.left)
    trace_box (painter, region.left, region.top, region.right - region.left,
               region.bottom - region.top);
  if (sketch->has_move)
    trace_arrow (painter, sketch);
  cairo_set_line_width (painter->cr, 2.0 * painter->scale);
  sc_set_colour (painter->cr, COLOUR, 1);
  cairo_stroke (painter->cr);
}
