/* HDF5 files: DECTRIS, NXmx, Jungfraujoch, CXI, other NeXus, and plain datasets. */
#pragma once

#include "io/file-kind.h"
#include "io/format.h"

extern const ScFormat sc_hdf5_format;

/* The datasets that could be frames, for the user to choose from; none for any other file. */
GStrv sc_hdf5_datasets (const char *path);

/* Whether the signature comes after a user block that is longer than the start that formats see. */
bool sc_hdf5_follows_user_block (ScInput *input);

/* Detector data, unless the file is one of the results that hold none. */
ScFileKind sc_hdf5_kind (const char *path);
