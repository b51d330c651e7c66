/* Greyscale TIFF through libtiff, with a page for each frame and a detector's header where there is
 * one. */
#include "core/number.h"
#include "core/system.h"
#include "io/images/images.h"
#include "io/images/tiff-headers.h"
#include "io/pilatus.h"
#include "io/sites.h"

#include <tiffio.h>

#define MAX_LIBRARY_ALLOCATION ((tmsize_t) 512 << 20)
#define MARCCD_PIXELS_AT 4096
#define FIRST_AREA_DETECTOR_TAG 65000
#define MAX_LISTED_TAGS 600
#define MAX_SPARE_TILE_BYTES ((uint64_t) 64 << 20)

typedef struct
{
  ScReader base;
  ScInput *input;
  uint64_t position;
  TIFF *tiff;
  GArray *pages;   /* the offsets of their directories */
  uint64_t end;    /* of the last directory or strip */
  bool cut_short;  /* the chain of pages broke */
  GError *failure; /* the first since it was last taken */
} Tiff;

/* A strip is a tile as wide as the page. */
typedef struct
{
  Tiff *self;
  uint32_t width, height, tile_width, tile_height;
  uint16_t bits;
  ScSampleType type;
  ScMarkers markers;
} Page;

static bool
recognises (const uint8_t *head)
{
  return memcmp (head, "II*\0", 4) == 0 || memcmp (head, "MM\0*", 4) == 0
         || memcmp (head, "II+\0", 4) == 0 || memcmp (head, "MM\0+", 4) == 0;
}

static tmsize_t
client_read (thandle_t handle, void *to, tmsize_t count)
{
  Tiff *self = handle;
  const int64_t got = count >= 0
                          ? sc_input_read_some (self->input, self->position, to, (size_t) count,
                                                self->failure == NULL ? &self->failure : NULL)
                          : -1;

  self->position += (uint64_t) MAX (got, 0);
  return got;
}

static toff_t
client_size (thandle_t handle)
{
  return sc_input_size_bound (((const Tiff *) handle)->input);
}

static toff_t
client_seek (thandle_t handle, toff_t offset, int whence)
{
  Tiff *self = handle;

  self->position = offset
                   + (whence == SEEK_CUR   ? self->position
                      : whence == SEEK_END ? client_size (handle)
                                           : 0);
  return self->position;
}

static tmsize_t
client_write (G_GNUC_UNUSED thandle_t handle, G_GNUC_UNUSED void *from,
              G_GNUC_UNUSED tmsize_t count)
{
  return -1;
}

static int
client_close (G_GNUC_UNUSED thandle_t handle)
{
  return 0;
}

G_GNUC_PRINTF (4, 0)
static int
keep_error (G_GNUC_UNUSED TIFF *tiff, void *data, G_GNUC_UNUSED const char *module,
            const char *format, va_list args)
{
  Tiff *self = data;

  if (self != NULL && self->failure == NULL)
    {
      g_autofree char *text = g_strdup_vprintf (format, args);

      sc_fail (&self->failure, SC_ERROR_CORRUPT, _ ("the TIFF is truncated or damaged: %.200s"),
               text);
    }
  return 1;
}

static bool
take_failure (Tiff *self, GError **error)
{
  if (self->failure == NULL)
    return sc_fail (error, SC_ERROR_CORRUPT, _ ("the TIFF is truncated or damaged"));
  g_propagate_error (error, g_steal_pointer (&self->failure));
  return false;
}

