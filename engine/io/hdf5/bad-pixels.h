/* How an HDF5 file marks bad pixels: by special values, and by a mask of its own. */
#pragma once

#include "core/mask.h"
#include "io/hdf5/fold.h"
#include "io/hdf5/layout.h"

typedef struct ScH5BadPixels ScH5BadPixels;

/* Needs the lock held. A mask that cannot be used becomes a warning in @header. */
ScH5BadPixels *sc_h5_bad_pixels_new (hid_t file, const ScH5Layout *layout,
                                     const char *channel_group, const ScH5Stack *frames,
                                     ScModuleAxis modules, ScHeader *header);
void sc_h5_bad_pixels_free (ScH5BadPixels *bad);

/* Call this for a frame before the next two. */
void sc_h5_bad_pixels_load (ScH5BadPixels *bad, uint32_t index);

ScMarkers sc_h5_bad_pixels_markers (const ScH5BadPixels *bad, ScSampleType stored,
                                    double stated_saturation, double saturation);

/* What the file's masks flag, or NULL. It says so in the frame's @header. */
ScMask *sc_h5_bad_pixels_mask (const ScH5BadPixels *bad, ScHeader *header);
