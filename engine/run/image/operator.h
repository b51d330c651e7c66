/* Runs image operations on one engine, and keeps their last input in its memory. One thread at a
 * time uses an operator. */
#pragma once

#include "algorithms/image/request.h"
#include "core/volume.h"
#include "run/side.h"

typedef struct ScOperator ScOperator;

/* Of the side only its engine counts, which must be built in. @threads may be SC_ALL_THREADS. */
ScOperator *sc_operator_new (const ScSide *side, uint32_t threads, GError **error);
/* For steps that come before the sides do. */
ScOperator *sc_operator_new_cpu (void);
void sc_operator_free (ScOperator *self);

/* For people, as sc_side_label(). */
const char *sc_operator_label (const ScOperator *self);
/* The engine's time since this was last asked, without moving data in or out. */
double sc_operator_take_ms (ScOperator *self);

/* @input is whole or of floats, or NULL for a step that takes none. */
bool sc_operator_run (ScOperator *self, const ScVolume *input, ScImageRequest *request,
                      GError **error);
/* SC_STEP_PREPARE, unless the view's slot holds that already. */
bool sc_operator_prepare (ScOperator *self, const ScVolume *input, const ScViewStep *view,
                          GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ScOperator, sc_operator_free)
