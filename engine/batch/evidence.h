/* What other frames say of a trial, where there may be no lattice: the spots that it finds on blank
 * frames, and whether those that it adds are on the next frame too. */
#pragma once

#include "analysis/prepare/preparation.h"
#include "compare/comparison.h"

/* A number is NAN where there is no such frame. */
typedef struct
{
  double blank_spots[SC_N_SIDES]; /* a frame */
  uint32_t added;
  double recurring; /* the share of those */
  bool turns;       /* the frames are a sweep, so real spots recur. On stills bad pixels do. */
} ScEvidence;

/* Keeps the other frames of one dataset between calls. One thread at a time uses it. */
typedef struct ScWitnesses ScWitnesses;

ScWitnesses *sc_witnesses_new (void);
void sc_witnesses_free (ScWitnesses *witnesses);
/* @comparison is of a baseline and its trial, on frame @index. */
ScEvidence sc_gather_evidence (ScWitnesses *self, ScDataset *dataset,
                               const ScPreparation *preparation, uint32_t index,
                               const ScComparison *comparison, GCancellable *cancellable);
/* A sentence, or NULL if it says nothing. */
const char *sc_evidence_text (const ScEvidence *evidence);

/* The @turn'th of @count frames, in an order whose every beginning is spread over all of them. */
uint32_t sc_spread_frame (uint32_t turn, uint32_t count);
