#include "io/images/plain.h"

#define SLAB_BYTES ((size_t) 1 << 20)

typedef struct
{
  ScInput *input;
  const ScPlainStack *stack;
  uint64_t offset;
  const ScMarkers *markers;
} Read;

bool
sc_plain_type (const ScTypeName *names, const char *name, ScSampleType *type, GError **error)
{
  g_autoptr (GString) bare = g_string_new (name);

  g_string_replace (bare, " ", "", 0);
  g_string_replace (bare, "_", "", 0);
  for (; names->name != NULL; names++)
    if (g_ascii_strcasecmp (names->name, bare->str) == 0)
      {
        type->kind = names->kind;
        type->bytes = names->bytes;
        return true;
      }
  return sc_fail (error, SC_ERROR_UNSUPPORTED, _ ("pixels of type “%.40s” are not supported"),
                  name);
}

bool
sc_plain_size (const ScHeader *header, const char *key, uint64_t usual, uint64_t *size,
               GError **error)
{
  const char *text = sc_header_find (header, key);

  *size = usual;
  return text == NULL || g_ascii_string_to_unsigned (text, 10, 0, UINT64_C (1) << 50, size, NULL)
         || sc_fail (error, SC_ERROR_CORRUPT, _ ("%s is “%.40s”, which is not a size"), key, text);
}

void
sc_plain_parse_header (const char *text, ScHeader *header)
{
  g_auto (GStrv) entries = g_strsplit_set (text, ";\n", -1);

  for (char **entry = entries; *entry != NULL; entry++)
    {
      char *equals = strchr (*entry, '=');

      if (equals == NULL)
        continue;
      *equals = '\0';
      sc_header_add (header, *entry + strspn (*entry, "{ \t\r"), equals + 1);
    }
}

double
sc_plain_number (const ScHeader *header, const char *key, uint32_t index)
{
  const char *text = sc_header_find (header, key);
  double number = NAN;

  for (uint32_t i = 0; text != NULL && i <= index; i++)
    {
      char *end = NULL;

      number = g_ascii_strtod (text, &end);
      if (end == text)
        return NAN;
      text = end;
    }
  return number;
}

bool
sc_plain_check (const ScPlainStack *stack, GError **error)
{
  return sc_frame_check_size (stack->width, stack->height, error)
         && sc_check_frame_count (stack->frames, error);
}

static uint64_t
frame_bytes (const ScPlainStack *stack)
{
  return stack->width * stack->height * stack->type.bytes;
}

uint64_t
sc_plain_end (const ScPlainStack *stack)
{
  return stack->offset + stack->frames * frame_bytes (stack);
}

static bool
fill (ScSink *sink, void *data, GError **error)
{
  const Read *read = data;
  const ScSampleType type = read->stack->type;
  const size_t size = frame_bytes (read->stack);
  g_autofree uint8_t *slab = g_malloc (MIN (SLAB_BYTES, size));

  for (size_t done = 0; done < size; done += SLAB_BYTES)
    {
      const size_t count = MIN (SLAB_BYTES, size - done);

      if (!sc_input_read (read->input, read->offset + done, slab, count, error))
        return false;
      sc_sink_write (sink, done / type.bytes, slab, count / type.bytes, type, read->markers);
    }
  return true;
}

ScFrame *
sc_plain_read (ScInput *input, const ScPlainStack *stack, uint32_t index, const ScMarkers *markers,
               const ScMetadata *metadata, GError **error)
{
  const bool floats = stack->type.kind == SC_SAMPLE_FLOAT;
  Read read = { input, stack, stack->offset + index * frame_bytes (stack), markers };

  if (!sc_input_can_hold (input, read.offset, frame_bytes (stack), error))
    return NULL;

  ScFrame *frame = sc_frame_with_metadata (
      sc_frame_decode (stack->width, stack->height, floats, fill, &read, error), metadata);
  if (frame == NULL)
    return NULL;
  sc_markers_describe (markers, floats, frame->header);
  if (stack->type.bytes >= 4)
    sc_frame_mask_evident_gaps (frame);
  return frame;
}

bool
sc_plain_check_end (ScInput *input, const ScPlainStack *stack, uint32_t index, ScFrame *frame,
                    GError **error)
{
  const uint64_t end = sc_plain_end (stack);
  uint8_t byte = 0;

  if (sc_input_is_compressed (input) && index + 1 < stack->frames)
    return true;
  if (!sc_input_check_end (input, end, error))
    return false;
  if (sc_input_read_some (input, end + MAX (frame_bytes (stack) / 2, 512), &byte, 1, NULL) > 0)
    sc_header_warn (frame->header, _ ("The file is longer than its header says; the header’s size "
                                      "or pixel type may be wrong"));
  return true;
}
