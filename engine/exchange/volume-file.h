/* Saving an image or a volume. */
#pragma once

#include "imageops/volume.h"

/* Refuses a name whose ending is not .h5, .mrc or .tif, or that of an image that was not saved
 * here. */
bool sc_volume_check_name (const char *path, GError **error);
/* HDF5 keeps the type, with −1 for an invalid whole number; the others take float32, with NaN. */
/* Only HDF5 keeps @geometry, which may be NULL. */
bool sc_volume_save (const ScVolume *volume, const ScGeometry *geometry, const char *path,
                     GError **error);
