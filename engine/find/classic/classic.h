/* The classic finder: two passes of a 31 × 31 signal-to-noise test. See docs/algorithms.md. */
#pragma once

#include "find/algorithm.h"
#include "find/classic/rule.h"

extern const ScAlgorithm sc_classic_algorithm;

ScClassicParams sc_classic_params (const ScSettings *settings);

/* The reference's first pass. */
ScMask *sc_classic_first_pass (const ScFrame *frame, ScClassicParams params);

/* The reference's second pass, given its first. */
ScMask *sc_classic_second_pass (const ScFrame *frame, const ScMask *first, ScClassicParams params);

ScMask *sc_classic_reference (const ScFrame *frame, ScClassicParams params);
ScMask *sc_classic_cpu (const ScFrame *frame, ScClassicParams params, uint32_t threads);
