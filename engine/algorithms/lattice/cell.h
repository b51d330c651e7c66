/* Unit cells, as bases whose rows are a, b and c in Å. */
#pragma once

#include "algorithms/lattice/matrix.h"
#include "core/error.h"

/* The three shortest independent vectors, sorted and right-handed. */
ScMatrix sc_cell_reduce (ScMatrix basis);
/* "a,b,c,α,β,γ", and perhaps a centring letter. Gives the reduced primitive cell. */
bool sc_cell_parse (const char *text, ScMatrix *basis, GError **error);
/* Three lengths, and three angles in degrees. */
void sc_cell_numbers (ScMatrix basis, double *numbers);
/* "57.5 57.5 149.5 Å, 90.1 90.2 90.1°" */
char *sc_cell_text (ScMatrix basis);

/* How many cells of @b make up one of @a in the same orientation, or 0 if they don't. */
uint32_t sc_cell_multiple (ScMatrix a, ScMatrix b);
/* Whether each axis is within a @share of its length from that of @cell, turned to fit. */
bool sc_cell_resembles (ScMatrix basis, ScMatrix cell, double share);
