/* A frame that is still one bitshuffle+LZ4 chunk in its file or message, for an engine that decodes
 * it itself. */
#pragma once

#include "core/frame.h"
#include "core/mask.h"
#include "core/packing.h"

/* Starts zeroed. */
typedef struct
{
  ScFrame *frame; /* all that the file says of it, but without pixels; NULL if it is stored in
                     another way */
  ScMask *masked; /* the file's own mask, or NULL */
  ScPacking packing;
  GBytes *chunk; /* if it is in memory; otherwise it is in this file: */
  int fd;        /* its own */
  uint64_t offset;
} ScPacked;

/* Reads the chunk, outside every lock, and lists where its blocks start. A corrupt framing is an
 * error that doesn't name the file. */
bool sc_packed_read (const ScPacked *packed, uint8_t *chunk, uint32_t *starts, GError **error);
void sc_packed_clear (ScPacked *packed);

/* Sets the packing's blocks from the chunk's header. False if no kernel takes them. */
bool sc_packed_read_header (ScPacked *packed);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ScPacked, sc_packed_clear)
