/* The sums of a ring fit. One item a chunk of points. */
#pragma once

#include "algorithms/image/request.h"
#include "cuda/kernels/lanes.hpp"

struct SumRingChunks
{
  ScRingStep step;
  double *sums;

  SC_DEVICE void
  operator() (uint32_t chunk) const
  {
    double own[SC_RING_SUMS] = {};

    for (uint32_t i = chunk * SC_RING_CHUNK; i < (chunk + 1) * SC_RING_CHUNK && i < step.count; i++)
      sc_ring_add (&step, step.points[i], own);
    for (uint32_t i = 0; i < SC_RING_SUMS; i++)
      sums[chunk * SC_RING_SUMS + i] = own[i];
  }
};
