#include "analysis/measure/profile.h"

#define MAX_SHELLS 20000

typedef struct
{
  bool has_surface;
  ScSurface surface;
  double x, y;
} Origin;

static double
radius_of (const Origin *origin, double x, double y)
{
  return sqrt (origin->has_surface
                   ? sc_surface_inverse_d_squared (&origin->surface, x, y)
                   : (x - origin->x) * (x - origin->x) + (y - origin->y) * (y - origin->y));
}

ScProfile
sc_radial_profile (const ScFrame *frame)
{
  const ScGeometry *geometry = &frame->geometry;
  Origin origin = {
    .x = isnan (geometry->beam_x_px) ? (frame->width - 1) / 2.0 : geometry->beam_x_px - 0.5,
    .y = isnan (geometry->beam_y_px) ? (frame->height - 1) / 2.0 : geometry->beam_y_px - 0.5
  };
  double farthest = 0;

  origin.has_surface = sc_geometry_surface (geometry, &origin.surface);
  for (uint32_t corner = 0; corner < 4; corner++)
    farthest = fmax (farthest, radius_of (&origin, corner & 1 ? frame->width : -1.0,
                                          corner & 2 ? frame->height : -1.0));

  const double step = fmax (origin.has_surface ? sc_surface_steepest_change (&origin.surface) : 1,
                            farthest / MAX_SHELLS);
  const uint32_t count = (uint32_t) fmin (farthest / step + 1.5, MAX_SHELLS + 1);
  g_autofree uint32_t *pixels = g_new0 (uint32_t, count);
  ScProfile profile = { .count = count,
                        .values = g_new0 (double, count),
                        .step = step,
                        .is_reciprocal = origin.has_surface,
                        .period_px = NAN,
                        .spacing_a = NAN,
                        .spacing_error_a = NAN };

  for (uint32_t y = 0; y < frame->height; y++)
    for (uint32_t x = 0; x < frame->width; x++)
      {
        const size_t index = (size_t) y * frame->width + x;
        const double shell = radius_of (&origin, x, y) / step + 0.5;

        if (frame->pixels[index] == SC_MASKED || frame->pixels[index] == SC_SATURATED
            || !(shell < count))
          continue;
        profile.values[(size_t) shell] += sc_frame_value (frame, index);
        pixels[(size_t) shell]++;
      }
  for (uint32_t i = 0; i < count; i++)
    profile.values[i] = pixels[i] > 0 ? profile.values[i] / pixels[i] : NAN;
  return profile;
}
