/* The tables of a full imgCIF header. */
#pragma once

#include "io/cbf/cif.h"
#include "io/format.h"

/* The size of the array along its fastest (@precedence 1) or next dimension, or 0. */
uint64_t sc_imgcif_dimension (const ScCif *cif, uint32_t precedence);

/* Each has a binary section of its own. */
uint32_t sc_imgcif_count_arrays (const ScCif *cif);

/* Fills in what @metadata still lacks, the rotation, and where a single panel lies. */
void sc_imgcif_read (const ScCif *cif, ScMetadata *metadata);

/* Gives @frame its panels if there are several. It holds each array's @layers of @rows, one below
 * another. */
bool sc_imgcif_place_panels (const ScCif *cif, uint32_t rows, uint32_t layers, ScFrame *frame,
                             GError **error);
