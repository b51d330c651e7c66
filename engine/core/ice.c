#include "core/ice.h"

#include "core/number.h"

#include <math.h>

#define MAX_INDEX 10

static double rings[MAX_INDEX * MAX_INDEX * MAX_INDEX];
static uint32_t n_rings;

static void *
list_rings (G_GNUC_UNUSED void *unused)
{
  for (int32_t h = 0; h < MAX_INDEX; h++)
    for (int32_t k = 0; k <= h; k++)
      for (int32_t l = 0; l < MAX_INDEX; l++)
        {
          const double s = 4 * (h * h + h * k + k * k) / (3 * SC_ICE_A * SC_ICE_A)
                           + l * l / (SC_ICE_C * SC_ICE_C);
          const bool is_absent = h == k && l % 2 != 0;

          if (s > 0 && s <= 1 / (SC_ICE_D_MIN * SC_ICE_D_MIN) && !is_absent)
            rings[n_rings++] = s;
        }
  sc_sort_numbers (rings, n_rings);
  return NULL;
}

const double *
sc_ice_rings (uint32_t *count)
{
  static GOnce once = G_ONCE_INIT;

  g_once (&once, list_rings, NULL);
  *count = n_rings;
  return rings;
}

double
sc_distance_from_ice (double inverse_d_squared)
{
  uint32_t count = 0;
  const double *all = sc_ice_rings (&count);
  uint32_t low = 0;

  for (uint32_t high = count - 1; low < high;)
    {
      const uint32_t middle = (low + high) / 2;

      if (2 * inverse_d_squared > all[middle] + all[middle + 1])
        low = middle + 1;
      else
        high = middle;
    }
  return fabs (all[low] - inverse_d_squared);
}
