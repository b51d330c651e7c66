/* Track fits, with a lane for each track. */
#pragma once

#include "algorithms/track/fit/batch.h"
#include "cuda/kernels/frame.hpp"

template <ScFitMethod METHOD, uint32_t HITS> struct FitTracks
{
  ScFitRequest batch;

  SC_DEVICE void
  operator() (uint32_t track) const
  {
    sc_fit_in_batch (&batch, track, METHOD, HITS);
  }
};
