/* Tells the HDF5 files that hold results from those that hold detector data. */
#include "io/hdf5/hdf5.h"
#include "io/hdf5/trial-run.h"
#include "io/hdf5/values.h"

/* Whether the group has members, and each one's name has @part in it. */
static bool
has_only (hid_t file, const char *group_path, const char *part)
{
  g_auto (ScHid) group = sc_h5_open (file, group_path, NULL);
  g_auto (GStrv) names = sc_h5_children (group);

  for (char **name = names; *name != NULL; name++)
    if (strcasestr (*name, part) == NULL)
      return false;
  return names[0] != NULL;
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
  if (has_only (file, "/", "dials"))
    return SC_FILE_OTHER_DOCUMENT;
  if (has_only (file, "/", "entry_1") && has_only (file, "/entry_1", "result_1")
      && has_only (file, "/entry_1/result_1", "peak"))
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

  return sc_h5_trial_run (try_file, (void *) path, 0, NULL) ? kind_of (path) : SC_FILE_FRAMES;
}
