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
  ScCbfBinary binary;
  uint64_t offset;
  uint8_t *bytes;
} Section;

typedef struct
{
  ScReader base;
  ScInput *input;
  char *text; /* everything before the first binary section */
  Section first;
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

/* Returns the text from @start up to a section's MIME header, which it parses. */
static char *
read_up_to_section (ScInput *input, uint64_t start, Section *section, GError **error)
{
  for (size_t size = FIRST_HEADER_BYTES; size <= MAX_HEADER_BYTES; size *= 4)
    {
      g_autofree char *bytes = g_malloc (size);
      const int64_t got = sc_input_read_some (input, start, bytes, size, error);

      if (got < 0)
        return NULL;

      const char *marker = memmem (bytes, (size_t) got, data_marker, strlen (data_marker));
      if (marker == NULL && (size_t) got < size)
        break;
      if (marker == NULL)
        continue;

      g_autofree char *text = tidy_text (bytes, (size_t) (marker - bytes));
      char *mime = g_strrstr (text, SC_CBF_BOUNDARY);
      section->offset = start + (uint64_t) (marker - bytes) + strlen (data_marker);
      if (mime == NULL)
        sc_fail (error, SC_ERROR_CORRUPT, _ ("the CBF’s pixel data have no header"));
      if (mime == NULL || !sc_cbf_binary_parse (mime, &section->binary, error))
        return NULL;
      *mime = '\0';
      return g_steal_pointer (&text);
    }
  sc_fail (error, SC_ERROR_CORRUPT,
           _ ("the CBF has no binary pixel data; it is truncated, or in a text encoding"));
  return NULL;
}

static void
section_clear (void *section)
{
  g_free (((Section *) section)->bytes);
}

static bool
load_section (ScInput *input, Section *section, GError **error)
{
  const ScCbfBinary *binary = &section->binary;

  /* The size is checked before anything is read, unless only later text can give it. */
  if (binary->width != 0 && binary->height != 0 && !sc_cbf_binary_check (binary, error))
    return false;
  if (binary->size > (uint64_t) SC_MAX_PIXELS * 8)
    return sc_fail (error, SC_ERROR_TOO_LARGE, _ ("X-Binary-Size is too large for any frame"));
  section->bytes = sc_input_load (input, section->offset, binary->size, error);
  return section->bytes != NULL;
}

/* Loads a section for each array, and returns the tags, which may come between and after them. */
static ScCif *
load_sections (const Cbf *cbf, GArray *sections, ScHeader *header, GError **error)
{
  g_autoptr (GString) text = g_string_new (cbf->text);
  g_autoptr (ScCif) before = sc_cif_parse (cbf->text);
  const uint32_t count = MAX (sc_imgcif_count_arrays (before), 1);
  g_autofree char *bytes = g_malloc (MAX_TRAILER_BYTES);
  uint64_t end = 0;

  for (uint32_t i = 0; i < count; i++)
    {
      Section section = cbf->first;
      g_autofree char *between =
          i > 0 ? read_up_to_section (cbf->input, end, &section, error) : g_strdup ("");

      if (between == NULL
          || (i > 0
              && !sc_frame_check_size (
                  section.binary.width,
                  (i + 1) * MIN (section.binary.height * section.binary.depth, UINT32_MAX), error))
          || !load_section (cbf->input, &section, error))
        return NULL;
      g_string_append (text, between);
      g_array_append_val (sections, section);
      end = section.offset + section.binary.size;
    }

  const int64_t got = sc_input_read_some (cbf->input, end, bytes, MAX_TRAILER_BYTES, error);
  if (got < 0 || !sc_input_check_end (cbf->input, end, error))
    return NULL;

  g_autofree char *trailer = tidy_text (bytes, (size_t) got);
  char *another = strstr (trailer, SC_CBF_BOUNDARY "\n");
  if (another != NULL)
    {
      *another = '\0';
      sc_header_warn (header, _ ("The file holds more than one image; this is the first"));
    }
  return sc_cif_parse (g_string_append (text, trailer)->str);
}

static ScMarkers
choose_markers (const Cbf *cbf, const ScCif *cif, const ScMetadata *metadata)
{
  const double undefined = sc_cif_number (cif, "_array_intensities.undefined_value", 0);
  const double underload = sc_cif_number (cif, "_array_intensities.underload", 0);
  ScMarkers markers =
      sc_pilatus_markers (metadata, cbf->first.binary.type,
                          sc_reader_saturation (&cbf->base, metadata->saturation_value));

  /* Where zero is called undefined, it is a placeholder and real counts too. A marker far below
   * zero leaves the values above it to be data. */
  if (undefined > 0)
    markers.marker_low = markers.marker_high = undefined;
  if (undefined < -2)
    markers.lowest = undefined + 1;
  if (!isnan (underload))
    markers.lowest = underload;
  return markers;
}

static ScFrame *
decode_sections (const GArray *sections, const ScMarkers *markers, GError **error)
{
  g_autoptr (GPtrArray) parts = g_ptr_array_new_with_free_func ((GDestroyNotify) sc_frame_unref);
  const Section *first = &g_array_index (sections, Section, 0);

  for (const Section *section = first; section < first + sections->len; section++)
    {
      const ScCbfBinary *binary = &section->binary;

      if (binary->width != first->binary.width || binary->height != first->binary.height
          || binary->depth != first->binary.depth)
        {
          sc_fail (error, SC_ERROR_UNSUPPORTED,
                   _ ("arrays of different sizes in one imgCIF file are not supported"));
          return NULL;
        }

      ScFrame *part = sc_cbf_binary_check (binary, error)
                          ? sc_cbf_binary_decode (binary, section->bytes, markers, error)
                          : NULL;
      if (part == NULL || sections->len == 1)
        return part;
      g_ptr_array_add (parts, part);
    }
  return sc_frame_join ((ScFrame **) parts->pdata, parts->len, error);
}

static ScFrame *
cbf_read (ScReader *reader, G_GNUC_UNUSED uint32_t index, GError **error)
{
  const Cbf *cbf = (const Cbf *) reader;
  g_auto (ScMetadata) metadata = sc_metadata_new ();
  g_autoptr (GArray) sections = g_array_new (FALSE, FALSE, sizeof (Section));

  g_array_set_clear_func (sections, section_clear);

  g_autoptr (ScCif) cif = load_sections (cbf, sections, metadata.header, error);
  if (cif == NULL)
    return NULL;

  ScCbfBinary *binary = &g_array_index (sections, Section, 0).binary;
  if (binary->width == 0 || binary->height == 0)
    {
      binary->width = sc_imgcif_dimension (cif, 1);
      binary->height = sc_imgcif_dimension (cif, 2);
    }

  /* Some writers leave the detector's lines as comments, outside any tag. */
  const char *contents = sc_cif_text (cif, "_array_data.header_contents", 0);
  if (contents != NULL || strstr (cbf->text, "# Pixel_size") != NULL)
    sc_pilatus_parse (contents != NULL ? contents : cbf->text, &metadata);
  sc_imgcif_read (cif, &metadata);
  sc_cif_describe (cif, metadata.header);

  const ScMarkers markers = choose_markers (cbf, cif, &metadata);
  sc_markers_describe (&markers, binary->type.kind == SC_SAMPLE_FLOAT, metadata.header);

  g_autoptr (ScFrame) frame =
      sc_frame_with_metadata (decode_sections (sections, &markers, error), &metadata);
  if (frame == NULL
      || !sc_imgcif_place_panels (cif, (uint32_t) binary->height, (uint32_t) binary->depth, frame,
                                  error))
    return NULL;
  sc_pilatus_place_barrel (frame);
  return g_steal_pointer (&frame);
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
  cbf->text = read_up_to_section (input, 0, &cbf->first, error);
  return cbf->text != NULL ? g_steal_pointer (&reader) : NULL;
}

const ScFormat sc_cbf_format = { "CBF", recognises, cbf_open };
