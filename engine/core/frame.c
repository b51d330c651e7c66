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

/* The pixels of the last few large frames are kept for the next of their size, since fresh memory
 * takes the system longer to clear than a frame takes to decode. */
#define SPARES 2
#define LEAST_SPARE_PIXELS ((size_t) 1 << 20)
#define MOST_SPARE_PIXELS ((size_t) 1 << 25)

typedef struct
{
  int32_t *pixels;
  size_t count;
} Spare;

static Spare spares[SPARES];
static GMutex spares_lock;

static int32_t *
take_pixels (size_t count, GError **error)
{
  int32_t *pixels = NULL;

  g_mutex_lock (&spares_lock);
  for (size_t i = 0; pixels == NULL && i < SPARES; i++)
    if (spares[i].count == count)
      pixels = g_steal_pointer (&spares[i].pixels);
  g_mutex_unlock (&spares_lock);
  return pixels != NULL ? pixels : sc_try_alloc (count, sizeof *pixels, error);
}

static void
give_pixels (int32_t *pixels, size_t count)
{
  if (pixels != NULL && count >= LEAST_SPARE_PIXELS && count <= MOST_SPARE_PIXELS)
    {
      G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&spares_lock);

      for (size_t i = 0; pixels != NULL && i < SPARES; i++)
        if (spares[i].pixels == NULL || spares[i].count != count)
          {
            const Spare old = spares[i];

            spares[i] = (Spare){ pixels, count };
            pixels = old.pixels;
            count = old.count;
          }
    }
  g_free (pixels);
}

ScFrame *
sc_frame_new (uint64_t width, uint64_t height, GError **error)
{
  if (!sc_frame_check_size (width, height, error))
    return NULL;

  int32_t *pixels = take_pixels (width * height, error);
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
  frame->sensor = SC_PLAIN_SENSOR;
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
  sc_frame_copy_setup (tiled, frame);
  if (width != frame->width || height != frame->height)
    tiled->geometry = sc_geometry_flat_at (&frame->geometry, 0, 0);
  sc_header_free (tiled->header);
  tiled->header = sc_header_copy (frame->header);
  for (uint32_t y = 0; y < tiled->height; y++)
    for (uint32_t x = 0; x < tiled->width; x += frame->width)
      memcpy (sc_frame_row (tiled, y) + x, sc_frame_row (frame, y % frame->height),
              MIN (frame->width, tiled->width - x) * sizeof (int32_t));
  return tiled;
}

ScFrame *
sc_frame_new_masked (const ScFrame *frame, uint32_t width, uint32_t height, GError **error)
{
  g_autoptr (ScFrame) blank = sc_frame_new (width, height, error);

  if (blank == NULL)
    return NULL;
  if (frame->stored != NULL)
    {
      blank->stored = sc_try_alloc (sc_frame_size (blank), sizeof *blank->stored, error);
      if (blank->stored == NULL)
        return NULL;
      memset (blank->stored, 0, sc_frame_size (blank) * sizeof *blank->stored);
    }
  for (size_t i = 0; i < sc_frame_size (blank); i++)
    blank->pixels[i] = SC_MASKED;
  sc_frame_copy_setup (blank, frame);
  sc_frame_copy_origin (blank, frame);
  sc_header_free (blank->header);
  blank->header = sc_header_copy (frame->header);
  return g_steal_pointer (&blank);
}

ScFrame *
sc_frame_set_apart (const ScFrame *frame, GError **error)
{
  const ScDetector *detector = frame->geometry.detector;

  if (detector == NULL || sc_frame_is_apart (frame))
    return sc_frame_ref (frame);
  if (g_atomic_pointer_get (&frame->apart) != NULL)
    return sc_frame_ref (frame->apart);

  ScFrame *apart = sc_frame_new_masked (frame, detector->grids[SC_SET_APART].width,
                                        detector->grids[SC_SET_APART].height, error);
  if (apart == NULL)
    return NULL;
  apart->is_never_negative = frame->is_never_negative;
  sc_geometry_set_layout (&apart->geometry, SC_SET_APART);
  for (const ScPanel *panel = detector->panels; panel < detector->panels + detector->count; panel++)
    for (uint32_t y = panel->blocks[SC_AS_STORED].top; y < panel->blocks[SC_AS_STORED].bottom; y++)
      {
        const ScRegion *blocks = panel->blocks;
        const size_t from = (size_t) y * frame->width + blocks[SC_AS_STORED].left;
        const size_t to =
            (size_t) (y - blocks[SC_AS_STORED].top + blocks[SC_SET_APART].top) * apart->width
            + blocks[SC_SET_APART].left;
        const size_t count = blocks[SC_AS_STORED].right - blocks[SC_AS_STORED].left;

        memcpy (apart->pixels + to, frame->pixels + from, count * sizeof *frame->pixels);
        if (frame->stored != NULL)
          memcpy (apart->stored + to, frame->stored + from, count * sizeof *frame->stored);
      }
  if (!g_atomic_pointer_compare_and_exchange (&((ScFrame *) frame)->apart, NULL, apart))
    sc_frame_unref (apart);
  return sc_frame_ref (frame->apart);
}

uint32_t
sc_stored_width (const ScFrame *frame)
{
  return sc_frame_is_apart (frame) ? frame->geometry.detector->grids[SC_AS_STORED].width
                                   : frame->width * frame->bin_x + frame->spare_x;
}

uint32_t
sc_stored_height (const ScFrame *frame)
{
  return sc_frame_is_apart (frame) ? frame->geometry.detector->grids[SC_AS_STORED].height
                                   : frame->height * frame->bin_y + frame->spare_y;
}

