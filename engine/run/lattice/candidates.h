/* From axes to the bases that are worth refining. */
#pragma once

#include "run/lattice/vectors.h"

#define SC_CANDIDATES 6U

/* Fills in up to SC_CANDIDATES different lattices, the likeliest first. @cell may be NULL. */
bool sc_search_bases (const ScSearch *search, const ScMatrix *cell, ScMatrix *bases,
                      uint32_t *count, GError **error);
