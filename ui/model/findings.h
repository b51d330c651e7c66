/* What is worked out from the pipeline's results in the background: surveys, a map, the curves
 * behind sliders, and a quiet check of a GPU that runs alone. */
#pragma once

#include "analysis/explain/maps.h"
#include "compare/diagnosis.h"
#include "model/setup.h"
#include "pipeline/curves.h"
#include "render/scene.h"

#define SC_TYPE_FINDINGS (sc_findings_get_type ())
G_DECLARE_FINAL_TYPE (ScFindings, sc_findings, SC, FINDINGS, ScModel)

ScFindings *sc_findings_new (ScPipeline *pipeline, ScSetupModel *setup);
/* Asks for whatever has become out of date. */
void sc_findings_update (ScFindings *self, ScMap map);

/* Of the shown side, or NULL. The last one stays until the next is ready, also that of another
 * frame. */
const ScSurvey *sc_findings_survey (ScFindings *self);
bool sc_findings_survey_is_current (ScFindings *self);
/* The same of a trial's baseline. */
const ScSurvey *sc_findings_baseline (ScFindings *self);
/* NULL for the counts. */
const ScPicture *sc_findings_map (ScFindings *self, const char **title);
ScCurves *sc_findings_curves (ScFindings *self);
/* Whether the CPU finds other spots than those that are shown. */
bool sc_findings_doubt_gpu (ScFindings *self);

/* Why the sides differ, while Compare shows that they do. NULL until that is known, or with
 * *@failure. */
const ScDiagnosis *sc_findings_diagnosis (ScFindings *self, const char **failure);
/* The step that it is at, or NULL; it changes without a signal. */
const char *sc_findings_diagnosis_step (ScFindings *self, double *share);
