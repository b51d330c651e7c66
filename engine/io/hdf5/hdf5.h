/* HDF5 files: DECTRIS, NXmx, Jungfraujoch, CXI, other NeXus, and plain datasets. */
#pragma once

#include "io/format.h"

extern const ScFormat sc_hdf5_format;

/* The datasets that could be frames, for the user to choose from; none for any other file. */
GStrv sc_hdf5_datasets (const char *path);
