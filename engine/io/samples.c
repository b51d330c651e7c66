#include "io/samples.h"

#include "core/system.h"

#include <math.h>
#include <stdatomic.h>

#define BATCH 1024
#define LEAST_GAP_WIDTH 16

struct ScSink
{
  ScFrame *frame;
  atomic_uint unwritten;
  atomic_bool may_be_negative;
  atomic_bool needs_stored; /* a value arrived that the pixels cannot hold */
};

/* ScMarkers for values that fit the pixels. */
typedef struct
{
  int32_t lowest, highest, marker_low, marker_high;
} NarrowMarkers;

ScMarkers
sc_markers_plain (double saturation_value)
{
  return (ScMarkers){ -INFINITY, isnan (saturation_value) ? INFINITY : saturation_value, INFINITY,
                      -INFINITY, NAN };
}

ScMarkers
sc_markers_for_type (ScSampleType type, double saturation_value)
{
  ScMarkers markers = sc_markers_plain (saturation_value);

  if (type.kind == SC_SAMPLE_UNSIGNED && type.bytes >= 4)
    {
      markers.marker_high = exp2 (8.0 * type.bytes) - 1;
      markers.marker_low = markers.marker_high - 1;
    }
  return markers;
}

static int64_t
whole (double value)
{
  return (int64_t) fmax (fmin (value, 0x1p40), -0x1p40);
}

ScWholeMarkers
sc_markers_whole (const ScMarkers *markers)
{
  return (ScWholeMarkers){ whole (ceil (markers->lowest)), whole (floor (markers->highest)),
                           whole (ceil (markers->marker_low)), whole (floor (markers->marker_high)),
                           whole (markers->widened_marker) };
}

void
sc_markers_describe (const ScMarkers *markers, bool floats, ScHeader *header)
{
  g_autofree char *below = g_strdup_printf (_ ("values below %.0f"), ceil (markers->lowest));
  g_autofree char *top = markers->marker_low < markers->marker_high
                             ? g_strdup_printf (_ ("values from %.12g to %.12g"),
                                                markers->marker_low, markers->marker_high)
                             : g_strdup_printf (_ ("the value %.20g"), markers->marker_low);
  g_autofree char *widened = g_strdup_printf (_ ("the value %.0f"), markers->widened_marker);

  if (isfinite (markers->lowest))
    sc_header_add_mask_source (header, markers->lowest == 0 ? _ ("negative values") : below);
  if (isfinite (markers->marker_low))
    sc_header_add_mask_source (header, top);
  if (isfinite (markers->widened_marker))
    sc_header_add_mask_source (header, widened);
  if (floats)
    sc_header_add_mask_source (header, _ ("values that are not a number"));
}

static uint64_t
load_bits (const uint8_t *from, ScSampleType type)
{
  uint64_t bits = 0;

  memcpy (&bits, from, type.bytes);
  return type.big_endian ? GUINT64_SWAP_LE_BE (bits) >> (64 - 8 * type.bytes) : bits;
}

static double
half_to_double (uint64_t bits)
{
  const int32_t exponent = (int32_t) (bits >> 10 & 31);
  const double fraction = (double) (bits & 1023);
  const double size = exponent == 31  ? (fraction == 0 ? INFINITY : NAN)
                      : exponent == 0 ? ldexp (fraction, -24)
                                      : ldexp (1024 + fraction, exponent - 25);

  return bits >> 15 ? -size : size;
}

static double
load_value (const uint8_t *from, ScSampleType type)
{
  const union
  {
    uint64_t bits;
    float single;
    double wide;
  } sample = { load_bits (from, type) };
  const uint32_t unused_bits = 64 - 8 * type.bytes;

  if (type.kind == SC_SAMPLE_FLOAT)
    return type.bytes == 8   ? sample.wide
           : type.bytes == 4 ? sample.single
                             : half_to_double (sample.bits);
  if (type.kind == SC_SAMPLE_SIGNED)
    return (double) ((int64_t) (sample.bits << unused_bits) >> unused_bits);
  return (double) sample.bits;
}

