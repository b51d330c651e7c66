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
  return (ScViewport){ view->zoom * scale, view->centre, view->width * scale,
                       view->height * scale };
}

static uint32_t
within (double value, uint32_t size)
{
  return (uint32_t) CLAMP (value, 0, size);
}

ScRegion
sc_viewport_visible (const ScViewport *view, uint32_t width, uint32_t height)
{
  const ScPoint first = sc_viewport_to_frame (view, (ScPoint){ 0, 0 });
  const ScPoint last = sc_viewport_to_frame (view, (ScPoint){ view->width, view->height });

  return (ScRegion){ within (floor (first.x + 0.5), width), within (ceil (last.x + 0.5), width),
                     within (floor (first.y + 0.5), height), within (ceil (last.y + 0.5), height) };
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
  const ScPoint before = sc_viewport_to_frame (view, anchor);

  view->zoom = fmin (zoom, SC_MAX_ZOOM);

  const ScPoint after = sc_viewport_to_frame (view, anchor);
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
