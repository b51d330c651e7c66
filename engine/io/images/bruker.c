/* Bruker's frames of format 100: lines of 80 characters, narrow pixels, and tables of the values
 * that these cannot hold. */
#include "core/number.h"
#include "io/images/images.h"
#include "io/images/plain.h"
#include "io/sites.h"

#define LINE_BYTES 80
#define KEY_BYTES 7
#define BLOCK_BYTES 512
#define MAX_BLOCKS 2048

/* Values of AXIS. */
enum
{
  OMEGA = 2,
  PHI
};

enum
{
  UNDERFLOWS,
  SHORT_OVERFLOWS,
  LONG_OVERFLOWS,
  N_TABLES
};

typedef struct
{
  ScReader base;
  ScInput *input;
  ScMetadata metadata;
  ScPlainStack stack;
} Bruker;

/* Little-endian numbers, taken one after another. */
typedef struct
{
  const uint8_t *next;
  uint64_t count;
  uint32_t bytes;
} Table;

typedef struct
{
  Table pixels, tables[N_TABLES];
  bool has_baseline;
  int64_t baseline;
  ScMarkers markers;
} Decode;

static bool
recognises (const uint8_t *head)
{
  return memcmp (head, "FORMAT :", KEY_BYTES + 1) == 0;
}

static void
add_lines (const char *text, size_t size, ScHeader *header)
{
  for (const char *line = text; line + LINE_BYTES <= text + size && line[KEY_BYTES] == ':';
       line += LINE_BYTES)
    {
      g_autofree char *key = g_strndup (line, KEY_BYTES);
      g_autofree char *value = g_strndup (line + KEY_BYTES + 1, LINE_BYTES - KEY_BYTES - 1);

      sc_header_add (header, key, value);
    }
}

/* The number at @index of an entry, if it is a whole one from 1 to @most; else 0. */
static uint64_t
size_at (const ScHeader *header, const char *key, uint32_t index, double most)
{
  const double value = sc_plain_number (header, key, index);

  return value >= 1 && value <= most && value == floor (value) ? (uint64_t) value : 0;
}

static bool
read_header (Bruker *self, GError **error)
{
  ScHeader *header = self->metadata.header;
  g_autoptr (ScHeader) first = sc_header_new ();
  char start[BLOCK_BYTES];

  if (!sc_input_read (self->input, 0, start, sizeof start, error))
    return false;
  add_lines (start, sizeof start, first);
  if (sc_header_number (first, "FORMAT") != 100)
    return sc_fail (error, SC_ERROR_UNSUPPORTED,
                    _ ("this is Bruker’s format %g, and only format 100 is read"),
                    sc_header_number (first, "FORMAT"));
  self->stack.offset = BLOCK_BYTES * size_at (first, "HDRBLKS", 0, MAX_BLOCKS);

  g_autofree uint8_t *text = sc_input_load (self->input, 0, self->stack.offset, error);
  if (text == NULL)
    return false;
  add_lines ((const char *) text, self->stack.offset, header);
  self->stack.width = size_at (header, "NCOLS", 0, UINT32_MAX);
  self->stack.height = size_at (header, "NROWS", 0, UINT32_MAX);
  self->stack.frames = 1;
  self->stack.type.bytes = (uint32_t) size_at (header, "NPIXELB", 0, 4);
  if (self->stack.type.bytes == 0 || self->stack.type.bytes == 3)
    return sc_fail (error, SC_ERROR_CORRUPT, _ ("the header lacks %s"), "NPIXELB");
  return sc_plain_check (&self->stack, error);
}

/* An entry's last number but @before. */
static double
from_end (const ScHeader *header, const char *key, uint32_t before)
{
  uint32_t count = 0;

  while (!isnan (sc_plain_number (header, key, count)))
    count++;
  return count > before ? sc_plain_number (header, key, count - 1 - before) : NAN;
}

static void
read_pixels (ScMetadata *metadata)
{
  ScHeader *header = metadata->header;
  const char *type = sc_header_find (header, "DETTYPE");
  const ScSite site = sc_site_of (header);
  const double pitch = type != NULL ? g_ascii_strtod (type + strcspn (type, " "), NULL) : NAN;

  /* The pitch is in pixels a centimetre, had the frame's longer side 512. */
  metadata->geometry.pixel_x_mm =
      site.pixel_mm > 0 ? site.pixel_mm
      : site.traits & SC_SITE_PHOTON_II
          ? 5 / pitch
          : 5120 / pitch
                / fmax (sc_header_number (header, "NCOLS"), sc_header_number (header, "NROWS"));
  if (site.pixel_mm > 0)
    sc_header_warn (header, _ ("A pixel size of %g mm is assumed for %s"), site.pixel_mm,
                    _ (site.why));
  /* Bruker's own detectors store their rows from the bottom up. */
  if (site.traits & SC_SITE_PIXEL_ARRAY)
    metadata->sensor.kind = SC_SENSOR_PIXEL_ARRAY;
  else
    metadata->geometry.slow = (ScVector){ 0, -1, 0 };
  sc_metadata_set_response (
      metadata, sc_plain_number (header, "CCDPARM", 2) / sc_plain_number (header, "CCDPARM", 1), 0);
  sc_metadata_offer_saturation (metadata, from_end (header, "CCDPARM", 0), "CCDPARM");
}

