/* The one transform between a frame and the screen, for the picture, the pointer and the marks. */
#pragma once

#include "core/pixel.h"

#define SC_MIN_ZOOM 1e-5
#define SC_MAX_ZOOM 128.0

typedef struct
{
  double x, y;
} ScPoint;

/* Frame positions have the first pixel's centre at (0, 0); view positions have the view's corner
 * there. */
typedef struct
{
  double zoom;    /* view units a frame pixel */
  ScPoint centre; /* the frame position in the middle of the view */
  int32_t width, height;
} ScViewport;

static inline ScPoint
sc_viewport_to_view (const ScViewport *view, ScPoint at)
{
  return (ScPoint){ (at.x - view->centre.x) * view->zoom + view->width / 2.0,
                    (at.y - view->centre.y) * view->zoom + view->height / 2.0 };
}

static inline ScPoint
sc_viewport_to_frame (const ScViewport *view, ScPoint at)
{
  return (ScPoint){ (at.x - view->width / 2.0) / view->zoom + view->centre.x,
                    (at.y - view->height / 2.0) / view->zoom + view->centre.y };
}

/* The frame pixel under the centre of the screen pixel that holds @at; it may lie outside the
 * frame. */
ScPoint sc_viewport_pixel_at (const ScViewport *view, ScPoint at);

/* The same view in device pixels. */
ScViewport sc_viewport_scaled (const ScViewport *view, int32_t scale);

/* The pixels of a frame that show, at least in part. */
ScRegion sc_viewport_visible (const ScViewport *view, uint32_t width, uint32_t height);

void sc_viewport_fit (ScViewport *view, uint32_t width, uint32_t height);

/* Keeps what is at view position @anchor there. */
void sc_viewport_zoom_about (ScViewport *view, double zoom, ScPoint anchor);

/* Keeps some of the frame in view. */
void sc_viewport_confine (ScViewport *view, uint32_t width, uint32_t height);
