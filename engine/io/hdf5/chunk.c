/* LZ4 and compressed bitshuffle chunks share a framing, all big-endian: the decoded size in 8
 * bytes, the block size in 4, then each block's compressed size in 4 and its data. Bitshuffle's
 * blocks hold multiples of 8 elements, and the last few elements follow as they are. */
#include "io/hdf5/chunk.h"

#include "core/parallel.h"
#include "core/system.h"
#include "io/hdf5/shuffle.h"

#include <lz4.h>
#include <stdatomic.h>
#include <zlib.h>
#include <zstd.h>
#if SC_HAVE_BLOSC
#include <blosc.h>
#endif
#if SC_HAVE_LZF
#include <lzf.h>
#endif

#define TASK_BYTES ((size_t) 512 << 10)
#define BITSHUFFLE_DEFAULT_BYTES 8192
#define BITSHUFFLE_MIN_ELEMENTS 128

typedef struct
{
  const ScChunkFormat *format;
  ScChunkOutput output;
  void *data;
  size_t block_bytes, blocked_bytes; /* decoded: of a full block, and of all blocks */
  size_t task_bytes;                 /* a whole number of blocks */
  const uint8_t *chunk;
  const uint32_t *starts; /* of each block */
  atomic_bool failed;
} Blocks;

static uint64_t
big_endian (const uint8_t *bytes, size_t count)
{
  uint64_t value = 0;

  for (size_t i = 0; i < count; i++)
    value = value << 8 | bytes[i];
  return value;
}

uint64_t
sc_chunk_stated_bytes (ScCodec codec, const uint8_t *chunk, size_t size)
{
  size_t bytes = 0;

  if (codec == SC_CODEC_ZSTD)
    return ZSTD_getFrameContentSize (chunk, size);
#if SC_HAVE_BLOSC
  if (codec == SC_CODEC_BLOSC && blosc_cbuffer_validate (chunk, size, &bytes) != 0)
    return 0;
#endif
  return codec > SC_CODEC_GZIP && size >= SC_CHUNK_HEADER_BYTES ? big_endian (chunk, 8) : bytes;
}

void
sc_chunk_copy (void *data, size_t byte_offset, const uint8_t *bytes, size_t count)
{
  memcpy ((uint8_t *) data + byte_offset, bytes, count);
}

bool
sc_chunk_fail_corrupt (GError **error)
{
  return sc_fail (error, SC_ERROR_CORRUPT, _ ("a compressed chunk is corrupt"));
}

/* Moves @next past a block of @bytes when decoded, and returns them, or NULL. */
static const uint8_t *
expand_block (ScCodec codec, const uint8_t **next, uint8_t *scratch, size_t bytes, ZSTD_DCtx *zstd)
{
  const size_t size = codec == SC_CODEC_BITSHUFFLE ? bytes : big_endian (*next, 4);
  const uint8_t *block = *next + (codec == SC_CODEC_BITSHUFFLE ? 0 : 4);

  *next = block + size;
  if (codec == SC_CODEC_BITSHUFFLE || (codec == SC_CODEC_LZ4 && size == bytes))
    return block;
  if (codec == SC_CODEC_BITSHUFFLE_ZSTD)
    return zstd != NULL && ZSTD_decompressDCtx (zstd, scratch, bytes, block, size) == bytes
               ? scratch
               : NULL;
  return size <= INT32_MAX && bytes <= INT32_MAX
                 && LZ4_decompress_safe ((const char *) block, (char *) scratch, (int) size,
                                         (int) bytes)
                        == (int) bytes
             ? scratch
             : NULL;
}

