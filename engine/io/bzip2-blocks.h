/* Expands a whole bzip2 file on all cores; one core takes half a second for a 6 Mpx frame. */
#pragma once

#include "core/error.h"

/* NULL for anything large or irregular, which is then for streaming to read or to explain. */
GByteArray *sc_bzip2_expand (const uint8_t *bytes, size_t size);

/* Larger files aren't worth offering. */
#define SC_BZIP2_MAX_FILE_BYTES ((size_t) 24 << 20)
