#include "algorithms/spots/resolution-mask.h"

#include "core/ice.h"
#include "core/parallel.h"

#include <math.h>

static bool
is_allowed (const ScResolutionMask *cache, double inverse_d_squared)
{
  return inverse_d_squared >= cache->lowest && inverse_d_squared <= cache->highest
         && (cache->ice_reach < 0 || sc_distance_from_ice (inverse_d_squared) > cache->ice_reach);
}

/* A word far from every limit is decided by its middle pixel. */
static void
fill_row (uint32_t y, void *data)
{
  const ScResolutionMask *cache = data;
  const double margin = 33 * sc_panel_steepest_change (&cache->panel);
  const double lowest = sqrt (cache->lowest);
  const double highest = sqrt (cache->highest);

  for (uint32_t word = 0; word < cache->mask->stride; word++)
    {
      const uint32_t count = MIN (64, cache->mask->width - word * 64);
      const double middle = sqrt (sc_panel_inverse_d_squared (&cache->panel, word * 64 + 32, y));
      uint64_t bits = 0;

      if (middle - margin > lowest && middle + margin < highest
          && (cache->ice_reach < 0
              || sc_distance_from_ice (middle * middle)
                     > cache->ice_reach + margin * (2 * middle + margin)))
        bits = UINT64_MAX >> (64 - count);
      else if (!(middle + margin < lowest || middle - margin > highest))
        for (uint32_t bit = 0; bit < count; bit++)
          {
            const double here = sc_panel_inverse_d_squared (&cache->panel, word * 64 + bit, y);

            bits |= (uint64_t) is_allowed (cache, here) << bit;
          }
      sc_mask_row (cache->mask, y)[word] = bits;
    }
}

bool
sc_resolution_mask_update (ScResolutionMask *cache, const ScFrame *frame,
                           const ScSettings *settings, uint32_t threads, GError **error)
{
  const double d_min = sc_settings_get (settings, "d_min");
  const double d_max = sc_settings_get (settings, "d_max");
  ScResolutionMask wanted = {
    .lowest = isnan (d_max) ? 0 : 1 / (d_max * d_max),
    .highest = isnan (d_min) ? INFINITY : 1 / (d_min * d_min),
    .ice_reach = sc_settings_get (settings, "exclude_ice") > 0
                     ? sc_settings_get (settings, "ice_width") / 2
                     : -1,
  };

  if (isnan (d_min) && isnan (d_max) && wanted.ice_reach < 0)
    {
      sc_resolution_mask_clear (cache);
      return true;
    }
  if (!sc_geometry_panel (&frame->geometry, &wanted.panel))
    return sc_fail (error, SC_ERROR_ARGUMENT,
                    _ ("%s needs the wavelength, distance, pixel size and beam centre of a flat "
                       "detector, which this frame lacks"),
                    !isnan (d_min)   ? "d_min"
                    : !isnan (d_max) ? "d_max"
                                     : "exclude_ice");
  if (cache->mask != NULL && cache->mask->width == frame->width
      && cache->mask->height == frame->height && cache->lowest == wanted.lowest
      && cache->highest == wanted.highest && cache->ice_reach == wanted.ice_reach
      && sc_panel_equal (&cache->panel, &wanted.panel))
    return true;

  wanted.mask = sc_mask_new (frame->width, frame->height);
  sc_parallel_for (frame->height, threads, fill_row, &wanted);
  sc_resolution_mask_clear (cache);
  *cache = wanted;
  return true;
}

void
sc_resolution_mask_clear (ScResolutionMask *cache)
{
  g_clear_pointer (&cache->mask, sc_mask_unref);
}

const char *
sc_resolution_filter (const ScSettings *settings, double d)
{
  return d < sc_settings_get (settings, "d_min")   ? "d_min"
         : d > sc_settings_get (settings, "d_max") ? "d_max"
                                                   : "exclude_ice";
}
