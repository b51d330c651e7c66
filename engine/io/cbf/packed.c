#include "io/cbf/packed.h"

#define HEADER_BYTES 32

typedef struct
{
  const uint8_t *next, *end;
  uint64_t held;
  uint32_t count; /* of the bits held */
} Bits;

static int32_t
with_sign (uint64_t value, uint32_t bits)
{
  return bits == 0 ? 0 : (int32_t) ((int64_t) (value << (64 - bits)) >> (64 - bits));
}

/* Up to 32, the least significant first. */
static bool
take (Bits *bits, uint32_t count, uint32_t *value)
{
  for (; bits->count < count; bits->count += 8)
    {
      if (bits->next == bits->end)
        return false;
      bits->held |= (uint64_t) *bits->next++ << bits->count;
    }
  *value = (uint32_t) (bits->held & ((UINT64_C (1) << count) - 1));
  bits->held >>= count;
  bits->count -= count;
  return true;
}

/* The neighbours in the row above, and @beside unless that is the first column. Returns the
 * logarithm of their number. */
static uint32_t
add_neighbours (const int32_t *pixel, int32_t beside, size_t x, size_t width, uint64_t *sum)
{
  const int32_t *above = pixel - width;

  *sum += (uint32_t) above[0];
  if (width == 1)
    return 0;
  if (x == 0 || x + 1 == width)
    {
      *sum += (uint32_t) (x == 0 ? above[1] : beside);
      return 1;
    }
  *sum += (uint64_t) (uint32_t) beside + (uint32_t) above[-1] + (uint32_t) above[1];
  return 2;
}

/* The sum wraps at the width of the pixels' own type. */
static int64_t
predict (const ScCbfBinary *binary, const int32_t *pixels, size_t index)
{
  const size_t width = binary->width;
  const size_t layer = width * binary->height;
  const int32_t *pixel = pixels + index;
  uint64_t sum = 0;

  if (index % layer == 0)
    return index > 0 ? *(pixel - layer) : 0;
  if (index % layer < width)
    return pixel[-1];

  uint32_t shift = add_neighbours (pixel, pixel[-1], index % width, width, &sum);
  if (index >= layer)
    shift = 1 + add_neighbours (pixel - layer, *(pixel - layer), index % width, width, &sum);
  return ((int64_t) with_sign (sum, 8 * binary->type.bytes) + (1 << shift >> 1)) >> shift;
}

bool
sc_cbf_unpack (const ScCbfBinary *binary, const uint8_t *bytes, int32_t *pixels)
{
  const uint32_t type_bits = 8 * binary->type.bytes;
  const uint32_t widths[] = { 0, 4, 5, 6, 7, 8, 16, type_bits };
  const size_t count = binary->width * binary->height * binary->depth;
  Bits bits = { bytes + MIN (HEADER_BYTES, binary->size), bytes + binary->size, 0, 0 };

  for (size_t index = 0; index < count;)
    {
      uint32_t code = 0;

      if (!take (&bits, 6, &code))
        return false;
      for (const size_t end = MIN (index + (1U << (code & 7)), count); index < end; index++)
        {
          uint32_t difference = 0;

          if (!take (&bits, widths[code >> 3], &difference))
            return false;

          const uint64_t value = (uint64_t) (predict (binary, pixels, index)
                                             + with_sign (difference, widths[code >> 3]));
          pixels[index] = binary->type.kind == SC_SAMPLE_SIGNED || type_bits == 32
                              ? with_sign (value, type_bits)
                              : (int32_t) (value & ((1U << type_bits) - 1));
        }
    }
  return true;
}
