/* SUSAN corners (Smith and Brady, 1997), as one more algorithm: each is a spot of one pixel. */
#pragma once

#include "algorithms/spots/method.h"

extern const ScAlgorithm sc_susan_algorithm;

/* Every engine takes its weights from the one table. The bytes hold it. */
GBytes *sc_susan_weights (double t, ScSusanTable *table);

/* By the definition; −1 where there is none. */
int64_t sc_susan_reference_response (const ScFrame *frame, const ScSusanParams *params,
                                     ScSusanTable table, uint32_t x, uint32_t y);
