#include "render/viewport.h"

#include <glib.h>
#include <math.h>

#define FIT_MARGIN 6

ScPoint
sc_viewport_pixel_at (const ScViewport *view, ScPoint at)
{
  const ScPoint exact =
      sc_viewport_to_frame (view, (ScPoint){ floor (at.x) + 0.5, floor (at.y) + 0.5 });

  return (ScPoint){ floor (exact.x + 0.5), floor (exact.y + 0.5) };
}

ScViewport
sc_viewport_scaled (const ScViewport *view, int32_t scale)
{
  return (ScViewport){ view->zoom * scale,   view->centre,      view->width * scale,
                       view->height * scale, view->arrangement, view->only };
}

static uint32_t
within (double value, uint32_t size)
{
  return (uint32_t) CLAMP (value, 0, size);
}

static ScRegion
visible_of_panel (const ScViewport *view, const ScPanel *panel)
{
  const ScRegion block = panel->blocks[SC_SET_APART];
  ScPoint low = { INFINITY, INFINITY }, high = { -INFINITY, -INFINITY };

  for (int32_t k = 0; k < 4; k++)
    {
      ScPoint at = sc_viewport_to_picture (
          view, (ScPoint){ (k & 1) * view->width, (k >> 1) * view->height });

      if (view->arrangement != NULL)
        at = sc_panel_from_picture (view->arrangement,
                                    (uint32_t) (panel - view->arrangement->detector->panels), at);
      low = (ScPoint){ fmin (low.x, floor (at.x + 0.5)), fmin (low.y, floor (at.y + 0.5)) };
      high = (ScPoint){ fmax (high.x, ceil (at.x + 0.5)), fmax (high.y, ceil (at.y + 0.5)) };
    }
  return (ScRegion){ MAX (within (low.x, block.right), block.left),
                     MAX (within (high.x, block.right), block.left),
                     MAX (within (low.y, block.bottom), block.top),
                     MAX (within (high.y, block.bottom), block.top) };
}

ScRegion
sc_viewport_visible (const ScViewport *view, uint32_t width, uint32_t height)
{
  ScRegion all = { width, 0, height, 0 };

  if (view->only != NULL || view->arrangement == NULL)
    return visible_of_panel (
        view, view->only != NULL ? view->only
                                 : &(ScPanel){ .blocks[SC_SET_APART] = { 0, width, 0, height } });
  for (uint32_t i = 0; i < view->arrangement->detector->count; i++)
    {
      const ScRegion part = visible_of_panel (view, &view->arrangement->detector->panels[i]);

      if (part.left < part.right && part.top < part.bottom)
        all = (ScRegion){ MIN (all.left, part.left), MAX (all.right, part.right),
                          MIN (all.top, part.top), MAX (all.bottom, part.bottom) };
    }
  return all.right > 0 ? all : (ScRegion){ 0 };
}

void
sc_viewport_fit (ScViewport *view, uint32_t width, uint32_t height)
{
  const double across = (double) MAX (view->width - 2 * FIT_MARGIN, 1) / width;
  const double down = (double) MAX (view->height - 2 * FIT_MARGIN, 1) / height;

  view->zoom = fmin (fmin (across, down), SC_MAX_ZOOM);
  view->centre = (ScPoint){ (width - 1) / 2.0, (height - 1) / 2.0 };
}

void
sc_viewport_zoom_about (ScViewport *view, double zoom, ScPoint anchor)
{
  const ScPoint before = sc_viewport_to_picture (view, anchor);

  view->zoom = fmin (zoom, SC_MAX_ZOOM);

  const ScPoint after = sc_viewport_to_picture (view, anchor);
  view->centre.x += before.x - after.x;
  view->centre.y += before.y - after.y;
}

void
sc_viewport_confine (ScViewport *view, uint32_t width, uint32_t height)
{
  /* The slack lets a zoom about any point of a fitted frame keep its anchor. */
  const double slack_x = view->width / view->zoom * 0.45;
  const double slack_y = view->height / view->zoom * 0.45;

  view->centre.x = CLAMP (view->centre.x, -slack_x, width - 1 + slack_x);
  view->centre.y = CLAMP (view->centre.y, -slack_y, height - 1 + slack_y);
}
