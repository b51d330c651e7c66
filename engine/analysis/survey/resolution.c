#include "analysis/survey/resolution.h"

#include "analysis/survey/ice-rings.h"
#include "core/ice.h"
#include "core/number.h"

#define MIN_SPOTS 10
#define QUANTILE 0.95
/* In 1/d²: half the width of a ring, and where rings begin to run into each other. */
#define REACH (2 * SC_ICE_REACH)
#define LAST_DISTINCT_RING 0.3
#define SIGMAS 4

const char *
sc_resolution_method (void)
{
  /* xgettext:no-c-format */
  return _ ("95% of the spots lie at lower resolution, leaving out sharp rings, and all ice rings "
            "if the spots crowd on any. It needs 10 spots, and noise among them flatters it.");
}

/* Whether a ring has far more spots than bands of the same width on either side of it. */
static bool
crowd_on_ice (const double *values, uint32_t count)
{
  uint32_t n_rings = 0;
  const double *rings = sc_ice_rings (&n_rings);

  for (uint32_t ring = 0; ring < n_rings && rings[ring] < LAST_DISTINCT_RING; ring++)
    {
      double on = 0;
      double beside = 0.5;

      for (uint32_t i = 0; i < count; i++)
        {
          const double distance = fabs (values[i] - rings[ring]);

          on += distance <= REACH;
          beside += (distance > REACH && distance <= 3 * REACH) / 2.0;
        }
      if (on >= MIN_SPOTS && on > 2 * beside + SIGMAS * sqrt (beside))
        return true;
    }
  return false;
}

double
sc_estimate_resolution (const ScFrame *frame, const ScSpotList *list, const ScSharpRings *rings)
{
  g_autofree double *values = g_new (double, list->n_spots + 1);
  uint32_t count = 0;
  uint32_t kept = 0;

  for (uint32_t i = 0; i < list->n_spots; i++)
    {
      values[count] = 1 / (list->spots[i].d_a * list->spots[i].d_a);
      count += isfinite (values[count]) != 0;
    }

  const bool has_ice = crowd_on_ice (values, count);

  for (const ScSpot *spot = list->spots; spot < list->spots + list->n_spots; spot++)
    {
      values[kept] = 1 / (spot->d_a * spot->d_a);
      kept += isfinite (values[kept]) && !sc_is_on_sharp_ring (rings, frame, spot)
              && (!has_ice || sc_distance_from_ice (values[kept]) > REACH);
    }
  if (kept < MIN_SPOTS)
    return NAN;
  sc_sort_numbers (values, kept);
  return 1 / sqrt (values[(size_t) (QUANTILE * (kept - 1))]);
}
