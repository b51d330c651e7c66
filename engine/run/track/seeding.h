/* What one side found in one event. Immutable. */
#pragma once

#include "algorithms/track/triplets.h"
#include "io/json.h"
#include "run/runner.h"

#include <gio/gio.h>

typedef struct
{
  ScEvent *event;
  ScSide side;
  char *label;
  ScSeedGrid grid;
  ScSeed *seeds; /* by middle, bottom and top, with the indexes of the event's points */
  uint32_t n_seeds;
  ScMiddleWork *work;               /* for each of the grid's middles; zeros for a file */
  uint64_t bottoms, tops, triplets; /* over all of them */
  uint32_t batches;
  double grid_ms;
  double time_ms; /* from the event on the host to the seeds there; NAN for a file */
} ScSeeding;

/* On the side's engine. A long seeding fails early once @cancellable, which may be NULL, is
 * cancelled. */
ScSeeding *sc_runner_seed (ScRunner *runner, const ScSide *side, const ScEvent *event,
                           GCancellable *cancellable, GError **error);
ScSeeding *sc_seeding_ref (const ScSeeding *seeding);
void sc_seeding_unref (ScSeeding *seeding);

/* For qsort() and bsearch(). */
int sc_compare_seed_points (const void *a, const void *b);
/* The side's own seed of those three points, or NULL. */
const ScSeed *sc_seeding_find (const ScSeeding *seeding, const ScSeed *seed);
/* With the numbers that users know its points by, which skip dropped duplicates. */
ScSeed sc_seeding_report (const ScSeeding *seeding, ScSeed seed);
/* "18,576 seeds" */
char *sc_seeds_text (uint32_t count);
/* "18,576 seeds in 61.2 ms, 3 batches" */
char *sc_seeding_text (const ScSeeding *seeding);
/* Which cut kept a seed from a side that lacks it. */
char *sc_why_no_seed (const ScSeeding *seeding, const ScSeed *seed);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ScSeeding, sc_seeding_unref)
