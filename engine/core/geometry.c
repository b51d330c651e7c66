#include "core/geometry.h"

#include "core/number.h"
#include <stddef.h>

#define SQUARE_DEGREES 1e-4
#define DERIVED_DIGITS 9

ScGeometry
sc_geometry_unknown (void)
{
  return (ScGeometry){ NAN, NAN, NAN, NAN, NAN, NAN, { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 }, NULL };
}

void
sc_geometry_swing (ScGeometry *geometry, double radians)
{
  if (!isfinite (radians) || radians == 0)
    return;
  geometry->slow = sc_vector_rotate (geometry->slow, geometry->fast, radians);
  geometry->anchor = sc_vector_rotate (geometry->anchor, geometry->fast, radians);
}

double
sc_geometry_tilt (const ScGeometry *geometry)
{
  const ScVector normal = sc_vector_cross (geometry->fast, geometry->slow);

  return atan2 (hypot (normal.x, normal.y), fabs (normal.z)) * 180 / M_PI;
}

/* Where the beam meets the panel; failing that, the foot of the normal from the sample. */
static ScVector
natural_anchor (ScVector corner, ScVector normal)
{
  const double height = sc_vector_dot (corner, normal);

  return height * normal.z > 0 && fabs (normal.z) > 0.1 ? (ScVector){ 0, 0, height / normal.z }
                                                        : sc_vector_scale (normal, height);
}

void
sc_geometry_place (ScGeometry *geometry, ScVector corner, ScVector fast, ScVector slow)
{
  ScGeometry placed = *geometry;

  placed.fast = sc_vector_unit (fast);
  placed.slow = sc_vector_unit (slow);

  const ScVector normal = sc_vector_unit (sc_vector_cross (placed.fast, placed.slow));
  const ScVector natural = natural_anchor (corner, normal);
  const ScVector offset = sc_vector_add (natural, -1, corner);
  if (!(sc_vector_length (natural) > 0))
    return;
  if (isnan (placed.distance_mm))
    placed.distance_mm = sc_round_to_digits (sc_vector_length (natural), DERIVED_DIGITS);
  if (isnan (placed.beam_x_px))
    {
      placed.beam_x_px = sc_round_to_digits (
          sc_vector_dot (offset, placed.fast) / placed.pixel_x_mm, DERIVED_DIGITS);
      placed.beam_y_px = sc_round_to_digits (
          sc_vector_dot (offset, placed.slow) / placed.pixel_y_mm, DERIVED_DIGITS);
    }
  if (sc_geometry_tilt (&placed) > SQUARE_DEGREES)
    {
      const ScVector along_row =
          sc_vector_add (corner, placed.beam_x_px * placed.pixel_x_mm, placed.fast);

      placed.anchor = sc_vector_scale (
          sc_vector_add (along_row, placed.beam_y_px * placed.pixel_y_mm, placed.slow),
          1 / placed.distance_mm);
    }
  else
    {
      placed.fast = geometry->fast;
      placed.slow = geometry->slow;
    }
  *geometry = placed;
}

void
sc_geometry_drop_placeholders (ScGeometry *geometry)
{
  double *const lengths[] = { &geometry->wavelength_a, &geometry->distance_mm,
                              &geometry->pixel_x_mm, &geometry->pixel_y_mm };

  for (size_t i = 0; i < sizeof lengths / sizeof lengths[0]; i++)
    if (!isfinite (*lengths[i]) || *lengths[i] <= 0)
      *lengths[i] = NAN;
  if (isnan (geometry->pixel_y_mm))
    geometry->pixel_y_mm = geometry->pixel_x_mm;
  if (!isfinite (geometry->beam_x_px) || !isfinite (geometry->beam_y_px)
      || (geometry->beam_x_px == 0 && geometry->beam_y_px == 0))
    geometry->beam_x_px = geometry->beam_y_px = NAN;
}

