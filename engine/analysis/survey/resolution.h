/* How far a frame diffracts, from its spots alone. */
#pragma once

#include "analysis/survey/sharp-rings.h"

/* In Å, or NAN. */
double sc_estimate_resolution (const ScFrame *frame, const ScSpotList *list,
                               const ScSharpRings *rings);
/* How it is estimated, as a sentence. */
const char *sc_resolution_method (void);
