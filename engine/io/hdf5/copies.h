/* A benchmark's input. */
#pragma once

#include "core/frame.h"

/* Makes a new temporary HDF5 file with @count copies of @frame, as a detector writes them: 16 bits,
 * bitshuffle and LZ4, a chunk each. Higher counts are cut off. Returns its path; the caller removes
 * it. */
char *sc_write_copies (const ScFrame *frame, uint32_t count, GError **error);
