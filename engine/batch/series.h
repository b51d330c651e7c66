/* The spots of many frames: found on all cores or a GPU, and joined where the frames are a sweep.
 */
#pragma once

#include "analysis/prepare/preparation.h"
#include "batch/reflections.h"

typedef struct
{
  ScDataset *dataset;
  ScPreparation preparation;
  ScSide side;
  uint32_t begin, end; /* the side's scan_range may leave some of these out */
  uint32_t threads;    /* may be SC_ALL_THREADS */
  bool keeps_pixels;

  /* Optional: called for each frame, on any thread but one at a time. False stops the run. */
  bool (*report) (uint32_t finished, uint32_t total, void *data);
  void *data;
} ScSeriesRun;

/* A frame that cannot be read is an error, since it would cut spots in two. */
ScReflections *sc_find_in_series (const ScSeriesRun *run, GError **error);

/* Whether the side is a list whose spots are joined across frames. */
bool sc_side_lists_sweep (const ScSide *side);

#define SC_NO_PARTNER UINT32_MAX

typedef struct
{
  uint32_t *partners; /* for each of A's spots, B's; for g_free() */
  uint32_t matched,
      changed;      /* the second are paired, but not identical though both sides have pixels */
  double offset[3]; /* the median, from A to B */
} ScSeriesMatch;

/* Pairs the nearest spots first: within a list's tolerance, and within 1.5 frames. */
ScSeriesMatch sc_match_series (const ScReflections *a, const ScReflections *b);
