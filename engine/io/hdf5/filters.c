#include "io/hdf5/filters.h"

#define FILTER_LZF 32000
#define FILTER_BLOSC 32001
#define FILTER_LZ4 32004
#define FILTER_BITSHUFFLE 32008
#define FILTER_ZSTD 32015
#define LZF_CHUNK_BYTES 2 /* among its parameters */
#define MAX_CHUNK_BYTES ((uint64_t) 1 << 30)

enum
{
  BITSHUFFLE_ELEMENT_BYTES = 2,
  BITSHUFFLE_BLOCK,
  BITSHUFFLE_COMPRESSION,
  MAX_PARAMETERS = 16
};
enum
{
  BITSHUFFLE_PLAIN = 0,
  BITSHUFFLE_LZ4 = 2,
  BITSHUFFLE_ZSTD = 3
};

typedef struct
{
  H5Z_filter_t id;
  unsigned parameters[MAX_PARAMETERS]; /* zero where absent */
  char name[80];
} Filter;

static Filter
get_filter (hid_t creation, int index)
{
  Filter filter = { 0 };
  size_t count = MAX_PARAMETERS;
  unsigned flags = 0;

  filter.id = H5Pget_filter2 (creation, (unsigned) index, &flags, &count, filter.parameters,
                              sizeof filter.name, filter.name, NULL);
  return filter;
}

static bool
take_codec (const Filter *filter, ScChunkFormat *format)
{
  const unsigned compression = filter->parameters[BITSHUFFLE_COMPRESSION];

  static const struct
  {
    H5Z_filter_t id;
    ScCodec codec;
    bool is_built;
  } plain[] = { { H5Z_FILTER_DEFLATE, SC_CODEC_GZIP, true },
                { FILTER_LZ4, SC_CODEC_LZ4, true },
                { FILTER_ZSTD, SC_CODEC_ZSTD, true },
                { FILTER_BLOSC, SC_CODEC_BLOSC, SC_HAVE_BLOSC },
                { FILTER_LZF, SC_CODEC_LZF, SC_HAVE_LZF } };

  for (size_t i = 0; i < G_N_ELEMENTS (plain); i++)
    if (plain[i].id == filter->id)
      {
        format->codec = plain[i].codec;
        return plain[i].is_built;
      }
  if (filter->id != FILTER_BITSHUFFLE)
    return false;
  format->codec = compression == BITSHUFFLE_LZ4    ? SC_CODEC_BITSHUFFLE_LZ4
                  : compression == BITSHUFFLE_ZSTD ? SC_CODEC_BITSHUFFLE_ZSTD
                                                   : SC_CODEC_BITSHUFFLE;
  format->block_elements = filter->parameters[BITSHUFFLE_BLOCK];
  return compression == BITSHUFFLE_PLAIN || compression == BITSHUFFLE_LZ4
         || compression == BITSHUFFLE_ZSTD;
}

/* A writer without the plugin declares the filter with its own two parameters only: block size
 * and compression. The plugin would have put three before them. */
static void
complete_parameters (Filter *filter)
{
  unsigned *parameters = filter->parameters;

  if (filter->id != FILTER_BITSHUFFLE || parameters[BITSHUFFLE_ELEMENT_BYTES] != 0
      || parameters[BITSHUFFLE_COMPRESSION] != 0)
    return;
  parameters[BITSHUFFLE_BLOCK] = parameters[0];
  parameters[BITSHUFFLE_COMPRESSION] = parameters[1];
}

bool
sc_h5_filters_decodable (hid_t creation, ScChunkFormat *format)
{
  const int count = H5Pget_nfilters (creation);

  format->byte_shuffled = count > 0 && get_filter (creation, 0).id == H5Z_FILTER_SHUFFLE;
  format->codec = SC_CODEC_NONE;
  if (count == format->byte_shuffled)
    return true;

  Filter last = get_filter (creation, count - 1);
  complete_parameters (&last);
  return count == format->byte_shuffled + 1 && take_codec (&last, format);
}

