#include "io/cbf/cbf.h"

#include "io/cbf/binary.h"
#include "io/pilatus.h"

#define FIRST_HEADER_BYTES ((size_t) 8 << 10)
#define MAX_HEADER_BYTES ((size_t) 8 << 20)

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
         || strstr (text, "_array_data.") != NULL;
}

/* The text up to the data marker, with plain line ends. */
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
          GString *text = g_string_sized_new ((size_t) (marker - bytes));

          cbf->data_offset = (uint64_t) (marker - bytes) + strlen (data_marker);
          for (const char *c = bytes; c < marker; c++)
            if (*c != '\0' && (c[0] != '\r' || c[1] != '\n'))
              g_string_append_c (text, *c == '\r' ? '\n' : *c);
          return g_string_free (text, FALSE);
        }
      if ((size_t) got < size)
        break;
    }
  sc_fail (error, SC_ERROR_CORRUPT, _("the CBF has no binary pixel data; it may be truncated"));
  return NULL;
}

static ScFrame *
cbf_read (ScReader *reader, G_GNUC_UNUSED uint32_t index, GError **error)
{
  const Cbf *cbf = (const Cbf *) reader;
  const ScPilatusHeader header = sc_pilatus_parse (cbf->text);
  const ScMarkers markers = sc_markers_counting (header.count_cutoff);
  g_autofree uint8_t *bytes = sc_input_load (cbf->input, cbf->data_offset, cbf->binary.size, error);

  if (bytes == NULL || !sc_input_check_end (cbf->input, cbf->data_offset + cbf->binary.size, error))
    return NULL;

  ScFrame *frame = sc_cbf_binary_decode (&cbf->binary, bytes, &markers, error);
  if (frame != NULL)
    {
      frame->geometry = header.geometry;
      frame->saturation_value = header.count_cutoff;
    }
  return frame;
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

  cbf->base = (ScReader){ "cbf", 1, cbf_read, cbf_free, NAN };
  cbf->input = input;
  cbf->text = read_header (cbf, error);
  if (cbf->text == NULL)
    return NULL;

  char *mime = strstr (cbf->text, SC_CBF_BOUNDARY);
  if (mime == NULL)
    {
      sc_fail (error, SC_ERROR_CORRUPT, _("the CBF’s pixel data have no header"));
      return NULL;
    }
  if (!sc_cbf_binary_parse (mime, &cbf->binary, error)
      || !sc_cbf_binary_check (&cbf->binary, error))
    return NULL;
  *mime = '\0';
  return g_steal_pointer (&reader);
}

const ScFormat sc_cbf_format = { "CBF", recognises, cbf_open };
