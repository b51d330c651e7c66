/* Picking, moving and resizing one shape of a mask. Positions are on the detector. */
#pragma once

#include "analysis/prepare/shapes.h"
#include "core/arrangement.h"

/* Whether it covers a position of resolution @d. Single pixels cannot be picked. */
bool sc_shape_contains (ScShape shape, double x, double y, double d);

/* The places by which it is resized: corners, or four points of a circle's rim. */
uint32_t sc_shape_count_handles (ScShape shape);
void sc_shape_handle (ScShape shape, uint32_t handle, double *x, double *y);

/* These write the shape's new @numbers, snapped as a drawn one's are. */
void sc_shape_move (ScShape shape, double dx, double dy, double *numbers);
void sc_shape_move_handle (ScShape shape, uint32_t handle, double x, double y, double *numbers);

/* The stored pixels under a shape that was drawn on a picture of panels, as the numbers of
 * SC_SHAPE_PIXELS. */
GArray *sc_shape_runs_on_panels (ScShape shape, const ScArrangement *arrangement);
