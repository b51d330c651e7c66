#include "io/hdf5/shuffle.h"

#include "core/packing.h"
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
      word = sc_transpose_bits (word);
      memcpy (to + 8 * i, &word, sizeof word);
    }
}

void
sc_unshuffle_bits (uint8_t *to, const uint8_t *from, size_t elements, size_t element_bytes)
{
  for (size_t b = 0; b < element_bytes; b++)
    unshuffle_plane (to + b * elements, from + b * elements, elements);
}

void
sc_shuffle_bits (uint8_t *to, const uint8_t *from, size_t elements, size_t element_bytes)
{
  for (size_t b = 0; b < element_bytes; b++)
    for (size_t group = 0; group < elements / 8; group++)
      {
        uint64_t word = 0;

        for (size_t i = 0; i < 8; i++)
          word |= (uint64_t) from[(8 * group + i) * element_bytes + b] << 8 * i;
        word = sc_transpose_bits (word);
        for (size_t bit = 0; bit < 8; bit++)
          to[(8 * b + bit) * (elements / 8) + group] = (uint8_t) (word >> 8 * bit);
      }
}
