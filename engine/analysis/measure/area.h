/* The statistics of a rectangle. */
#pragma once

#include "io/facts.h"

#define SC_N_AREA_FACTS 9

/* @corners are x and y of two opposite ones. Masked and saturated pixels are only counted. Fills
 * SC_N_AREA_FACTS. */
void sc_area_facts (const ScFrame *frame, const double *corners, ScFact *facts);
