#include "core/mask.h"

ScMask *
sc_mask_new_unset (uint32_t width, uint32_t height)
{
  ScMask *mask = g_atomic_rc_box_new0 (ScMask);

  mask->width = width;
  mask->height = height;
  mask->stride = (width + 63) / 64;
  mask->words = g_new (uint64_t, (size_t) mask->stride * height);
  return mask;
}

ScMask *
sc_mask_new (uint32_t width, uint32_t height)
{
  ScMask *mask = sc_mask_new_unset (width, height);

  memset (mask->words, 0, (size_t) mask->stride * height * sizeof *mask->words);
  return mask;
}

ScMask *
sc_mask_ref (const ScMask *mask)
{
  return g_atomic_rc_box_acquire ((ScMask *) mask);
}

static void
mask_clear (void *data)
{
  g_free (((ScMask *) data)->words);
}

void
sc_mask_unref (ScMask *mask)
{
  g_atomic_rc_box_release_full (mask, mask_clear);
}

uint32_t
sc_mask_count_rows (const ScMask *mask, uint32_t begin, uint32_t end)
{
  uint32_t count = 0;

  for (const uint64_t *word = sc_mask_row (mask, begin); word < sc_mask_row (mask, end); word++)
    if (*word != 0)
      count += (uint32_t) __builtin_popcountll (*word);
  return count;
}

uint64_t
sc_mask_index_sum (const ScMask *mask)
{
  uint64_t sum = 0;

  for (uint32_t y = 0; y < mask->height; y++)
    for (uint32_t w = 0; w < mask->stride; w++)
      for (uint64_t bits = sc_mask_row (mask, y)[w]; bits != 0;)
        sum += y * mask->width + w * 64 + sc_take_lowest_bit (&bits);
  return sum;
}

ScMask *
sc_mask_xor (const ScMask *a, const ScMask *b)
{
  ScMask *result = sc_mask_new (a->width, a->height);

  for (size_t i = 0; i < (size_t) a->stride * a->height; i++)
    result->words[i] = a->words[i] ^ b->words[i];
  return result;
}

ScMask *
sc_mask_from_bytes (const uint8_t *bytes, uint32_t width, uint32_t height)
{
  ScMask *mask = sc_mask_new (width, height);

  for (uint32_t y = 0; y < height; y++)
    for (uint32_t x = 0; x < width; x++)
      if (bytes[(size_t) y * width + x] != 0)
        sc_mask_set (mask, x, y);
  return mask;
}

bool
sc_mask_rows_equal (const ScMask *a, uint32_t a_row, const ScMask *b, uint32_t b_row,
                    uint32_t count)
{
  return memcmp (sc_mask_row (a, a_row), sc_mask_row (b, b_row),
                 (size_t) count * a->stride * sizeof *a->words)
         == 0;
}

ScMask *
sc_mask_and (const ScMask *a, const ScMask *b)
{
  ScMask *result = sc_mask_new (a->width, a->height);

  for (size_t i = 0; i < (size_t) a->stride * a->height; i++)
    result->words[i] = b != NULL ? a->words[i] & b->words[i] : a->words[i];
  return result;
}

ScMask *
sc_mask_or (const ScMask *a, const ScMask *b)
{
  ScMask *result = sc_mask_new_unset (a->width, a->height);

  for (size_t i = 0; i < (size_t) a->stride * a->height; i++)
    result->words[i] = a->words[i] | b->words[i];
  return result;
}

void
sc_mask_set_region (ScMask *mask, ScRegion region, const ScMask *from)
{
  const uint32_t first = region.left / 64;
  const size_t bytes = (region.right - region.left + 63) / 64 * sizeof *mask->words;

  for (uint32_t y = region.top; y < region.bottom; y++)
    if (from != NULL)
      memcpy (sc_mask_row (mask, y) + first, sc_mask_row (from, y) + first, bytes);
    else
      memset (sc_mask_row (mask, y) + first, 0, bytes);
}
