/* Joins strong pixels across the frames of a sweep as DIALS does: through their faces, and
 * filtering only whole spots. It holds just the spots that reach the last frame. */
#pragma once

#include "batch/reflections.h"

/* What joining needs of one frame, which is far less than the frame. */
typedef struct ScStrongLayer ScStrongLayer;
typedef struct ScJoiner ScJoiner;

ScStrongLayer *sc_strong_layer_new (const ScResult *result, bool keeps_pixels);
void sc_strong_layer_free (ScStrongLayer *layer);

/* It fills @table. */
ScJoiner *sc_joiner_new (ScReflections *table);
/* Takes @layer. Frames come in their order. */
void sc_joiner_add (ScJoiner *self, ScStrongLayer *layer);
/* Ends the last sweep, and frees the joiner. */
void sc_joiner_finish (ScJoiner *self);
