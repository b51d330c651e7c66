#include "core/geometry.h"

#include <math.h>
#include <stddef.h>

ScGeometry
sc_geometry_unknown (void)
{
  return (ScGeometry){ NAN, NAN, NAN, NAN, NAN, NAN };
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
  *panel = (ScPanel){
    .wavelength_a = geometry->wavelength_a,
    .first_pixel = { (0.5 - geometry->beam_x_px) * geometry->pixel_x_mm,
                     (0.5 - geometry->beam_y_px) * geometry->pixel_y_mm, geometry->distance_mm },
    .step_x = { geometry->pixel_x_mm, 0, 0 },
    .step_y = { 0, geometry->pixel_y_mm, 0 },
  };
  return isfinite (panel->wavelength_a + panel->first_pixel.x + panel->first_pixel.y
                   + panel->first_pixel.z);
}

double
sc_panel_inverse_d_squared (const ScPanel *panel, double x, double y)
{
  const ScVector p = {
    panel->first_pixel.x + x * panel->step_x.x + y * panel->step_y.x,
    panel->first_pixel.y + x * panel->step_x.y + y * panel->step_y.y,
    panel->first_pixel.z + x * panel->step_x.z + y * panel->step_y.z,
  };
  const double across = p.x * p.x + p.y * p.y;
  const double length = sqrt (across + p.z * p.z);
  /* 1 − cos 2θ, in a form that doesn't cancel at small angles. */
  const double versine = p.z > 0 ? across / (length * (length + p.z)) : 1 - p.z / length;

  return 2 * versine / (panel->wavelength_a * panel->wavelength_a);
}

double
sc_geometry_resolution (const ScGeometry *geometry, double x, double y)
{
  ScPanel panel;

  return sc_geometry_panel (geometry, &panel) ? 1 / sqrt (sc_panel_inverse_d_squared (&panel, x, y))
                                              : NAN;
}
