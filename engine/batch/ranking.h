/* A scan's best frames, and for a grid where its hits lie. Immutable and shared. */
#pragma once

#include "batch/digest.h"

#define SC_MOST_RANKED 200

typedef struct
{
  uint32_t frame, column, row; /* from 0 */
  double height;               /* as in ScScanCell */
  double spots, resolution;
} ScRanked;

typedef struct
{
  ScRanked best[SC_MOST_RANKED + 1]; /* the highest first */
  uint32_t count;
  double column, row; /* the centroid of the hits, weighted by their spots; NAN without any */
} ScRanking;

/* Of the @grid only the frames' layout counts. */
ScRanking *sc_scan_rank (ScScan *scan, const ScScanGrid *grid, ScMetric metric, uint32_t hit_spots);
void sc_ranking_unref (ScRanking *ranking);
