/* A scan reduced to the cells of a plot or a heat map, each of which may stand for many frames. */
#pragma once

#include "batch/scan.h"

/* Frames lie in rows of @columns from @first on; a plot has one row. */
typedef struct
{
  uint32_t first, count, columns;
  bool snakes;            /* every other row runs backwards */
  uint32_t width, height; /* in cells; at most the columns and rows */
} ScScanGrid;

/* Heights are the metric's values, but for resolution 1/d, so that higher is always more. */
typedef struct
{
  double lowest, highest; /* NAN if none of its frames has the metric */
  uint32_t frame;         /* the one with the highest; else its first, or UINT32_MAX without any */
  bool has_hit, has_failure, has_disagreement;
} ScScanCell;

static inline uint32_t
sc_scan_grid_rows (const ScScanGrid *grid)
{
  return (grid->count + grid->columns - 1) / grid->columns;
}

/* The index of the cell of one of its frames. */
uint32_t sc_scan_grid_cell (const ScScanGrid *grid, uint32_t frame);
/* In row order, for g_free(). */
ScScanCell *sc_scan_digest (ScScan *scan, const ScScanGrid *grid, ScMetric metric,
                            uint32_t hit_spots);
/* From a height to the metric's value, or back. */
double sc_metric_height (ScMetric metric, double value);
