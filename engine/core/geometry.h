/* Where a flat detector's pixels lie. Every resolution shown or applied comes from here. */
#pragma once

#include "core/vector.h"

#include <stdbool.h>

/* Vectors are in the laboratory: the sample is at the origin and the beam runs along +z. */

/* Numbers are as the file states them, and NAN where it doesn't. The beam position counts from
 * the first pixel's outer corner, so pixel (x, y) lies (x + 0.5 − beam_x, y + 0.5 − beam_y) from
 * it. */
typedef struct
{
  double wavelength_a;
  double distance_mm;
  double pixel_x_mm, pixel_y_mm;
  double beam_x_px, beam_y_px;

  /* The detector's attitude: the directions of its rows and columns, and where its "beam" position
   * lies, in units of the distance. Square to the beam these are x, y and z. */
  ScVector fast, slow, anchor;

  /* Why one flat panel cannot stand for the detector (static, translated), or NULL. */
  const char *unmodelled;
} ScGeometry;

/* A geometry reduced to what resolution needs. */
typedef struct
{
  double wavelength_a;
  ScVector first_pixel; /* the centre of pixel (0, 0), in mm */
  ScVector step_x, step_y;
} ScPanel;

ScGeometry sc_geometry_unknown (void);

/* Turns placeholders (zero or negative lengths, a beam at exactly 0, 0) into NAN. */
void sc_geometry_drop_placeholders (ScGeometry *geometry);

/* Turns the detector about the sample, around the axis that its rows run along. A positive angle
 * moves the direct beam towards later rows. */
void sc_geometry_swing (ScGeometry *geometry, double radians);

/* Takes the attitude from a panel whose first pixel has its outer corner at @corner (mm), and
 * from that the distance and beam position if they are missing. A panel square to the beam adds
 * nothing to values that are stated. */
void sc_geometry_place (ScGeometry *geometry, ScVector corner, ScVector fast, ScVector slow);

/* The angle between the detector's normal and the beam, in degrees. */
double sc_geometry_tilt (const ScGeometry *geometry);

/* False if the geometry gives no resolution. */
bool sc_geometry_panel (const ScGeometry *geometry, ScPanel *panel);

/* 1/d² in Å⁻² at a position in pixels, with the first pixel's centre at (0, 0). */
double sc_panel_inverse_d_squared (const ScPanel *panel, double x, double y);

/* Where the ring of a given 1/d² crosses the panel's plane, @azimuth radians round the beam. False
 * if it doesn't. */
bool sc_panel_ring_point (const ScPanel *panel, double inverse_d_squared, double azimuth, double *x,
                          double *y);

/* Resolution in Å; NAN without geometry, and infinite on the beam. */
double sc_geometry_resolution (const ScGeometry *geometry, double x, double y);

bool sc_panel_equal (const ScPanel *a, const ScPanel *b);
/* The most that 1/d can change from one pixel of a row to the next. */
double sc_panel_steepest_change (const ScPanel *panel);
/* The place in reciprocal space, in Å⁻¹, that scatters to a position. Its length is 1/d. */
ScVector sc_panel_scattering_vector (const ScPanel *panel, double x, double y);
