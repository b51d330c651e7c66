/* Which spots lie on a lattice, and how many would by chance. */
#pragma once

#include "algorithms/lattice/model.h"
#include "core/spots.h"

/* How one spot stands to a lattice. */
typedef struct
{
  uint32_t spot;
  bool is_inside;  /* the gate about a lattice point… */
  uint64_t point;  /* …which has this number */
  double distance; /* in units of the gate */
  double even_chance, turned_chance;
} ScSpotStanding;

typedef struct
{
  uint32_t spots, on;
  double chance;
  double real; /* those on it, beyond chance */
} ScLatticeCount;

/* The places of a list's spots, for g_free(); NULL if the geometry gives none. */
ScPlace *sc_spot_places (const ScGeometry *geometry, const ScSpotList *list);

/* For g_free(). Those that are inside come first, by point and then by distance. */
ScSpotStanding *sc_lattice_standings (const ScLattice *lattice, const ScPlace *places,
                                      uint32_t count);
/* A lattice point takes its nearest spot only. @used, unless it is NULL, says which spots count.
 * @on, unless it is NULL, gets a 1 for each that is on the lattice. */
ScLatticeCount sc_lattice_count (const ScSpotStanding *standings, uint32_t count,
                                 const uint8_t *used, uint8_t *on);
/* All three steps, for spots that have places. */
ScLatticeCount sc_lattice_count_spots (const ScLattice *lattice, const ScGeometry *geometry,
                                       const ScSpotList *list, uint8_t *on);
/* −ln of the probability of doing so well by chance. */
double sc_lattice_score (ScLatticeCount count);

/* What settings are chosen by: real spots, less twice the others. */
static inline double
sc_lattice_merit (double spots, double real)
{
  return real - 2 * (spots - real);
}
