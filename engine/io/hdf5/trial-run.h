/* A damaged file can crash the HDF5 library, or send it round in circles. So what touches a file
 * for the first time is tried in a forked child before it is done for real. */
#pragma once

#include "io/hdf5/library.h"

/* Runs @action in a child, and fails if that dies or spins. Its effects stay in the child, and its
 * own failure doesn't count. @file_bytes, of the file that it reads, allows a large one more time.
 * Needs the lock held, and @action must start no parallel loop. */
bool sc_h5_trial_run (void (*action) (void *data), void *data, uint64_t file_bytes, GError **error);

/* Tells a trial run that its last library call came back. */
void sc_h5_made_progress (void);
