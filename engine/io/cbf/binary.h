/* A CBF's binary section: its MIME header, and the pixels behind it. */
#pragma once

#include "io/samples.h"

#define SC_CBF_BOUNDARY "--CIF-BINARY-FORMAT-SECTION--"

typedef enum
{
  SC_CBF_PLAIN,
  SC_CBF_BYTE_OFFSET,
  SC_CBF_PACKED,
} ScCbfCompression;

typedef struct
{
  ScCbfCompression compression;
  ScSampleType type;
  uint64_t size;     /* in bytes */
  uint64_t elements; /* 0 if not stated, like the next two */
  uint64_t width, height;
  uint64_t depth; /* layers, which a frame has one below another */
  uint64_t padding;
  char md5[32]; /* in base64; empty if not stated */
} ScCbfBinary;

/* @mime is the text between the boundary and the data. */
bool sc_cbf_binary_parse (const char *mime, ScCbfBinary *binary, GError **error);

/* Checks that the sizes agree with each other, before anything is allocated for them. */
bool sc_cbf_binary_check (const ScCbfBinary *binary, GError **error);

/* Verifies the checksum and decodes @binary->size bytes. */
ScFrame *sc_cbf_binary_decode (const ScCbfBinary *binary, const uint8_t *bytes,
                               const ScMarkers *markers, GError **error);