static void
write_any (ScSink *sink, size_t offset, const uint8_t *samples, size_t count, ScSampleType type,
           const ScMarkers *markers)
{
  const ScFrame *frame = sink->frame;
  bool exact = type.kind != SC_SAMPLE_FLOAT;

  for (size_t i = 0; i < count; i++)
    {
      const double value = load_value (samples + i * type.bytes, type);
      int32_t pixel = SC_SATURATED;

      if (isnan (value) || value == -INFINITY || value < markers->lowest
          || value == markers->widened_marker
          || (value >= markers->marker_low && value <= markers->marker_high))
        pixel = SC_MASKED;
      else if (value <= markers->highest && value != INFINITY)
        {
          pixel = sc_pixel_from_value (value);
          exact = exact && pixel == value;
        }
      frame->pixels[offset + i] = pixel;
      if (frame->stored != NULL)
        frame->stored[offset + i] = value;
    }
  if (!exact)
    sink->needs_stored = true;
}

static int32_t
narrow (double value)
{
  return (int32_t) CLAMP (value, INT32_MIN, INT32_MAX);
}

/* Returns false if an unmarked value equals one of the frame's own markers. */
SC_VECTORISED static bool
mark (int32_t *pixels, size_t count, NarrowMarkers markers)
{
  int32_t clash = 0;

  for (size_t i = 0; i < count; i++)
    {
      const int32_t value = pixels[i];
      const int32_t masked = (value < markers.lowest)
                             | ((value >= markers.marker_low) & (value <= markers.marker_high));
      const int32_t saturated = value > markers.highest;

      clash |= ~(masked | saturated) & ((value == SC_MASKED) | (value == SC_SATURATED));
      pixels[i] = masked ? SC_MASKED : saturated ? SC_SATURATED : value;
    }
  return clash == 0;
}

SC_VECTORISED static void
widen (int32_t *restrict to, const uint8_t *restrict from, size_t count, ScSampleType type)
{
  const int32_t sign =
      type.kind == SC_SAMPLE_SIGNED && type.bytes < 4 ? 1 << (8 * type.bytes - 1) : 0;

  if (type.bytes == 4)
    memcpy (to, from, 4 * count);
  else if (type.bytes == 1)
    for (size_t i = 0; i < count; i++)
      to[i] = (from[i] ^ sign) - sign;
  else
    for (size_t i = 0; i < count; i++)
      {
        uint16_t value = 0;

        memcpy (&value, from + 2 * i, 2);
        to[i] = (value ^ sign) - sign;
      }
}

SC_VECTORISED static bool
any_below (const int32_t *pixels, size_t count, int32_t limit)
{
  int32_t below = 0;

  for (size_t i = 0; i < count; i++)
    below |= pixels[i] < limit;
  return below != 0;
}

SC_VECTORISED static void
replace (int32_t *pixels, size_t count, int32_t old_value, int32_t new_value)
{
  for (size_t i = 0; i < count; i++)
    pixels[i] = pixels[i] == old_value ? new_value : pixels[i];
}

/* Unsigned values from 2^31 on arrive negative. The two largest may stay so if they are markers,
 * or become the largest signed value if that is saturated too. False for any other. */
static bool
settle_top_values (int32_t *pixels, size_t count, const ScMarkers *markers)
{
  if (any_below (pixels, count, -2))
    return false;
  for (int32_t value = -2; value < 0; value++)
    {
      if (0x1p32 + value >= markers->marker_low && 0x1p32 + value <= markers->marker_high)
        continue;
      if (markers->highest >= INT32_MAX)
        return !any_below (pixels, count, 0);
      replace (pixels, count, value, INT32_MAX);
    }
  return true;
}

