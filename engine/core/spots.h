/* Spots, and the pixels that they own. */
#pragma once

#include "core/frame.h"
#include "core/runs.h"

typedef struct
{
  double x, y; /* centroid in pixels; the first pixel's centre is (0, 0) */
  double intensity;
  double d_a; /* NAN without geometry */
  uint32_t pixels;
  int32_t max;
  uint16_t left, right, top, bottom; /* right and bottom are exclusive */
} ScSpot;

/* Spots in raster order of their first pixel, and runs in raster order. Owns both arrays. */
typedef struct
{
  ScSpot *spots;
  uint32_t n_spots;
  ScRun *runs;
  uint32_t n_runs;
} ScSpotList;

void sc_spot_sums_add (ScSpotSums *total, const ScSpotSums *part);

/* Sets the list's spots. The one place where sums become floating point. */
void sc_spot_list_measure (ScSpotList *list, const ScSpotSums *sums, uint32_t n_spots,
                           const ScGeometry *geometry);

/* Sets the list's spots from its runs, which name @n_spots spots. */
void sc_spot_list_sum_runs (ScSpotList *list, uint32_t n_spots, const ScFrame *frame,
                            ScSpotRule rule);

void sc_spot_list_clear (ScSpotList *list);

bool sc_spot_equal (const ScSpot *a, const ScSpot *b);