static void
read_geometry (const ScHeader *header, ScGeometry *geometry)
{
  const double moving = sc_header_number (header, "AXIS");
  const ScVector omega = { 0, -1, 0 };
  const ScVector phi =
      sc_vector_rotate (sc_vector_rotate ((ScVector){ 0, 1, 0 }, (ScVector){ 0, 0, -1 },
                                          sc_plain_number (header, "ANGLES", 3) * G_PI / 180),
                        omega, (sc_plain_number (header, "ANGLES", 1) - 180) * G_PI / 180);

  geometry->wavelength_a = sc_header_number (header, "WAVELEN");
  geometry->distance_mm = sc_round_to_digits (10 * sc_plain_number (header, "DISTANC", 1), 14);
  geometry->beam_x_px = from_end (header, "CENTER", 1);
  geometry->beam_y_px = from_end (header, "CENTER", 0);
  sc_geometry_drop_placeholders (geometry);
  sc_geometry_swing (geometry, geometry->slow, sc_header_number (header, "ANGLES") * G_PI / 180);
  if (moving == OMEGA || moving == PHI)
    geometry->rotation =
        (ScRotation){ sc_header_number (header, "START"), sc_header_number (header, "INCREME"),
                      moving == PHI ? phi : omega };
}

static bool
take (Table *table, int64_t *value)
{
  uint32_t bits = 0;

  if (table->count == 0)
    return false;
  memcpy (&bits, table->next, table->bytes);
  table->next += table->bytes;
  table->count--;
  *value = bits;
  return true;
}

static bool
take_pixel (Decode *decode, int64_t *value)
{
  take (&decode->pixels, value);
  if (*value == 0 && decode->has_baseline)
    return take (&decode->tables[UNDERFLOWS], value) || decode->tables[UNDERFLOWS].bytes == 0;
  if (decode->pixels.bytes == 1 && *value == UINT8_MAX
      && !take (&decode->tables[SHORT_OVERFLOWS], value))
    return false;
  if (decode->pixels.bytes < 4 && *value == UINT16_MAX
      && !take (&decode->tables[LONG_OVERFLOWS], value))
    return false;
  *value += decode->baseline;
  return true;
}

static bool
fill (ScSink *sink, void *data, GError **error)
{
  Decode decode = *(const Decode *) data;
  int64_t values[1024];

  for (size_t done = 0; decode.pixels.count > 0;)
    {
      const size_t count = MIN (G_N_ELEMENTS (values), decode.pixels.count);

      for (size_t i = 0; i < count; i++)
        if (!take_pixel (&decode, &values[i]))
          return sc_fail (error, SC_ERROR_CORRUPT, _ ("more pixels overflow than NOVERFL counts"));
      sc_sink_write (sink, done, values, count, (ScSampleType){ SC_SAMPLE_SIGNED, 8, false },
                     &decode.markers);
      done += count;
    }
  return true;
}

static ScFrame *
bruker_read (ScReader *reader, G_GNUC_UNUSED uint32_t index, GError **error)
{
  const Bruker *self = (const Bruker *) reader;
  const ScHeader *header = self->metadata.header;
  const uint32_t widths[N_TABLES] = { (uint32_t) MAX (size_at (header, "NPIXELB", 1, 4), 1), 2, 4 };
  Decode decode = {
    .pixels = { NULL, self->stack.width * self->stack.height, self->stack.type.bytes },
    .has_baseline = sc_header_number (header, "NOVERFL") >= 0,
    .markers = sc_markers_plain (sc_reader_saturation (reader, self->metadata.saturation_value)),
  };
  uint64_t starts[N_TABLES + 1] = { decode.pixels.count * decode.pixels.bytes };
  uint64_t size = starts[0];

  decode.baseline = decode.has_baseline ? (int64_t) size_at (header, "NEXP", 2, INT32_MAX) : 0;
  for (uint32_t i = 0; i < N_TABLES; i++)
    {
      const uint64_t count = size_at (header, "NOVERFL", i, (double) decode.pixels.count);

      decode.tables[i] = (Table){ NULL, count, count > 0 ? widths[i] : 0 };
      size = count > 0 ? starts[i] + count * widths[i] : size;
      starts[i + 1] = starts[i] + (count * widths[i] + 15) / 16 * 16;
    }

  g_autofree uint8_t *bytes = sc_input_load (self->input, self->stack.offset, size, error);
  if (bytes == NULL || !sc_input_check_end (self->input, self->stack.offset + size, error))
    return NULL;
  decode.pixels.next = bytes;
  for (uint32_t i = 0; i < N_TABLES; i++)
    decode.tables[i].next = bytes + MIN (starts[i], size);
  return sc_frame_with_metadata (
      sc_frame_decode (self->stack.width, self->stack.height, false, fill, &decode, error),
      &self->metadata);
}

static void
bruker_free (ScReader *reader)
{
  Bruker *self = (Bruker *) reader;

  sc_input_free (self->input);
  sc_metadata_clear (&self->metadata);
  g_free (self);
}

static ScReader *
bruker_open (ScInput *input, G_GNUC_UNUSED const ScOpenOptions *options, GError **error)
{
  Bruker *self = g_new (Bruker, 1);
  g_autoptr (ScReader) reader = &self->base;

  *self = (Bruker){
    .base = { .format = "bruker", .count = 1, .read = bruker_read, .free = bruker_free },
    .input = input,
    .metadata = sc_metadata_new ()
  };
  if (!read_header (self, error))
    return NULL;
  read_pixels (&self->metadata);
  read_geometry (self->metadata.header, &self->metadata.geometry);
  return g_steal_pointer (&reader);
}

const ScFormat sc_bruker_format = { "Bruker", recognises, bruker_open };
