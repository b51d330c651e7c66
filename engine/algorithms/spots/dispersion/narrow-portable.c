#include "algorithms/spots/dispersion/narrow-loops.h"

const ScNarrowOps sc_narrow_portable = { slide, screen };
