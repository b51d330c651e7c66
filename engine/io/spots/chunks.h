/* Which chunk of a CrystFEL stream is for which frame. */
#pragma once

#include "core/frame.h"

typedef struct ScChunks ScChunks;

/* @stream is the path of the stream, from whose folder relative names are tried first. */
ScChunks *sc_chunks_new (const char *stream);
void sc_chunks_free (ScChunks *chunks);

/* The next chunk. Its @event is PATH//INDEX, where either part may be empty. */
void sc_chunks_add (ScChunks *chunks, const char *image, const char *event);
uint32_t sc_chunks_count (const ScChunks *chunks);

/* Fails unless exactly one is for @frame. Any thread may call it, once all are added. */
bool sc_chunks_find (const ScChunks *chunks, const ScFrame *frame, uint32_t *chunk, GError **error);
