/* The ESRF Data Format: blocks of a "{ Key = value ; … }" header and its data, one after another.
 */
#include "io/images/images.h"
#include "io/images/plain.h"
#include "io/units.h"

#define HEADER_STEP 512
#define MAX_HEADER_BYTES (1 << 20)

typedef struct
{
  uint64_t header_offset;
  uint32_t first_frame;
} Block;

typedef struct
{
  ScReader base;
  ScInput *input;
  GArray *blocks;
  uint64_t end;
  ScHeader *general; /* a first block without data, whose entries hold for all */
} Edf;

static const ScTypeName types[] = {
  { "UnsignedByte", SC_SAMPLE_UNSIGNED, 1 },
  { "UnsignedChar", SC_SAMPLE_UNSIGNED, 1 },
  { "Unsigned8", SC_SAMPLE_UNSIGNED, 1 },
  { "SignedByte", SC_SAMPLE_SIGNED, 1 },
  { "SignedChar", SC_SAMPLE_SIGNED, 1 },
  { "Signed8", SC_SAMPLE_SIGNED, 1 },
  { "UnsignedShort", SC_SAMPLE_UNSIGNED, 2 },
  { "UnsignedShortInteger", SC_SAMPLE_UNSIGNED, 2 },
  { "Unsigned16", SC_SAMPLE_UNSIGNED, 2 },
  { "SignedShort", SC_SAMPLE_SIGNED, 2 },
  { "SignedShortInteger", SC_SAMPLE_SIGNED, 2 },
  { "Signed16", SC_SAMPLE_SIGNED, 2 },
  { "UnsignedInteger", SC_SAMPLE_UNSIGNED, 4 },
  { "UnsignedLong", SC_SAMPLE_UNSIGNED, 4 },
  { "Unsigned32", SC_SAMPLE_UNSIGNED, 4 },
  { "SignedInteger", SC_SAMPLE_SIGNED, 4 },
  { "SignedLong", SC_SAMPLE_SIGNED, 4 },
  { "Signed32", SC_SAMPLE_SIGNED, 4 },
  { "Unsigned64", SC_SAMPLE_UNSIGNED, 8 },
  { "Signed64", SC_SAMPLE_SIGNED, 8 },
  { "FloatValue", SC_SAMPLE_FLOAT, 4 },
  { "Float", SC_SAMPLE_FLOAT, 4 },
  { "FloatIEEE32", SC_SAMPLE_FLOAT, 4 },
  { "Float32", SC_SAMPLE_FLOAT, 4 },
  { "DoubleValue", SC_SAMPLE_FLOAT, 8 },
  { "Double", SC_SAMPLE_FLOAT, 8 },
  { "FloatIEEE64", SC_SAMPLE_FLOAT, 8 },
  { "DoubleIEEE64", SC_SAMPLE_FLOAT, 8 },
  { NULL, SC_SAMPLE_SIGNED, 0 },
};

static bool
recognises (const uint8_t *head)
{
  const char *text = (const char *) head + strspn ((const char *) head, " \r\n");

  return text[0] == '{' && strchr (text, ';') != NULL
         && (strcasestr (text, "Dim_1") != NULL || strstr (text, "EDF_") != NULL
             || strstr (text, "HeaderID") != NULL);
}

/* Moves @offset to the data. The closing brace is the one before a line end. */
static bool
read_header (const Edf *edf, uint64_t *offset, ScHeader *header, GError **error)
{
  for (size_t size = HEADER_STEP; size <= MAX_HEADER_BYTES; size *= 2)
    {
      g_autofree char *text = g_malloc0 (size + 1);
      const int64_t got = sc_input_read_some (edf->input, *offset, text, size, error);

      if (got < 0)
        return false;
      if (text[strspn (text, " \r\n")] != '{')
        break;
      for (char *brace = strchr (text, '}'); brace != NULL; brace = strchr (brace + 1, '}'))
        if (brace[1] == '\n' || (brace[1] == '\r' && brace[2] == '\n'))
          {
            *offset += (uint64_t) (brace - text) + (brace[1] == '\n' ? 2 : 3);
            *brace = '\0';
            sc_plain_parse_header (text, header);
            for (uint32_t i = 0; edf->general != NULL && i < edf->general->entries->len; i++)
              sc_header_add (header, g_array_index (edf->general->entries, ScHeaderEntry, i).key,
                             g_array_index (edf->general->entries, ScHeaderEntry, i).value);
            return true;
          }
      if ((size_t) got < size)
        break;
    }
  return sc_fail (error, SC_ERROR_CORRUPT, _ ("an EDF header is truncated or damaged"));
}

