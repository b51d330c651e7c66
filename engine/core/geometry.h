/* Where a detector's pixels lie. Every resolution shown or applied comes from here.
 *
 * Vectors are in the laboratory: the sample is at the origin, the beam runs along +z, and y points
 * down. */
#pragma once

#include "core/detector.h"
#include "core/header.h"

/* How the sample turned during a frame. The start is NAN if nothing says, and a still has no width.
 */
typedef struct
{
  double start_deg, width_deg;
  ScVector axis;
} ScRotation;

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

  /* Why the pixels' places are not known (static, translated), or NULL. */
  const char *unmodelled;
  ScRotation rotation;

  /* NULL for one flat panel. Otherwise all of the above is that of its @beam_panel, the nearest to
   * the beam, and the other panels move along with that one. */
  const ScDetector *detector;
  uint32_t beam_panel;
  ScLayout layout; /* that positions are given in */
} ScGeometry;

/* A geometry reduced to what resolution needs. */
typedef struct
{
  double wavelength_a;
  ScVector first_pixel; /* the centre of pixel (0, 0), in mm */
  ScVector step_x, step_y;

  /* Unless this is NULL, the above is only its beam panel, and all panels lie @shift from their
   * places. */
  const ScDetector *detector;
  ScLayout layout;
  ScVector shift;
} ScSurface;

/* From DIALS's and imgCIF's axes, and equally back to them. */
static inline ScVector
sc_from_dials (ScVector v)
{
  return (ScVector){ v.x, 0 - v.y, 0 - v.z };
}

/* Likewise for NeXus, CXI and CrystFEL. */
static inline ScVector
sc_from_nexus (ScVector v)
{
  return (ScVector){ 0 - v.x, 0 - v.y, v.z };
}

ScGeometry sc_geometry_unknown (void);

static inline bool
sc_rotation_turns (ScRotation rotation)
{
  return isfinite (rotation.start_deg) && fabs (rotation.width_deg) > 0;
}

/* Turns placeholders (zero or negative lengths, a beam at exactly 0, 0) into NAN. */
void sc_geometry_drop_placeholders (ScGeometry *geometry);

/* Turns the detector about the sample. About its rows, a positive angle moves the direct beam
 * towards later rows. */
void sc_geometry_swing (ScGeometry *geometry, ScVector axis, double radians);

/* Takes the attitude, the distance along the beam and the beam position from a panel whose first
 * pixel has its outer corner at @corner (mm). The pixel size is set already. False, and no change,
 * if no panel can lie so. */
bool sc_geometry_place (ScGeometry *geometry, ScVector corner, ScVector fast, ScVector slow);

/* The same for a file's chain of axes, with steps of one pixel. It outranks the stated distance and
 * beam position unless it is impossible. @header, which may be NULL, is told of a disagreement. */
void sc_geometry_follow_axes (ScGeometry *geometry, const ScPanel *panel, ScHeader *header);

/* Takes everything but the wavelength and the rotation from @detector. One panel that is the whole
 * frame makes an ordinary flat geometry. */
void sc_geometry_set_detector (ScGeometry *geometry, const ScDetector *detector);
/* Describes the same detector by another distance and beam position. */
void sc_geometry_restate (ScGeometry *geometry, double distance_mm, double beam_x_px,
                          double beam_y_px);
void sc_geometry_shift (ScGeometry *geometry, ScVector by_mm);
void sc_geometry_set_layout (ScGeometry *geometry, ScLayout layout);

static inline uint32_t
sc_geometry_panels (const ScGeometry *geometry)
{
  return geometry->detector != NULL ? geometry->detector->count : 1;
}

/* The flat geometry of the panel at a position, for positions in the same frame. */
ScGeometry sc_geometry_flat_at (const ScGeometry *geometry, double x, double y);

/* The angle between the detector's normal and the beam, in degrees. */
double sc_geometry_tilt (const ScGeometry *geometry);

/* False if the geometry gives no resolution. */
bool sc_geometry_surface (const ScGeometry *geometry, ScSurface *surface);

/* Resolution in Å; NAN without geometry, and infinite on the beam. */
double sc_geometry_resolution (const ScGeometry *geometry, double x, double y);

/* Here and below, positions are in the frame's pixels, with the first one's centre at (0, 0). */

static inline uint32_t
sc_surface_panels (const ScSurface *surface)
{
  return surface->detector != NULL ? surface->detector->count : 1;
}

/* A panel's pixels in a frame of that size. */
static inline ScRegion
sc_surface_block (const ScSurface *surface, uint32_t panel, uint32_t width, uint32_t height)
{
  return surface->detector != NULL ? surface->detector->panels[panel].blocks[surface->layout]
                                   : (ScRegion){ 0, width, 0, height };
}

/* One panel alone, continued beyond its edges. */
ScSurface sc_surface_of_panel (const ScSurface *surface, uint32_t panel);

/* In the laboratory, in mm. */
ScVector sc_surface_position (const ScSurface *surface, double x, double y);

/* 1/d² in Å⁻², of a place in the laboratory and of a position. */
double sc_inverse_d_squared (ScVector place, double wavelength_a);
double sc_surface_inverse_d_squared (const ScSurface *surface, double x, double y);

/* The place in reciprocal space, in Å⁻¹, that scatters to a position. Its length is 1/d. */
ScVector sc_surface_scattering_vector (const ScSurface *surface, double x, double y);

bool sc_surface_equal (const ScSurface *a, const ScSurface *b);

/* The rest take the surface for one plane: of several panels, the beam panel. */

/* Where a ray from the sample meets it. False if it doesn't. */
bool sc_surface_meet (const ScSurface *surface, ScVector ray, double *x, double *y);

/* The same for the ring of a given 1/d², @azimuth radians round the beam. */
bool sc_surface_ring_point (const ScSurface *surface, double inverse_d_squared, double azimuth,
                            double *x, double *y);

/* The most that 1/d can change from one pixel of a row to the next. */
double sc_surface_steepest_change (const ScSurface *surface);
