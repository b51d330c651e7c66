/* The faults' arithmetic. Without FAULTY, every question about a fault is false at compile time. */
#pragma once

#include "algorithms/spots/classic/rule.h"
#include "algorithms/spots/faults.h"
#include "cuda/kernels/lanes.hpp"

template <bool FAULTY> struct ClassicFaults
{
  uint32_t bits;

  SC_DEVICE bool
  has (ScFault fault) const
  {
    return FAULTY && (bits & fault) != 0;
  }

  /* The screen's bound is proved for the true test on the true window. */
  SC_DEVICE bool
  breaks_screen () const
  {
    return has (SC_FAULT_SQUARE_32) || has (SC_FAULT_SHORT_HALO) || has (SC_FAULT_FLOAT_VARIANCE);
  }

  SC_DEVICE int64_t
  square (int32_t value) const
  {
    const int64_t exact = int64_t{ value } * value;

    return has (SC_FAULT_SQUARE_32) ? static_cast<int32_t> (exact) : exact;
  }

  SC_DEVICE bool
  stands_out (int32_t value, ScMoments around, int32_t snr_milli) const
  {
    if (!has (SC_FAULT_FLOAT_VARIANCE))
      return sc_classic_stands_out (value, around, snr_milli);

    const auto sum = static_cast<float> (around.sum);
    const float spread =
        static_cast<float> (around.n) * static_cast<float> (around.squares) - sum * sum;
    const auto excess = static_cast<double> (value * around.n - around.sum);
    const double snr = snr_milli / 1000.0;

    return around.n >= SC_CLASSIC_MIN_BACKGROUND && excess > 0
           && excess * excess > snr * snr * spread;
  }
};