static bool
describe_page (Page *page, GError **error)
{
  TIFF *tiff = page->self->tiff;
  uint16_t samples = 1;
  uint16_t format = SAMPLEFORMAT_UINT;

  TIFFGetField (tiff, TIFFTAG_IMAGEWIDTH, &page->width);
  TIFFGetField (tiff, TIFFTAG_IMAGELENGTH, &page->height);
  TIFFGetFieldDefaulted (tiff, TIFFTAG_BITSPERSAMPLE, &page->bits);
  TIFFGetFieldDefaulted (tiff, TIFFTAG_SAMPLESPERPIXEL, &samples);
  TIFFGetFieldDefaulted (tiff, TIFFTAG_SAMPLEFORMAT, &format);
  if (!sc_frame_check_size (page->width, page->height, error))
    return false;
  if (samples != 1)
    return sc_fail (error, SC_ERROR_UNSUPPORTED,
                    _ ("a colour TIFF, with %u samples a pixel, holds no counts"), samples);

  const bool whole_bytes =
      page->bits == 8 || page->bits == 16 || page->bits == 32 || page->bits == 64;
  const bool packed =
      page->bits >= 1 && page->bits < 16 && page->bits != 8 && format == SAMPLEFORMAT_UINT;
  if ((!whole_bytes && !packed) || format > SAMPLEFORMAT_VOID
      || (format == SAMPLEFORMAT_IEEEFP && page->bits == 8))
    return sc_fail (error, SC_ERROR_UNSUPPORTED,
                    _ ("TIFF samples of %u bits in format %u are not supported"), page->bits,
                    format);
  page->type = (ScSampleType){ format == SAMPLEFORMAT_IEEEFP ? SC_SAMPLE_FLOAT
                               : format == SAMPLEFORMAT_INT  ? SC_SAMPLE_SIGNED
                                                             : SC_SAMPLE_UNSIGNED,
                               packed ? 2 : page->bits / 8U, false };

  page->tile_width = page->width;
  if (TIFFIsTiled (tiff))
    {
      TIFFGetField (tiff, TIFFTAG_TILEWIDTH, &page->tile_width);
      TIFFGetField (tiff, TIFFTAG_TILELENGTH, &page->tile_height);
    }
  else
    {
      TIFFGetFieldDefaulted (tiff, TIFFTAG_ROWSPERSTRIP, &page->tile_height);
      page->tile_height = MIN (page->tile_height, page->height);
    }

  const uint64_t tile_pixels = (uint64_t) page->tile_width * page->tile_height;
  return (tile_pixels > 0
          && tile_pixels <= (uint64_t) page->width * page->height + MAX_SPARE_TILE_BYTES / 8)
         || sc_fail (error, SC_ERROR_CORRUPT, _ ("the TIFF’s tiles do not fit its size"));
}

/* Samples of under 16 bits are packed, highest bit first. */
static void
write_row (const Page *page, ScSink *sink, size_t offset, const uint8_t *row, uint32_t count)
{
  g_autofree uint16_t *unpacked = page->bits % 8 != 0 ? g_new0 (uint16_t, count) : NULL;

  for (size_t bit = 0; unpacked != NULL && bit < (size_t) count * page->bits; bit++)
    unpacked[bit / page->bits] =
        (uint16_t) (unpacked[bit / page->bits] << 1 | (row[bit / 8] >> (7 - bit % 8) & 1));
  sc_sink_write (sink, offset, unpacked != NULL ? (const void *) unpacked : row, count, page->type,
                 &page->markers);
}

static bool
fill (ScSink *sink, void *data, GError **error)
{
  const Page *page = data;
  TIFF *tiff = page->self->tiff;
  const size_t row_bytes = ((size_t) page->tile_width * page->bits + 7) / 8;
  g_autofree uint8_t *tile = sc_try_alloc (page->tile_height, row_bytes, error);
  uint32_t index = 0;

  for (uint32_t top = 0; tile != NULL && top < page->height; top += page->tile_height)
    for (uint32_t left = 0; left < page->width; left += page->tile_width, index++)
      {
        const uint32_t rows = MIN (page->tile_height, page->height - top);
        const tmsize_t size = (tmsize_t) (rows * row_bytes);

        if ((TIFFIsTiled (tiff) ? TIFFReadEncodedTile : TIFFReadEncodedStrip) (tiff, index, tile,
                                                                               size)
            != size)
          return take_failure (page->self, error);
        for (uint32_t y = 0; y < rows; y++)
          write_row (page, sink, (size_t) (top + y) * page->width + left, tile + y * row_bytes,
                     MIN (page->tile_width, page->width - left));
      }
  return tile != NULL;
}

