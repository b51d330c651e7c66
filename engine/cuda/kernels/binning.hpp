/* Binning a volume. */
#pragma once

#include "algorithms/image/sampling.h"
#include "cuda/kernels/lanes.hpp"

#include <type_traits>

constexpr uint32_t BINNED_ROWS = 4;

/* One item for an output column of BINNED_ROWS rows. A SIDE other than 0 is both factors, with 1
 * across frames: then all of an item's loads are in flight at once. */
template <typename Sample, uint32_t SIDE> struct BinBlocks
{
  ScSamples input;
  ScBinStep step;
  void *output;
  uint32_t *counts; /* may be null */
  uint32_t *overflowed;

  SC_DEVICE void
  add (ScBlock &block, uint32_t x, uint32_t y, uint32_t z) const
  {
    const bool is_inside = x < input.size[0] && y < input.size[1];
    const Sample *at = static_cast<const Sample *> (input.samples)
                       + (is_inside ? (z * input.size[1] + y) * input.size[0] + x : 0);

    if constexpr (std::is_same_v<Sample, float>)
      sc_block_add_real (&block, step.op, is_inside ? *at : NAN);
    else
      sc_block_add_whole (&block, step.op, *at | (is_inside ? 0 : SC_MASKED));
  }

  SC_DEVICE void
  operator() (uint32_t item) const
  {
    const uint32_t bands = (step.size[1] + BINNED_ROWS - 1) / BINNED_ROWS;
    const uint32_t x = item % step.size[0];
    const uint32_t top = item / step.size[0] % bands * BINNED_ROWS;
    const uint32_t z = item / step.size[0] / bands;
    ScBlock blocks[BINNED_ROWS] = {};

    SC_UNROLL_ALWAYS
    for (uint32_t row = 0; row < BINNED_ROWS; row++)
      if constexpr (SIDE > 0)
        {
          SC_UNROLL_ALWAYS
          for (uint32_t i = 0; i < SIDE * SIDE; i++)
            add (blocks[row], x * SIDE + i % SIDE, (top + row) * SIDE + i / SIDE, z);
        }
      else
        for (uint32_t k = z * step.factors[2]; k < (z + 1) * step.factors[2] && k < input.size[2];
             k++)
          for (uint32_t j = (top + row) * step.factors[1];
               j < (top + row + 1) * step.factors[1] && j < input.size[1]; j++)
            for (uint32_t i = x * step.factors[0];
                 i < (x + 1) * step.factors[0] && i < input.size[0]; i++)
              add (blocks[row], i, j, k);
    SC_UNROLL_ALWAYS
    for (uint32_t row = 0; row < BINNED_ROWS; row++)
      if (top + row < step.size[1])
        {
          const uint32_t index = (z * step.size[1] + top + row) * step.size[0] + x;

          if (!sc_block_store (blocks[row], &step, output, index))
            atomic_add (overflowed, 1U);
          if (counts != nullptr)
            counts[index] = blocks[row].count;
        }
  }
};
