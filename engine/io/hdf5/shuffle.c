#include "io/hdf5/shuffle.h"

#include "core/system.h"

/* With a constant @bytes, the compiler makes this a vector interleave. */
static inline void
interleave (uint8_t *restrict to, const uint8_t *restrict from, size_t elements, size_t bytes)
{
  for (size_t i = 0; i < elements; i++)
    for (size_t b = 0; b < bytes; b++)
      to[i * bytes + b] = from[b * elements + i];
}

SC_VECTORISED static void
unshuffle_bytes (uint8_t *to, const uint8_t *from, size_t elements, size_t element_bytes)
{
  if (element_bytes == 2)
    interleave (to, from, elements, 2);
  else if (element_bytes == 4)
    interleave (to, from, elements, 4);
  else if (element_bytes == 8)
    interleave (to, from, elements, 8);
  else if (element_bytes == 1)
    memcpy (to, from, elements);
  else
    interleave (to, from, elements, element_bytes);
}

void
sc_unshuffle_bytes (uint8_t *to, const uint8_t *from, size_t elements, size_t element_bytes)
{
  unshuffle_bytes (to, from, elements, element_bytes);
}

/* Takes a word as 8 × 8 bits and mirrors it about the diagonal, in three swaps. */
static inline uint64_t
transpose (uint64_t bits)
{
  uint64_t swap = (bits ^ bits >> 7) & UINT64_C (0x00aa00aa00aa00aa);

  bits ^= swap ^ swap << 7;
  swap = (bits ^ bits >> 14) & UINT64_C (0x0000cccc0000cccc);
  bits ^= swap ^ swap << 14;
  swap = (bits ^ bits >> 28) & UINT64_C (0x00000000f0f0f0f0);
  return bits ^ swap ^ swap << 28;
}

/* Gathering one byte from each of 8 bit planes gives 8 elements' bits, transposed. */
SC_VECTORISED static void
unshuffle_plane (uint8_t *restrict to, const uint8_t *restrict from, size_t elements)
{
  uint8_t any = 0;

  /* The high planes of photon counts are mostly empty. */
  for (size_t i = 0; i < elements; i++)
    any |= from[i];
  if (any == 0)
    {
      memset (to, 0, elements);
      return;
    }
  interleave (to, from, elements / 8, 8);
  for (size_t i = 0; i < elements / 8; i++)
    {
      uint64_t word = 0;

      memcpy (&word, to + 8 * i, sizeof word);
      word = transpose (word);
      memcpy (to + 8 * i, &word, sizeof word);
    }
}

void
sc_unshuffle_bits (uint8_t *to, const uint8_t *from, size_t elements, size_t element_bytes)
{
  for (size_t b = 0; b < element_bytes; b++)
    unshuffle_plane (to + b * elements, from + b * elements, elements);
}
