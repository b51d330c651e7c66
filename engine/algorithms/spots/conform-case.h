/* The generated cases of conform. */
#pragma once

#include "algorithms/spots/params.h"

/* The frame is noise on @mean with broad spots, moved up by @offset. Its columns are two blocks and
 * a bit. Each wave has @leads times the rows that it reads ahead, and @rows more. A case may give
 * its own size instead. */
typedef struct
{
  const char *name; /* NULL to name it after its waves */
  uint32_t leads, rows;
  double mean;
  int32_t offset;
  const char *settings;
  uint32_t width, height;
} ScConformCase;

const ScConformCase *sc_recipes (const ScFindParams *job, uint32_t *count);