static size_t
undo (H5Z_filter_t id, size_t count, const unsigned *parameters, size_t size, size_t *room,
      void **buffer)
{
  Filter filter = { .id = id };

  if (count > 0)
    memcpy (filter.parameters, parameters, MIN (count, MAX_PARAMETERS) * sizeof *parameters);

  ScChunkFormat format = { .element_bytes = id == FILTER_BITSHUFFLE
                                                ? filter.parameters[BITSHUFFLE_ELEMENT_BYTES]
                                                : 1 };
  if (format.element_bytes == 0 || !take_codec (&filter, &format))
    return 0;
  format.bytes = format.codec == SC_CODEC_BITSHUFFLE
                     ? size
                     : sc_chunk_stated_bytes (format.codec, *buffer, size);
  if (format.codec == SC_CODEC_LZF)
    format.bytes = filter.parameters[LZF_CHUNK_BYTES];
  if (format.bytes == 0 || format.bytes > MAX_CHUNK_BYTES
      || format.bytes % format.element_bytes != 0)
    return 0;

  void *decoded = H5allocate_memory (format.bytes, false);
  if (decoded == NULL || !sc_chunk_decode (&format, *buffer, size, 1, sc_chunk_copy, decoded, NULL))
    {
      H5free_memory (decoded);
      return 0;
    }
  H5free_memory (*buffer);
  *buffer = decoded;
  *room = format.bytes;
  return format.bytes;
}

/* HDF5 doesn't tell a filter which it is. */
#define DEFINE_UNDO(name, id)                                                                      \
  static size_t name (unsigned flags, size_t count, const unsigned parameters[], size_t size,      \
                      size_t *room, void **buffer)                                                 \
  {                                                                                                \
    return flags & H5Z_FLAG_REVERSE ? undo (id, count, parameters, size, room, buffer) : 0;        \
  }

DEFINE_UNDO (undo_lz4, FILTER_LZ4)
DEFINE_UNDO (undo_bitshuffle, FILTER_BITSHUFFLE)
DEFINE_UNDO (undo_zstd, FILTER_ZSTD)
DEFINE_UNDO (undo_blosc, FILTER_BLOSC)
DEFINE_UNDO (undo_lzf, FILTER_LZF)

bool
sc_h5_filters_provide (hid_t creation, GError **error)
{
  static const H5Z_class2_t own[] = {
    { H5Z_CLASS_T_VERS, FILTER_LZ4, 1, 1, "lz4", NULL, NULL, undo_lz4 },
    { H5Z_CLASS_T_VERS, FILTER_BITSHUFFLE, 1, 1, "bitshuffle", NULL, NULL, undo_bitshuffle },
    { H5Z_CLASS_T_VERS, FILTER_ZSTD, 1, 1, "zstd", NULL, NULL, undo_zstd },
    { H5Z_CLASS_T_VERS, FILTER_BLOSC, 1, 1, "blosc", NULL, NULL, undo_blosc },
    { H5Z_CLASS_T_VERS, FILTER_LZF, 1, 1, "lzf", NULL, NULL, undo_lzf },
  };

  for (int index = 0; index < H5Pget_nfilters (creation); index++)
    {
      const Filter filter = get_filter (creation, index);

      for (size_t i = 0; i < G_N_ELEMENTS (own); i++)
        if (own[i].id == filter.id
            && ((SC_HAVE_BLOSC || filter.id != FILTER_BLOSC)
                && (SC_HAVE_LZF || filter.id != FILTER_LZF)))
          H5Zregister (&own[i]);
      if (H5Zfilter_avail (filter.id) <= 0)
        return sc_fail (
            error, SC_ERROR_UNSUPPORTED,
            _ ("the data need HDF5 filter %d (%s); install its plugin and set HDF5_PLUGIN_PATH"),
            filter.id, filter.name[0] != '\0' ? filter.name : _ ("unnamed"));
    }
  return true;
}
