/* A comparison in words, the same for the window and the command line. */
#pragma once

#include "compare/comparison.h"

/* "CPU and GPU agree: 472 spots, 5,248 strong pixels" */
char *sc_verdict (const ScComparison *comparison);

/* The same of any two sides, ending in @details. */
char *sc_verdict_on_sides (const ScSide *a, const ScSide *b, bool agree, const char *details);
/* Adds @format, with @count for its %s, to a list; unless that is 0. */
void sc_append_count (GString *text, const char *format, uint32_t count);
/* "B is 31.0 times as fast as A", from A's time over B's; "" for NAN. */
char *sc_speedup_text (double speedup);

/* "472 spots" */
char *sc_spots_text (uint32_t count);

/* "472 spots in 6.10 ms, 32 waves", and the result's note. */
char *sc_outcome_text (const ScResult *result);

const char *sc_match_label (ScMatch match);
