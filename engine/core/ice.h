/* Where hexagonal ice makes powder rings. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* The cell, in Å, in space group P6₃/mmc. */
#define SC_ICE_A 4.498
#define SC_ICE_C 7.338
#define SC_ICE_SPACE_GROUP 194
/* The finest spacing, in Å, at which a ring is taken into account. */
#define SC_ICE_D_MIN 0.8

/* 1/d² in Å⁻² of each ring, rising. */
const double *sc_ice_rings (uint32_t *count);

/* The same out to any 1/d², as an array of doubles. */
GArray *sc_ice_rings_up_to (double inverse_d_squared);

/* How far a value is from the nearest of some rising ones; infinite if there are none. */
double sc_distance_from_rings (const double *rings, uint32_t count, double inverse_d_squared);

/* How far a value of 1/d² is from the nearest ring. */
double sc_distance_from_ice (double inverse_d_squared);
