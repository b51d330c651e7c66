/* What an HDF5 file says about its frames. These need the lock held. */
#pragma once

#include "io/format.h"
#include "io/hdf5/layout.h"
#include "io/hdf5/values.h"

/* The size of a frame, and of each of its modules if the data have a plane for each. */
typedef struct
{
  uint32_t width, height, module_height;
} ScH5Shape;

/* All but the rotation. Warnings go to @header, which may be NULL. It fails if the modules don't
 * fit @shape; without a shape they are left out. */
bool sc_h5_read_geometry (hid_t file, const ScH5Layout *layout, const ScH5Shape *shape,
                          ScH5Moment *moment, ScGeometry *geometry, ScHeader *header,
                          GError **error);

/* That of the first frame. */
ScRotation sc_h5_read_rotation (hid_t file, const ScH5Layout *layout);

/* Whether the detector's modules are planes of the data. */
bool sc_h5_has_module_planes (hid_t file, const ScH5Layout *layout);

/* Fills in the saturation value, the sensor and the header's entries. @channel_group is the name
 * of the channel's own group in the detector, or NULL. */
void sc_h5_read_metadata (hid_t file, const ScH5Layout *layout, const char *channel_group,
                          ScMetadata *metadata);

/* Follows the NeXus transformations of the detector's modules. */
bool sc_h5_place_modules (hid_t file, GStrv modules, const ScH5Shape *shape, ScH5Moment *moment,
                          ScGeometry *geometry, ScHeader *header, GError **error);
