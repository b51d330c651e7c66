/* A frame as one bitshuffle+LZ4 chunk, described for decoding on a device. Kernels include this
 * too. */
#pragma once

#include "core/pixel.h"

/* The decoded size of the largest block that a kernel takes: that of DECTRIS and of the filter's
 * default. */
#define SC_MAX_PACKED_BLOCK 8192U

/* ScMarkers for whole numbers. */
typedef struct
{
  int64_t lowest, highest, marker_low, marker_high, widened_marker;
} ScWholeMarkers;

typedef struct
{
  uint32_t width, height;
  uint32_t element_bytes; /* 1, 2 or 4, little-endian */
  bool is_signed;
  ScWholeMarkers markers;
  uint32_t bytes; /* of the chunk */
  uint32_t block_elements, n_blocks;
} ScPacking;

SC_SHARED_CODE int32_t
sc_pixel_from_whole (int64_t value, const ScWholeMarkers *markers)
{
  if ((value < markers->lowest) | (value == markers->widened_marker)
      | ((value >= markers->marker_low) & (value <= markers->marker_high)))
    return SC_MASKED;
  if (value > markers->highest)
    return SC_SATURATED;
  return value >= SC_SATURATED ? SC_SATURATED - 1
         : value <= SC_MASKED  ? SC_MASKED + 1
                               : (int32_t) value;
}

/* Takes a word as 8 × 8 bits and mirrors it about the diagonal, in three swaps. */
SC_SHARED_CODE uint64_t
sc_transpose_bits (uint64_t bits)
{
  uint64_t swap = (bits ^ bits >> 7) & UINT64_C (0x00aa00aa00aa00aa);

  bits ^= swap ^ swap << 7;
  swap = (bits ^ bits >> 14) & UINT64_C (0x0000cccc0000cccc);
  bits ^= swap ^ swap << 14;
  swap = (bits ^ bits >> 28) & UINT64_C (0x00000000f0f0f0f0);
  return bits ^ swap ^ swap << 28;
}
