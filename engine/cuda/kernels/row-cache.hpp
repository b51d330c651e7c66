/* The last 32 rows that a warp has read, a byte a pixel. All warps' windows together exceed a GPU's
 * cache, so without this each row would come from main memory three times. */
#pragma once

#include "cuda/kernels/frame.hpp"

class RowCache
{
public:
  /* A lane's pixels are kept if all are from 0 to 255. */
  SC_DEVICE void
  keep (int32_t y, uint32_t lane, const LanePixels &pixels)
  {
    uint32_t any = 0;
    Bytes bytes = { { 0, 0 } };

    SC_UNROLL_ALWAYS
    for (uint32_t j = 0; j < LANE_COLUMNS; j++)
      {
        any |= static_cast<uint32_t> (pixels.v[j]);
        bytes.words[j / 4] += static_cast<uint32_t> (pixels.v[j]) << 8 * (j % 4);
      }
    bytes.words[0] = any > 0xff ? MISSING : bytes.words[0];
    rows[static_cast<uint32_t> (y) % ROWS][lane] = bytes;
  }

  /* False if they were not. */
  SC_DEVICE bool
  recall (int32_t y, uint32_t lane, LanePixels &pixels) const
  {
    const Bytes bytes = rows[static_cast<uint32_t> (y) % ROWS][lane];

    SC_UNROLL_ALWAYS
    for (uint32_t j = 0; j < LANE_COLUMNS; j++)
      pixels.v[j] = static_cast<int32_t> (byte_of (bytes.words[j / 4], j % 4));
    return bytes.words[0] != MISSING;
  }

private:
  static constexpr uint32_t ROWS = 32;
  static constexpr uint32_t MISSING = UINT32_MAX;

  struct alignas (8) Bytes
  {
    uint32_t words[2];
  };

  Bytes rows[ROWS][WARP];
};
