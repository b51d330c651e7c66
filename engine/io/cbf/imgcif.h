/* The tables of a full imgCIF header. */
#pragma once

#include "io/cbf/cif.h"
#include "io/format.h"

/* The size of the array along its fastest (@precedence 1) or next dimension, or 0. */
uint64_t sc_imgcif_dimension (const ScCif *cif, uint32_t precedence);

bool sc_imgcif_has_several_arrays (const ScCif *cif);

/* Fills in what @metadata still lacks, and the detector's attitude. */
void sc_imgcif_read (const ScCif *cif, ScMetadata *metadata);
