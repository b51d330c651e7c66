#include "algorithms/spots/dispersion/narrow-loops.h"

const ScNarrowOps sc_narrow_avx2 = { slide, screen };
