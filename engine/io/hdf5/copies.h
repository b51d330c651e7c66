/* A benchmark's input. */
#pragma once

#include "core/frame.h"

/* Makes a new temporary HDF5 file with @count copies of @frame, as a detector writes them: 16 bits,
 * bitshuffle and LZ4, a chunk each. Higher counts are cut off. It has no name, and so goes when the
 * process ends in any way. Returns a descriptor to close, or −1, and in @path a way to open it
 * until then. */
int sc_write_copies (const ScFrame *frame, uint32_t count, char **path, GError **error);
