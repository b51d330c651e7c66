#include "io/live/array.h"

#include "core/parallel.h"

#define TAG_ROW_MAJOR 40
#define TAG_COMPRESSED 56500

/* RFC 8746's little-endian arrays. */
static const struct
{
  uint64_t tag;
  ScSampleType type;
} types[] = {
  { 64, { SC_SAMPLE_UNSIGNED, 1, false } }, { 69, { SC_SAMPLE_UNSIGNED, 2, false } },
  { 70, { SC_SAMPLE_UNSIGNED, 4, false } }, { 72, { SC_SAMPLE_SIGNED, 1, false } },
  { 77, { SC_SAMPLE_SIGNED, 2, false } },   { 78, { SC_SAMPLE_SIGNED, 4, false } },
  { 85, { SC_SAMPLE_FLOAT, 4, false } },
};

static const struct
{
  const char *name;
  ScCodec codec;
} codecs[] = {
  { "bslz4", SC_CODEC_BITSHUFFLE_LZ4 },
  { "lz4", SC_CODEC_LZ4 },
  { "bszstd", SC_CODEC_BITSHUFFLE_ZSTD },
};

typedef struct
{
  const ScLiveArray *array;
  const ScMarkers *markers;
  ScSink *sink;
} Decoding;

static ScChunkFormat
format_of (const ScLiveArray *array)
{
  return (ScChunkFormat){ .codec = array->codec,
                          .element_bytes = array->type.bytes,
                          .bytes = (size_t) array->width * array->height * array->type.bytes };
}

static bool
fail_tag (const ScCborItem *item, GError **error)
{
  if (sc_cbor_is (item, SC_CBOR_TAG))
    return sc_fail (error, SC_ERROR_UNSUPPORTED, _ ("arrays with the tag %.0f are not supported"),
                    (double) item->size);
  return sc_fail (error, SC_ERROR_CORRUPT, _ ("it is not an array of pixels"));
}

static bool
take_shape (const ScCborItem *shape, ScLiveArray *array, GError **error)
{
  const double rows = sc_cbor_number (sc_cbor_element (shape, 0));
  const double columns = sc_cbor_number (sc_cbor_element (shape, 1));

  if (!(rows >= 0 && columns >= 0) || rows != floor (rows) || columns != floor (columns)
      || sc_cbor_element (shape, 2) != NULL)
    return sc_fail (error, SC_ERROR_CORRUPT,
                    _ ("its shape is not a number of rows and one of columns"));
  if (!sc_frame_check_size ((uint64_t) fmin (columns, UINT32_MAX),
                            (uint64_t) fmin (rows, UINT32_MAX), error))
    return false;
  array->width = (uint32_t) columns;
  array->height = (uint32_t) rows;
  return true;
}

static bool
take_codec (const ScCborItem *name, ScLiveArray *array, GError **error)
{
  g_autofree char *text = sc_cbor_text (name);

  for (size_t i = 0; i < G_N_ELEMENTS (codecs); i++)
    if (g_strcmp0 (text, codecs[i].name) == 0)
      array->codec = codecs[i].codec;
  return array->codec != SC_CODEC_NONE
         || sc_fail (error, SC_ERROR_UNSUPPORTED, _ ("the compression “%s” is not supported"),
                     text != NULL ? text : "");
}

static bool
check_content (const ScLiveArray *array, const ScCborItem *content, GError **error)
{
  const ScChunkFormat format = format_of (array);
  const uint64_t stated = array->codec == SC_CODEC_NONE
                              ? content->size
                              : sc_chunk_stated_bytes (array->codec, content->bytes, content->size);

  if (stated != format.bytes)
    return sc_fail (error, SC_ERROR_CORRUPT, _ ("%u × %u pixels need %.0f bytes, but it has %.0f"),
                    array->width, array->height, (double) format.bytes, (double) stated);
  if (array->codec == SC_CODEC_NONE)
    return true;

  /* Each block has its size before it. */
  const size_t block = sc_chunk_block_bytes (&format, content->bytes, content->size);
  if (block == 0 || format.bytes / block > content->size / 4)
    return sc_chunk_fail_corrupt (error);

  g_autofree uint32_t *starts = g_new (uint32_t, format.bytes / block + 2);
  return sc_chunk_index (&format, block, content->bytes, content->size, starts, error);
}

bool
sc_live_array_parse (const ScCbor *cbor, const ScCborItem *item, ScLiveArray *array, GError **error)
{
  if (!sc_cbor_is (item, SC_CBOR_TAG) || item->size != TAG_ROW_MAJOR)
    return fail_tag (item, error);

  const ScCborItem *typed = sc_cbor_element (item, 1);

  for (size_t i = 0; sc_cbor_is (typed, SC_CBOR_TAG) && i < G_N_ELEMENTS (types); i++)
    if (typed->size == types[i].tag)
      array->type = types[i].type;
  if (array->type.bytes == 0)
    return fail_tag (typed, error);

  const ScCborItem *content = sc_cbor_next (typed, NULL);

  if (sc_cbor_is (content, SC_CBOR_TAG) && content->size == TAG_COMPRESSED)
    {
      if (!take_codec (sc_cbor_element (content, 0), array, error))
        return false;
      content = sc_cbor_element (content, 2);
    }
  if (!sc_cbor_is (content, SC_CBOR_BYTES))
    return fail_tag (content, error);
  if (!take_shape (sc_cbor_element (item, 0), array, error)
      || !check_content (array, content, error))
    return false;
  array->bytes = sc_cbor_bytes (cbor, content);
  return true;
}

ScLiveArray
sc_live_array_of_frame (const ScFrame *frame)
{
  return (ScLiveArray){ g_bytes_new_with_free_func (
                            frame->pixels, sc_frame_size (frame) * sizeof *frame->pixels,
                            (GDestroyNotify) sc_frame_unref, sc_frame_ref (frame)),
                        frame->width,
                        frame->height,
                        { SC_SAMPLE_SIGNED, sizeof *frame->pixels, G_BYTE_ORDER == G_BIG_ENDIAN },
                        SC_CODEC_NONE };
}

static void
write_samples (void *data, size_t byte_offset, const uint8_t *bytes, size_t count)
{
  const Decoding *decoding = data;
  const ScSampleType type = decoding->array->type;

  sc_sink_write (decoding->sink, byte_offset / type.bytes, bytes, count / type.bytes, type,
                 decoding->markers);
}

static bool
fill (ScSink *sink, void *data, GError **error)
{
  Decoding *decoding = data;
  const ScChunkFormat format = format_of (decoding->array);
  size_t size = 0;
  const uint8_t *bytes = g_bytes_get_data (decoding->array->bytes, &size);

  decoding->sink = sink;
  return sc_chunk_decode (&format, bytes, size, SC_ALL_THREADS, write_samples, decoding, error);
}

ScFrame *
sc_live_array_decode (const ScLiveArray *array, const ScMarkers *markers, GError **error)
{
  return sc_frame_decode (array->width, array->height, array->type.kind == SC_SAMPLE_FLOAT, fill,
                          &(Decoding){ array, markers, NULL }, error);
}

void
sc_live_array_clear (ScLiveArray *array)
{
  g_clear_pointer (&array->bytes, g_bytes_unref);
}
