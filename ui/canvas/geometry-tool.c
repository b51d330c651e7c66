/* Dragging the beam centre and the rings. */
#include "canvas/tools.h"
#include "core/number.h"
#include "render/rings.h"

/* In screen pixels. */
#define GRIP_REACH 6

/* In frame pixels, straight out from the beam. */
static double
distance_to_ring (const ScSurface *surface, double inverse_d_squared, ScPoint at)
{
  const ScVector scattered = sc_surface_scattering_vector (surface, at.x, at.y);
  ScPoint on;

  return sc_surface_ring_point (surface, inverse_d_squared, atan2 (scattered.y, scattered.x), &on.x,
                                &on.y)
             ? hypot (on.x - at.x, on.y - at.y)
             : INFINITY;
}

/* Anywhere but on a ring, it takes the beam centre. */
void
sc_tools_grip (ScTools *tools)
{
  const ScScene scene = sc_models_scene (tools->models);
  const ScRings rings = sc_scene_rings (&scene);
  double ice[SC_MAX_ICE_RINGS];
  const uint32_t n_ice = sc_scene_ice_rings (&scene, ice);
  double nearest = GRIP_REACH / tools->zoom;
  ScSurface surface;

  tools->geometry = *scene.geometry;
  tools->grip = SC_GRIP_BEAM;
  for (uint32_t i = 0; i < rings.count + n_ice && sc_geometry_surface (scene.geometry, &surface);
       i++)
    {
      const double s = i < rings.count ? 1 / (rings.d[i] * rings.d[i]) : ice[i - rings.count];

      if (distance_to_ring (&surface, s, tools->start) < nearest)
        {
          nearest = distance_to_ring (&surface, s, tools->start);
          tools->grip = i < rings.count ? SC_GRIP_RING : SC_GRIP_ICE;
          tools->ring = i;
          tools->ice = s;
        }
    }
}

static double
tan_two_theta (double wavelength, double inverse_d_squared)
{
  return tan (2 * asin (wavelength * sqrt (inverse_d_squared) / 2));
}

/* One step is exact for a detector square to the beam. */
static void
fit_distance (ScGeometry *geometry, double inverse_d_squared, ScPoint at)
{
  for (uint32_t step = 0; step < 8; step++)
    {
      const double d = sc_geometry_resolution (geometry, at.x, at.y);
      const double factor = tan_two_theta (geometry->wavelength_a, 1 / (d * d))
                            / tan_two_theta (geometry->wavelength_a, inverse_d_squared);

      if (factor > 0.01 && factor < 100)
        geometry->distance_mm = sc_round_to_digits (geometry->distance_mm * factor, 5);
    }
}

void
sc_tools_drag_geometry (ScTools *tools, ScPoint at)
{
  const ScScene scene = sc_models_scene (tools->models);
  const bool has_beam = !isnan (tools->geometry.beam_x_px + tools->geometry.beam_y_px);
  ScGeometry geometry = tools->geometry;
  ScRings rings = sc_scene_rings (&scene);

  if (tools->grip == SC_GRIP_RING && tools->ring < rings.count)
    {
      rings.d[tools->ring] = sc_round_to_digits (
          fmin (sc_geometry_resolution (&geometry, at.x, at.y), SC_UP_TO_THE_BEAM_A), 3);
      sc_display_set_rings (tools->models->display, rings);
      return;
    }
  if (tools->grip == SC_GRIP_ICE)
    fit_distance (&geometry, tools->ice, at);
  else
    {
      geometry.beam_x_px =
          round (100 * (has_beam ? geometry.beam_x_px + at.x - tools->start.x : at.x + 0.5)) / 100;
      geometry.beam_y_px =
          round (100 * (has_beam ? geometry.beam_y_px + at.y - tools->start.y : at.y + 0.5)) / 100;
    }
  sc_display_preview_geometry (tools->models->display, &geometry);
}
