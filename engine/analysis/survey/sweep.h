/* The number of spots against one setting, or two. */
#pragma once

#include "algorithms/lattice/count.h"
#include "run/runner.h"

#include <gio/gio.h>

#define SC_MAX_AXES 2
#define SC_MAX_SWEEP_POINTS 10000

typedef struct
{
  const ScSettingSpec *spec;
  GArray *values; /* of doubles */
} ScAxis;

/* All are NAN where the settings contradict each other. */
typedef struct
{
  double spots, strong_pixels;
  double real; /* NAN without a lattice */
} ScSweepPoint;

/* "NAME=FROM:TO:STEP", or "NAME=A,B,C". */
bool sc_axis_parse (const char *text, const ScSettings *settings, ScAxis *axis, GError **error);
void sc_axis_clear (ScAxis *axis);

/* A point for each pair of values, with the last axis changing fastest; for g_free(). @lattice may
 * be NULL. */
ScSweepPoint *sc_sweep (ScRunner *runner, const ScSide *side, const ScFrame *frame,
                        const ScAxis *axes, uint32_t n_axes, const ScLattice *lattice,
                        GCancellable *cancellable, GError **error);

static inline double
sc_axis_value (const ScAxis *axis, uint32_t index)
{
  return g_array_index (axis->values, double, index);
}
