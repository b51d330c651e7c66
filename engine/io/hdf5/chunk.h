/* Decodes the chunks of the built-in filters. Nothing here calls HDF5, so it runs outside its lock.
 */
#pragma once

#include "core/error.h"

typedef enum
{
  SC_CODEC_NONE,
  SC_CODEC_ZSTD,
  SC_CODEC_BLOSC,
  SC_CODEC_LZF,
  SC_CODEC_GZIP, /* those after it come in blocks */
  SC_CODEC_LZ4,
  SC_CODEC_BITSHUFFLE, /* without compression */
  SC_CODEC_BITSHUFFLE_LZ4,
  SC_CODEC_BITSHUFFLE_ZSTD,
} ScCodec;

typedef struct
{
  ScCodec codec;
  bool byte_shuffled; /* before the codec */
  uint32_t element_bytes;
  uint32_t block_elements; /* of SC_CODEC_BITSHUFFLE, which has no header; 0 for the default */
  size_t bytes;            /* when decoded; a multiple of the element's */
} ScChunkFormat;

/* Gets whole elements, in any order and on any thread. */
typedef void (*ScChunkOutput) (void *data, size_t byte_offset, const uint8_t *bytes, size_t count);

bool sc_chunk_decode (const ScChunkFormat *format, const uint8_t *chunk, size_t size,
                      uint32_t threads, ScChunkOutput output, void *data, GError **error);

/* An ScChunkOutput into the buffer @data. */
void sc_chunk_copy (void *data, size_t byte_offset, const uint8_t *bytes, size_t count);

#define SC_CHUNK_HEADER_BYTES 12

/* The decoded size of a full block, from the start of a chunk; 0 if that is corrupt. */
size_t sc_chunk_block_bytes (const ScChunkFormat *format, const uint8_t *chunk, size_t size);

/* Sets where each block starts, and then where the last ends. It checks that all lie within the
 * chunk. */
bool sc_chunk_index (const ScChunkFormat *format, size_t block_bytes, const uint8_t *chunk,
                     size_t size, uint32_t *starts, GError **error);
bool sc_chunk_fail_corrupt (GError **error);

/* A bitshuffle+LZ4 chunk of @count elements. */
GBytes *sc_chunk_encode (const void *elements, size_t count, size_t element_bytes);

/* The decoded size that a chunk states, or 0. */
uint64_t sc_chunk_stated_bytes (ScCodec codec, const uint8_t *chunk, size_t size);