/* Returns whether the description is a detector's header. */
static bool
read_tags (TIFF *tiff, ScMetadata *metadata)
{
  static const struct
  {
    uint32_t tag;
    const char *name;
  } texts[] = { { TIFFTAG_MODEL, "Model" },
                { TIFFTAG_SOFTWARE, "Software" },
                { TIFFTAG_DATETIME, "DateTime" } };
  const char *description = NULL;
  const bool is_pilatus = TIFFGetField (tiff, TIFFTAG_IMAGEDESCRIPTION, &description)
                          && description != NULL
                          && (strstr (description, "Pixel_size") != NULL
                              || strstr (description, "Count_cutoff") != NULL);

  if (is_pilatus)
    sc_pilatus_parse (description, metadata);
  else if (description != NULL)
    sc_header_add (metadata->header, "ImageDescription", description);
  for (size_t i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      const char *text = NULL;

      if (TIFFGetField (tiff, texts[i].tag, &text) && text != NULL)
        sc_header_add (metadata->header, texts[i].name, text);
    }
  return is_pilatus;
}

/* areaDetector's own tags are texts of the form "Name:value". */
static void
read_area_detector_tags (TIFF *tiff, ScHeader *header)
{
  for (int i = 0; i < MIN (TIFFGetTagListCount (tiff), MAX_LISTED_TAGS); i++)
    {
      const uint32_t tag = TIFFGetTagListEntry (tiff, i);
      const TIFFField *field = TIFFFindField (tiff, tag, TIFF_ASCII);
      const char *bytes = NULL;
      uint32_t length = 0;

      if (tag < FIRST_AREA_DETECTOR_TAG || field == NULL || !TIFFFieldIsAnonymous (field)
          || !TIFFGetField (tiff, tag, &length, &bytes) || bytes == NULL)
        continue;

      g_autofree char *text = g_strndup (bytes, length);
      g_auto (GStrv) parts = g_strsplit (text, ":", 2);
      if (g_strv_length (parts) == 2)
        sc_header_add (header, parts[0], parts[1]);
    }
}

/* DECTRIS's directory has no pixel size, but its TIFFs give the resolution in pixels a centimetre.
 */
static double
pixel_size_mm (TIFF *tiff)
{
  uint16_t unit = 0;
  float pixels = 0;

  return TIFFGetField (tiff, TIFFTAG_RESOLUTIONUNIT, &unit) && unit == RESUNIT_CENTIMETER
                 && TIFFGetField (tiff, TIFFTAG_XRESOLUTION, &pixels) && pixels > 0
             ? sc_round_to_digits (10.0 / pixels, 5)
             : NAN;
}

/* Reads whichever header the page has, and sets its markers by that. */
static void
read_detector (Page *page, uint64_t directory, ScMetadata *metadata)
{
  Tiff *self = page->self;
  const bool big_endian = TIFFIsBigEndian (self->tiff);
  const bool is_pilatus = read_tags (self->tiff, metadata);
  const bool is_dectris =
      !TIFFIsBigTIFF (self->tiff)
      && sc_read_dectris_directory (self->input, big_endian, directory, metadata);

  read_area_detector_tags (self->tiff, metadata->header);
  if (is_dectris && isnan (metadata->geometry.pixel_x_mm))
    metadata->geometry.pixel_x_mm = metadata->geometry.pixel_y_mm = pixel_size_mm (self->tiff);
  if (!is_pilatus && !is_dectris && TIFFGetStrileOffset (self->tiff, 0) == MARCCD_PIXELS_AT)
    sc_read_marccd_header (self->input, big_endian, page->width, page->height, page->type.bytes,
                           metadata);

  const double saturation = sc_reader_saturation (&self->base, metadata->saturation_value);
  page->markers =
      is_pilatus || is_dectris || (sc_site_of (metadata->header).traits & SC_SITE_MARKS_GAPS)
          ? sc_pilatus_markers (metadata, page->type, saturation)
          : sc_markers_for_type (page->type, saturation);
  if (is_dectris && page->type.kind == SC_SAMPLE_UNSIGNED && page->type.bytes < 4)
    page->markers.marker_low = page->markers.marker_high = exp2 (8.0 * page->type.bytes) - 1;
}

