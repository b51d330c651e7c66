/* What a scan keeps of one frame. */
#pragma once

#include "compare/comparison.h"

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

/* Side A's metrics, and then those that need two sides. */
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
