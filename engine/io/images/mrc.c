/* MRC2014 and its forebears: 256 words of header, an extended header, then sections as frames. Its
 * cell describes the specimen and not the detector, so it gives no geometry. */
#include "core/number.h"
#include "io/images/images.h"
#include "io/images/plain.h"

#define HEADER_BYTES 1024
#define LABEL_BYTES 80
#define MAX_LABELS 10
#define IMOD_STAMP 1146047817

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

static ScFrame *
mrc_read (ScReader *reader, uint32_t index, GError **error)
{
  const Mrc *mrc = (const Mrc *) reader;
  const ScMarkers markers = sc_markers_plain (sc_reader_saturation (reader, NAN));
  g_autoptr (ScFrame) frame =
      sc_plain_read (mrc->input, &mrc->stack, index, &markers, &mrc->metadata, error);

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
  describe (header, big, mrc->metadata.header);
  return g_steal_pointer (&reader);
}

const ScFormat sc_mrc_format = { "MRC", recognises, mrc_open };
