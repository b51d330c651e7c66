/* Virtual datasets. HDF5 cannot hand out their chunks, and reads a missing source as a blank, so
 * we follow their mappings ourselves. These need the lock held. */
#pragma once

#include "io/hdf5/stack.h"

/* Appends an ScH5Piece for each mapping. False if one is not a plain rectangle of regularly spaced
 * frames; HDF5 must then do the reading. */
bool sc_h5_virtual_pieces (const ScH5Array *array, GArray *pieces);

/* Before HDF5 does the reading: fails if a source is missing, needs a missing filter, or leads
 * back to the dataset. */
bool sc_h5_virtual_check (hid_t dataset, GError **error);

/* A source's name with %b replaced by @block and %% by %. */
char *sc_h5_virtual_name (const char *pattern, uint64_t block);
