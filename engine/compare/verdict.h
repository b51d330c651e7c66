/* A comparison in words, the same for the window and the command line. */
#pragma once

#include "compare/comparison.h"

/* "CPU and GPU agree: 472 spots, 5,248 strong pixels" */
char *sc_verdict (const ScComparison *comparison);

/* "B is 31.0 times as fast as A" */
char *sc_speedup_text (const ScComparison *comparison);

/* "472 spots" */
char *sc_spots_text (uint32_t count);

/* "472 spots in 6.10 ms, 32 waves", and the result's note. */
char *sc_outcome_text (const ScResult *result);

const char *sc_match_label (ScMatch match);
