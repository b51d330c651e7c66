/* Finds the frames in an HDF5 file, and the groups that describe them. These need the lock held. */
#pragma once

#include "io/hdf5/library.h"

/* Paths in the file. Starts zeroed. */
typedef struct
{
  const char *format; /* dectris, nxmx, cxi, nexus or hdf5 */
  char *data;         /* a dataset, or the group that holds a series of data files */
  bool is_series;
  char *entry;
  char *detector; /* NULL if there is none */
} ScH5Layout;

/* @dataset is the user's choice, or NULL. Fails with SC_ERROR_AMBIGUOUS if several could be meant.
 */
bool sc_h5_layout_find (hid_t file, const char *dataset, ScH5Layout *layout, GError **error);
void sc_h5_layout_clear (ScH5Layout *layout);

/* The paths of the datasets that could be frames. */
GStrv sc_h5_candidates (hid_t file);

/* The paths that exist and match @pattern, in which a part "%" stands for any name. */
GStrv sc_h5_expand_groups (hid_t file, const char *pattern);

/* The paths of the groups in @parent whose NX_class is @nx_class. */
GStrv sc_h5_groups_of_class (hid_t file, const char *parent, const char *nx_class);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ScH5Layout, sc_h5_layout_clear)
