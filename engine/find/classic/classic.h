/* The classic finder: two passes of a 31 × 31 signal-to-noise test. See docs/algorithms.md. */
#pragma once

#include "find/algorithm.h"
#include "find/classic/rule.h"

extern const ScAlgorithm sc_classic_algorithm;

ScMask *sc_classic_reference (const ScFrame *frame, ScClassicParams params);
ScMask *sc_classic_cpu (const ScFrame *frame, ScClassicParams params, uint32_t threads);
