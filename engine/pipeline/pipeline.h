/* Keeps two sides' results, and their comparison, up to date with a source's frame or event. Each
 * side runs in the background and reports as soon as it is ready.
 *
 * Signals: "sides-changed" when a side does; "changed" when a result or the comparison does. */
#pragma once

#include "pipeline/answer.h"
#include "pipeline/source.h"

#define SC_TYPE_PIPELINE (sc_pipeline_get_type ())
G_DECLARE_FINAL_TYPE (ScPipeline, sc_pipeline, SC, PIPELINE, GObject)

/* @sides are A and B. */
ScPipeline *sc_pipeline_new (ScSource *source, const ScSide *sides);

ScSource *sc_pipeline_source (ScPipeline *self);

const ScSide *sc_pipeline_side (ScPipeline *self, ScSideId id);
/* What B is for. */
typedef enum
{
  SC_B_COMPARED,
  SC_B_OFF,
  SC_B_TRIAL, /* it is compared also for overtaken settings, so that a drag shows what it adds */
} ScRoleOfB;

void sc_pipeline_set_sides (ScPipeline *self, const ScSide *sides);
/* Both at once, so that nothing runs in between. */
void sc_pipeline_set_roles (ScPipeline *self, const ScSide *sides, ScRoleOfB role);

/* The side's latest result on the current frame, or NULL. While the side is busy, that may be for
 * earlier settings. */
const ScResult *sc_pipeline_result (ScPipeline *self, ScSideId id);

/* Why the side has no result, or NULL. */
const char *sc_pipeline_failure (ScPipeline *self, ScSideId id);

/* NULL unless both results answer the current request, or B is a trial. */
const ScComparison *sc_pipeline_comparison (ScPipeline *self);

/* Those two, for either kind of document. */
ScAnswer sc_pipeline_answer (ScPipeline *self, ScSideId id);
ScJudgement sc_pipeline_judgement (ScPipeline *self);
/* Without B there is no comparison. */
bool sc_pipeline_runs_b (ScPipeline *self);
bool sc_pipeline_side_is_busy (ScPipeline *self, ScSideId id);
bool sc_pipeline_is_busy (ScPipeline *self);
/* Whether the current frame has all that its headline needs, or a side has failed. */
bool sc_pipeline_has_answered (ScPipeline *self);
