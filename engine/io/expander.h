/* Streams the content of a gzip or bzip2 file, also one of several concatenated members. */
#pragma once

#include "core/error.h"

typedef struct ScExpander ScExpander;

/* NULL if the file is neither. @fd stays the caller's. */
ScExpander *sc_expander_new (int fd);
void sc_expander_free (ScExpander *expander);

void sc_expander_rewind (ScExpander *expander);

/* Returns up to @count bytes, 0 at the end, or −1. */
int64_t sc_expander_read (ScExpander *expander, uint8_t *to, size_t count, GError **error);

/* The most that @file_size bytes of this compression can expand to. */
uint64_t sc_expander_size_bound (const ScExpander *expander, uint64_t file_size);
