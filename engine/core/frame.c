#include "core/frame.h"

#include "core/system.h"

#include <math.h>

bool
sc_frame_check_size (uint64_t width, uint64_t height, GError **error)
{
  if (width == 0 || height == 0)
    return sc_fail (error, SC_ERROR_CORRUPT, _ ("the frame has no pixels"));
  if (width > SC_MAX_SIDE || height > SC_MAX_SIDE || width * height > SC_MAX_PIXELS)
    return sc_fail (
        error, SC_ERROR_TOO_LARGE,
        _ ("a frame of %.0f × %.0f pixels is too large: the limits are %u a side and %u in all"),
        (double) width, (double) height, SC_MAX_SIDE, SC_MAX_PIXELS);
  return true;
}

ScFrame *
sc_frame_new (uint64_t width, uint64_t height, GError **error)
{
  if (!sc_frame_check_size (width, height, error))
    return NULL;

  int32_t *pixels = sc_try_alloc (width * height, sizeof *pixels, error);
  if (pixels == NULL)
    return NULL;

  ScFrame *frame = sc_frame_new_without_pixels ((uint32_t) width, (uint32_t) height);
  frame->pixels = pixels;
  return frame;
}

ScFrame *
sc_frame_new_without_pixels (uint32_t width, uint32_t height)
{
  ScFrame *frame = g_atomic_rc_box_new0 (ScFrame);

  frame->width = width;
  frame->height = height;
  frame->bin_x = frame->bin_y = 1;
  frame->saturation_value = NAN;
  frame->geometry = sc_geometry_unknown ();
  frame->header = sc_header_new ();
  return frame;
}

ScFrame *
sc_frame_tile (const ScFrame *frame, uint64_t width, uint64_t height, GError **error)
{
  ScFrame *tiled = sc_frame_new (width, height, error);

  if (tiled == NULL)
    return NULL;
  if (frame->stored != NULL)
    {
      tiled->stored = sc_try_alloc (sc_frame_size (tiled), sizeof *tiled->stored, error);
      if (tiled->stored == NULL)
        {
          sc_frame_unref (tiled);
          return NULL;
        }
      for (size_t i = 0; i < sc_frame_size (tiled); i++)
        tiled->stored[i] =
            frame->stored[i / width % frame->height * frame->width + i % width % frame->width];
    }
  tiled->saturation_value = frame->saturation_value;
  tiled->geometry = frame->geometry;
  sc_header_free (tiled->header);
  tiled->header = sc_header_copy (frame->header);
  for (uint32_t y = 0; y < tiled->height; y++)
    for (uint32_t x = 0; x < tiled->width; x += frame->width)
      memcpy (sc_frame_row (tiled, y) + x, sc_frame_row (frame, y % frame->height),
              MIN (frame->width, tiled->width - x) * sizeof (int32_t));
  return tiled;
}

ScFrame *
sc_frame_copy (const ScFrame *frame, GError **error)
{
  ScFrame *copy = sc_frame_tile (frame, frame->width, frame->height, error);

  if (copy != NULL)
    sc_frame_copy_origin (copy, frame);
  return copy;
}

void
sc_frame_copy_origin (ScFrame *to, const ScFrame *from)
{
  to->path = g_strdup (from->path);
  to->index = from->index;
  to->index_in_file = from->index_in_file;
  to->array = from->array;
  to->index_in_array = from->index_in_array;
  to->is_whole_file = from->is_whole_file;
  to->combined = from->combined;
  to->combined_by = from->combined_by;
  to->unwritten = from->unwritten;
  to->bin_x = from->bin_x;
  to->bin_y = from->bin_y;
  to->spare_x = from->spare_x;
  to->spare_y = from->spare_y;
}

void
sc_frame_apply_mask (ScFrame *frame, const ScMask *mask)
{
  for (uint32_t y = 0; y < mask->height; y++)
    for (uint32_t w = 0; w < mask->stride; w++)
      for (uint64_t bits = sc_mask_row (mask, y)[w]; bits != 0;)
        sc_frame_row (frame, y)[w * 64 + sc_take_lowest_bit (&bits)] = SC_MASKED;
}

