/* The last 32 rows that a warp has read, a byte a pixel. All warps' windows together exceed a GPU's
 * cache, so without this each row would come from main memory three times. */
#pragma once

#include "cuda/kernels/frame.hpp"

/* A lane's 8 pixels if each is from 0 to 127 or masked, and otherwise two facts about them. */
struct alignas (8) CachedPixels
{
  static constexpr uint32_t ABSENT = 0x80;
  static constexpr uint32_t ALL_ABSENT = 0x80808080U;

  uint32_t words[2];

  SC_DEVICE static bool
  fit (const LanePixels &pixels)
  {
    uint32_t any = 0;

    SC_UNROLL
    for (uint32_t j = 0; j < LANE_COLUMNS; j++)
      any |= static_cast<uint32_t> (pixels.v[j]);
    return (any & 0x7fffff80U) == 0;
  }

  SC_DEVICE static CachedPixels
  whole (const LanePixels &pixels)
  {
    CachedPixels cached = { { 0, 0 } };

    SC_UNROLL_ALWAYS
    for (uint32_t j = 0; j < LANE_COLUMNS; j++)
      {
        const auto pixel = static_cast<uint32_t> (pixels.v[j]);

        cached.words[j / 4] += (pixel < ABSENT ? pixel : ABSENT) << 8 * (j % 4);
      }
    return cached;
  }

  /* A bit for each saturated pixel, and the largest of the rest. */
  SC_DEVICE static CachedPixels
  summary (uint32_t saturated, int32_t largest)
  {
    return { { 0xc0000000U | saturated, static_cast<uint32_t> (largest) } };
  }

  SC_DEVICE bool
  is_whole () const
  {
    return words[0] < 0xc0000000U;
  }

  /* 2^23 + its value, or 0 if it is masked. */
  SC_DEVICE uint32_t
  flagged (uint32_t j) const
  {
    return byte_with_flag (words[j / 4] & ~ALL_ABSENT, ~words[j / 4] & ALL_ABSENT, j % 4);
  }

  SC_DEVICE LanePixels
  pixels () const
  {
    LanePixels pixels;

    SC_UNROLL_ALWAYS
    for (uint32_t j = 0; j < LANE_COLUMNS; j++)
      pixels.v[j] = flagged (j) != 0 ? static_cast<int32_t> (flagged (j) & 0xff) : SC_MASKED;
    return pixels;
  }

  SC_DEVICE uint32_t
  saturated () const
  {
    return is_whole () ? 0 : words[0] & 0xff;
  }

  /* Whether any valid pixel is above @limit, which is at least −1. */
  SC_DEVICE bool
  exceeds (int32_t limit) const
  {
    const uint32_t lift = static_cast<uint32_t> (limit < 127 ? 127 - limit : 0) * 0x01010101U;
    const uint32_t lifted = (((words[0] & ~ALL_ABSENT) + lift) & ~words[0])
                            | (((words[1] & ~ALL_ABSENT) + lift) & ~words[1]);

    return is_whole () ? (lifted & ALL_ABSENT) != 0 : static_cast<int32_t> (words[1]) > limit;
  }
};

class RowCache
{
public:
  SC_DEVICE CachedPixels &
  at (int32_t y, uint32_t lane)
  {
    return rows[static_cast<uint32_t> (y) % ROWS][lane];
  }

private:
  static constexpr uint32_t ROWS = 32;

  CachedPixels rows[ROWS][WARP];
};
