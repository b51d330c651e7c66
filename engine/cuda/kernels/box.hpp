/* Window sums from each lane's column sums. For any width, a running sum along the block goes to
 * shared memory, and a window is the difference of two of its entries. Sums may wrap. */
#pragma once

#include "cuda/kernels/frame.hpp"

template <typename Word> struct LaneSums
{
  Word v[LANE_COLUMNS];
};

/* The sums of 2 · HALO + 1 columns, for a halo within the next lane. They are wrong in the first
 * and last lane. */
template <uint32_t HALO, typename Word>
SC_DEVICE void
sum_neighbours (const PerLane<LaneSums<Word>> &columns, PerLane<LaneSums<Word>> &windows)
{
  PerLane<Word> heads[HALO], tails[HALO];

  for (const uint32_t lane : Lanes ())
    {
      SC_UNROLL_ALWAYS
      for (uint32_t i = 0; i < HALO; i++)
        {
          heads[i][lane] = columns[lane].v[i];
          tails[i][lane] = columns[lane].v[LANE_COLUMNS - HALO + i];
        }
    }
  for (const uint32_t lane : Lanes ())
    {
      Word row[LANE_COLUMNS + 2 * HALO];
      Word sum = 0;

      SC_UNROLL_ALWAYS
      for (uint32_t j = 0; j < LANE_COLUMNS; j++)
        row[HALO + j] = columns[lane].v[j];
      SC_UNROLL_ALWAYS
      for (uint32_t i = 0; i < HALO; i++)
        {
          row[i] = from_lane (tails[i], lane - 1);
          row[HALO + LANE_COLUMNS + i] = from_lane (heads[i], lane + 1);
          sum += row[i] + row[HALO + i];
        }
      SC_UNROLL_ALWAYS
      for (uint32_t j = 0; j < LANE_COLUMNS; j++)
        windows[lane].v[j] = sum += row[j + 2 * HALO] - (j > 0 ? row[j - 1] : 0);
    }
}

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
