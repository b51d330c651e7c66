/* Builds an HDF5 file in memory, so that it can be saved whole. Hold the library's lock throughout.
 */
#pragma once

#include "core/geometry.h"
#include "io/hdf5/library.h"

ScHid sc_h5_create (void);

ScHid sc_h5_create_dataset (hid_t file, const char *path, hid_t type, hid_t space, hid_t layout);

/* A detector square to the beam, in NXmx's places. Unknown values are left out. */
bool sc_h5_put_geometry (hid_t file, const ScGeometry *geometry);
bool sc_h5_put_number (hid_t file, const char *path, double value);

/* A dataset, and the groups on the way to it. Rank 0 is a scalar. */
bool sc_h5_put (hid_t file, const char *path, hid_t type, int rank, const hsize_t *dims,
                const void *data);

/* A table of @rows rows of @width, or a list for a @width of 0. Only row @row takes room; the rest
 * read as zeros. */
bool sc_h5_put_row (hid_t file, const char *path, hid_t type, hsize_t rows, hsize_t width,
                    hsize_t row, const void *data);
bool sc_h5_put_text (hid_t file, const char *path, const char *text);

/* The file's bytes. It fails with HDF5's reason unless @filled. */
GBytes *sc_h5_finish (hid_t file, bool filled, GError **error);
