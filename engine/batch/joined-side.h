/* A list of a sweep has each spot once, on the frame of its centroid. To be set against one frame
 * by frame, the other side's spots are joined and dealt out likewise. */
#pragma once

#include "batch/series.h"

typedef struct ScJoinedSide ScJoinedSide;

/* Gives NULL without an error unless one of the two @sides is such a list. It takes all of @run but
 * its side. */
ScJoinedSide *sc_joined_side_new (const ScSeriesRun *run, const ScSide *sides, GError **error);
void sc_joined_side_free (ScJoinedSide *self);

/* Puts that side's joined spots in the place of its own, in results that are not yet shared. */
void sc_joined_side_apply (const ScJoinedSide *self, ScResult *const *results);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ScJoinedSide, sc_joined_side_free)
