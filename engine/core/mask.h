/* One bit a pixel. Immutable once its maker has shared it. */
#pragma once

#include "core/error.h"
#include "core/pixel.h"

/* Pixel x of a row is bit x % 64 of word x / 64. Bits past the width are zero. */
typedef struct
{
  uint32_t width, height;
  uint32_t stride; /* words a row */
  uint64_t *words;
} ScMask;

/* All bits clear. */
ScMask *sc_mask_new (uint32_t width, uint32_t height);

/* For a maker that writes every word, or whose threads each clear a @region that begins on a word.
 */
ScMask *sc_mask_new_unset (uint32_t width, uint32_t height);
/* Copies the words of @region from @from, or clears them if that is NULL. */
void sc_mask_set_region (ScMask *mask, ScRegion region, const ScMask *from);
/* The pixels set in both of two masks of the same size. @b may be NULL, for a copy of @a. */
ScMask *sc_mask_and (const ScMask *a, const ScMask *b);
ScMask *sc_mask_or (const ScMask *a, const ScMask *b);

ScMask *sc_mask_ref (const ScMask *mask);
void sc_mask_unref (ScMask *mask);

/* Set bits in rows [@begin, @end). */
uint32_t sc_mask_count_rows (const ScMask *mask, uint32_t begin, uint32_t end);

/* Σ (y · width + x) over the set bits. */
uint64_t sc_mask_index_sum (const ScMask *mask);

/* The pixels set in exactly one of two masks of the same size. */
ScMask *sc_mask_xor (const ScMask *a, const ScMask *b);

/* From a byte a pixel, where non-zero is set. */
ScMask *sc_mask_from_bytes (const uint8_t *bytes, uint32_t width, uint32_t height);

/* Whether @count rows of two masks of the same width are equal. */
bool sc_mask_rows_equal (const ScMask *a, uint32_t a_row, const ScMask *b, uint32_t b_row,
                         uint32_t count);

static inline bool
sc_mask_equal (const ScMask *a, const ScMask *b)
{
  return sc_mask_rows_equal (a, 0, b, 0, a->height);
}

static inline uint64_t *
sc_mask_row (const ScMask *mask, uint32_t y)
{
  return mask->words + (size_t) y * mask->stride;
}

static inline bool
sc_mask_get (const ScMask *mask, uint32_t x, uint32_t y)
{
  return (sc_mask_row (mask, y)[x / 64] >> (x % 64)) & 1;
}

static inline void
sc_mask_set (ScMask *mask, uint32_t x, uint32_t y)
{
  sc_mask_row (mask, y)[x / 64] |= UINT64_C (1) << (x % 64);
}

/* Removes the lowest set bit of @word, which has one, and returns its position. */
static inline uint32_t
sc_take_lowest_bit (uint64_t *word)
{
  const uint32_t bit = (uint32_t) __builtin_ctzll (*word);

  *word &= *word - 1;
  return bit;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ScMask, sc_mask_unref)