static void
decode_task (uint32_t task, void *data)
{
  Blocks *blocks = data;
  const ScChunkFormat *format = blocks->format;
  const size_t end = MIN ((task + 1) * blocks->task_bytes, blocks->blocked_bytes);
  const size_t room = MIN (blocks->block_bytes, blocks->blocked_bytes);
  const uint8_t *next =
      blocks->chunk + blocks->starts[task * (blocks->task_bytes / blocks->block_bytes)];
  g_autofree uint8_t *scratch = sc_try_alloc (room, format->codec == SC_CODEC_LZ4 ? 1 : 2, NULL);
  ZSTD_DCtx *zstd = format->codec == SC_CODEC_BITSHUFFLE_ZSTD ? ZSTD_createDCtx () : NULL;

  for (size_t offset = task * blocks->task_bytes; offset < end && !blocks->failed; offset += room)
    {
      const size_t bytes = MIN (room, end - offset);
      const uint8_t *block =
          scratch != NULL ? expand_block (format->codec, &next, scratch, bytes, zstd) : NULL;

      if (block == NULL)
        blocks->failed = true;
      else if (format->codec == SC_CODEC_LZ4)
        blocks->output (blocks->data, offset, block, bytes);
      else
        {
          sc_unshuffle_bits (scratch + room, block, bytes / format->element_bytes,
                             format->element_bytes);
          sc_unshuffle_bytes (scratch, scratch + room, bytes / format->element_bytes,
                              format->element_bytes);
          blocks->output (blocks->data, offset, scratch, bytes);
        }
    }
  ZSTD_freeDCtx (zstd);
}

/* Those that blocks hold; the rest follow as they are. */
static size_t
blocked_bytes (const ScChunkFormat *format)
{
  const size_t unit = format->codec == SC_CODEC_LZ4 ? 1 : (size_t) 8 * format->element_bytes;

  return format->bytes / unit * unit;
}

bool
sc_chunk_index (const ScChunkFormat *format, size_t block_bytes, const uint8_t *chunk, size_t size,
                uint32_t *starts, GError **error)
{
  const size_t blocked = blocked_bytes (format);
  size_t next = format->codec == SC_CODEC_BITSHUFFLE ? 0 : SC_CHUNK_HEADER_BYTES;

  for (size_t offset = 0; offset < blocked; offset += block_bytes)
    {
      size_t length = MIN (block_bytes, blocked - offset);

      *starts++ = (uint32_t) next;
      if (format->codec != SC_CODEC_BITSHUFFLE)
        length = size - next >= 4 ? 4 + big_endian (chunk + next, 4) : SIZE_MAX;
      if (length > size - next)
        return sc_chunk_fail_corrupt (error);
      next += length;
    }
  *starts = (uint32_t) next;
  return size - next >= format->bytes - blocked || sc_chunk_fail_corrupt (error);
}

size_t
sc_chunk_block_bytes (const ScChunkFormat *format, const uint8_t *chunk, size_t size)
{
  const size_t usual =
      MAX (BITSHUFFLE_DEFAULT_BYTES / format->element_bytes / 8 * 8, BITSHUFFLE_MIN_ELEMENTS);

  if (format->codec == SC_CODEC_BITSHUFFLE)
    return (format->block_elements != 0 ? format->block_elements : usual) * format->element_bytes;
  if (sc_chunk_stated_bytes (format->codec, chunk, size) != format->bytes
      || size < SC_CHUNK_HEADER_BYTES)
    return 0;

  const size_t stated = big_endian (chunk + 8, 4);
  return stated == 0 && format->codec != SC_CODEC_LZ4 ? usual * format->element_bytes : stated;
}

static bool
decode_blocks (const ScChunkFormat *format, const uint8_t *chunk, size_t size, uint32_t threads,
               ScChunkOutput output, void *data, GError **error)
{
  const size_t unit = format->codec == SC_CODEC_LZ4 ? 1 : (size_t) 8 * format->element_bytes;
  Blocks blocks = { .format = format,
                    .output = output,
                    .data = data,
                    .chunk = chunk,
                    .block_bytes = sc_chunk_block_bytes (format, chunk, size),
                    .blocked_bytes = blocked_bytes (format) };

  /* No block is shorter than a byte, which bounds the index. */
  if (blocks.block_bytes == 0 || blocks.block_bytes % unit != 0
      || blocks.blocked_bytes / blocks.block_bytes > size)
    return sc_chunk_fail_corrupt (error);
  blocks.task_bytes = MAX (TASK_BYTES / blocks.block_bytes, 1) * blocks.block_bytes;

  const size_t count = (blocks.blocked_bytes + blocks.block_bytes - 1) / blocks.block_bytes;
  g_autofree uint32_t *starts = sc_try_alloc (count + 1, sizeof *starts, error);
  if (starts == NULL || !sc_chunk_index (format, blocks.block_bytes, chunk, size, starts, error))
    return false;
  blocks.starts = starts;
  sc_parallel_for ((uint32_t) ((blocks.blocked_bytes + blocks.task_bytes - 1) / blocks.task_bytes),
                   threads, decode_task, &blocks);
  if (format->bytes > blocks.blocked_bytes)
    output (data, blocks.blocked_bytes, chunk + starts[count],
            format->bytes - blocks.blocked_bytes);
  return !blocks.failed || sc_chunk_fail_corrupt (error);
}

