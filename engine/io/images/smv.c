/* SMV, as ADSC detectors and d*TREK write it: "{ KEY=VALUE; … }" padded to HEADER_BYTES, then one
 * frame. */
#include "io/images/images.h"
#include "io/images/smv-header.h"

#define MAX_HEADER_BYTES (1 << 20)

typedef struct
{
  ScReader base;
  ScInput *input;
  ScPlainStack stack;
  ScMetadata metadata;
  double least_trusted;
} Smv;

static const ScTypeName types[] = {
  { "unsignedshort", SC_SAMPLE_UNSIGNED, 2 },
  { "unsignedshortint", SC_SAMPLE_UNSIGNED, 2 },
  { "mad", SC_SAMPLE_UNSIGNED, 2 },
  { "short", SC_SAMPLE_SIGNED, 2 },
  { "shortint", SC_SAMPLE_SIGNED, 2 },
  { "signedshort", SC_SAMPLE_SIGNED, 2 },
  { "unsignedchar", SC_SAMPLE_UNSIGNED, 1 },
  { "signedchar", SC_SAMPLE_SIGNED, 1 },
  { "unsignedint", SC_SAMPLE_UNSIGNED, 4 },
  { "unsignedlong", SC_SAMPLE_UNSIGNED, 4 },
  { "unsignedlongint", SC_SAMPLE_UNSIGNED, 4 },
  { "int", SC_SAMPLE_SIGNED, 4 },
  { "signedint", SC_SAMPLE_SIGNED, 4 },
  { "long", SC_SAMPLE_SIGNED, 4 },
  { "signedlong", SC_SAMPLE_SIGNED, 4 },
  { "longint", SC_SAMPLE_SIGNED, 4 },
  { "float", SC_SAMPLE_FLOAT, 4 },
  { "floatieee", SC_SAMPLE_FLOAT, 4 },
  { NULL, SC_SAMPLE_SIGNED, 0 },
};

static bool
recognises (const uint8_t *head)
{
  const char *text = (const char *) head;

  return text[0] == '{'
         && g_str_has_prefix (text + 1 + strspn (text + 1, " \t\r\n"), "HEADER_BYTES");
}

static bool
read_header (Smv *smv, GError **error)
{
  g_autoptr (ScHeader) first_line = sc_header_new ();
  char start[64] = "";

  if (sc_input_read_some (smv->input, 0, start, sizeof start - 1, error) < 0)
    return false;
  sc_plain_parse_header (start, first_line);
  if (!sc_plain_size (first_line, "HEADER_BYTES", 0, &smv->stack.offset, error))
    return false;
  if (smv->stack.offset > MAX_HEADER_BYTES)
    return sc_fail (error, SC_ERROR_CORRUPT, _ ("HEADER_BYTES is too large"));

  g_autofree char *text = (char *) sc_input_load (smv->input, 0, smv->stack.offset, error);
  if (text == NULL)
    return false;
  if (strchr (text, '}') == NULL)
    return sc_fail (error, SC_ERROR_CORRUPT, _ ("the header does not end within HEADER_BYTES"));
  sc_plain_parse_header (text, smv->metadata.header);
  return true;
}

static bool
read_layout (Smv *smv, GError **error)
{
  const ScHeader *header = smv->metadata.header;
  const char *type =
      sc_header_find (header, sc_header_find (header, "Data_type") != NULL ? "Data_type" : "TYPE");
  const char *order = sc_header_find (header, "BYTE_ORDER");
  const char *compression = sc_header_find (header, "COMPRESSION");

  if ((compression != NULL && g_ascii_strcasecmp (compression, "none") != 0)
      || sc_header_find (header, "RAXIS_COMPRESSION_RATIO") != NULL)
    return sc_fail (error, SC_ERROR_UNSUPPORTED,
                    _ ("SMV files with compressed pixels are not supported"));
  smv->stack.type.big_endian = order != NULL && g_ascii_strncasecmp (order, "big", 3) == 0;
  return sc_plain_type (types, type != NULL ? type : types[0].name, &smv->stack.type, error)
         && sc_plain_size (header, "SIZE1", 0, &smv->stack.width, error)
         && sc_plain_size (header, "SIZE2", 0, &smv->stack.height, error)
         && sc_plain_size (header, "SIZE3", 1, &smv->stack.frames, error)
         && sc_plain_check (&smv->stack, error);
}

static ScFrame *
smv_read (ScReader *reader, uint32_t index, GError **error)
{
  const Smv *smv = (const Smv *) reader;
  ScMarkers markers = sc_markers_for_type (
      smv->stack.type, sc_reader_saturation (reader, smv->metadata.saturation_value));

  markers.lowest = smv->least_trusted;
  g_autoptr (ScFrame) frame =
      sc_plain_read (smv->input, &smv->stack, index, &markers, &smv->metadata, error);

  return frame != NULL && sc_plain_check_end (smv->input, &smv->stack, index, frame, error)
             ? g_steal_pointer (&frame)
             : NULL;
}

static void
smv_free (ScReader *reader)
{
  Smv *smv = (Smv *) reader;

  sc_input_free (smv->input);
  sc_metadata_clear (&smv->metadata);
  g_free (smv);
}

static ScReader *
smv_open (ScInput *input, const ScOpenOptions *options, GError **error)
{
  Smv *smv = g_new (Smv, 1);
  g_autoptr (ScReader) reader = &smv->base;

  *smv = (Smv){ .base = { .format = "smv", .read = smv_read, .free = smv_free },
                .input = input,
                .metadata = sc_metadata_new () };
  if (!read_header (smv, error) || !read_layout (smv, error))
    return NULL;
  smv->base.count = (uint32_t) smv->stack.frames;
  smv->least_trusted = sc_smv_interpret (&smv->metadata, &smv->stack, options);
  return g_steal_pointer (&reader);
}

const ScFormat sc_smv_format = { "SMV", recognises, smv_open };
