/* One or two results on a frame, judged by one lattice: which has more real spots, and which more
 * others. With a lattice each, a sloppy side would earn a wider gate. */
#pragma once

#include "run/lattice/indexing.h"

/* Immutable and reference-counted. */
typedef struct
{
  ScResult *results[SC_N_SIDES]; /* B's may be NULL */
  ScIndexOptions options;
  ScIndexing indexing;
  ScSideId indexed_side;

  /* The rest is zero without a lattice. */
  ScLatticeCount counts[SC_N_SIDES]; /* by the first */
  double resolution[SC_N_SIDES];     /* of the spots on that, or NAN */
  uint8_t *on_any;                   /* for each of A's spots */
} ScWeighing;

/* The lattice is A's if A @is_baseline and has one, and otherwise that of the cleaner side. An
 * @earlier weighing, which may be NULL, saves indexing A again. */
ScWeighing *sc_weighing_new (const ScResult *a, const ScResult *b, ScIndexOptions options,
                             bool is_baseline, const ScWeighing *earlier);
ScWeighing *sc_weighing_ref (const ScWeighing *weighing);
void sc_weighing_unref (ScWeighing *weighing);

/* NULL without one. @weighing may be NULL too. */
const ScLattice *sc_weighing_lattice (const ScWeighing *weighing);
/* SC_N_SIDES if neither clearly is. */
ScSideId sc_weighing_better (const ScWeighing *weighing);
/* A sentence on that, for sides A and B or for a baseline and its trial. */
char *sc_weighing_text (const ScWeighing *weighing, bool is_trial);
/* The cell and the share of spots on it, or why there is none. */
char *sc_indexing_text (const ScIndexing *indexing);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ScWeighing, sc_weighing_unref)
