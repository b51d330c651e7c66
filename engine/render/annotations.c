/* What people put on the image: the mask's shapes, the line or rectangle being measured, and marks
 * sent by other programs. */
#include "analysis/prepare/shape-edit.h"
#include "render/rings.h"

/* Cairo's fixed-point coordinates end not far beyond. */
#define FARTHEST 4e6
/* With more runs than this, single pixels are not ringed. */
#define MAX_RINGED_RUNS 2000
#define SMALL_RUN 3

/* Positions are in the stored frame. Only a draft and a probe are in the picture, if there is one.
 */
static ScPoint
place (const ScPainter *painter, double x, double y)
{
  const ScViewport *view = &painter->view;
  ScPoint at = { x, y };

  if (view->only != NULL)
    at = (ScPoint){
      x - view->only->blocks[SC_AS_STORED].left + view->only->blocks[SC_SET_APART].left,
      y - view->only->blocks[SC_AS_STORED].top + view->only->blocks[SC_SET_APART].top
    };
  else if (view->arrangement == NULL)
    at = sc_from_stored (painter->scene->picture->frame, x, y);
  at = sc_picture_to_view (view, at);
  return (ScPoint){ CLAMP (at.x, -FARTHEST, FARTHEST), CLAMP (at.y, -FARTHEST, FARTHEST) };
}

static void
trace_circle (const ScPainter *painter, ScPoint at, double radius)
{
  if (at.x < -radius || at.y < -radius || at.x > painter->view.width + radius
      || at.y > painter->view.height + radius || radius > FARTHEST / 2)
    return;
  cairo_new_sub_path (painter->cr);
  cairo_arc (painter->cr, at.x, at.y, radius, 0, 2 * G_PI);
}

static void
trace_rectangle (const ScPainter *painter, const double *n)
{
  const ScPoint from =
      place (painter, ceil (fmin (n[0], n[2])) - 0.5, ceil (fmin (n[1], n[3])) - 0.5);
  const ScPoint to =
      place (painter, floor (fmax (n[0], n[2])) + 0.5, floor (fmax (n[1], n[3])) + 0.5);

  cairo_rectangle (painter->cr, from.x, from.y, to.x - from.x, to.y - from.y);
}

static void
trace_corners (const ScPainter *painter, const double *numbers, uint32_t count)
{
  cairo_new_sub_path (painter->cr);
  for (uint32_t i = 0; i < count; i += 2)
    {
      const ScPoint at = place (painter, numbers[i], numbers[i + 1]);

      cairo_line_to (painter->cr, at.x, at.y);
    }
}

static void
trace_disc (const ScPainter *painter, const double *n)
{
  const ScFrame *frame = painter->scene->picture->frame;
  const ScPoint at = place (painter, n[0], n[1]);

  cairo_save (painter->cr);
  cairo_translate (painter->cr, 0, at.y);
  cairo_scale (painter->cr, 1, (double) frame->bin_x / frame->bin_y);
  cairo_translate (painter->cr, 0, -at.y);
  trace_circle (painter, at, n[2] * painter->view.zoom / frame->bin_x);
  cairo_restore (painter->cr);
}

static void
trace_shape (const ScPainter *painter, ScShape shape)
{
  const double *n = shape.numbers;
  ScSurface surface;

  if (shape.kind == SC_SHAPE_RECTANGLE)
    trace_rectangle (painter, n);
  else if (shape.kind == SC_SHAPE_CIRCLE)
    trace_disc (painter, n);
  else if (shape.kind == SC_SHAPE_POLYGON)
    {
      trace_corners (painter, n, shape.count);
      cairo_close_path (painter->cr);
    }
  else if (shape.kind == SC_SHAPE_BAND)
    for (uint32_t i = 0; i < 2 && sc_geometry_surface (painter->scene->geometry, &surface); i++)
      sc_trace_ring (painter, &surface, n[i] < SC_UP_TO_THE_BEAM_A ? 1 / (n[i] * n[i]) : 0);
  else if (shape.count <= 3 * MAX_RINGED_RUNS)
    for (uint32_t i = 0; i < shape.count; i += 3)
      if (n[i + 2] <= SMALL_RUN)
        trace_circle (painter, place (painter, n[i] + (n[i + 2] - 1) / 2, n[i + 1]),
                      fmax (3.0 * painter->scale, 1.5 * painter->view.zoom));
}

