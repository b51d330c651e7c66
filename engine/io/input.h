/* A file's bytes, seen through gzip or bzip2 if it has them. One thread at a time uses an input. */
#pragma once

#include "core/error.h"

typedef struct ScInput ScInput;

ScInput *sc_input_open (const char *path, GError **error);

/* The same, for reading only the start: it does no work in advance. */
ScInput *sc_input_peek (const char *path, GError **error);

/* A whole text file as UTF-8, whatever byte-order mark it has. */
char *sc_load_text (const char *path, size_t most_bytes, GError **error);
void sc_input_free (ScInput *input);

const char *sc_input_path (const ScInput *input);
bool sc_input_is_compressed (const ScInput *input);

/* The most bytes that the file could hold: its size, unless it is compressed. */
uint64_t sc_input_size_bound (const ScInput *input);

/* Returns how many bytes there were, which is under @count only at the end, or −1. */
int64_t sc_input_read_some (ScInput *input, uint64_t offset, void *to, size_t count,
                            GError **error);

/* Fails, without reading, if the file is too small for such a range. */
bool sc_input_can_hold (const ScInput *input, uint64_t offset, uint64_t count, GError **error);

/* Fails if the file ends early. */
bool sc_input_read (ScInput *input, uint64_t offset, void *to, size_t count, GError **error);

/* The same into a new buffer for g_free(), which ends in an extra zero byte. */
uint8_t *sc_input_load (ScInput *input, uint64_t offset, uint64_t count, GError **error);

/* For a compressed file whose content should end near @end: checks the stream's checksum, and
 * refuses a stream that goes on well past that. */
bool sc_input_check_end (ScInput *input, uint64_t end, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ScInput, sc_input_free)
