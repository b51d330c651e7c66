/* Virtual datasets. HDF5 cannot hand out their chunks, and reads a missing source as a blank, so
 * we follow their mappings ourselves. These need the lock held. */
#pragma once

#include "io/hdf5/stack.h"

/* Appends an ScH5Piece for each mapping of a dataset of that @shape. False if one is not a plain
 * rectangle of regularly spaced frames; HDF5 must then do the reading. */
bool sc_h5_virtual_pieces (const ScH5Array *shape, const GArray *mappings, GArray *pieces);

/* Before HDF5 does the reading of a @frame, or for −1 of all: fails if a source is missing, needs a
 * missing filter, or leads back to the dataset. */
bool sc_h5_virtual_check (hid_t dataset, int64_t frame, GError **error);

/* After it: masks what no source covers, which HDF5 has read as the fill value. */
bool sc_h5_virtual_mask_uncovered (const ScH5Array *array, const ScH5Window *window, ScSink *sink,
                                   GError **error);

/* A source's name with %b replaced by @block and %% by %. */
char *sc_h5_virtual_name (const char *pattern, uint64_t block);

/* Whether @value is one of the series' numbers, and which. */
bool sc_h5_series_rank (ScH5Series series, uint64_t value, uint64_t *rank);
