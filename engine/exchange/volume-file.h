/* Saving an image or a volume. */
#pragma once

#include "core/volume.h"

/* sc_check_output(), which also refuses a file whose ending is not .h5, .mrc, .npy or .tif. A
 * stream gets HDF5. */
bool sc_volume_check_name (const char *path, GError **error);
/* HDF5 keeps the type, with −1 for an invalid whole number; the others take float32, with NaN. */
/* Only HDF5 keeps @geometry, which may be NULL. */
bool sc_volume_save (const ScVolume *volume, const ScGeometry *geometry, const char *path,
                     GError **error);
