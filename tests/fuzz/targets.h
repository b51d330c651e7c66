/* One entry for each parser and decoder. libFuzzer and the seeded mutation test both drive these.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct
{
  const char *name;
  /* Returns whether the input was accepted. Aborts on a refusal without a one-line reason. */
  int (*run) (const uint8_t *bytes, size_t size);
} FuzzTarget;

/* Ends with a NULL name. */
extern const FuzzTarget fuzz_targets[];
