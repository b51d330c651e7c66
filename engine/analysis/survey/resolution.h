/* How far a frame diffracts, from its spots alone. */
#pragma once

#include "core/spots.h"

/* In Å, or NAN. */
double sc_estimate_resolution (const ScSpotList *list);
/* How it is estimated, as a sentence. */
const char *sc_resolution_method (void);
