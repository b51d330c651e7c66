/* What the keys of an SMV header mean, in ADSC's dialect and in d*TREK's. */
#pragma once

#include "io/images/plain.h"

/* Fills in @metadata from its own header. Returns the least value that is trusted. */
double sc_smv_interpret (ScMetadata *metadata, const ScPlainStack *stack,
                         const ScOpenOptions *options);
