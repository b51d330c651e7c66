/* Where hexagonal ice makes powder rings. */
#pragma once

#include <stdint.h>

/* The cell, in Å, in space group P6₃/mmc. */
#define SC_ICE_A 4.498
#define SC_ICE_C 7.338
#define SC_ICE_SPACE_GROUP 194
/* The finest spacing, in Å, at which a ring is taken into account. */
#define SC_ICE_D_MIN 0.8

/* 1/d² in Å⁻² of each ring, rising. */
const double *sc_ice_rings (uint32_t *count);

/* How far a value of 1/d² is from the nearest ring. */
double sc_distance_from_ice (double inverse_d_squared);
