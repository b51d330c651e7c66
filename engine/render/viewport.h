/* The one transform between a frame and the screen, for the picture, the pointer and the marks. */
#pragma once

#include "core/arrangement.h"

#define SC_MIN_ZOOM 1e-5
#define SC_MAX_ZOOM 128.0

/* Frame positions have the first pixel's centre at (0, 0); view positions have the view's corner
 * there. */
typedef struct
{
  double zoom;    /* view units a frame pixel */
  ScPoint centre; /* the position in the middle of the view, in the picture */
  int32_t width, height;
  const ScArrangement *arrangement; /* NULL where the frame is its own picture */
  const ScPanel *only;              /* the one panel that counts as visible, or NULL */
} ScViewport;

static inline ScPoint
sc_picture_to_view (const ScViewport *view, ScPoint at)
{
  return (ScPoint){ (at.x - view->centre.x) * view->zoom + view->width / 2.0,
                    (at.y - view->centre.y) * view->zoom + view->height / 2.0 };
}

static inline ScPoint
sc_viewport_to_picture (const ScViewport *view, ScPoint at)
{
  return (ScPoint){ (at.x - view->width / 2.0) / view->zoom + view->centre.x,
                    (at.y - view->height / 2.0) / view->zoom + view->centre.y };
}

static inline ScPoint
sc_viewport_to_view (const ScViewport *view, ScPoint at)
{
  return sc_picture_to_view (view, view->arrangement != NULL ? sc_to_picture (view->arrangement, at)
                                                             : at);
}

static inline ScPoint
sc_viewport_to_frame (const ScViewport *view, ScPoint at)
{
  return sc_from_picture (view->arrangement, sc_viewport_to_picture (view, at));
}

/* The frame pixel under the centre of the screen pixel that holds @at; it may lie outside the
 * frame. */
ScPoint sc_viewport_pixel_at (const ScViewport *view, ScPoint at);

/* The same view in device pixels. */
ScViewport sc_viewport_scaled (const ScViewport *view, int32_t scale);

/* A rectangle around the pixels of a frame that show, at least in part. */
ScRegion sc_viewport_visible (const ScViewport *view, uint32_t width, uint32_t height);

/* These take the size of the picture. */
void sc_viewport_fit (ScViewport *view, uint32_t width, uint32_t height);

/* Keeps what is at view position @anchor there. */
void sc_viewport_zoom_about (ScViewport *view, double zoom, ScPoint anchor);

/* Keeps some of the frame in view. */
void sc_viewport_confine (ScViewport *view, uint32_t width, uint32_t height);
