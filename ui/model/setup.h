/* The user's two sides, mask and trial, with their history; and the view, which decides what the
 * pipeline makes of them. Compare runs the two sides. Inspect runs the current settings on the
 * fastest engine, as the pipeline's A. Tune does too, and once they change, runs their baseline as
 * A and the trial as B.
 *
 * Emits "wants-plugin" when a case names one. */
#pragma once

#include "exchange/workspace.h"
#include "model/model.h"
#include "pipeline/pipeline.h"

#define SC_TYPE_SETUP_MODEL (sc_setup_model_get_type ())
G_DECLARE_FINAL_TYPE (ScSetupModel, sc_setup_model, SC, SETUP_MODEL, ScModel)

/* It starts in Compare, with the pipeline's sides. */
ScSetupModel *sc_setup_model_new (ScPipeline *pipeline);

/* For an event, always Compare. */
ScViewKind sc_setup_view (ScSetupModel *self);
const ScSide *sc_setup_side (ScSetupModel *self, ScSideId id);
/* The side that the sliders and exports are about, and the pipeline's side that runs it. */
ScSideId sc_setup_side_id (ScSetupModel *self);
const ScSide *sc_setup_current (ScSetupModel *self);
ScSideId sc_setup_shown_id (ScSetupModel *self);

bool sc_setup_is_linked (ScSetupModel *self);
/* While the sides are linked, the other follows, apart from its engine and kernel settings. */
void sc_setup_set_side (ScSetupModel *self, ScSideId id, const ScSide *side);
/* An algorithm that the side has had before comes back as it was tuned. */
void sc_setup_set_algorithm (ScSetupModel *self, ScSideId id, const ScAlgorithm *algorithm);
/* Gives the sides these texts, and links them if they ask for the same. */
void sc_setup_parse_sides (ScSetupModel *self, const char *a, const char *b);
/* Gives both sides the current settings, and unlinks them so that B can be changed against A. */
void sc_setup_pin (ScSetupModel *self);

/* NULL unless Tune shows a trial. */
const ScSide *sc_setup_baseline (ScSetupModel *self);
void sc_setup_end_trial (ScSetupModel *self, bool keeps);

const ScShapes *sc_setup_shapes (ScSetupModel *self);
void sc_setup_set_shapes (ScSetupModel *self, const ScShapes *shapes);

/* While a slider is held, its changes are one step of the history, however long they take. */
void sc_setup_hold (ScSetupModel *self, bool is_held);
/* @step is −1 to undo, and 1 to redo. */
bool sc_setup_can_undo (ScSetupModel *self, int32_t step);
void sc_setup_undo (ScSetupModel *self, int32_t step);

/* Opening a case brings its own sides. This keeps the present ones for the first file. */
void sc_setup_keep_sides (ScSetupModel *self);
/* Opens the demo in Compare, and gives side B two faults until other data are opened. */
void sc_setup_show_faults (ScSetupModel *self);
/* Takes the settings and sides that a case brings. Unless it @is_trusted, the default engine stands
 * in for a plugin. */
void sc_setup_adopt_case (ScSetupModel *self, const ScFrame *frame, bool is_trusted);
/* For a document that has just been opened, by the user or @with_workspace. */
void sc_setup_suit_document (ScSetupModel *self, bool with_workspace);

void sc_setup_store (ScSetupModel *self, ScWorkspace *workspace);
void sc_setup_restore (ScSetupModel *self, const ScWorkspace *workspace);
