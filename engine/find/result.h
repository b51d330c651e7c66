/* What one side found on one frame. Immutable once the finder has returned it. */
#pragma once

#include "core/spots.h"
#include "find/side.h"

typedef struct
{
  ScFrame *frame;
  ScSide side;
  char *label;    /* sc_side_label() */
  char *note;     /* how a file was understood, or NULL */
  ScMask *strong; /* before resolution limits and spot filters; NULL for a list of spots */
  ScMask *first;  /* the first pass's, if the engine gives it */
  uint32_t strong_pixels;
  ScSpotList list;
  ScPartition partition; /* the one that ran */
  double threshold_ms;   /* to the mask */
  double time_ms;        /* from the frame in the engine's memory to the spot list on the host */
} ScResult;

ScResult *sc_result_new (const ScFrame *frame, const ScSide *side);
ScResult *sc_result_ref (const ScResult *result);
void sc_result_unref (ScResult *result);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ScResult, sc_result_unref)
