/* What a scan keeps of one frame. */
#pragma once

#include "compare/comparison.h"
#include "run/lattice/indexing.h"

typedef enum
{
  SC_RECORD_PENDING,
  SC_RECORD_DONE,
  SC_RECORD_UNREADABLE,
  SC_RECORD_A_FAILED,
  SC_RECORD_B_FAILED,
} ScRecordState;

static inline bool
sc_record_has_failed (ScRecordState state)
{
  return state >= SC_RECORD_UNREADABLE;
}

/* Side A's metrics, then those that need two sides, and those of A's lattice. */
typedef enum
{
  SC_METRIC_SPOTS,
  SC_METRIC_STRONG_PIXELS,
  SC_METRIC_INTENSITY,
  SC_METRIC_RESOLUTION,
  SC_METRIC_OVERLOADS,
  SC_METRIC_DIFFERENCES,
  SC_METRIC_DIFFERING_PIXELS,
  SC_METRIC_SPOTS_B,
  SC_METRIC_STRONG_PIXELS_B,
  SC_METRIC_MATCHED,
  SC_METRIC_CHANGED,
  SC_METRIC_ONLY_A,
  SC_METRIC_ONLY_B,
  SC_METRIC_INDEXED,
  SC_METRIC_ON_LATTICE,
  SC_METRIC_CELL_A,
  SC_METRIC_CELL_B,
  SC_METRIC_CELL_C,
  SC_METRIC_CELL_ALPHA,
  SC_METRIC_CELL_BETA,
  SC_METRIC_CELL_GAMMA,
  SC_N_METRICS,
} ScMetric;

#define SC_N_METRICS_OF_A SC_METRIC_DIFFERENCES

/* A metric is NAN where it doesn't apply. The differences are 0 exactly if the sides agree. */
typedef struct
{
  ScRecordState state;
  double metrics[SC_N_METRICS];
} ScRecord;

/* In JSON and scan files, and for people. */
const char *sc_metric_name (ScMetric metric);
const char *sc_metric_label (ScMetric metric);

/* For a frame whose own reason was not kept. */
const char *sc_record_state_label (ScRecordState state);

/* Without any metric. */
ScRecord sc_record_blank (ScRecordState state);
/* @b may be NULL. */
ScRecord sc_record_of (const ScResult *a, const ScResult *b);

void sc_record_add_lattice (ScRecord *record, const ScIndexing *indexing);

/* Whether people are shown it in a table or a plot. */
static inline bool
sc_metric_is_shown (ScMetric metric)
{
  return metric <= SC_METRIC_SPOTS_B || (metric >= SC_METRIC_INDEXED && metric <= SC_METRIC_CELL_C);
}
