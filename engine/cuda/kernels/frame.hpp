/* A frame and its masks in the device's memory. */
#pragma once

#include "algorithms/spots/waves.h"
#include "cuda/kernels/lanes.hpp"

constexpr uint32_t LANE_COLUMNS = 8;
constexpr uint32_t FRAME_MARGIN = 32;
static_assert (WARP * LANE_COLUMNS == SC_BLOCK_READS, "a block is a warp");

struct NothingShared
{
};

/* A lane's share of one row. */
struct alignas (16) LanePixels
{
  int32_t v[LANE_COLUMNS];
};

/* Masked pixels surround the frame: FRAME_MARGIN columns on the left, enough on the right to fill
 * the last lane, and one row below that stands for every row outside. Kernels therefore read whole
 * aligned lanes without a branch. */
struct DeviceFrame
{
  int32_t *pixels;
  uint32_t width, height;
  uint32_t pitch;      /* pixels a row, with the padding */
  uint32_t mask_words; /* 64-bit words a mask row */

  SC_DEVICE const int32_t *
  row (uint32_t y) const
  {
    return pixels + size_t{ y } * pitch + FRAME_MARGIN;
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

/* One item a mask word. */
struct CopyWords
{
  const uint64_t *from;
  const uint64_t *within; /* may be null */
  uint64_t *to;

  SC_DEVICE void
  operator() (uint32_t index) const
  {
    to[index] = from[index] & (within != nullptr ? within[index] : UINT64_MAX);
  }
};

SC_DEVICE LanePixels
absent_pixels ()
{
  return { { SC_MASKED, SC_MASKED, SC_MASKED, SC_MASKED, SC_MASKED, SC_MASKED, SC_MASKED,
             SC_MASKED } };
}

/* Those whose bit is @set become @marker. */
SC_DEVICE void
replace_pixels (LanePixels &pixels, uint32_t set, int32_t marker)
{
  if (set == 0)
    return;
  SC_UNROLL
  for (uint32_t j = 0; j < LANE_COLUMNS; j++)
    pixels.v[j] = (set >> j & 1) != 0 ? marker : pixels.v[j];
}

/* pixels.v[j], without the run-time index that would move the array out of registers. */
SC_DEVICE int32_t
pick (const LanePixels &pixels, uint32_t j)
{
  int32_t value = pixels.v[0];

  SC_UNROLL
  for (uint32_t k = 1; k < LANE_COLUMNS; k++)
    value = k == j ? pixels.v[k] : value;
  return value;
}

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
