/* Decodes a bitshuffle+LZ4 chunk into the frame, a warp a block. The host has checked that every
 * block lies within the chunk. Nothing inside a block is trusted: each length is checked before it
 * is used. */
#pragma once

#include "core/packing.h"
#include "cuda/kernels/frame.hpp"
#include <algorithm>

struct UnpackBlocks
{
  struct Shared
  {
    uint8_t planes[SC_MAX_PACKED_BLOCK];
    uint64_t bytes[sizeof (uint32_t)][WARP]; /* each byte of the next 256 elements */
  };

  ScPacking packing;
  const uint8_t *chunk;
  const uint32_t *starts; /* of each block's 4-byte size, and then of the last few elements, which
                             are stored as they are */
  const uint64_t *masked; /* may be null */
  DeviceFrame frame;
  uint32_t *is_corrupt;
  uint32_t *saturated;  /* counts such pixels */
  uint32_t plain_below; /* see count_plain() */

  /* How many values from 0 on are pixels as they stand, which spares nearly all the markers' tests.
   */
  static uint32_t
  count_plain (const ScPacking &of)
  {
    const ScWholeMarkers &markers = of.markers;
    int64_t end = markers.lowest > 0 ? 0 : (int64_t{ 1 } << (8 * of.element_bytes - 1)) - 1;

    if (markers.marker_low <= markers.marker_high && markers.marker_high >= 0)
      end = std::min (end, markers.marker_low);
    if (markers.widened_marker >= 0)
      end = std::min (end, markers.widened_marker);
    return static_cast<uint32_t> (std::max (std::min (end, markers.highest), int64_t{ 0 }));
  }

  /* One warp more than there are blocks. */
  SC_DEVICE void
  operator() (uint32_t block, Shared &shared) const
  {
    const uint32_t size = packing.width * packing.height;
    const uint32_t first = block * packing.block_elements;

    if (block == packing.n_blocks)
      return copy_rest (size / 8 * 8, size);

    const uint32_t elements = size / 8 * 8 - first < packing.block_elements
                                  ? size / 8 * 8 - first
                                  : packing.block_elements;
    if (!expand (chunk + starts[block] + 4, starts[block + 1] - starts[block] - 4, shared.planes,
                 elements * packing.element_bytes))
      {
        for (const uint32_t lane : Lanes ())
          if (lane == 0)
            *is_corrupt = 1;
      }
    else if (packing.element_bytes == 1)
      unshuffle<1> (first, elements, shared);
    else if (packing.element_bytes == 2)
      unshuffle<2> (first, elements, shared);
    else
      unshuffle<4> (first, elements, shared);
  }

  /* A nibble of 15 goes on in bytes, until one is not 255. */
  SC_DEVICE static bool
  extend (const uint8_t *from, uint32_t size, uint32_t &at, uint32_t &length)
  {
    for (uint32_t more = length == 15 ? 255 : 0; more == 255; length += more)
      {
        if (at >= size || length > SC_MAX_PACKED_BLOCK)
          return false;
        more = from[at++];
      }
    return true;
  }

  /* A match that overlaps itself repeats its first @distance bytes. A short period is read once;
   * with a long one, each round finds its bytes written by the rounds before. */
  SC_DEVICE static void
  repeat (uint8_t *to, uint32_t distance, uint32_t length)
  {
    const uint8_t *from = to - distance;

    if (distance < WARP && distance < length)
      for (const uint32_t lane : Lanes ())
        {
          const uint32_t stride = WARP - WARP % distance;
          const uint8_t byte = from[lane % distance];

          for (uint32_t i = lane; lane < stride && i < length; i += stride)
            to[i] = byte;
        }
    else
      for (uint32_t base = 0; base < length; base += WARP)
        {
          for (const uint32_t lane : Lanes ())
            if (base + lane < length)
              to[base + lane] = from[base + lane];
          sync_lanes ();
        }
  }

