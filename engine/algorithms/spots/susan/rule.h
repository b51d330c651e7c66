/* SUSAN's response and corners, for the tuned engine and the kernels. docs/algorithms.md defines
 * them. */
#pragma once

#include "core/pixel.h"

#include <math.h>

#define SC_SUSAN_ONE (1U << 24)
#define SC_SUSAN_MAX_RADIUS 9

typedef struct
{
  int32_t radius;
  uint32_t edge;
  uint32_t limit; /* g, in units of 1 / SC_SUSAN_ONE */
  uint32_t most_corners;
  double t;
  bool takes_negatives; /* the frame is not of whole counts */
  /* For each row of the mask from the middle one outwards, how far it reaches to either side. */
  uint8_t reach[SC_SUSAN_MAX_RADIUS];
} ScSusanParams;

/* The weight of each difference, up to a last that is 0. */
typedef struct
{
  const uint32_t *weights;
  uint32_t last;
} ScSusanTable;

/* A weight rounds to 0 from 1.61 t on. */
static inline uint32_t
sc_susan_count_weights (double t)
{
  return (uint32_t) (1.61 * t) + 2;
}

/* Always on the host, since a device's exp() may round another way. */
static inline void
sc_susan_fill_weights (double t, uint32_t *weights)
{
  const uint32_t last = sc_susan_count_weights (t) - 1;

  for (uint32_t d = 0; d < last; d++)
    {
      const double squared = d / t * (d / t);

      weights[d] = (uint32_t) lround (SC_SUSAN_ONE * exp (-squared * squared * squared));
    }
  weights[last] = 0;
}

SC_SHARED_CODE uint32_t
sc_susan_distance (int32_t a, int32_t b)
{
  return a > b ? (uint32_t) a - (uint32_t) b : (uint32_t) b - (uint32_t) a;
}

SC_SHARED_CODE bool
sc_susan_is_valid (const ScSusanParams *params, int32_t value)
{
  return params->takes_negatives ? value != SC_MASKED : value >= 0;
}

/* Whether the pixel is at least @margin further in than the edge. */
SC_SHARED_CODE bool
sc_susan_is_inside (const ScSusanParams *params, uint32_t margin, uint32_t x, uint32_t y,
                    uint32_t width, uint32_t height)
{
  const uint32_t rim = params->edge + margin;

  return x >= rim && y >= rim && x + rim < width && y + rim < height;
}

/* It means nothing if the mask holds an invalid pixel, which only a corner is checked for. So a
 * flat place is done after a few rows. */
SC_SHARED_CODE uint32_t
sc_susan_response (const ScSusanParams *params, ScSusanTable table, const int32_t *at,
                   int64_t pitch)
{
  uint32_t area = 0;

  for (int32_t dy = 1 - params->radius; dy < params->radius && area < params->limit; dy++)
    {
      const int32_t reach = params->reach[dy < 0 ? -dy : dy];

      for (int32_t dx = -reach; dx <= reach; dx++)
        {
          const uint32_t distance = sc_susan_distance (at[dy * pitch + dx], *at);

          area += table.weights[distance < table.last ? distance : table.last];
        }
    }
  return area < params->limit ? params->limit - area : 0;
}

/* @responses are those of the row above, its own and the row below, at its column. */
SC_SHARED_CODE bool
sc_susan_is_corner (const ScSusanParams *params, const uint32_t *const *responses,
                    const int32_t *at, int64_t pitch)
{
  for (int32_t i = 0; i < 9; i++)
    if (i != 4 && responses[i / 3][i % 3 - 1] >= responses[1][0])
      return false;
  /* The nine masks together. */
  for (int32_t dy = -params->radius; dy <= params->radius; dy++)
    {
      const int32_t reach = params->reach[dy < 0 ? -dy - 1 : dy > 0 ? dy - 1 : 0] + 1;

      for (int32_t dx = -reach; dx <= reach; dx++)
        if (!sc_susan_is_valid (params, at[dy * pitch + dx]))
          return false;
    }
  return true;
}
