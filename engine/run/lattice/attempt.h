/* One search for one lattice: candidates from the strongest spots of low resolution, refined on
 * ever more. */
#pragma once

#include "algorithms/lattice/count.h"
#include "run/runner.h"

typedef struct
{
  ScLattice lattice;
  ScLatticeCount count; /* of the spots that it was sought among */
  double score;
  bool is_indexed;
  bool is_other_cell; /* than the one that was given */
} ScCrystal;

/* @places are in order of strength, and at least 10. @cell may be NULL. */
bool sc_attempt_lattice (ScRunner *runner, const ScPlace *places, uint32_t count, double wavelength,
                         const ScMatrix *cell, ScCrystal *crystal, GError **error);
