/* HDF5 lets all openings of a file share one cache, so while any stays open, a new one would not
 * see what a writer has added since. This is its plain file driver, except that each opening stands
 * alone. */
#pragma once

#include "io/hdf5/library.h"

/* Needs the lock held. */
hid_t sc_h5_driver (void);

/* These two need the lock held. A chunk as it is stored. */
bool sc_h5_read_chunk (hid_t dataset, const hsize_t *origin, uint32_t *skipped_filters,
                       void *buffer);
/* Where in its file the chunk of @size bytes lies, or HADDR_UNDEF. The last costs what the first
 * does. */
haddr_t sc_h5_chunk_address (hid_t dataset, const hsize_t *origin, size_t size,
                             uint32_t *skipped_filters);
