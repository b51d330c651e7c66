/* HDF5 files: DECTRIS, NXmx, Jungfraujoch, CXI, other NeXus, and plain datasets. */
#pragma once

#include "io/format.h"

extern const ScFormat sc_hdf5_format;
