/* A frame and its masks in the device's memory. */
#pragma once

#include "cuda/kernels/lanes.hpp"
#include "find/waves.h"

constexpr uint32_t LANE_COLUMNS = 8;
constexpr uint32_t MARGIN_LANES = SC_BLOCK_MARGIN / LANE_COLUMNS;
static_assert (WARP * LANE_COLUMNS == SC_BLOCK_COLUMNS + 2 * SC_BLOCK_MARGIN, "a block is a warp");

/* A lane's share of one row. */
struct alignas (16) LanePixels
{
  int32_t v[LANE_COLUMNS];
};

/* Masked pixels surround the frame: SC_BLOCK_MARGIN columns on the left, enough on the right to
 * fill the last block, and one row below that stands for every row outside. Kernels therefore
 * read whole aligned blocks without checking bounds. */
struct DeviceFrame
{
  int32_t *pixels;
  uint32_t width, height;
  uint32_t pitch;      /* pixels a row, with the padding */
  uint32_t mask_words; /* 64-bit words a mask row */

  SC_DEVICE const int32_t *
  row (uint32_t y) const
  {
    return pixels + size_t{ y } * pitch + SC_BLOCK_MARGIN;
  }

  SC_DEVICE uint32_t
  absent_row () const
  {
    return height;
  }
};

/* One item a padded pixel. */
struct FillMasked
{
  int32_t *pixels;

  SC_DEVICE void
  operator() (uint32_t index) const
  {
    pixels[index] = SC_MASKED;
  }
};

/* The least that any finder must do. Item i reads every @items'th group of the frame from i on. */
struct ReadFrame
{
  const LanePixels *groups;
  uint32_t n_groups, items;
  uint32_t *sink;

  SC_DEVICE void
  operator() (uint32_t item) const
  {
    uint32_t sum = 0;

    for (uint32_t i = item; i < n_groups; i += items)
      {
        const LanePixels group = groups[i];

        for (const int32_t value : group.v)
          sum += static_cast<uint32_t> (value);
      }
    /* Any use of the sum keeps the reads. */
    if (sum == 0x5eedf00dU)
      atomic_add (sink, 1U);
  }
};