static bool
decode_whole (const ScChunkFormat *format, const uint8_t *chunk, size_t size, uint32_t threads,
              uint8_t *to, GError **error)
{
  uLongf length = format->bytes;

  if (format->codec == SC_CODEC_ZSTD)
    return ZSTD_decompress (to, length, chunk, size) == length || sc_chunk_fail_corrupt (error);
#if SC_HAVE_BLOSC
  if (format->codec == SC_CODEC_BLOSC)
    return (sc_chunk_stated_bytes (format->codec, chunk, size) == length
            && blosc_decompress_ctx (chunk, to, length, 1) == (int) length)
           || sc_chunk_fail_corrupt (error);
#endif
#if SC_HAVE_LZF
  if (format->codec == SC_CODEC_LZF)
    return (size > 0 && lzf_decompress (chunk, (unsigned) size, to, (unsigned) length) == length)
           || sc_chunk_fail_corrupt (error);
#endif
  if (format->codec == SC_CODEC_GZIP)
    return (uncompress (to, &length, chunk, size) == Z_OK && length == format->bytes)
           || sc_chunk_fail_corrupt (error);
  return decode_blocks (format, chunk, size, threads, sc_chunk_copy, to, error);
}

bool
sc_chunk_decode (const ScChunkFormat *format, const uint8_t *chunk, size_t size, uint32_t threads,
                 ScChunkOutput output, void *data, GError **error)
{
  /* LZ4's blocks may cut through an element. */
  const bool cuts_elements =
      format->codec == SC_CODEC_LZ4
      && sc_chunk_block_bytes (format, chunk, size) % format->element_bytes != 0;
  g_autofree uint8_t *expanded = NULL;
  g_autofree uint8_t *ordered = NULL;

  if (format->codec == SC_CODEC_NONE && size < format->bytes)
    return sc_chunk_fail_corrupt (error);
  if (format->codec > SC_CODEC_GZIP && !format->byte_shuffled && !cuts_elements)
    return decode_blocks (format, chunk, size, threads, output, data, error);
  if (format->codec != SC_CODEC_NONE)
    {
      expanded = sc_try_alloc (format->bytes, 1, error);
      if (expanded == NULL || !decode_whole (format, chunk, size, threads, expanded, error))
        return false;
      chunk = expanded;
    }
  if (format->byte_shuffled)
    {
      ordered = sc_try_alloc (format->bytes, 1, error);
      if (ordered == NULL)
        return false;
      sc_unshuffle_bytes (ordered, chunk, format->bytes / format->element_bytes,
                          format->element_bytes);
      chunk = ordered;
    }
  output (data, 0, chunk, format->bytes);
  return true;
}

static void
append_big_endian (GByteArray *to, uint64_t value, uint32_t bytes)
{
  value = GUINT64_TO_BE (value);
  g_byte_array_append (to, (const uint8_t *) &value + 8 - bytes, bytes);
}

GBytes *
sc_chunk_encode (const void *elements, size_t count, size_t element_bytes)
{
  const uint8_t *bytes = elements;
  const size_t blocked = count / 8 * 8 * element_bytes;
  GByteArray *chunk = g_byte_array_new ();
  uint8_t planes[BITSHUFFLE_DEFAULT_BYTES];
  char packed[LZ4_COMPRESSBOUND (BITSHUFFLE_DEFAULT_BYTES)];

  append_big_endian (chunk, count * element_bytes, 8);
  append_big_endian (chunk, sizeof planes, 4);
  for (size_t offset = 0; offset < blocked; offset += sizeof planes)
    {
      const size_t size = MIN (sizeof planes, blocked - offset);

      sc_shuffle_bits (planes, bytes + offset, size / element_bytes, element_bytes);

      const uint32_t length = (uint32_t) LZ4_compress_default ((const char *) planes, packed,
                                                               (int) size, sizeof packed);
      append_big_endian (chunk, length, 4);
      g_byte_array_append (chunk, (const uint8_t *) packed, length);
    }
  return g_byte_array_free_to_bytes (
      g_byte_array_append (chunk, bytes + blocked, (guint) (count * element_bytes - blocked)));
}
