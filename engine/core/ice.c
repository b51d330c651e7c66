#include "core/ice.h"

#include "core/number.h"

#include <math.h>

/* Rings run into each other long before this, in Å⁻². */
#define FINEST 100

GArray *
sc_ice_rings_up_to (double inverse_d_squared)
{
  const double most = fmin (inverse_d_squared, FINEST);
  GArray *rings = g_array_new (FALSE, FALSE, sizeof (double));

  for (int32_t h = 0; h <= SC_ICE_A * sqrt (most); h++)
    for (int32_t k = 0; k <= h; k++)
      for (int32_t l = 0; l <= SC_ICE_C * sqrt (most); l++)
        {
          const double s = 4 * (h * h + h * k + k * k) / (3 * SC_ICE_A * SC_ICE_A)
                           + l * l / (SC_ICE_C * SC_ICE_C);
          const bool is_absent = h == k && l % 2 != 0;

          if (s > 0 && s <= most && !is_absent)
            g_array_append_val (rings, s);
        }
  if (rings->len > 0)
    sc_sort_numbers ((double *) rings->data, rings->len);
  return rings;
}

static void *
list_rings (G_GNUC_UNUSED void *unused)
{
  return sc_ice_rings_up_to (1 / (SC_ICE_D_MIN * SC_ICE_D_MIN));
}

const double *
sc_ice_rings (uint32_t *count)
{
  static GOnce once = G_ONCE_INIT;
  const GArray *rings = g_once (&once, list_rings, NULL);

  *count = rings->len;
  return (const double *) rings->data;
}

double
sc_distance_from_rings (const double *rings, uint32_t count, double inverse_d_squared)
{
  uint32_t low = 0;

  if (count == 0)
    return INFINITY;
  for (uint32_t high = count - 1; low < high;)
    {
      const uint32_t middle = (low + high) / 2;

      if (2 * inverse_d_squared > rings[middle] + rings[middle + 1])
        low = middle + 1;
      else
        high = middle;
    }
  return fabs (rings[low] - inverse_d_squared);
}

double
sc_distance_from_ice (double inverse_d_squared)
{
  uint32_t count = 0;
  const double *all = sc_ice_rings (&count);

  return sc_distance_from_rings (all, count, inverse_d_squared);
}
