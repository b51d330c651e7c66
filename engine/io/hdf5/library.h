/* The HDF5 library, made safe for threads and for files that point at missing or endless things. */
#pragma once

#include "core/error.h"

#include <hdf5.h>

/* Not every build of HDF5 is thread-safe, so every call to it is made under one recursive lock.
 * SC_H5_LOCKED holds it to the end of the scope. Never start a parallel loop under it. */
typedef struct ScH5Lock ScH5Lock;
ScH5Lock *sc_h5_lock (void);
void sc_h5_unlock (ScH5Lock *lock);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ScH5Lock, sc_h5_unlock)
#define SC_H5_LOCKED G_GNUC_UNUSED g_autoptr (ScH5Lock) h5_locker = sc_h5_lock ()

/* Any identifier; negative for none. Closing takes the lock. */
typedef hid_t ScHid;
void sc_h5_close (ScHid id);
G_DEFINE_AUTO_CLEANUP_FREE_FUNC (ScHid, sc_h5_close, H5I_INVALID_HID)

static inline ScHid
sc_h5_steal (ScHid *id)
{
  const ScHid taken = *id;

  *id = H5I_INVALID_HID;
  return taken;
}

/* The functions below need the lock held. */

/* Fails with "@what: HDF5's reason for its last failure". */
bool sc_h5_fail (GError **error, const char *what);

/* For reading, and without locking the file against its writer. */
ScHid sc_h5_open_file (const char *path, GError **error);

/* The environment variables with further folders to look in for a link's file, and for a source of
 * a virtual dataset. */
#define SC_H5_LINK_FOLDERS "HDF5_EXT_PREFIX"
#define SC_H5_SOURCE_FOLDERS "HDF5_VDS_PREFIX"

/* Opens the file that @from names, looking in the folders of @variable and beside @from's own file.
 * "." is that file. */
ScHid sc_h5_open_linked_file (hid_t from, const char *name, const char *variable, GError **error);

/* Opens the object at @path from @from, which may be invalid. Links are followed here and not by
 * HDF5, so that a missing file is named and a loop ends. */
ScHid sc_h5_open (hid_t from, const char *path, GError **error);

/* For an object that is in a later format than this HDF5 opens: the group that it is in, and where
 * its header lies in that group's file. Invalid for anything else. */
ScHid sc_h5_find_unopened (hid_t from, const char *path, uint64_t *address);

/* Whether @group has a link called @name, even a broken one. */
bool sc_h5_has (hid_t group, const char *name);

/* The names in a group, sorted; empty for anything else. */
GStrv sc_h5_children (hid_t group);

/* Its path within its file. */
char *sc_h5_path (hid_t object);

char *sc_h5_file_name (hid_t object);
uint64_t sc_h5_file_bytes (hid_t file);

/* Fills @dims, of H5S_MAX_RANK entries. Returns the rank, or −1 for anything but a dataset. */
int32_t sc_h5_shape (hid_t object, hsize_t *dims);
