/* Exact sums over the square window of each pixel of a rectangle, by sliding. */
#pragma once

#include "core/frame.h"
#include "core/mask.h"

/* Which pixels count. Their squares must add up within 64 bits. */
typedef struct
{
  const ScFrame *frame;
  uint32_t halo;
  int32_t lowest, highest;
  const ScMask *without; /* may be NULL */
} ScBox;

/* @windows belong to columns [@left, @right) of row @y. */
typedef void (*ScBoxRowFunc) (uint32_t y, uint32_t left, uint32_t right, const ScMoments *windows,
                              void *data);

void sc_box_slide (const ScBox *box, ScRegion region, ScBoxRowFunc row, void *data);

/* One window, summed afresh. */
ScMoments sc_box_sum (const ScBox *box, uint32_t x, uint32_t y);

static inline bool
sc_box_counts (const ScBox *box, uint32_t x, uint32_t y)
{
  const int32_t value = sc_frame_row (box->frame, y)[x];

  return value >= box->lowest && value <= box->highest
         && (box->without == NULL || !sc_mask_get (box->without, x, y));
}
