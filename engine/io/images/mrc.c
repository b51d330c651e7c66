/* MRC2014 and its forebears: 256 words of header, an extended header, then sections as frames. Its
 * cell describes the specimen and not the detector, so only FEI's extended header gives a geometry.
 */
#include "core/number.h"
#include "io/images/images.h"
#include "io/images/plain.h"
#include "io/sites.h"

#define HEADER_BYTES 1024
#define LABEL_BYTES 80
#define MAX_LABELS 10
#define IMOD_STAMP 1146047817
#define EXTENSION_TYPE_AT 104
#define FEI_PIXEL_MM 0.014

/* Bytes of the block that FEI writes for each frame. */
enum
{
  FEI_VOLTS = 84,
  FEI_ALPHA = 100,
  FEI_SCALE = 156,
  FEI_EXPOSURE = 419,
  FEI_BINNING = 427,
  FEI_CAMERA = 435,
  FEI_CAMERA_BYTES = 16,
  FEI_TILT_PER_IMAGE = 836, /* only in FEI2 */
  FEI_BYTES = 844,
};

/* Words, from 0. */
enum
{
  NX,
  NY,
  NZ,
  MODE,
  MAPC = 16,
  MAPR,
  MAPS,
  NSYMBT = 23,
  IMOD = 38,
  IMOD_FLAGS,
  MAP = 52,
  NLABL = 55,
  LABELS
};

typedef struct
{
  ScReader base;
  ScInput *input;
  ScPlainStack stack;
  ScMetadata metadata;
  bool is_fei;
} Mrc;

static uint32_t
word (const uint8_t *header, size_t index, bool big_endian)
{
  uint32_t value = 0;

  memcpy (&value, header + 4 * index, sizeof value);
  return big_endian ? GUINT32_FROM_BE (value) : GUINT32_FROM_LE (value);
}

/* The machine stamp is often wrong, but small numbers only look small one way round. */
static bool
is_big_endian (const uint8_t *header)
{
  return (word (header, MODE, true) | word (header, MAPC, true) | word (header, NX, true))
         < (word (header, MODE, false) | word (header, MAPC, false) | word (header, NX, false));
}

static bool
recognises (const uint8_t *head)
{
  const bool big = is_big_endian (head);
  uint32_t axes = 0;

  if (memcmp (head + (size_t) 4 * MAP, "MAP", 3) == 0)
    return true;
  for (size_t i = MAPC; i <= MAPS; i++)
    axes |= 1U << MIN (word (head, i, big), 4);
  return axes == 0xe && word (head, MODE, big) <= 16 && word (head, NX, big) <= SC_MAX_SIDE
         && word (head, NY, big) <= SC_MAX_SIDE;
}

static bool
read_type (const uint8_t *header, ScSampleType *type, GError **error)
{
  const bool big = is_big_endian (header);
  const uint32_t mode = word (header, MODE, big);
  /* IMOD's bytes are unsigned unless its flags say otherwise. */
  const bool unsigned_bytes =
      word (header, IMOD, big) == IMOD_STAMP && (word (header, IMOD_FLAGS, big) & 1) == 0;
  const ScSampleType modes[] = {
    [0] = { unsigned_bytes ? SC_SAMPLE_UNSIGNED : SC_SAMPLE_SIGNED, 1, big },
    [1] = { SC_SAMPLE_SIGNED, 2, big },
    [2] = { SC_SAMPLE_FLOAT, 4, big },
    [6] = { SC_SAMPLE_UNSIGNED, 2, big },
    [12] = { SC_SAMPLE_FLOAT, 2, big },
  };

  if (mode >= G_N_ELEMENTS (modes) || modes[mode].bytes == 0)
    return sc_fail (error, SC_ERROR_UNSUPPORTED,
                    _ ("MRC mode %u is not supported, only 0, 1, 2, 6 and 12"), mode);
  *type = modes[mode];
  return true;
}

static void
describe (const uint8_t *bytes, bool big, ScHeader *header)
{
  static const struct
  {
    const char *name;
    size_t index;
  } words[] = {
    { "NX", NX },     { "NY", NY },     { "NZ", NZ },     { "MODE", MODE },
    { "MAPC", MAPC }, { "MAPR", MAPR }, { "MAPS", MAPS }, { "NSYMBT", NSYMBT },
  };

  for (size_t i = 0; i < G_N_ELEMENTS (words); i++)
    sc_header_add (header, words[i].name, sc_format_exact (word (bytes, words[i].index, big)).text);
  for (size_t i = 0; i < MIN (word (bytes, NLABL, big), MAX_LABELS); i++)
    {
      g_autofree char *label =
          g_strndup ((const char *) bytes + (size_t) 4 * LABELS + i * LABEL_BYTES, LABEL_BYTES);

      sc_header_add (header, "LABEL", label);
    }
}

static double
fei_number (const uint8_t *block, size_t offset, const char *name, ScHeader *header)
{
  double value = 0;

  memcpy (&value, block + offset, sizeof value);
  sc_header_add (header, name, sc_format_exact (value).text);
  return value;
}

