/* A benchmark's input. */
#pragma once

#include "core/frame.h"

/* A chunk as a detector writes it: 16 bits, bitshuffle and LZ4. Higher counts are cut off. */
GBytes *sc_encode_as_detector (const ScFrame *frame);

/* Makes a new temporary HDF5 file with @count such chunks of @frame. It has no name, and so goes
 * when the process ends in any way. Returns a descriptor to close, or −1, and in @path a way to
 * open it until then. */
int sc_write_copies (const ScFrame *frame, uint32_t count, char **path, GError **error);
