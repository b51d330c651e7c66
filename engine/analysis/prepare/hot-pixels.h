/* Pixels that stand out from their neighbours in frame after frame. docs/masks.md gives the method.
 */
#pragma once

#include "analysis/prepare/preparation.h"
#include <stdatomic.h>

typedef struct
{
  ScMask *pixels;
  uint32_t count;
  atomic_uint frames, wanted; /* that were looked at, and are to be; any thread may read them */
} ScHotPixels;

/* Looks at frames spread over the first @end, leaving out what @shapes, which may be NULL, cover
 * already. */
bool sc_find_hot_pixels (ScDataset *dataset, uint32_t end, const ScShapes *shapes,
                         GCancellable *cancellable, ScHotPixels *hot, GError **error);
/* "3 hot pixels in 30 frames" */
char *sc_hot_pixels_text (const ScHotPixels *hot);