bool
sc_geometry_panel (const ScGeometry *geometry, ScPanel *panel)
{
  panel->wavelength_a = geometry->wavelength_a;
  panel->step_x = sc_vector_scale (geometry->fast, geometry->pixel_x_mm);
  panel->step_y = sc_vector_scale (geometry->slow, geometry->pixel_y_mm);
  panel->first_pixel = sc_vector_scale (geometry->anchor, geometry->distance_mm);
  panel->first_pixel = sc_vector_add (panel->first_pixel, 0.5 - geometry->beam_x_px, panel->step_x);
  panel->first_pixel = sc_vector_add (panel->first_pixel, 0.5 - geometry->beam_y_px, panel->step_y);
  return geometry->unmodelled == NULL
         && isfinite (panel->wavelength_a + sc_vector_length (panel->first_pixel));
}

double
sc_panel_inverse_d_squared (const ScPanel *panel, double x, double y)
{
  const ScVector p =
      sc_vector_add (sc_vector_add (panel->first_pixel, x, panel->step_x), y, panel->step_y);
  const double across = p.x * p.x + p.y * p.y;
  const double length = sqrt (across + p.z * p.z);
  /* 1 − cos 2θ, in a form that doesn't cancel at small angles. */
  const double versine = p.z > 0 ? across / (length * (length + p.z)) : 1 - p.z / length;

  return 2 * versine / (panel->wavelength_a * panel->wavelength_a);
}

bool
sc_panel_ring_point (const ScPanel *panel, double inverse_d_squared, double azimuth, double *x,
                     double *y)
{
  const double cosine = 1 - inverse_d_squared * panel->wavelength_a * panel->wavelength_a / 2;
  const double sine = sqrt (1 - cosine * cosine);
  const ScVector ray = { sine * cos (azimuth), sine * sin (azimuth), cosine };
  const ScVector normal = sc_vector_cross (panel->step_x, panel->step_y);
  const double length = sc_vector_dot (panel->first_pixel, normal) / sc_vector_dot (ray, normal);
  const ScVector offset = sc_vector_add (sc_vector_scale (ray, length), -1, panel->first_pixel);

  *x = sc_vector_dot (sc_vector_cross (offset, panel->step_y), normal)
       / sc_vector_dot (normal, normal);
  *y = sc_vector_dot (sc_vector_cross (panel->step_x, offset), normal)
       / sc_vector_dot (normal, normal);
  return length > 0 && isfinite (length);
}

double
sc_geometry_resolution (const ScGeometry *geometry, double x, double y)
{
  ScPanel panel;

  return sc_geometry_panel (geometry, &panel) ? 1 / sqrt (sc_panel_inverse_d_squared (&panel, x, y))
                                              : NAN;
}

double
sc_panel_steepest_change (const ScPanel *panel)
{
  const ScVector normal = sc_vector_unit (sc_vector_cross (panel->step_x, panel->step_y));
  const double nearest = fabs (sc_vector_dot (panel->first_pixel, normal));

  return sc_vector_length (panel->step_x) / nearest / panel->wavelength_a;
}

static bool
same_vector (ScVector a, ScVector b)
{
  return a.x == b.x && a.y == b.y && a.z == b.z;
}

bool
sc_panel_equal (const ScPanel *a, const ScPanel *b)
{
  return a->wavelength_a == b->wavelength_a && same_vector (a->first_pixel, b->first_pixel)
         && same_vector (a->step_x, b->step_x) && same_vector (a->step_y, b->step_y);
}

ScVector
sc_panel_scattering_vector (const ScPanel *panel, double x, double y)
{
  const ScVector p =
      sc_vector_add (sc_vector_add (panel->first_pixel, x, panel->step_x), y, panel->step_y);

  return sc_vector_scale (sc_vector_add (sc_vector_unit (p), -1, (ScVector){ 0, 0, 1 }),
                          1 / panel->wavelength_a);
}
