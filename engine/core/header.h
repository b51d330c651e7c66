/* What a file says about a frame, as text for people. Immutable once a frame has it. */
#pragma once

#include "core/error.h"

typedef struct
{
  char *key, *value;
} ScHeaderEntry;

/* All text is printable. */
typedef struct
{
  char *mask_source;       /* what made pixels masked; NULL if nothing can */
  char *saturation_source; /* where the saturation value came from; NULL without one */
  GPtrArray *warnings;     /* of strings: what the user should know before trusting the frame */
  GArray *entries;         /* of ScHeaderEntry, in the file's order */
} ScHeader;

ScHeader *sc_header_new (void);
ScHeader *sc_header_copy (const ScHeader *header);
void sc_header_free (ScHeader *header);

/* Long texts are cut, and entries beyond a few thousand dropped. */
void sc_header_add (ScHeader *header, const char *key, const char *value);

/* The value of the first entry called @key, in any case, or NULL. */
const char *sc_header_find (const ScHeader *header, const char *key);

/* The number that begins that value, or NAN. */
double sc_header_number (const ScHeader *header, const char *key);

void sc_header_warn (ScHeader *header, const char *format, ...) G_GNUC_PRINTF (2, 3);
void sc_header_add_mask_source (ScHeader *header, const char *source);
void sc_header_set_saturation_source (ScHeader *header, const char *source);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ScHeader, sc_header_free)
