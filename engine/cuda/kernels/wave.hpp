/* The skeleton of every finder that slides a window: a warp takes one block of one wave, and each
 * of its lanes 8 columns. */
#pragma once

#include "cuda/kernels/frame.hpp"
#include "cuda/module.h"

constexpr int32_t ROWS_AHEAD = 2;

/* The pointers may be null. */
struct Instruments
{
  uint32_t x, y;
  ScKernelProbe *probe;
  ScWarpTime *times;
};

struct PassLayout
{
  DeviceFrame frame;
  ScPartition partition;
  Instruments instruments;
};

/* A lane's share of a row, and of a mask's. */
struct MarkedPixels
{
  LanePixels pixels;
  uint32_t marked;
};

/* A warp's part of the frame. Columns of the block count from the left edge of its margin. */
struct Block
{
  const PassLayout &layout;
  const uint32_t left; /* the frame's first column that it decides */
  const uint32_t margin;
  ScRows readable; /* other rows read as masked */

  SC_DEVICE
  Block (const PassLayout &pass, const ScWave &wave, uint32_t index, uint32_t columns)
      : layout (pass), left (index * columns),
        margin ((SC_BLOCK_READS - columns) / 2), readable{ wave.reads[SC_STAGE_PRIMING].begin,
                                                           wave.reads[SC_STAGE_DRAIN].end }
  {
  }

  /* Wraps past the frame's width for a column left of the frame. */
  SC_DEVICE uint32_t
  x_of (uint32_t column) const
  {
    return left + column - margin;
  }

  SC_DEVICE bool
  in_frame (uint32_t lane) const
  {
    return x_of (lane * LANE_COLUMNS) < layout.frame.width;
  }

  SC_DEVICE bool
  decides (uint32_t lane) const
  {
    return lane * LANE_COLUMNS - margin < SC_BLOCK_READS - 2 * margin && in_frame (lane);
  }

  SC_DEVICE uint32_t
  row_of (int32_t y) const
  {
    return sc_rows_contain (readable, y) ? static_cast<uint32_t> (y) : layout.frame.absent_row ();
  }

  SC_DEVICE const LanePixels *
  address (int32_t y, uint32_t lane) const
  {
    const uint32_t offset = in_frame (lane) ? FRAME_MARGIN + x_of (lane * LANE_COLUMNS) : 0;

    return reinterpret_cast<const LanePixels *> (layout.frame.pixels
                                                 + (row_of (y) * layout.frame.pitch + offset));
  }

  SC_DEVICE LanePixels
  pixels (int32_t y, uint32_t lane) const
  {
    return *address (y, lane);
  }

  /* Whether any word that it touches is set in some rows of a mask. A lane takes a row, so that all
   * the loads are under way at once. */
  SC_DEVICE bool
  has_any (const uint8_t *mask, ScRows rows) const
  {
    const uint32_t words = layout.frame.mask_words;
    const uint32_t first = left < margin ? 0 : x_of (0) / 64;
    PerLane<uint32_t> set = {};

    SC_UNROLL_BY (3)
    for (int32_t y = rows.begin; y < rows.end; y += WARP)
      for (const uint32_t lane : Lanes ())
        for (uint32_t w = 0; w <= SC_BLOCK_READS / 64; w++)
          set[lane] |= reinterpret_cast<const uint64_t *> (
                           mask)[row_of (y + static_cast<int32_t> (lane)) * words
                                 + (first + w < words ? first + w : words - 1)]
                       != 0;
    return any_lane (set);
  }

  SC_DEVICE uint32_t
  mask_byte (uint32_t y, uint32_t lane) const
  {
    return y * layout.frame.mask_words * 8 + x_of (lane * LANE_COLUMNS) / LANE_COLUMNS;
  }

  SC_DEVICE uint32_t
  bits (const uint8_t *mask, int32_t y, uint32_t lane) const
  {
    return in_frame (lane) ? mask[mask_byte (row_of (y), lane)] : 0;
  }

  SC_DEVICE void
  store (uint8_t *mask, int32_t y, uint32_t lane, uint32_t set) const
  {
    if (decides (lane))
      mask[mask_byte (static_cast<uint32_t> (y), lane)] = static_cast<uint8_t> (set);
  }

  /* Whether the pixel being watched is in this row of the block. */
  SC_DEVICE bool
  is_probed (int32_t y) const
  {
    return static_cast<uint32_t> (y) == layout.instruments.y && layout.instruments.probe != nullptr
           && layout.instruments.x - left < SC_BLOCK_READS - 2 * margin;
  }

  SC_DEVICE uint32_t
  probed_column () const
  {
    return layout.instruments.x - left + margin;
  }
};

/* One warp for each block of each wave that owns rows. A Window has
 *   block                        its Block;
 *   has_work ()                  false if the warp can stop at once;
 *   read (y, lane)               gives a Row, and is called a turn before that is needed;
 *   enter (y, row)               adds it to the sums;
 *   step (y, entering, leaving, row)  decides row y, then moves the sums one row down.
 * Its Spill is kept outside it, so that the rest can stay in registers. */
template <typename Window> struct WavePass
{
  using Shared = typename Window::Shared;

  PassLayout layout;
  typename Window::Args args;

  SC_DEVICE void
  operator() (uint32_t warp, Shared &shared) const
  {
    const uint32_t blocks = sc_partition_blocks (layout.partition);
    const ScWave wave = sc_partition_wave (layout.partition, warp / blocks);
    typename Window::Spill spill;
    Window window (args, layout, wave, warp % blocks, shared, spill);

    for (const uint32_t lane : Lanes ())
      if (layout.instruments.times != nullptr && lane == 0)
        layout.instruments.times[warp].start_ns = clock_ns ();
    if (window.has_work ())
      run (wave, window);
    for (const uint32_t lane : Lanes ())
      if (layout.instruments.times != nullptr && lane == 0)
        {
          layout.instruments.times[warp].end_ns = clock_ns ();
          layout.instruments.times[warp].multiprocessor = multiprocessor ();
        }
  }

  /* The main stage and the drain are one loop: they differ only in whose rows they read. */
  SC_DEVICE void
  run (const ScWave &wave, Window &window) const
  {
    const ScRows priming = wave.reads[SC_STAGE_PRIMING];
    const auto halo = static_cast<int32_t> (layout.partition.halo);

    PerLane<typename Window::Row> next;

    read (window, priming.begin, next);
    SC_UNROLL_BY (1)
    for (int32_t y = priming.begin; y < priming.end; y++)
      {
        const PerLane<typename Window::Row> row = next;

        read (window, y + 1, next);
        window.enter (y, row);
      }
    SC_UNROLL_BY (1)
    for (int32_t y = wave.owns.begin; y < wave.owns.end; y++)
      {
        const PerLane<typename Window::Row> row = next;

        read (window, y + halo + 2, next);
        window.step (y, y + halo + 1, y - halo, row);
      }
  }

  SC_DEVICE static void
  read (const Window &window, int32_t y, PerLane<typename Window::Row> &row)
  {
    for (const uint32_t lane : Lanes ())
      {
        row[lane] = window.read (y, lane);
        prefetch (window.block.address (y + ROWS_AHEAD, lane));
      }
  }
};
