#include "io/images/tiff-headers.h"

#include "core/number.h"
#include "io/sites.h"

#include <tiff.h>

#define ENTRY_BYTES 12
#define MAX_ENTRIES 256

typedef struct
{
  ScInput *input;
  bool big_endian;
} File;

/* 0 beyond the file's end. */
static uint64_t
bits_at (File file, uint64_t offset, size_t bytes)
{
  uint64_t bits = 0;

  if (!sc_input_read (file.input, offset, &bits, bytes, NULL))
    return 0;
  return file.big_endian ? GUINT64_SWAP_LE_BE (bits) >> (64 - 8 * bytes) : bits;
}

/* Adds a field, divided by @per_unit, to the header, and returns that. */
static double
marccd_field (File file, uint64_t offset, double per_unit, const char *name, ScHeader *header)
{
  const double value = (int32_t) bits_at (file, offset, 4) / per_unit;

  sc_header_add (header, name, sc_format_exact (value).text);
  return value;
}

bool
sc_read_marccd_header (ScInput *input, bool big_endian, uint32_t width, uint32_t height,
                       uint32_t pixel_bytes, ScMetadata *metadata)
{
  const File file = { input, big_endian };
  ScGeometry *geometry = &metadata->geometry;
  ScHeader *header = metadata->header;

  if (bits_at (file, 1104, 4) != width || bits_at (file, 1108, 4) != height
      || bits_at (file, 1112, 4) != pixel_bytes)
    return false;
  sc_metadata_offer_saturation (metadata, marccd_field (file, 1128, 1, "saturated_value", header),
                                "saturated_value");
  geometry->distance_mm =
      marccd_field (file, bits_at (file, 1664, 4) != 0 ? 1664 : 1720, 1e3, "distance_mm", header);
  geometry->beam_x_px = marccd_field (file, 1668, 1e3, "beam_x", header);
  geometry->beam_y_px = marccd_field (file, 1672, 1e3, "beam_y", header);
  marccd_field (file, 1680, 1e3, "Exposure_time", header);
  sc_geometry_swing (geometry, geometry->fast,
                     marccd_field (file, 1692, 1e3, "two_theta", header) * G_PI / 180);
  if (bits_at (file, 1756, 4) < 7)
    {
      geometry->rotation.start_deg =
          marccd_field (file, 1692 + 4 * bits_at (file, 1756, 4), 1e3, "rotation_start", header);
      geometry->rotation.width_deg = marccd_field (file, 1760, 1e3, "rotation_range", header);
    }
  geometry->pixel_x_mm = marccd_field (file, 1796, 1e6, "pixel_x_mm", header);
  geometry->pixel_y_mm = marccd_field (file, 1800, 1e6, "pixel_y_mm", header);
  sc_metadata_set_response (metadata, NAN, marccd_field (file, 1804, 1e3, "mean_bias", header));
  geometry->wavelength_a = marccd_field (file, 1932, 1e5, "wavelength_a", header);
  metadata->sensor.kind = SC_SENSOR_OTHER;
  sc_geometry_drop_placeholders (geometry);

  const ScSite site = sc_site_of_shape (header, "MarCCD", width, height, geometry->pixel_x_mm);
  sc_site_assume_gain (&site, &metadata->sensor, header);

  /* The ESRF writes millimetres, which as pixels would put the beam in the first corner. */
  const double x = geometry->beam_x_px / geometry->pixel_x_mm;
  const double y = geometry->beam_y_px / geometry->pixel_y_mm;
  if (geometry->beam_x_px < width / 4.0 && x > 0 && y > 0 && x < width && y < height)
    {
      geometry->beam_x_px = sc_round_to_digits (x, 9);
      geometry->beam_y_px = sc_round_to_digits (y, 9);
      sc_header_warn (header, _ ("The beam centre is taken to be in mm, as the ESRF writes it"));
    }
  return true;
}

/* Where a directory's entry for @tag starts, or 0. */
static uint64_t
find_entry (File file, uint64_t directory, uint16_t tag)
{
  const uint64_t count = MIN (bits_at (file, directory, 2), MAX_ENTRIES);

  for (uint64_t entry = directory + 2; entry < directory + 2 + count * ENTRY_BYTES;
       entry += ENTRY_BYTES)
    if (bits_at (file, entry, 2) == tag)
      return entry;
  return 0;
}

/* Adds the entry's number at @index to the header, and returns it; or NAN. */
static double
dectris_field (File file, uint64_t directory, uint16_t tag, uint32_t index, const char *name,
               ScHeader *header)
{
  const uint64_t entry = find_entry (file, directory, tag);
  const uint64_t type = entry != 0 ? bits_at (file, entry + 2, 2) : 0;
  const uint64_t count = bits_at (file, entry + 4, 4);
  const size_t bytes = type == TIFF_DOUBLE ? 8 : 4;

  if ((type != TIFF_DOUBLE && type != TIFF_FLOAT && type != TIFF_LONG) || index >= count)
    return NAN;

  const union
  {
    uint64_t bits;
    double wide;
    float single;
  } value = { bits_at (
      file, (count * bytes <= 4 ? entry + 8 : bits_at (file, entry + 8, 4)) + index * bytes,
      bytes) };
  const double number = type == TIFF_LONG ? (double) value.bits
                        : bytes == 8      ? value.wide
                                          : sc_shortest_of_single (value.single);

  sc_header_add (header, name, sc_format_exact (number).text);
  return number;
}

static void
dectris_text (File file, uint64_t directory, uint16_t tag, const char *name, ScHeader *header)
{
  const uint64_t entry = find_entry (file, directory, tag);
  const uint64_t count = entry != 0 ? bits_at (file, entry + 4, 4) : 0;
  const uint64_t start = count <= 4 ? entry + 8 : bits_at (file, entry + 8, 4);
  char text[64] = "";

  for (uint64_t i = 0; i < MIN (count, sizeof text - 1); i++)
    text[i] = (char) bits_at (file, start + i, 1);
  if (*text != '\0')
    sc_header_add (header, name, text);
}

bool
sc_read_dectris_directory (ScInput *input, bool big_endian, uint64_t offset, ScMetadata *metadata)
{
  const File file = { input, big_endian };
  const uint64_t entry = find_entry (file, offset, SC_DECTRIS_TIFF_TAG);
  const uint64_t directory = bits_at (file, entry + 8, 4);
  ScGeometry *geometry = &metadata->geometry;
  ScHeader *header = metadata->header;

  if (entry == 0)
    return false;
  dectris_text (file, directory, 0x01, "series_unique_id", header);
  dectris_field (file, directory, 0x02, 0, "series", header);
  dectris_field (file, directory, 0x03, 0, "image_number", header);
  geometry->wavelength_a = dectris_field (file, directory, 0x0a, 0, "wavelength", header);
  geometry->beam_x_px = dectris_field (file, directory, 0x16, 0, "beam_center_x", header);
  geometry->beam_y_px = dectris_field (file, directory, 0x16, 1, "beam_center_y", header);
  geometry->distance_mm = sc_round_to_digits (
      1e3 * dectris_field (file, directory, 0x17, 0, "detector_distance", header), 14);
  metadata->sensor.kind = SC_SENSOR_PIXEL_ARRAY;
  sc_geometry_drop_placeholders (geometry);
  return true;
}
