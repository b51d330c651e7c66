/* From shapes to pixels. */
#pragma once

#include "analysis/prepare/shapes.h"

/* Sets the shape's pixels. A band sets none without a @panel. */
void sc_shape_fill (ScShape shape, const ScSurface *surface, ScMask *mask);

/* A rectangle's pixels within a frame; it may have none. */
ScRegion sc_rectangle_pixels (const double *corners, uint32_t width, uint32_t height);

/* A polygon's edge from corner @edge to the next. */
typedef struct
{
  double x;
  uint32_t edge;
} ScCrossing;

/* Where the edges cross height @y, from left to right, so that each pair bounds a part of the
 * inside. @crossings has room for SC_MAX_CORNERS. */
uint32_t sc_polygon_crossings (ScShape polygon, double y, ScCrossing *crossings);
double sc_polygon_edge_x (ScShape polygon, uint32_t edge, double y);
