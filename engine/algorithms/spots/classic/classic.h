/* The classic finder: two passes of a 31 × 31 signal-to-noise test. See docs/algorithms.md. */
#pragma once

#include "algorithms/spots/method.h"

extern const ScAlgorithm sc_classic_algorithm;

/* One pass of the reference. @first is the first pass's mask, or NULL in the first pass. */
ScMask *sc_classic_pass (const ScFrame *frame, const ScMask *first, ScClassicParams params);