/* In Å, from h / √(2·m·e·V) with the relativistic term. */
static double
electron_wavelength (double volts)
{
  return sc_round_to_digits (12.2642597 / sqrt (volts * (1 + 0.978475598e-6 * volts)), 7);
}

static void
read_fei_block (const Mrc *mrc, uint32_t index, ScMetadata *metadata)
{
  uint8_t block[FEI_BYTES] = { 0 };
  ScGeometry *geometry = &metadata->geometry;
  ScHeader *header = metadata->header;

  sc_input_read (mrc->input, HEADER_BYTES, block, sizeof (uint32_t), NULL);

  const uint64_t size = word (block, 0, false);
  if (size < FEI_CAMERA + FEI_CAMERA_BYTES || HEADER_BYTES + size > mrc->stack.offset)
    return;
  if (HEADER_BYTES + (index + 1) * size > mrc->stack.offset)
    index = 0;
  if (!sc_input_read (mrc->input, HEADER_BYTES + index * size, block, MIN (size, sizeof block),
                      NULL))
    return;

  g_autofree char *camera = g_strndup ((const char *) block + FEI_CAMERA, FEI_CAMERA_BYTES);
  const double binning = MAX (word (block + FEI_BINNING, 0, false), 1);
  const double scale = fei_number (block, FEI_SCALE, "Pixel size X", header);
  sc_header_add (header, "Camera", camera);
  fei_number (block, FEI_EXPOSURE, "Exposure_time", header);
  geometry->wavelength_a = electron_wavelength (fei_number (block, FEI_VOLTS, "HT", header));
  geometry->rotation.start_deg = fei_number (block, FEI_ALPHA, "Alpha tilt", header);
  geometry->rotation.width_deg = fei_number (block, FEI_TILT_PER_IMAGE, "Tilt per image", header);
  /* The scale of an image is in metres, and that of a diffraction pattern in their inverse. */
  if (scale > 1)
    {
      geometry->pixel_x_mm = sc_round_to_digits (FEI_PIXEL_MM * binning, 9);
      geometry->distance_mm =
          sc_round_to_digits (geometry->pixel_x_mm / (scale * geometry->wavelength_a * 1e-10), 7);
      geometry->beam_x_px = (double) mrc->stack.width / 2;
      geometry->beam_y_px = (double) mrc->stack.height / 2;
      sc_header_warn (
          header, _ ("The beam is assumed to be in the middle, and an unbinned pixel to be 14 µm"));
    }
  sc_geometry_drop_placeholders (geometry);

  const ScSite site = sc_site_of (header);
  metadata->sensor.kind = SC_SENSOR_PIXEL_ARRAY;
  sc_site_assume_gain (&site, &metadata->sensor, header);
  if (site.saturation > 0)
    sc_metadata_offer_saturation (metadata, site.saturation * binning * binning, _ (site.why));
}

static ScFrame *
mrc_read (ScReader *reader, uint32_t index, GError **error)
{
  const Mrc *mrc = (const Mrc *) reader;
  g_auto (ScMetadata) metadata = mrc->metadata;

  metadata.header = sc_header_copy (metadata.header);
  if (mrc->is_fei)
    read_fei_block (mrc, index, &metadata);

  const ScMarkers markers =
      sc_markers_plain (sc_reader_saturation (reader, metadata.saturation_value));
  g_autoptr (ScFrame) frame =
      sc_plain_read (mrc->input, &mrc->stack, index, &markers, &metadata, error);

  return frame != NULL && sc_plain_check_end (mrc->input, &mrc->stack, index, frame, error)
             ? g_steal_pointer (&frame)
             : NULL;
}

static void
mrc_free (ScReader *reader)
{
  Mrc *mrc = (Mrc *) reader;

  sc_input_free (mrc->input);
  sc_metadata_clear (&mrc->metadata);
  g_free (mrc);
}

static ScReader *
mrc_open (ScInput *input, G_GNUC_UNUSED const ScOpenOptions *options, GError **error)
{
  Mrc *mrc = g_new (Mrc, 1);
  g_autoptr (ScReader) reader = &mrc->base;
  uint8_t header[HEADER_BYTES];

  *mrc = (Mrc){ .base = { .format = "mrc",
                          .read = mrc_read,
                          .free = mrc_free,
                          .may_hold_several = !sc_input_is_compressed (input) },
                .input = input,
                .metadata = sc_metadata_new () };
  if (!sc_input_read (input, 0, header, sizeof header, error))
    return NULL;

  const bool big = is_big_endian (header);
  mrc->stack = (ScPlainStack){ .offset = HEADER_BYTES + (uint64_t) word (header, NSYMBT, big),
                               .width = word (header, NX, big),
                               .height = word (header, NY, big),
                               .frames = word (header, NZ, big) };
  if (!read_type (header, &mrc->stack.type, error) || !sc_plain_check (&mrc->stack, error))
    return NULL;
  mrc->base.count = (uint32_t) mrc->stack.frames;
  mrc->is_fei = memcmp (header + EXTENSION_TYPE_AT, "FEI", 3) == 0;
  describe (header, big, mrc->metadata.header);
  return g_steal_pointer (&reader);
}

const ScFormat sc_mrc_format = { "MRC", recognises, mrc_open };
