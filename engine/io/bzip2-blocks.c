/* A bzip2 stream is a row of independent blocks, each starting with a 48-bit magic number and its
 * checksum, at any bit position. Wrapped as a stream of its own, each can go to the library. */
#include "io/bzip2-blocks.h"

#include "core/parallel.h"

#include <bzlib.h>
#include <stdatomic.h>

#define BLOCK_MAGIC UINT64_C (0x314159265359)
#define END_MAGIC UINT64_C (0x177245385090)
#define MAGIC_BITS 48
#define HEADER_BITS 32
#define MAX_BLOCKS 128
#define MAX_BLOCK_BYTES (2U << 20)

typedef struct
{
  const uint8_t *bytes;
  size_t size;
  size_t starts[MAX_BLOCKS + 1]; /* in bits; the last is the end marker's */
  uint32_t count;
  char *outputs[MAX_BLOCKS];
  unsigned lengths[MAX_BLOCKS];
  atomic_bool failed;
} Stream;

/* Up to 56 bits. Those past the end are zero. */
static uint64_t
bits_at (const Stream *stream, size_t position, uint32_t count)
{
  uint64_t word = 0;

  if (position / 8 < stream->size)
    memcpy (&word, stream->bytes + position / 8, MIN (sizeof word, stream->size - position / 8));
  return GUINT64_FROM_BE (word) << position % 8 >> (64 - count);
}

static void
put_bits (uint8_t *to, size_t position, uint64_t value, uint32_t count)
{
  for (uint32_t i = 0; i < count; i++, position++)
    {
      const uint32_t bit = 0x80U >> position % 8;

      to[position / 8] = (uint8_t) (value >> (count - 1 - i) & 1 ? to[position / 8] | bit
                                                                 : to[position / 8] & ~bit);
    }
}

/* True if blocks run from the header to an end marker that closes the file, with the right
 * checksum. */
static bool
find_blocks (Stream *stream)
{
  bool second_byte[256] = { false };
  uint32_t checksum = 0;

  for (uint32_t shift = 0; shift < 8; shift++)
    second_byte[BLOCK_MAGIC >> (32 + shift) & 0xff] =
        second_byte[END_MAGIC >> (32 + shift) & 0xff] = true;
  for (size_t byte = HEADER_BITS / 8; byte + 1 < stream->size; byte++)
    for (size_t at = 8 * byte; second_byte[stream->bytes[byte + 1]] && at < 8 * byte + 8; at++)
      {
        const uint64_t magic = bits_at (stream, at, MAGIC_BITS);

        if (magic != BLOCK_MAGIC && magic != END_MAGIC)
          continue;
        stream->starts[stream->count] = at;
        if (magic == END_MAGIC)
          return stream->starts[0] == HEADER_BITS && (at + MAGIC_BITS + 32 + 7) / 8 == stream->size
                 && bits_at (stream, at + MAGIC_BITS, 32) == checksum;
        if (stream->count++ == MAX_BLOCKS)
          return false;
        checksum =
            (checksum << 1 | checksum >> 31) ^ (uint32_t) bits_at (stream, at + MAGIC_BITS, 32);
      }
  return false;
}

static void
expand_block (uint32_t index, void *data)
{
  Stream *stream = data;
  const size_t start = stream->starts[index];
  const size_t bits = stream->starts[index + 1] - start;
  const size_t size = (HEADER_BITS + bits + MAGIC_BITS + 32 + 7) / 8;

  if (stream->failed)
    return;

  g_autofree uint8_t *alone = g_malloc0 (size);
  memcpy (alone, stream->bytes, HEADER_BITS / 8);
  for (size_t i = 0; 8 * i < bits; i++)
    {
      const uint8_t *pair = stream->bytes + start / 8 + i;

      alone[HEADER_BITS / 8 + i] = (uint8_t) ((pair[0] << 8 | pair[1]) >> (8 - start % 8));
    }
  put_bits (alone, HEADER_BITS + bits, END_MAGIC, MAGIC_BITS);
  put_bits (alone, HEADER_BITS + bits + MAGIC_BITS, bits_at (stream, start + MAGIC_BITS, 32), 32);

  stream->outputs[index] = g_malloc (MAX_BLOCK_BYTES);
  stream->lengths[index] = MAX_BLOCK_BYTES;
  if (BZ2_bzBuffToBuffDecompress (stream->outputs[index], &stream->lengths[index], (char *) alone,
                                  (unsigned) size, 0, 0)
      != BZ_OK)
    stream->failed = true;
}

GByteArray *
sc_bzip2_expand (const uint8_t *bytes, size_t size)
{
  Stream stream = { .bytes = bytes, .size = size };

  if (!find_blocks (&stream))
    return NULL;
  sc_parallel_for (stream.count, SC_ALL_THREADS, expand_block, &stream);

  GByteArray *content = stream.failed ? NULL : g_byte_array_new ();
  for (uint32_t i = 0; i < stream.count; i++)
    {
      if (content != NULL)
        g_byte_array_append (content, (const uint8_t *) stream.outputs[i], stream.lengths[i]);
      g_free (stream.outputs[i]);
    }
  return content;
}