/* @size gets the bytes of the block's data, which may be padded. */
static bool
read_layout (const ScHeader *header, ScPlainStack *stack, uint64_t *size, GError **error)
{
  const char *type = sc_header_find (header, "DataType");
  const char *order = sc_header_find (header, "ByteOrder");
  const char *compression = sc_header_find (header, "Compression");

  /* GE's detectors put one header before all frames, with the Size of one. */
  const bool is_ge_stack =
      sc_header_find (header, "Num_Images") != NULL && sc_header_find (header, "Dim_3") == NULL;

  if (compression != NULL && g_ascii_strncasecmp (compression, "no", 2) != 0
      && g_ascii_strncasecmp (compression, "un", 2) != 0)
    return sc_fail (error, SC_ERROR_UNSUPPORTED, _ ("the EDF compression %.40s is not supported"),
                    compression);
  if (sc_header_find (header, "EDF_BinaryFileName") != NULL)
    return sc_fail (error, SC_ERROR_UNSUPPORTED,
                    _ ("EDF headers for pixels in another file are not supported"));
  if (type == NULL || order == NULL)
    return sc_fail (error, SC_ERROR_CORRUPT, _ ("the header lacks %s"),
                    type == NULL ? "DataType" : "ByteOrder");
  stack->type.big_endian = g_ascii_strncasecmp (order, "High", 4) == 0;
  if (!sc_plain_type (types, type, &stack->type, error)
      || !sc_plain_size (header, "Dim_1", 0, &stack->width, error)
      || !sc_plain_size (header, "Dim_2", 1, &stack->height, error)
      || !sc_plain_size (header, is_ge_stack ? "Num_Images" : "Dim_3", 1, &stack->frames, error)
      || !sc_plain_check (stack, error))
    return false;

  const uint64_t needed = sc_plain_end (stack) - stack->offset;
  if (!sc_plain_size (header,
                      sc_header_find (header, "EDF_BinarySize") != NULL ? "EDF_BinarySize" : "Size",
                      needed, size, error))
    return false;
  if (is_ge_stack && *size == needed / stack->frames)
    *size = needed;
  /* "Long" is as wide as it was on the machine that wrote it. */
  if (strcasestr (type, "Long") != NULL && *size == 2 * needed)
    stack->type.bytes = 8;
  else if (*size < needed || *size - needed >= MAX (needed / 2, HEADER_STEP))
    return sc_fail (error, SC_ERROR_CORRUPT,
                    _ ("the header’s Size is %.0f bytes, but its pixels take %.0f"), (double) *size,
                    (double) needed);
  return true;
}

/* A damaged block after the first counts as one frame, where reading says what is wrong. */
static bool
index_blocks (Edf *edf, GError **error)
{
  for (char next[4] = "{"; memchr (next, '{', sizeof next) != NULL;)
    {
      g_autoptr (ScHeader) header = sc_header_new ();
      const Block block = { edf->end, edf->base.count };
      ScPlainStack stack = { .offset = edf->end };
      GError **report = edf->blocks->len == 0 ? error : NULL;
      uint64_t size = 0;
      bool sound = read_header (edf, &stack.offset, header, report);

      if (sound && edf->end == 0 && sc_header_find (header, "Dim_1") == NULL
          && sc_header_find (header, "EDF_DataFormatVersion") != NULL)
        edf->general = g_steal_pointer (&header);
      else
        {
          sound = sound && read_layout (header, &stack, &size, report);
          g_array_append_val (edf->blocks, block);
          edf->base.count += sound ? (uint32_t) stack.frames : 1;
          if (!sound)
            return edf->blocks->len > 1;
          if (!sc_check_frame_count (edf->base.count, error))
            return false;
        }
      edf->end = stack.offset + size;
      memset (next, 0, sizeof next);
      if (sc_input_read_some (edf->input, edf->end, next, sizeof next, error) < 0)
        return false;
    }
  return sc_check_frame_count (edf->base.count, error)
         && sc_input_check_end (edf->input, edf->end, error);
}

