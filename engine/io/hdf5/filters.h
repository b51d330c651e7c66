/* A dataset's filters: the built-in ones, and those left to HDF5. These need the lock held. */
#pragma once

#include "io/hdf5/chunk.h"
#include "io/hdf5/library.h"

/* Sets the codec and shuffling of @format, whose element size is set. False if sc_chunk_decode()
 * cannot undo the filters of the creation properties @creation. */
bool sc_h5_filters_decodable (hid_t creation, ScChunkFormat *format);

/* Readies HDF5 to undo them itself, with our decoders or from its plugin path. The error names a
 * filter that it lacks. */
bool sc_h5_filters_provide (hid_t creation, GError **error);
