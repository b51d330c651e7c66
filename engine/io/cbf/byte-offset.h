/* CBF's byte-offset compression: each value is a difference from the one before, in 1 byte, or in
 * 2, 4 or 8 behind an escape. */
#pragma once

#include "core/error.h"

typedef struct
{
  const uint8_t *next, *end;
  uint32_t value; /* writers let the differences wrap at 32 bits */
} ScByteOffset;

/* Decodes the next @count values. False if the bytes run out. */
bool sc_byte_offset_decode (ScByteOffset *stream, uint32_t *values, size_t count);
