/* The frame as a finder sees it. */
#pragma once

#include "core/frame.h"

typedef struct
{
  double scale;
  /* For DIALS's finders: the pedestal is taken off, pixels above @max_trusted are saturated, and
   * those of @left_out, which may be NULL, are masked. */
  bool masks_first;
  double max_trusted;
  const ScMask *left_out;
} ScFinderInput;

/* Another reference where nothing changes. Values are rounded. */
ScFrame *sc_finder_input (const ScFrame *frame, const ScFinderInput *input, uint32_t threads,
                          GError **error);
