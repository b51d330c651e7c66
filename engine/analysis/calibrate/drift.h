/* How far each frame of a dataset has moved. docs/image-operations.md gives the method. */
#pragma once

#include "analysis/prepare/preparation.h"
#include "run/image/deviation.h"
#include "run/runner-pair.h"

#include <stdatomic.h>

/* In detector pixels; NAN for a frame that failed. */
typedef struct
{
  uint32_t index;
  double x[SC_N_SIDES], y[SC_N_SIDES];
  double score; /* 1 for a frame against itself */
  char *failure;
} ScShift;

typedef struct
{
  ScDataset *dataset;
  ScPreparation preparation;
  uint32_t begin, end, step;
  bool is_stepwise; /* against the frame before, instead of the first */
  uint32_t factor;  /* to bin by first; 0 to choose one, which is then set */
  ScRunnerPair *pair;

  atomic_uint done;    /* frames so far */
  uint32_t hot_pixels; /* that were left out */
  double tolerance;    /* between engines */
  GArray *shifts;      /* of ScShift */
} ScDrift;

/* A frame that fails is recorded. It only fails itself if that leaves fewer than two, or an engine
 * does. */
bool sc_drift_run (ScDrift *drift, GCancellable *cancellable, GError **error);
ScDeviation sc_drift_deviation (const ScDrift *drift);
/* "Largest shift 3.20 px, at frame 17" */
char *sc_drift_text (const ScDrift *drift);
/* Only its shifts. */
void sc_drift_clear (ScDrift *drift);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ScDrift, sc_drift_clear)
