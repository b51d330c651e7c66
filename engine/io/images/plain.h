/* What SMV, EDF, MRC and NumPy share: frames of uncompressed samples, one after another. */
#pragma once

#include "io/format.h"
#include "io/samples.h"

typedef struct
{
  uint64_t offset; /* of the first frame */
  uint64_t width, height, frames;
  ScSampleType type;
} ScPlainStack;

/* The name of a type in some format. */
typedef struct
{
  const char *name;
  ScSampleKind kind;
  uint32_t bytes;
} ScTypeName;

/* Looks @name up in a list that ends with a NULL name, ignoring case, spaces and underscores. */
bool sc_plain_type (const ScTypeName *names, const char *name, ScSampleType *type, GError **error);

/* A whole number from a header's entry, or @usual if that is absent. */
bool sc_plain_size (const ScHeader *header, const char *key, uint64_t usual, uint64_t *size,
                    GError **error);

/* The number at @index among those of an entry, or NAN. */
double sc_plain_number (const ScHeader *header, const char *key, uint32_t index);

/* Adds the entries of "key = value ;" text. */
void sc_plain_parse_header (const char *text, ScHeader *header);

bool sc_plain_check (const ScPlainStack *stack, GError **error);
uint64_t sc_plain_end (const ScPlainStack *stack);

ScFrame *sc_plain_read (ScInput *input, const ScPlainStack *stack, uint32_t index,
                        const ScMarkers *markers, const ScMetadata *metadata, GError **error);

/* After reading @frame of a stack that should be all of the file: checks a compressed file's
 * checksum if that was the last, and warns if the file is a good deal longer than its header says.
 */
bool sc_plain_check_end (ScInput *input, const ScPlainStack *stack, uint32_t index, ScFrame *frame,
                         GError **error);
