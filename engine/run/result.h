/* What one side found on one frame. Everything downstream starts from this, and it is immutable
 * once the runner has returned it. */
#pragma once

#include "core/spots.h"
#include "run/side.h"

typedef struct
{
  ScFrame *frame;
  ScSide side;
  char *label;     /* sc_side_label() */
  char *note;      /* how a file was understood or what a limit cut off, or NULL */
  ScFindTask task; /* what the engine was given */
  ScMask *strong;  /* these three as in ScThreshold */
  ScMask *first;
  ScRingLevel *levels;
  uint32_t strong_pixels;
  uint32_t decoded_saturated; /* saturated pixels, where the engine decoded the frame itself */
  ScSpotList list;
  bool lists_own_spots;  /* from a file that Spotcheck saved, so their sizes can be compared */
  bool is_capped;        /* its list has only the strongest spots */
  bool can_be_watched;   /* it is of a plugin that may tell its window sums */
  ScPartition partition; /* the one that ran */
  double threshold_ms;   /* to the mask */
  double time_ms;        /* from the frame in the engine's memory to the spot list on the host */
} ScResult;

/* Takes references of its own to what @task holds. */
ScResult *sc_result_new (const ScFrame *frame, const ScSide *side, const ScFindTask *task);

/* Gives a new result the threshold of an @earlier one, with its partition and time. */
void sc_result_share_threshold (ScResult *result, const ScResult *earlier);
/* Its spots as users are given them, for g_free(): on the detector, and the highest score first if
 * they have scores. */
ScSpot *sc_reported_spots (const ScResult *result);
/* The sum of its strong pixels' indexes, where panels lie as they are stored. */
uint64_t sc_result_index_sum (const ScResult *result);
/* A mask of @frame as finders see it, to and from a byte for each pixel where panels lie as they
 * are stored. A binned frame stays binned. */
void sc_mask_to_stored (const ScMask *mask, const ScFrame *frame, uint8_t *bytes);
ScMask *sc_mask_from_stored (const ScFrame *frame, const uint8_t *bytes);
/* Its side, for a frame that is as its finder saw it and has nothing but pixels. */
ScSide sc_plain_side (const ScResult *result);
ScResult *sc_result_ref (const ScResult *result);
void sc_result_unref (ScResult *result);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ScResult, sc_result_unref)
