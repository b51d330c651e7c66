/* A spot's counts in the frames around its own. */
#pragma once

#include "analysis/measure/profile.h"
#include "core/spots.h"
#include "io/dataset.h"

#include <gio/gio.h>

#define SC_DEPTH_REACH 7U

/* For each frame within that reach of @index, the sum over the box of @spot (in stored pixels) less
 * the median around it. It is NAN for a frame that cannot be read. */
ScProfile sc_depth_profile (ScDataset *dataset, uint32_t index, const ScSpot *spot,
                            GCancellable *cancellable);
