/* How far the writing of a dataset has come. */
#pragma once

#include "io/dataset.h"

/* The last frame from @from on that is completely written, or NULL. Frames are taken to be written
 * in order, but a damaged one doesn't hide those after it. If there is none, @why_not says what is
 * wrong with the first that was wanted. */
ScFrame *sc_dataset_read_newest (ScDataset *dataset, uint32_t from, GError **why_not);
/* Refuses a frame of the dataset that lacks more chunks than its neighbour does. */
bool sc_dataset_check_complete (ScDataset *dataset, const ScFrame *frame, GError **error);
