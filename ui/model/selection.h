/* What the user points at and has selected: a place, a difference, a wave or a seed.
 *
 * Signals: "reveal" and "reveal-wave" when the selection or the focused wave should come into
 * view; "inspect" when the user asks about a pixel; and "pointer-moved", which is no change. */
#pragma once

#include "model/model.h"
#include "pipeline/pipeline.h"
#include "render/event-scene.h"

#define SC_NO_DIFFERENCE UINT32_MAX

#define SC_TYPE_SELECTION (sc_selection_get_type ())
G_DECLARE_FINAL_TYPE (ScSelection, sc_selection, SC, SELECTION, ScModel)

ScSelection *sc_selection_new (ScPipeline *pipeline);

/* NAN for none. */
ScPoint sc_selection_place (ScSelection *self);
/* The first brings the place into view, and the second leaves the view as it is. */
void sc_selection_reveal (ScSelection *self, ScPoint at);
void sc_selection_inspect (ScSelection *self, ScPoint pixel);
void sc_selection_clear (ScSelection *self);
/* The spot of @result, which may be NULL, at that place; or NULL. */
const ScSpot *sc_selection_spot (ScSelection *self, const ScResult *result);

uint32_t sc_selection_difference (ScSelection *self);
void sc_selection_select_difference (ScSelection *self, uint32_t index);
/* Reveals the next difference in the direction of @step, going round at the ends; or without a side
 * B, the next spot. Of a trial only what it adds and loses counts. */
void sc_selection_step (ScSelection *self, int32_t step, bool is_trial);

ScWaveFocus sc_selection_wave (ScSelection *self);
void sc_selection_focus_wave (ScSelection *self, ScWaveFocus focus);

/* These may be NULL. */
const ScSeed *sc_selection_seed (ScSelection *self);
void sc_selection_select_seed (ScSelection *self, const ScSeed *seed);

/* The pixel under the pointer, or for an event the place in mm; NAN when there is none. */
ScPoint sc_selection_pointer (ScSelection *self);
ScPlane sc_selection_pointer_plane (ScSelection *self);
void sc_selection_set_pointer (ScSelection *self, ScPlane plane, ScPoint at);

/* For when the pipeline has changed. */
void sc_selection_follow_pipeline (ScSelection *self);
