/* NumPy's .npy: a Python dictionary that gives the type and the shape, and then the array. */
#include "io/images/images.h"
#include "io/images/plain.h"

#define MAGIC "\x93NUMPY"
#define MAX_HEADER_BYTES 65536

typedef struct
{
  ScReader base;
  ScInput *input;
  ScPlainStack stack;
  bool is_by_columns; /* then the stack is that of the transposed frame */
} Npy;

static bool
recognises (const uint8_t *head)
{
  return memcmp (head, MAGIC, strlen (MAGIC)) == 0;
}

static ScFrame *
transpose (const ScFrame *from, GError **error)
{
  ScFrame *to = sc_frame_new (from->height, from->width, error);

  if (to != NULL)
    {
      sc_header_free (to->header);
      to->header = sc_header_copy (from->header);
    }
  if (to != NULL && from->stored != NULL)
    to->stored = g_new (double, sc_frame_size (from));
  for (size_t i = 0; to != NULL && i < sc_frame_size (from); i++)
    {
      const size_t at = i % from->width * from->height + i / from->width;

      to->pixels[at] = from->pixels[i];
      if (from->stored != NULL)
        to->stored[at] = from->stored[i];
    }
  return to;
}

static ScFrame *
npy_read (ScReader *reader, uint32_t index, GError **error)
{
  const Npy *self = (Npy *) reader;
  const ScMarkers markers =
      sc_markers_for_type (self->stack.type, sc_reader_saturation (reader, NAN));
  g_auto (ScMetadata) metadata = sc_metadata_new ();
  g_autoptr (ScFrame) frame =
      sc_plain_read (self->input, &self->stack, index, &markers, &metadata, error);

  return frame != NULL && self->is_by_columns ? transpose (frame, error) : g_steal_pointer (&frame);
}

static void
npy_free (ScReader *reader)
{
  sc_input_free (((Npy *) reader)->input);
  g_free (reader);
}

/* The groups of the first match, after the whole of it; or NULL. */
static GStrv
search (const char *pattern, const char *text)
{
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  return g_regex_match (regex, text, 0, &match) ? g_match_info_fetch_all (match) : NULL;
}

static bool
parse_header (Npy *self, const char *text, GError **error)
{
  g_auto (GStrv) type = search ("'descr':\\s*'([<>|=])(b1|[iu][1248]|f[48])'", text);
  g_auto (GStrv) shape =
      search ("'shape':\\s*\\((?:(\\d{1,9})L?,\\s*)?(\\d{1,9})L?,\\s*(\\d{1,9})L?,?\\s*\\)", text);
  g_auto (GStrv) by_columns = search ("'fortran_order':\\s*True", text);

  if (type == NULL)
    return sc_fail (error, SC_ERROR_UNSUPPORTED,
                    _ ("the array is not of booleans, integers, float32 or float64"));
  if (shape == NULL)
    return sc_fail (error, SC_ERROR_UNSUPPORTED, _ ("the array does not have 2 or 3 dimensions"));
  self->is_by_columns = by_columns != NULL;
  self->stack.frames = *shape[1] != '\0' ? g_ascii_strtoull (shape[1], NULL, 10) : 1;
  self->stack.height = g_ascii_strtoull (shape[self->is_by_columns ? 3 : 2], NULL, 10);
  self->stack.width = g_ascii_strtoull (shape[self->is_by_columns ? 2 : 3], NULL, 10);
  self->stack.type =
      (ScSampleType){ SC_SAMPLE_UNSIGNED, (uint32_t) (type[2][1] - '0'), *type[1] == '>' };
  if (*type[2] == 'i' || *type[2] == 'f')
    self->stack.type.kind = *type[2] == 'i' ? SC_SAMPLE_SIGNED : SC_SAMPLE_FLOAT;
  if (self->is_by_columns && self->stack.frames > 1)
    return sc_fail (error, SC_ERROR_UNSUPPORTED,
                    _ ("the stack is in Fortran order; save numpy.ascontiguousarray() of it"));
  return sc_plain_check (&self->stack, error);
}

static ScReader *
npy_open (ScInput *input, G_GNUC_UNUSED const ScOpenOptions *options, GError **error)
{
  Npy *self = g_new0 (Npy, 1);
  g_autoptr (ScReader) reader = &self->base;
  uint8_t start[12];
  uint32_t length = 0;

  self->base =
      (ScReader){ .format = "npy", .read = npy_read, .free = npy_free, .may_hold_several = true };
  self->input = input;
  if (!sc_input_read (input, 0, start, sizeof start, error))
    return NULL;

  /* Version 1 gives the header's length in two bytes, and later ones in four. */
  const size_t length_bytes = start[6] == 1 ? 2 : 4;

  memcpy (&length, start + 8, length_bytes);

  g_autofree uint8_t *header =
      sc_input_load (input, 8 + length_bytes, MIN (length, MAX_HEADER_BYTES), error);

  self->stack.offset = 8 + length_bytes + length;
  if (header == NULL || !parse_header (self, (const char *) header, error))
    return NULL;
  self->base.count = (uint32_t) self->stack.frames;
  return g_steal_pointer (&reader);
}

const ScFormat sc_npy_format = { "NumPy", recognises, npy_open };