/* Over a pale line, so that it shows on any ground. */
static void
stroke (const ScPainter *painter, uint32_t colour)
{
  cairo_set_line_join (painter->cr, CAIRO_LINE_JOIN_ROUND);
  sc_set_colour (painter->cr, 0xffffff, 0.6);
  cairo_set_line_width (painter->cr, 3.0 * painter->scale);
  cairo_stroke_preserve (painter->cr);
  sc_set_colour (painter->cr, colour, 1);
  cairo_set_line_width (painter->cr, 1.5 * painter->scale);
  cairo_stroke (painter->cr);
}

void
sc_paint_draft (const ScPainter *painter)
{
  const ScScene *scene = painter->scene;

  if (scene->draft.count > 0 && scene->draft.kind != SC_SHAPE_BAND)
    {
      trace_shape (painter, scene->draft);
      if (scene->draft.kind == SC_SHAPE_POLYGON)
        trace_circle (painter, place (painter, scene->draft.numbers[0], scene->draft.numbers[1]),
                      5.0 * painter->scale);
      stroke (painter, SC_PROBE_COLOUR);
    }
  for (uint32_t i = 0; scene->gripped.count > 0 && !sc_is_assembled (painter->view.arrangement)
                       && i < sc_shape_count_handles (scene->gripped);
       i++)
    {
      ScPoint at;

      sc_shape_handle (scene->gripped, i, &at.x, &at.y);
      at = place (painter, at.x, at.y);
      cairo_rectangle (painter->cr, at.x - 3 * painter->scale, at.y - 3 * painter->scale,
                       6.0 * painter->scale, 6.0 * painter->scale);
    }
  stroke (painter, SC_PROBE_COLOUR);
}

void
sc_paint_shapes (const ScPainter *painter)
{
  const ScScene *scene = painter->scene;

  if (scene->draft.count > 0 && scene->draft.kind == SC_SHAPE_BAND)
    trace_shape (painter, scene->draft);
  if (scene->gripped.count > 0 && scene->gripped.kind == SC_SHAPE_BAND)
    trace_shape (painter, scene->gripped);
  stroke (painter, SC_PROBE_COLOUR);
  sc_clip_to_frame (painter);
  for (uint32_t i = 0; (scene->layers & SC_LAYER_MASK) && i < sc_shapes_count (scene->shapes); i++)
    {
      trace_shape (painter, sc_shapes_get (scene->shapes, i));
      stroke (painter, SC_SHAPE_COLOUR);
    }
}

void
sc_paint_probe (const ScPainter *painter)
{
  const ScProbe *probe = &painter->scene->probe;

  if (probe->kind == SC_PROBE_RECTANGLE)
    trace_rectangle (painter, probe->points);
  else if (probe->kind == SC_PROBE_LINE)
    {
      trace_corners (painter, probe->points, 4);
      trace_circle (painter, place (painter, probe->points[0], probe->points[1]),
                    3.0 * painter->scale);
    }
  stroke (painter, SC_PROBE_COLOUR);
}

/* Open squares with cut corners, unlike any mark of ours. */
void
sc_draw_sent_mark (cairo_t *cr, ScPoint at, double radius)
{
  for (uint32_t side = 0; side < 4; side++)
    {
      const double out = side < 2 ? radius : -radius;
      const double half = 0.6 * radius;

      cairo_move_to (cr, at.x + (side % 2 ? out : -half), at.y + (side % 2 ? -half : out));
      cairo_line_to (cr, at.x + (side % 2 ? out : half), at.y + (side % 2 ? half : out));
    }
  cairo_stroke (cr);
}

void
sc_paint_sent_marks (const ScPainter *painter)
{
  const GArray *marks = painter->scene->sent_marks;

  cairo_set_line_width (painter->cr, 1.5 * painter->scale);
  for (guint i = 0; marks != NULL && i < marks->len; i++)
    {
      const ScSentMark *mark = &g_array_index (marks, ScSentMark, i);
      const ScPoint at = sc_viewport_to_view (
          &painter->view, sc_from_stored (painter->scene->picture->frame, mark->at.x, mark->at.y));
      const double radius = mark->radius * fmax (painter->scale, painter->view.zoom);

      if (at.x < -radius || at.y < -radius || at.x > painter->view.width + radius
          || at.y > painter->view.height + radius)
        continue;
      sc_set_colour (painter->cr, mark->colour, 1);
      sc_draw_sent_mark (painter->cr, at, radius);
    }
}
