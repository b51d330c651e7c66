/* The spot count against each slider's setting. Curves are worked out one at a time, on some of the
 * cores, and only once the settings have been still for a moment.
 *
 * Emits "changed" when one is ready. */
#pragma once

#include "analysis/survey/sweep.h"

#define SC_TYPE_CURVES (sc_curves_get_type ())
G_DECLARE_FINAL_TYPE (ScCurves, sc_curves, SC, CURVES, GObject)

ScCurves *sc_curves_new (void);

/* Asks for the curve of @owner, which is only compared. It is not worked out again if only its own
 * setting has changed. @lattice may be NULL. */
void sc_curves_want (ScCurves *self, const void *owner, const ScSide *side, const ScFrame *frame,
                     const ScAxis *axis, const ScLattice *lattice);
void sc_curves_forget (ScCurves *self, const void *owner);

/* A point for each value of the axis, or NULL. *@is_stale says if it is for an earlier request. */
const ScSweepPoint *sc_curves_get (ScCurves *self, const void *owner, bool *is_stale);
