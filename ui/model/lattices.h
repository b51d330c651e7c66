/* What the crystal's lattice, and other frames, say of the pipeline's results. */
#pragma once

#include "batch/evidence.h"
#include "compare/weighing.h"
#include "model/setup.h"

#define SC_TYPE_LATTICES (sc_lattices_get_type ())
G_DECLARE_FINAL_TYPE (ScLattices, sc_lattices, SC, LATTICES, ScModel)

ScLattices *sc_lattices_new (ScPipeline *pipeline, ScSetupModel *setup);
/* Asks for whatever has become out of date. */
void sc_lattices_update (ScLattices *self);

/* The user's cell, which is empty for any. */
const char *sc_lattices_cell (ScLattices *self);
bool sc_lattices_set_cell (ScLattices *self, const char *text, GError **error);
ScIndexOptions sc_lattices_options (ScLattices *self);
/* Its property "scan-indexes". */
bool sc_lattices_in_scans (ScLattices *self);

/* NULL unless there is one of the shown frame. The last stays while a slider moves. */
const ScWeighing *sc_lattices_weighing (ScLattices *self);
bool sc_lattices_are_current (ScLattices *self);
/* Of Tune's present trial, or NULL. */
const ScEvidence *sc_lattices_evidence (ScLattices *self);
