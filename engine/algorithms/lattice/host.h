/* The steps of request.h on the host. */
#pragma once

#include "algorithms/lattice/request.h"

void sc_lattice_reference (const ScLatticeRequest *request);
void sc_lattice_cpu (const ScLatticeRequest *request, uint32_t threads);
/* SC_LATTICE_REFINE for one of the request's lattices, which both do alike. */
void sc_lattice_refine (uint32_t index, void *data);
