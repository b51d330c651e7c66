/* Undo and redo for the two sides and the mask. */
#pragma once

#include "analysis/prepare/shapes.h"
#include "run/side.h"

typedef struct
{
  ScSide sides[SC_N_SIDES];
  bool linked;
  ScShapes *shapes; /* the history holds a reference of its own */
  ScSide baseline;  /* the settings from before a trial; without an engine while there is none */
} ScSetup;

typedef struct ScHistory ScHistory;

ScHistory *sc_history_new (const ScSetup *first);
void sc_history_free (ScHistory *history);

/* Changes of one number in quick succession, as from a dragged slider, make one step. */
void sc_history_record (ScHistory *history, const ScSetup *setup, double now_ms);

/* Gives @side, which is side @id, the @algorithm, with the settings that it last had for it. */
void sc_history_resume (const ScHistory *history, ScSideId id, const ScAlgorithm *algorithm,
                        ScSide *side);

/* @step is −1 to undo and 1 to redo; 0 only keeps the next change from joining the last. */
bool sc_history_can_step (const ScHistory *history, int32_t step);
const ScSetup *sc_history_step (ScHistory *history, int32_t step);
