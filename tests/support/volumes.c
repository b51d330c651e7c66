#include "support/volumes.h"

#include "core/parallel.h"

#include <hdf5.h>

ScRunner *
runner_of (const char *engine)
{
  const ScSide side = side_of (engine);

  ScRunner *runner = engine_is_usable (engine) ? sc_runner_new (SC_ALL_THREADS) : NULL;

  g_assert_true (runner == NULL || sc_runner_use (runner, &side, NULL));
  return runner;
}

ScVolume *
shared_volume (const char *place)
{
  g_auto (GStrv) parts = g_strsplit (place, ":", 2);
  const hid_t file = H5Fopen (shared_file ("image-ops", parts[0]), H5F_ACC_RDONLY, H5P_DEFAULT);
  const hid_t dataset = H5Dopen2 (file, parts[1], H5P_DEFAULT);
  const hid_t space = H5Dget_space (dataset);
  const hid_t type = H5Dget_type (dataset);
  const bool is_whole = H5Tget_class (type) == H5T_INTEGER;
  hsize_t dims[3] = { 1, 1, 1 };

  H5Sget_simple_extent_dims (space, dims + 3 - H5Sget_simple_extent_ndims (space), NULL);

  ScVolume *volume =
      sc_volume_new (dims[2], dims[1], dims[0], is_whole ? SC_VOXEL_WHOLE : SC_VOXEL_FLOAT, NULL);

  g_assert_cmpint (H5Dread (dataset, is_whole ? H5T_NATIVE_INT32 : H5T_NATIVE_FLOAT, H5S_ALL,
                            H5S_ALL, H5P_DEFAULT, volume->voxels),
                   >=, 0);
  H5Tclose (type);
  H5Sclose (space);
  H5Dclose (dataset);
  H5Fclose (file);
  return volume;
}

ScFrame *
shared_frame (const char *place)
{
  g_autoptr (ScVolume) volume = strchr (place, ':') != NULL ? shared_volume (place) : NULL;

  return volume != NULL ? sc_volume_to_frame (volume, 0, NULL)
                        : load (shared_file ("image-ops", place), 0);
}
