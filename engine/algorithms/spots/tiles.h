/* A frame cut into tiles for the CPU's threads. Tiles begin on mask words, so each owns its own. */
#pragma once

#include "core/frame.h"

typedef struct
{
  uint32_t width, height;
  uint32_t across, count;
  uint32_t columns, rows; /* of a tile */
} ScTiling;

/* Tiles of at most @most_words · 64 columns, tall enough that the @halo above them wastes little.
 */
ScTiling sc_tiling (const ScFrame *frame, uint32_t most_words, uint32_t halo, uint32_t threads);
ScRegion sc_tile (const ScTiling *tiling, uint32_t index);

#define SC_ABSENT_ROW_PIXELS 2048

/* Masked pixels, to stand for a row outside the frame. */
const int32_t *sc_absent_row (void);

/* Columns [@left, @right) of row @y, filled up to whole words with masked pixels in @padded if need
 * be. */
const int32_t *sc_padded_row (const ScFrame *frame, uint32_t y, uint32_t left, uint32_t right,
                              int32_t *padded);
