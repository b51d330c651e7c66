/* Tells the HDF5 files that hold results from those that hold detector data. */
#include "io/hdf5/hdf5.h"
#include "io/hdf5/rehearsal.h"
#include "io/hdf5/values.h"

static bool
has_only (hid_t file, const char *group_path, const char *name)
{
  g_auto (ScHid) group = sc_h5_open (file, group_path, NULL);
  g_auto (GStrv) names = sc_h5_children (group);

  return g_strv_length (names) == 1 && g_str_equal (names[0], name);
}

static ScFileKind
kind_of (const char *path)
{
  g_auto (ScHid) file = sc_h5_open_file (path, NULL);

  if (sc_h5_string_is (file, "/format", "spotcheck-scan"))
    return SC_FILE_SCAN;
  if (sc_h5_string_is (file, "/origin", SC_COMPUTED_SIGNATURE))
    return SC_FILE_COMPUTED_IMAGE;
  if (!isnan (sc_h5_number (file, "/entry/spotcheck/version")))
    return SC_FILE_CASE;
  if (has_only (file, "/", "dials")
      || (has_only (file, "/", "entry_1") && has_only (file, "/entry_1", "result_1")))
    return SC_FILE_SPOTS;
  return SC_FILE_FRAMES;
}

static void
try_file (void *path)
{
  kind_of (path);
}

ScFileKind
sc_hdf5_kind (const char *path)
{
  SC_H5_LOCKED;

  return sc_h5_rehearse (try_file, (void *) path, 0, NULL) ? kind_of (path) : SC_FILE_FRAMES;
}