  /* Every lane follows the same sequences, and copies its share of each. */
  SC_DEVICE static bool
  expand (const uint8_t *from, uint32_t size, uint8_t *to, uint32_t wanted)
  {
    for (const uint32_t lane : Lanes ())
      for (uint32_t ahead = 128 * lane; ahead < size; ahead += 128 * WARP)
        prefetch (from + ahead);
    for (uint32_t at = 0, done = 0; at < size;)
      {
        const uint32_t token = from[at++];
        uint32_t literals = token >> 4;
        uint32_t length = token & 15;

        if (!extend (from, size, at, literals) || literals > size - at || literals > wanted - done)
          return false;
        for (const uint32_t lane : Lanes ())
          for (uint32_t i = lane; i < literals; i += WARP)
            to[done + i] = from[at + i];
        at += literals;
        done += literals;
        sync_lanes ();
        if (size - at < 2)
          return at == size && done == wanted;

        const uint32_t distance = from[at] | uint32_t{ from[at + 1] } << 8;
        at += 2;
        /* A match starts 12 bytes before the end at the latest, and leaves 5. */
        if (!extend (from, size, at, length) || distance == 0 || distance > done
            || done + 12 > wanted || length + 4 + 5 > wanted - done)
          return false;
        length += 4;
        repeat (to + done, distance, length);
        done += length;
      }
    return false;
  }

  SC_DEVICE int32_t
  interpret (uint32_t bits) const
  {
    const uint32_t unused = 32 - 8 * packing.element_bytes;

    return sc_pixel_from_whole (packing.is_signed
                                    ? int64_t{ static_cast<int32_t> (bits << unused) >> unused }
                                    : int64_t{ bits },
                                &packing.markers);
  }

  SC_DEVICE void
  store (uint32_t x, uint32_t y, uint32_t bits) const
  {
    auto pixel = static_cast<int32_t> (bits);

    if (masked != nullptr && (masked[y * frame.mask_words + x / 64] >> x % 64 & 1) != 0)
      pixel = SC_MASKED;
    else if (bits >= plain_below && (pixel = interpret (bits)) == SC_SATURATED)
      atomic_add (saturated, 1U);
    frame.pixels[y * frame.pitch + FRAME_MARGIN + x] = pixel;
  }

  template <uint32_t BYTES>
  SC_DEVICE static uint32_t
  element (const Shared &shared, uint32_t index)
  {
    uint32_t bits = 0;

    SC_UNROLL_ALWAYS
    for (uint32_t b = 0; b < BYTES; b++)
      bits |= uint32_t{ reinterpret_cast<const uint8_t *> (shared.bytes[b])[index] } << 8 * b;
    return bits;
  }

  /* A lane puts 8 elements together, but stores go out with neighbouring lanes side by side. */
  template <uint32_t BYTES>
  SC_DEVICE void
  unshuffle (uint32_t first, uint32_t elements, Shared &shared) const
  {
    const uint32_t groups = elements / 8;
    uint32_t x = first % frame.width, y = first / frame.width;

    for (uint32_t base = 0; base < groups; base += WARP)
      {
        for (const uint32_t lane : Lanes ())
          for (uint32_t b = 0; b < BYTES && base + lane < groups; b++)
            {
              uint64_t word = 0;

              SC_UNROLL_ALWAYS
              for (uint32_t bit = 0; bit < 8; bit++)
                word |= uint64_t{ shared.planes[(8 * b + bit) * groups + base + lane] } << 8 * bit;
              shared.bytes[b][lane] = word != 0 ? sc_transpose_bits (word) : 0;
            }
        sync_lanes ();
        for (const uint32_t lane : Lanes ())
          if (base + WARP <= groups && x + 8 * WARP <= frame.width)
            {
              SC_UNROLL_ALWAYS
              for (uint32_t i = 0; i < 8; i++)
                store (x + lane + i * WARP, y, element<BYTES> (shared, lane + i * WARP));
            }
          else
            for (uint32_t i = lane; i < 8 * WARP && 8 * base + i < elements; i += WARP)
              store ((x + i) % frame.width, y + (x + i) / frame.width, element<BYTES> (shared, i));
        sync_lanes ();
        for (x += 8 * WARP; x >= frame.width; x -= frame.width)
          y++;
      }
  }

  SC_DEVICE void
  copy_rest (uint32_t first, uint32_t end) const
  {
    for (const uint32_t lane : Lanes ())
      if (first + lane < end)
        {
          uint32_t bits = 0;

          for (uint32_t b = 0; b < packing.element_bytes; b++)
            bits |= uint32_t{ chunk[starts[packing.n_blocks] + lane * packing.element_bytes + b] }
                    << 8 * b;
          store ((first + lane) % frame.width, (first + lane) / frame.width, bits);
        }
  }
};

/* Counting straight into the host's memory would cross the bus for each pixel. */
struct PublishCount
{
  const uint32_t *count;
  uint32_t *on_host;

  SC_DEVICE void
  operator() (uint32_t) const
  {
    *on_host = *count;
  }
};
