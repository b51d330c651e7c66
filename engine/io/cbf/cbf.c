#include "io/cbf/cbf.h"

#include "io/cbf/binary.h"
#include "io/cbf/imgcif.h"
#include "io/pilatus.h"

#define FIRST_HEADER_BYTES ((size_t) 8 << 10)
#define MAX_HEADER_BYTES ((size_t) 8 << 20)
#define MAX_TRAILER_BYTES ((size_t) 256 << 10)

static const char data_marker[] = "\x0c\x1a\x04\xd5";

typedef struct
{
  ScReader base;
  ScInput *input;
  char *text; /* everything before the binary section */
  ScCbfBinary binary;
  uint64_t data_offset;
} Cbf;

static bool
recognises (const uint8_t *head)
{
  const char *text = (const char *) head;

  return strcasestr (text, "###CBF") != NULL || strstr (text, SC_CBF_BOUNDARY) != NULL
         || strstr (text, "_array_data.") != NULL
         || (strstr (text, "data_") != NULL && strstr (text, "_diffrn") != NULL);
}

/* With plain line ends, and without padding. */
static char *
tidy_text (const char *bytes, size_t size)
{
  GString *text = g_string_sized_new (size);

  for (size_t i = 0; i < size; i++)
    if (bytes[i] != '\0' && (bytes[i] != '\r' || i + 1 == size || bytes[i + 1] != '\n'))
      g_string_append_c (text, bytes[i] == '\r' ? '\n' : bytes[i]);
  return g_string_free (text, FALSE);
}

/* The text up to the data marker. */
static char *
read_header (Cbf *cbf, GError **error)
{
  for (size_t size = FIRST_HEADER_BYTES; size <= MAX_HEADER_BYTES; size *= 4)
    {
      g_autofree char *bytes = g_malloc (size);
      const int64_t got = sc_input_read_some (cbf->input, 0, bytes, size, error);

      if (got < 0)
        return NULL;

      const char *marker = memmem (bytes, (size_t) got, data_marker, strlen (data_marker));
      if (marker != NULL)
        {
          cbf->data_offset = (uint64_t) (marker - bytes) + strlen (data_marker);
          return tidy_text (bytes, (size_t) (marker - bytes));
        }
      if ((size_t) got < size)
        break;
    }
  sc_fail (error, SC_ERROR_CORRUPT,
           _ ("the CBF has no binary pixel data; it is truncated, or in a text encoding"));
  return NULL;
}

/* Tags may come after the pixels too. */
static ScCif *
parse_text (const Cbf *cbf, ScHeader *header, GError **error)
{
  g_autofree char *bytes = g_malloc (MAX_TRAILER_BYTES);
  const int64_t got = sc_input_read_some (cbf->input, cbf->data_offset + cbf->binary.size, bytes,
                                          MAX_TRAILER_BYTES, error);

  if (got < 0)
    return NULL;

  g_autofree char *trailer = tidy_text (bytes, (size_t) got);
  char *another = strstr (trailer, SC_CBF_BOUNDARY "\n");
  if (another != NULL)
    {
      *another = '\0';
      sc_header_warn (header, _ ("The file holds more than one image; this is the first"));
    }

  g_autofree char *text = g_strconcat (cbf->text, trailer, NULL);
  return sc_cif_parse (text);
}

static ScMarkers
choose_markers (const Cbf *cbf, const ScCif *cif, const ScMetadata *metadata)
{
  const double undefined = sc_cif_number (cif, "_array_intensities.undefined_value", 0);
  ScMarkers markers = sc_pilatus_markers (
      metadata, cbf->binary.type, sc_reader_saturation (&cbf->base, metadata->saturation_value));

  /* Where zero is called undefined, it is a placeholder and real counts too. A marker far below
   * zero leaves the values above it to be data. */
  if (undefined < -2 || undefined > 0)
    markers.marker_low = markers.marker_high = undefined;
  if (undefined < -2)
    markers.lowest = -INFINITY;
  return markers;
}

static ScFrame *
cbf_read (ScReader *reader, G_GNUC_UNUSED uint32_t index, GError **error)
{
  const Cbf *cbf = (const Cbf *) reader;
  g_auto (ScMetadata) metadata = sc_metadata_new ();
  ScCbfBinary binary = cbf->binary;

  /* The size is checked before anything is read, unless only later text can give it. */
  if (binary.width != 0 && binary.height != 0 && !sc_cbf_binary_check (&binary, error))
    return NULL;
  if (binary.size > (uint64_t) SC_MAX_PIXELS * 8)
    {
      sc_fail (error, SC_ERROR_TOO_LARGE, _ ("X-Binary-Size is too large for any frame"));
      return NULL;
    }

  g_autofree uint8_t *bytes = sc_input_load (cbf->input, cbf->data_offset, binary.size, error);
  g_autoptr (ScCif) cif = bytes != NULL ? parse_text (cbf, metadata.header, error) : NULL;
  if (cif == NULL)
    return NULL;
  if (sc_imgcif_has_several_arrays (cif))
    {
      sc_fail (error, SC_ERROR_UNSUPPORTED,
               _ ("imgCIF files with an array for each of several panels are not supported"));
      return NULL;
    }
  if (binary.width == 0 || binary.height == 0)
    {
      binary.width = sc_imgcif_dimension (cif, 1);
      binary.height = sc_imgcif_dimension (cif, 2);
    }
  if (!sc_cbf_binary_check (&binary, error)
      || !sc_input_check_end (cbf->input, cbf->data_offset + binary.size, error))
    return NULL;

  /* Some writers leave the detector's lines as comments, outside any tag. */
  const char *contents = sc_cif_text (cif, "_array_data.header_contents", 0);
  if (contents != NULL || strstr (cbf->text, "# Pixel_size") != NULL)
    sc_pilatus_parse (contents != NULL ? contents : cbf->text, &metadata);
  sc_imgcif_read (cif, &metadata);
  sc_cif_describe (cif, metadata.header);

  const ScMarkers markers = choose_markers (cbf, cif, &metadata);
  sc_markers_describe (&markers, binary.type.kind == SC_SAMPLE_FLOAT, metadata.header);
  return sc_frame_with_metadata (sc_cbf_binary_decode (&binary, bytes, &markers, error), &metadata);
}

static void
cbf_free (ScReader *reader)
{
  Cbf *cbf = (Cbf *) reader;

  sc_input_free (cbf->input);
  g_free (cbf->text);
  g_free (cbf);
}

static ScReader *
cbf_open (ScInput *input, G_GNUC_UNUSED const ScOpenOptions *options, GError **error)
{
  Cbf *cbf = g_new0 (Cbf, 1);
  g_autoptr (ScReader) reader = &cbf->base;

  cbf->base = (ScReader){ .format = "cbf", .count = 1, .read = cbf_read, .free = cbf_free };
  cbf->input = input;
  cbf->text = read_header (cbf, error);
  if (cbf->text == NULL)
    return NULL;

  char *mime = strstr (cbf->text, SC_CBF_BOUNDARY);
  if (mime == NULL)
    {
      sc_fail (error, SC_ERROR_CORRUPT, _ ("the CBF’s pixel data have no header"));
      return NULL;
    }
  if (!sc_cbf_binary_parse (mime, &cbf->binary, error))
    return NULL;
  *mime = '\0';
  return g_steal_pointer (&reader);
}

const ScFormat sc_cbf_format = { "CBF", recognises, cbf_open };
