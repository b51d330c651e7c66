/* What a file format provides. A new one is a line in the list in format.c. */
#pragma once

#include "core/frame.h"
#include "io/input.h"

#define SC_PROBE_BYTES 4096

/* An open file. A format's own state begins with this. One thread at a time uses it. */
typedef struct ScReader ScReader;
struct ScReader
{
  const char *format;
  uint32_t count;
  ScFrame *(*read) (ScReader *reader, uint32_t index, GError **error);
  void (*free) (ScReader *reader);
};

typedef struct
{
  const char *name;
  /* @head is the start of the content, padded with zeros to SC_PROBE_BYTES and one more. */
  bool (*recognises) (const uint8_t *head);
  /* Takes @input, also when it fails. */
  ScReader *(*open) (ScInput *input, GError **error);
} ScFormat;

/* Recognises a file by its content. Errors leave naming the file to the caller. */
ScReader *sc_reader_open (const char *path, GError **error);

static inline void
sc_reader_free (ScReader *reader)
{
  reader->free (reader);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ScReader, sc_reader_free)
