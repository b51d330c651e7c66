/* Window sums of any width, from each lane's column sums: a running sum along the block goes to
 * shared memory, and a window is the difference of two of its entries. Sums may wrap. */
#pragma once

#include "cuda/kernels/frame.hpp"

template <typename Word> struct LaneSums
{
  Word v[LANE_COLUMNS];
};

template <typename Word> class RunningSums
{
public:
  /* Follow it, and the reading, with sync_lanes(). */
  SC_DEVICE void
  set (const PerLane<LaneSums<Word>> &columns)
  {
    PerLane<Word> before;

    for (const uint32_t lane : Lanes ())
      {
        before[lane] = 0;
        SC_UNROLL
        for (uint32_t j = 0; j < LANE_COLUMNS; j++)
          before[lane] += columns[lane].v[j];
      }
    scan_lanes (before);
    for (const uint32_t lane : Lanes ())
      {
        Word sum = before[lane];

        SC_UNROLL_ALWAYS
        for (uint32_t j = 0; j < LANE_COLUMNS; j++)
          sums[slot (lane, j)] = sum += columns[lane].v[j];
      }
  }

  /* Around column @j of a lane that is more than @halo from the block's edges. */
  SC_DEVICE Word
  window (uint32_t lane, uint32_t j, uint32_t halo) const
  {
    return sums[slot (lane, static_cast<int32_t> (j + halo))]
           - sums[slot (lane, static_cast<int32_t> (j - halo - 1))];
  }

private:
  Word sums[SC_BLOCK_READS];

  /* A GPU wants the lanes side by side, and the host a lane's columns. */
  SC_DEVICE static ptrdiff_t
  slot (uint32_t lane, ptrdiff_t offset)
  {
    return IS_GPU ? static_cast<int32_t> (lane)
                        + static_cast<int32_t> ((offset & 7) * WARP + (offset >> 3))
                  : lane * ptrdiff_t{ LANE_COLUMNS } + offset;
  }
};