ScFrame *
sc_frame_crop (const ScFrame *frame, uint32_t x, uint32_t y, uint32_t width, uint32_t height,
               GError **error)
{
  ScFrame *part = sc_frame_new (width, height, error);

  if (part == NULL)
    return NULL;
  part->saturation_value = frame->saturation_value;
  part->had_fractions = frame->had_fractions || frame->stored != NULL;
  part->geometry = frame->geometry;
  part->geometry.beam_x_px -= x;
  part->geometry.beam_y_px -= y;
  for (uint32_t row = 0; row < height; row++)
    memcpy (sc_frame_row (part, row), sc_frame_row (frame, y + row) + x, width * sizeof (int32_t));
  return part;
}

ScFrame *
sc_frame_scale (const ScFrame *frame, double scale, GError **error)
{
  if (scale == 1)
    return sc_frame_ref (frame);

  ScFrame *scaled = sc_frame_new (frame->width, frame->height, error);
  if (scaled == NULL)
    return NULL;
  scaled->saturation_value = rint (frame->saturation_value * scale);
  scaled->geometry = frame->geometry;
  scaled->had_fractions = frame->stored != NULL;
  for (size_t i = 0; i < sc_frame_size (frame); i++)
    {
      const int32_t pixel = frame->pixels[i];

      scaled->pixels[i] = pixel == SC_MASKED || pixel == SC_SATURATED
                              ? pixel
                              : sc_pixel_from_value (sc_frame_value (frame, i) * scale);
    }
  return scaled;
}

ScFrame *
sc_frame_ref (const ScFrame *frame)
{
  return g_atomic_rc_box_acquire ((ScFrame *) frame);
}

static void
frame_clear (void *data)
{
  ScFrame *frame = data;

  g_free (frame->pixels);
  g_free (frame->stored);
  g_free (frame->path);
  sc_header_free (frame->header);
}

void
sc_frame_unref (ScFrame *frame)
{
  g_atomic_rc_box_release_full (frame, frame_clear);
}

SC_VECTORISED static ScFrameTotals
pixel_totals (const int32_t *pixels, size_t count)
{
  uint32_t masked = 0;
  uint32_t saturated = 0;
  int64_t sum = 0;
  int32_t max = SC_MASKED;

  for (size_t i = 0; i < count; i++)
    {
      const int32_t value = pixels[i] == SC_SATURATED ? SC_MASKED : pixels[i];

      masked += pixels[i] == SC_MASKED;
      saturated += pixels[i] == SC_SATURATED;
      sum += value;
      max = MAX (max, value);
    }
  sum -= (int64_t) SC_MASKED * (masked + saturated);
  return (ScFrameTotals){ masked, saturated, (double) sum, max == SC_MASKED ? (double) NAN : max };
}

ScFrameTotals
sc_frame_totals (const ScFrame *frame)
{
  ScFrameTotals totals = pixel_totals (frame->pixels, sc_frame_size (frame));
  long double sum = 0;

  if (frame->stored == NULL || isnan (totals.max))
    return totals;
  totals.max = -INFINITY;
  for (size_t i = 0; i < sc_frame_size (frame); i++)
    if (frame->pixels[i] != SC_MASKED && frame->pixels[i] != SC_SATURATED)
      {
        sum += frame->stored[i];
        totals.max = MAX (totals.max, frame->stored[i]);
      }
  totals.sum = (double) sum;
  return totals;
}

bool
sc_frame_is_from_pixel_array (const ScFrame *frame)
{
  static const char *const makes[] = { "pilatus", "eiger",   "jungfrau",   "dectris",
                                       "timepix", "medipix", "pixel array" };

  for (guint i = 0; i < frame->header->entries->len; i++)
    {
      const ScHeaderEntry *entry = &g_array_index (frame->header->entries, ScHeaderEntry, i);

      if (strcasestr (entry->key, "sensor_thickness") != NULL)
        return true;
      for (size_t j = 0; j < G_N_ELEMENTS (makes); j++)
        if (strcasestr (entry->value, makes[j]) != NULL && strcasestr (entry->key, "path") == NULL
            && strcasestr (entry->key, "file") == NULL)
          return true;
    }
  return false;
}

ScMask *
sc_frame_nonzero (const ScFrame *frame)
{
  ScMask *mask = sc_mask_new (frame->width, frame->height);

  for (uint32_t y = 0; y < frame->height; y++)
    for (uint32_t x = 0; x < frame->width; x++)
      if (sc_frame_row (frame, y)[x] != 0
          || sc_frame_value (frame, (size_t) y * frame->width + x) != 0)
        sc_mask_set (mask, x, y);
  return mask;
}
