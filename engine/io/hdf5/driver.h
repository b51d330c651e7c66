/* HDF5 lets all openings of a file share one cache, so while any stays open, a new one would not
 * see what a writer has added since. This is its plain file driver, except that each opening stands
 * alone. */
#pragma once

#include "io/hdf5/library.h"

/* Needs the lock held. */
hid_t sc_h5_driver (void);