ScPoint
sc_to_stored (const ScFrame *frame, double x, double y)
{
  if (sc_frame_is_apart (frame))
    return sc_detector_move (frame->geometry.detector, SC_SET_APART, (ScPoint){ x, y });
  return (ScPoint){ frame->bin_x * x + (frame->bin_x - 1) / 2.0,
                    frame->bin_y * y + (frame->bin_y - 1) / 2.0 };
}

ScPoint
sc_from_stored (const ScFrame *frame, double x, double y)
{
  if (sc_frame_is_apart (frame))
    return sc_detector_move (frame->geometry.detector, SC_AS_STORED, (ScPoint){ x, y });
  return (ScPoint){ (x - (frame->bin_x - 1) / 2.0) / frame->bin_x,
                    (y - (frame->bin_y - 1) / 2.0) / frame->bin_y };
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
sc_frame_copy_setup (ScFrame *to, const ScFrame *from)
{
  to->saturation_value = from->saturation_value;
  to->geometry = from->geometry;
  to->sensor = from->sensor;
}

void
sc_frame_copy_origin (ScFrame *to, const ScFrame *from)
{
  to->path = g_strdup (from->path);
  to->index = from->index;
  to->index_in_file = from->index_in_file;
  to->array = from->array;
  to->index_in_array = from->index_in_array;
  to->geometry_file = from->geometry_file;
  to->is_whole_file = from->is_whole_file;
  to->combined = from->combined;
  to->combined_by = from->combined_by;
  to->unwritten = from->unwritten;
  to->sent_spots = from->sent_spots != NULL ? g_array_ref (from->sent_spots) : NULL;
  to->is_list_full = from->is_list_full;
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
  sc_frame_copy_setup (part, frame);
  part->had_fractions = frame->had_fractions || frame->stored != NULL;
  part->geometry = sc_geometry_flat_at (&frame->geometry, x + width / 2.0, y + height / 2.0);
  part->geometry.beam_x_px -= x;
  part->geometry.beam_y_px -= y;
  for (uint32_t row = 0; row < height; row++)
    memcpy (sc_frame_row (part, row), sc_frame_row (frame, y + row) + x, width * sizeof (int32_t));
  return part;
}

ScFrame *
sc_frame_join (ScFrame *const *parts, uint32_t count, GError **error)
{
  const size_t size = sc_frame_size (parts[0]);
  g_autoptr (ScFrame) joined =
      sc_frame_new (parts[0]->width, (uint64_t) parts[0]->height * count, error);
  bool has_stored = false;

  if (joined == NULL)
    return NULL;
  for (uint32_t i = 0; i < count; i++)
    {
      memcpy (joined->pixels + i * size, parts[i]->pixels, size * sizeof *joined->pixels);
      joined->unwritten += parts[i]->unwritten;
      has_stored |= parts[i]->stored != NULL;
    }
  if (!has_stored)
    return g_steal_pointer (&joined);
  joined->stored = sc_try_alloc (size * count, sizeof *joined->stored, error);
  for (size_t i = 0; joined->stored != NULL && i < size * count; i++)
    joined->stored[i] = sc_frame_value (parts[i / size], i % size);
  return joined->stored != NULL ? g_steal_pointer (&joined) : NULL;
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

  give_pixels (frame->pixels, sc_frame_size (frame));
  g_free (frame->stored);
  g_free (frame->path);
  g_clear_pointer (&frame->sent_spots, g_array_unref);
  g_clear_pointer (&frame->apart, sc_frame_unref);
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

  /* In halves of 16 bits, whose sums over a stretch need no wider lanes. */
  for (size_t start = 0; start < count; start += INT16_MAX)
    {
      const size_t end = MIN (start + INT16_MAX, count);
      int32_t low = 0, high = 0;

      for (size_t i = start; i < end; i++)
        {
          const int32_t is_saturated = pixels[i] == SC_SATURATED;
          const int32_t value = pixels[i] ^ -is_saturated;

          masked += pixels[i] == SC_MASKED;
          saturated += (uint32_t) is_saturated;
          low += value & 0xffff;
          high += value >> 16;
          max = MAX (max, value);
        }
      sum += high * INT64_C (0x10000) + low;
    }
  sum -= (int64_t) SC_MASKED * (masked + saturated);
  return (ScFrameTotals){ masked, saturated, (double) sum, max == SC_MASKED ? (double) NAN : max };
}

ScFrameTotals
sc_frame_totals (const ScFrame *frame)
{
  ScFrameTotals totals = pixel_totals (frame->pixels, sc_frame_size (frame));
  long double sum = 0;

  if (sc_frame_is_apart (frame))
    totals.masked -= (uint32_t) (sc_frame_size (frame)
                                 - (size_t) sc_stored_width (frame) * sc_stored_height (frame));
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

SC_VECTORISED static bool
any_negative (const int32_t *pixels, size_t count)
{
  int32_t found = 0;

  for (size_t i = 0; i < count; i++)
    found |= (pixels[i] < 0) & (pixels[i] != SC_MASKED);
  return found != 0;
}

bool
sc_frame_has_negatives (const ScFrame *frame)
{
  return !frame->is_never_negative
         && (frame->pixels == NULL || any_negative (frame->pixels, sc_frame_size (frame)));
}

bool
sc_frame_is_from_pixel_array (const ScFrame *frame)
{
  static const char *const makes[] = { "pilatus", "eiger",   "jungfrau",   "dectris",
                                       "timepix", "medipix", "pixel array" };

  if (frame->sensor.kind != SC_SENSOR_UNSTATED)
    return frame->sensor.kind == SC_SENSOR_PIXEL_ARRAY;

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