/* A length may carry its unit, as in "1.2_m"; without one it is in metres. */
static double
read_length (const ScHeader *header, const char *key, const char *wanted)
{
  const char *text = sc_header_find (header, key);
  char *unit = NULL;
  const double value = text != NULL ? g_ascii_strtod (text, &unit) : NAN;

  return text != NULL ? sc_length_in (value, unit + strspn (unit, "_ "), "m", wanted) : NAN;
}

static void
read_geometry (const ScHeader *header, ScGeometry *geometry)
{
  static const char *const rotations[] = { "DetectorRotation_1", "DetectorRotation_2" };
  const double offset_x = sc_header_number (header, "Offset_1");
  const double offset_y = sc_header_number (header, "Offset_2");
  const double wavelength = read_length (header, "WaveLength", "A");

  /* The key is also used outside the SAXS convention, in Å; no beam has waves of a micrometre. */
  geometry->wavelength_a = wavelength < 1e4 ? wavelength : NAN;
  geometry->distance_mm = read_length (header, "SampleDistance", "mm");
  geometry->pixel_x_mm = read_length (header, "PSize_1", "mm");
  geometry->pixel_y_mm = read_length (header, "PSize_2", "mm");
  geometry->beam_x_px = sc_header_number (header, "Center_1") - (isnan (offset_x) ? 0 : offset_x);
  geometry->beam_y_px = sc_header_number (header, "Center_2") - (isnan (offset_y) ? 0 : offset_y);
  sc_geometry_drop_placeholders (geometry);
  for (size_t i = 0; i < G_N_ELEMENTS (rotations); i++)
    if (fabs (sc_header_number (header, rotations[i])) > 0)
      geometry->unmodelled = _ ("EDF’s detector rotations are not read");
}

static ScFrame *
edf_read (ScReader *reader, uint32_t index, GError **error)
{
  const Edf *edf = (const Edf *) reader;
  const Block *block = &g_array_index (edf->blocks, Block, edf->blocks->len - 1);
  g_auto (ScMetadata) metadata = sc_metadata_new ();
  uint64_t size = 0;

  while (block->first_frame > index)
    block--;

  ScPlainStack stack = { .offset = block->header_offset };
  if (!read_header (edf, &stack.offset, metadata.header, error)
      || !read_layout (metadata.header, &stack, &size, error))
    return NULL;
  read_geometry (metadata.header, &metadata.geometry);

  /* A dummy of 0 means that there is none. */
  const double dummy = sc_header_number (metadata.header, "Dummy");
  const double tolerance =
      fmax (sc_header_number (metadata.header, "DDummy"),
            stack.type.kind == SC_SAMPLE_FLOAT ? fabs (dummy) * FLT_EPSILON : 0);
  ScMarkers markers = sc_markers_for_type (stack.type, sc_reader_saturation (reader, NAN));
  if (fabs (dummy) > tolerance && (dummy > 0 || stack.type.kind != SC_SAMPLE_UNSIGNED))
    {
      markers.marker_low = dummy - tolerance;
      markers.marker_high = dummy + tolerance;
    }
  return sc_plain_read (edf->input, &stack, index - block->first_frame, &markers, &metadata, error);
}

static void
edf_free (ScReader *reader)
{
  Edf *edf = (Edf *) reader;

  sc_input_free (edf->input);
  g_array_unref (edf->blocks);
  g_clear_pointer (&edf->general, sc_header_free);
  g_free (edf);
}

static ScReader *
edf_open (ScInput *input, G_GNUC_UNUSED const ScOpenOptions *options, GError **error)
{
  Edf *edf = g_new (Edf, 1);
  g_autoptr (ScReader) reader = &edf->base;

  *edf = (Edf){
    .base = { .format = "edf",
              .read = edf_read,
              .free = edf_free,
              .may_hold_several = !sc_input_is_compressed (input) },
    .input = input,
    .blocks = g_array_new (FALSE, FALSE, sizeof (Block)),
  };
  return index_blocks (edf, error) ? g_steal_pointer (&reader) : NULL;
}

const ScFormat sc_edf_format = { "EDF", recognises, edf_open };
