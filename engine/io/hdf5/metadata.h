/* What an HDF5 file says about its frames. These need the lock held. */
#pragma once

#include "io/format.h"
#include "io/hdf5/layout.h"
#include "io/hdf5/values.h"

/* Warnings go to @header. */
ScGeometry sc_h5_read_geometry (hid_t file, const ScH5Layout *layout, ScH5Moment *moment,
                                ScHeader *header);

/* Fills in the saturation value and the header's entries. @channel_group is the name
 * of the channel's own group in the detector, or NULL. */
void sc_h5_read_metadata (hid_t file, const ScH5Layout *layout, const char *channel_group,
                          ScMetadata *metadata);

/* Follows the NeXus transformations of the detector's modules. False if it has none. */
bool sc_h5_place_detector (hid_t file, const char *detector, ScH5Moment *moment,
                           ScGeometry *geometry);
