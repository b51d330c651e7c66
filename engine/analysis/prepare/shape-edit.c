#include "analysis/prepare/shape-edit.h"

#include "analysis/prepare/raster.h"

bool
sc_shape_contains (ScShape shape, double x, double y, double d)
{
  const double *n = shape.numbers;
  ScCrossing crossings[SC_MAX_CORNERS];
  bool is_inside = false;

  if (shape.kind == SC_SHAPE_RECTANGLE)
    return fabs (2 * x - n[0] - n[2]) <= fabs (n[2] - n[0]) + 1
           && fabs (2 * y - n[1] - n[3]) <= fabs (n[3] - n[1]) + 1;
  if (shape.kind == SC_SHAPE_CIRCLE)
    return hypot (x - n[0], y - n[1]) <= n[2];
  if (shape.kind == SC_SHAPE_BAND)
    return d >= fmin (n[0], n[1]) && d <= fmax (n[0], n[1]);
  for (uint32_t i = shape.kind == SC_SHAPE_POLYGON ? sc_polygon_crossings (shape, y, crossings) : 0;
       i-- > 0;)
    is_inside ^= sc_polygon_edge_x (shape, crossings[i].edge, y) < x;
  return is_inside;
}

uint32_t
sc_shape_count_handles (ScShape shape)
{
  if (shape.kind == SC_SHAPE_POLYGON)
    return shape.count / 2;
  return shape.kind == SC_SHAPE_RECTANGLE || shape.kind == SC_SHAPE_CIRCLE ? 4 : 0;
}

/* Which of a rectangle's or a polygon's numbers a corner has along an axis. */
static uint32_t
number_of (ScShape shape, uint32_t handle, uint32_t axis)
{
  return 2 * (shape.kind == SC_SHAPE_RECTANGLE ? handle >> axis & 1 : handle) + axis;
}

void
sc_shape_handle (ScShape shape, uint32_t handle, double *x, double *y)
{
  const double *n = shape.numbers;
  const bool is_circle = shape.kind == SC_SHAPE_CIRCLE;

  *x = is_circle ? n[0] + n[2] * cos (handle * G_PI_2) : n[number_of (shape, handle, 0)];
  *y = is_circle ? n[1] + n[2] * sin (handle * G_PI_2) : n[number_of (shape, handle, 1)];
}

void
sc_shape_move (ScShape shape, double dx, double dy, double *numbers)
{
  const uint32_t positions = shape.kind == SC_SHAPE_BAND ? 0 : shape.count / 2 * 2;

  for (uint32_t i = 0; i < shape.count; i++)
    numbers[i] = shape.numbers[i] + (i < positions) * round (i % 2 == 0 ? dx : dy);
}

void
sc_shape_move_handle (ScShape shape, uint32_t handle, double x, double y, double *numbers)
{
  const double half = shape.kind == SC_SHAPE_POLYGON ? 0.5 : 0;

  memcpy (numbers, shape.numbers, shape.count * sizeof *numbers);
  if (shape.kind == SC_SHAPE_CIRCLE)
    {
      numbers[2] = fmax (round (hypot (x - numbers[0], y - numbers[1])), 1);
      return;
    }
  numbers[number_of (shape, handle, 0)] = round (x - half) + half;
  numbers[number_of (shape, handle, 1)] = round (y - half) + half;
}

static bool
is_under (const ScMask *drawn, const ScArrangement *arrangement, uint32_t panel, uint32_t x,
          uint32_t y)
{
  const ScPoint at = sc_panel_to_picture (arrangement, panel, (ScPoint){ x, y });

  return sc_region_holds ((ScRegion){ 0, drawn->width, 0, drawn->height }, at.x, at.y)
         && sc_mask_get (drawn, (uint32_t) (at.x + 0.5), (uint32_t) (at.y + 0.5));
}

GArray *
sc_shape_runs_on_panels (ScShape shape, const ScArrangement *arrangement)
{
  g_autoptr (ScMask) drawn = sc_mask_new (arrangement->width, arrangement->height);
  GArray *runs = g_array_new (FALSE, FALSE, sizeof (double));

  sc_shape_fill (shape, NULL, drawn);
  for (uint32_t panel = 0; panel < arrangement->detector->count; panel++)
    {
      const ScRegion stored = arrangement->detector->panels[panel].blocks[SC_AS_STORED];
      const ScRegion block = arrangement->detector->panels[panel].blocks[SC_SET_APART];

      for (uint32_t y = block.top; y < block.bottom; y++)
        for (uint32_t x = block.left; x < block.right; x++)
          {
            const uint32_t left = x;

            while (x < block.right && is_under (drawn, arrangement, panel, x, y))
              x++;
            if (x > left)
              g_array_append_vals (runs,
                                   (double[]){ left - block.left + stored.left,
                                               y - block.top + stored.top, x - left },
                                   3);
          }
    }
  return runs;
}
