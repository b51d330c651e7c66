#include "io/packed.h"

#include "io/hdf5/chunk.h"

#include <errno.h>
#include <unistd.h>

static bool
read_bytes (const ScPacked *packed, uint8_t *to, size_t count, GError **error)
{
  if (packed->chunk != NULL)
    {
      memcpy (to, g_bytes_get_data (packed->chunk, NULL), count);
      return true;
    }
  for (size_t done = 0; done < count;)
    {
      const ssize_t got =
          pread (packed->fd, to + done, count - done, (off_t) (packed->offset + done));

      if (got == 0 || (got < 0 && errno != EINTR))
        return sc_fail (error, SC_ERROR_IO, _ ("cannot read a chunk: %s"),
                        got == 0 ? _ ("the file ends early") : g_strerror (errno));
      done += (size_t) MAX (got, 0);
    }
  return true;
}

static ScChunkFormat
format_of (const ScPacking *packing)
{
  return (ScChunkFormat){ .codec = SC_CODEC_BITSHUFFLE_LZ4,
                          .element_bytes = packing->element_bytes,
                          .bytes =
                              (size_t) packing->width * packing->height * packing->element_bytes };
}

bool
sc_packed_read_header (ScPacked *packed)
{
  ScPacking *packing = &packed->packing;
  const ScChunkFormat format = format_of (packing);
  uint8_t header[SC_CHUNK_HEADER_BYTES];
  const size_t block =
      packing->bytes >= sizeof header && read_bytes (packed, header, sizeof header, NULL)
          ? sc_chunk_block_bytes (&format, header, sizeof header)
          : 0;

  if (block == 0 || block > SC_MAX_PACKED_BLOCK || block % (8 * packing->element_bytes) != 0)
    return false;
  packing->block_elements = (uint32_t) block / packing->element_bytes;
  packing->n_blocks = (packing->width * packing->height / 8 * 8 + packing->block_elements - 1)
                      / packing->block_elements;
  return true;
}

bool
sc_packed_read (const ScPacked *packed, uint8_t *chunk, uint32_t *starts, GError **error)
{
  const ScPacking *packing = &packed->packing;
  const ScChunkFormat format = format_of (packing);

  return read_bytes (packed, chunk, packing->bytes, error)
         && sc_chunk_index (&format, (size_t) packing->block_elements * packing->element_bytes,
                            chunk, packing->bytes, starts, error);
}

void
sc_packed_clear (ScPacked *packed)
{
  if (packed->frame != NULL && packed->chunk == NULL)
    close (packed->fd);
  g_clear_pointer (&packed->chunk, g_bytes_unref);
  g_clear_pointer (&packed->frame, sc_frame_unref);
  g_clear_pointer (&packed->masked, sc_mask_unref);
}