/* The usual case, in loops that vectorise. Returns false if it doesn't apply. */
static bool
write_narrow (int32_t *pixels, const uint8_t *samples, size_t count, ScSampleType type,
              const ScMarkers *markers)
{
  NarrowMarkers limits = { narrow (ceil (markers->lowest)), narrow (floor (markers->highest)), 1,
                           0 };

  if (markers->marker_low <= INT32_MAX && markers->marker_high >= INT32_MIN)
    {
      limits.marker_low = narrow (ceil (markers->marker_low));
      limits.marker_high = narrow (floor (markers->marker_high));
    }
  else if (markers->widened_marker <= INT32_MAX)
    limits.marker_low = limits.marker_high = narrow (markers->widened_marker);
  widen (pixels, samples, count, type);
  if (type.kind == SC_SAMPLE_UNSIGNED && type.bytes == 4)
    {
      if (!settle_top_values (pixels, count, markers))
        return false;
      limits.lowest = MAX (limits.lowest, 0);
    }
  return mark (pixels, count, limits);
}

void
sc_sink_write (ScSink *sink, size_t offset, const void *samples, size_t count, ScSampleType type,
               const ScMarkers *markers)
{
  const bool plain = sink->frame->stored == NULL && type.kind != SC_SAMPLE_FLOAT && type.bytes <= 4
                     && (!type.big_endian || type.bytes == 1)
                     && (isnan (markers->widened_marker) || markers->marker_low > INT32_MAX);

  if (type.kind != SC_SAMPLE_UNSIGNED && markers->lowest < 0 && !sink->may_be_negative)
    sink->may_be_negative = true;
  for (size_t done = 0; done < count; done += BATCH)
    {
      const uint8_t *batch = (const uint8_t *) samples + done * type.bytes;
      const size_t size = MIN (BATCH, count - done);

      if (!plain || !write_narrow (sink->frame->pixels + offset + done, batch, size, type, markers))
        write_any (sink, offset + done, batch, size, type, markers);
    }
}

void
sc_sink_mask (ScSink *sink, size_t offset, size_t count)
{
  sink->unwritten += (uint32_t) count;
  for (size_t i = 0; i < count; i++)
    sink->frame->pixels[offset + i] = SC_MASKED;
}

ScFrame *
sc_frame_decode (uint64_t width, uint64_t height, bool floats, ScFillFunc fill, void *data,
                 GError **error)
{
  g_autoptr (ScFrame) frame = sc_frame_new (width, height, error);
  ScSink sink = { .frame = frame, .needs_stored = floats };

  if (frame == NULL || (!floats && !fill (&sink, data, error)))
    return NULL;
  if (sink.needs_stored)
    {
      frame->stored = sc_try_alloc (sc_frame_size (frame), sizeof *frame->stored, error);
      if (frame->stored == NULL || !fill (&sink, data, error))
        return NULL;
    }
  frame->unwritten = sink.unwritten;
  frame->is_never_negative = !sink.may_be_negative;
  return g_steal_pointer (&frame);
}

static bool
has_row_of_gaps (const ScFrame *frame)
{
  for (uint32_t y = 0; frame->width >= LEAST_GAP_WIDTH && y < frame->height; y++)
    {
      uint32_t x = 0;

      while (x < frame->width && sc_frame_row (frame, y)[x] == -1)
        x++;
      if (x == frame->width)
        return true;
    }
  return false;
}

void
sc_frame_mask_evident_gaps (ScFrame *frame)
{
  if (frame->stored != NULL || frame->is_never_negative || !has_row_of_gaps (frame))
    return;
  for (size_t i = 0; i < sc_frame_size (frame); i++)
    if (frame->pixels[i] < -2 && frame->pixels[i] != SC_MASKED)
      return;
  replace (frame->pixels, sc_frame_size (frame), -1, SC_MASKED);
  replace (frame->pixels, sc_frame_size (frame), -2, SC_MASKED);
  frame->is_never_negative = true;
  sc_header_add_mask_source (frame->header, _ ("negative values"));
  sc_header_warn (frame->header,
                  _ ("Rows of −1 look like a PILATUS’s gaps, so −1 and −2 are masked"));
}