static ScFrame *
tiff_read (ScReader *reader, uint32_t index, GError **error)
{
  Tiff *self = (Tiff *) reader;
  const uint64_t offset = g_array_index (self->pages, uint64_t, index);
  g_auto (ScMetadata) metadata = sc_metadata_new ();
  Page page = { .self = self };

  g_clear_error (&self->failure);
  if (!TIFFSetSubDirectory (self->tiff, offset))
    {
      take_failure (self, error);
      return NULL;
    }
  if (!describe_page (&page, error))
    return NULL;

  const bool floats = page.type.kind == SC_SAMPLE_FLOAT;
  read_detector (&page, offset, &metadata);
  sc_markers_describe (&page.markers, floats, metadata.header);
  const char *description = sc_header_find (metadata.header, "ImageDescription");
  const char *images = description != NULL && g_str_has_prefix (description, "ImageJ=")
                           ? strstr (description, "images=")
                           : NULL;
  if (images != NULL && g_ascii_strtoull (images + strlen ("images="), NULL, 10) > self->base.count)
    sc_header_warn (
        metadata.header,
        _ ("ImageJ stored more frames here than the TIFF has pages; only the pages are read"));
  if (self->cut_short)
    sc_header_warn (metadata.header, _ ("The file is damaged after page %u; later pages are lost"),
                    self->base.count);
  g_clear_error (&self->failure);
  ScFrame *frame = sc_frame_with_metadata (
      sc_frame_decode (page.width, page.height, floats, fill, &page, error), &metadata);
  if (frame != NULL && page.type.bytes >= 4)
    sc_frame_mask_evident_gaps (frame);
  if (frame != NULL)
    sc_pilatus_place_barrel (frame);
  return frame;
}

static void
tiff_free (ScReader *reader)
{
  Tiff *self = (Tiff *) reader;

  g_clear_pointer (&self->tiff, TIFFClose);
  g_clear_error (&self->failure);
  g_array_unref (self->pages);
  sc_input_free (self->input);
  g_free (self);
}

/* Thumbnails are not frames. libtiff ends a chain of pages that loops. */
static void
list_pages (Tiff *self)
{
  for (bool more = true; more && self->pages->len <= SC_MAX_FRAMES;)
    {
      const uint64_t offset = TIFFCurrentDirOffset (self->tiff);
      uint32_t kind = 0;

      TIFFGetField (self->tiff, TIFFTAG_SUBFILETYPE, &kind);
      if (!(kind & FILETYPE_REDUCEDIMAGE))
        g_array_append_val (self->pages, offset);
      self->end = MAX (self->end, offset);
      if (sc_input_is_compressed (self->input))
        {
          const uint32_t last =
              (TIFFIsTiled (self->tiff) ? TIFFNumberOfTiles : TIFFNumberOfStrips) (self->tiff) - 1;

          self->end = MAX (self->end, TIFFGetStrileOffset (self->tiff, last)
                                          + TIFFGetStrileByteCount (self->tiff, last));
        }
      more = !TIFFLastDirectory (self->tiff);
      self->cut_short = more && !TIFFReadDirectory (self->tiff);
      more = more && !self->cut_short;
    }
}

static ScReader *
tiff_open (ScInput *input, G_GNUC_UNUSED const ScOpenOptions *options, GError **error)
{
  Tiff *self = g_new (Tiff, 1);
  g_autoptr (ScReader) reader = &self->base;
  TIFFOpenOptions *settings = TIFFOpenOptionsAlloc ();

  *self = (Tiff){
    .base = { .format = "tiff",
              .read = tiff_read,
              .free = tiff_free,
              .may_hold_several = !sc_input_is_compressed (input) },
    .input = input,
    .pages = g_array_new (FALSE, FALSE, sizeof (uint64_t)),
  };
  TIFFOpenOptionsSetMaxSingleMemAlloc (settings, MAX_LIBRARY_ALLOCATION);
  TIFFOpenOptionsSetErrorHandlerExtR (settings, keep_error, self);
  TIFFOpenOptionsSetWarningHandlerExtR (settings, keep_error, NULL);
  self->tiff = TIFFClientOpenExt ("TIFF", "rm", self, client_read, client_write, client_seek,
                                  client_close, client_size, NULL, NULL, settings);
  TIFFOpenOptionsFree (settings);
  if (self->tiff == NULL)
    {
      take_failure (self, error);
      return NULL;
    }
  list_pages (self);
  self->base.count = self->pages->len;
  return sc_check_frame_count (self->pages->len, error)
                 && sc_input_check_end (input, self->end, error)
             ? g_steal_pointer (&reader)
             : NULL;
}

const ScFormat sc_tiff_format = { "TIFF", recognises, tiff_open };
