/* Images of a live source as a dataset. */
#pragma once

#include "io/dataset.h"
#include "io/live/address.h"
#include "io/live/image.h"

/* Holds a reference to each of at least one image. A frame's @index_in_file is its image's id, and
 * so is the @index of a lone one. */
ScDataset *sc_live_dataset_new (const ScLiveAddress *address, ScLiveImage *const *images,
                                uint32_t count, const ScOpenOptions *options);
/* NULL for any other kind of dataset, or none. */
const ScLiveImage *sc_live_dataset_image (const ScDataset *dataset, uint32_t index);
