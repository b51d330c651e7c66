/* Matching for a side that has positions but no pixels. */
#pragma once

#include "compare/comparison.h"

/* Pairs spots one to one, nearest first, within that side's "tolerance". Fills in the matches,
 * counts and offset, and appends an ScDifference for each spot left over. */
void sc_match_by_position (ScComparison *self, GArray *differences);
