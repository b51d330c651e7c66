#include "io/hdf5/writer.h"

ScHid
sc_h5_create (void)
{
  g_auto (ScHid) access = H5Pcreate (H5P_FILE_ACCESS);
  g_auto (ScHid) creation = H5Pcreate (H5P_FILE_CREATE);

  H5Pset_obj_track_times (creation, false);
  H5Pset_fapl_core (access, (size_t) 64 << 10, false);
  /* It lives in memory, but HDF5 first looks for a file of that name. */
  return H5Fcreate ("/dev/null/new", H5F_ACC_TRUNC, creation, access);
}

ScHid
sc_h5_create_dataset (hid_t file, const char *path, hid_t type, hid_t space, hid_t layout)
{
  g_auto (ScHid) links = H5Pcreate (H5P_LINK_CREATE);

  g_auto (ScHid) undated =
      layout != H5P_DEFAULT ? H5Pcopy (layout) : H5Pcreate (H5P_DATASET_CREATE);

  H5Pset_create_intermediate_group (links, 1);
  H5Pset_obj_track_times (undated, false);
  return H5Dcreate2 (file, path, type, space, links, undated, H5P_DEFAULT);
}

bool
sc_h5_put (hid_t file, const char *path, hid_t type, int rank, const hsize_t *dims,
           const void *data)
{
  g_auto (ScHid) space = rank > 0 ? H5Screate_simple (rank, dims, NULL) : H5Screate (H5S_SCALAR);
  g_auto (ScHid) dataset = sc_h5_create_dataset (file, path, type, space, H5P_DEFAULT);

  return H5Dwrite (dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, data) >= 0;
}

bool
sc_h5_put_row (hid_t file, const char *path, hid_t type, hsize_t rows, hsize_t width, hsize_t row,
               const void *data)
{
  const int rank = width > 0 ? 2 : 1;
  const hsize_t one_row[] = { 1, width };
  g_auto (ScHid) space = H5Screate_simple (rank, (hsize_t[]){ rows, width }, NULL);
  g_auto (ScHid) memory = H5Screate_simple (rank, one_row, NULL);
  g_auto (ScHid) layout = H5Pcreate (H5P_DATASET_CREATE);

  H5Pset_chunk (layout, rank, one_row);

  g_auto (ScHid) dataset = sc_h5_open (file, path, NULL);

  if (dataset < 0)
    dataset = sc_h5_create_dataset (file, path, type, space, layout);
  H5Sselect_hyperslab (space, H5S_SELECT_SET, (hsize_t[]){ row, 0 }, NULL, one_row, NULL);
  return H5Dwrite (dataset, type, memory, space, H5P_DEFAULT, data) >= 0;
}

bool
sc_h5_put_text (hid_t file, const char *path, const char *text)
{
  g_auto (ScHid) type = H5Tcopy (H5T_C_S1);

  H5Tset_size (type, strlen (text) + 1);
  return sc_h5_put (file, path, type, 0, NULL, text);
}

bool
sc_h5_put_number (hid_t file, const char *path, double value)
{
  return isnan (value) || sc_h5_put (file, path, H5T_NATIVE_DOUBLE, 0, NULL, &value);
}

bool
sc_h5_put_geometry (hid_t file, const ScGeometry *geometry)
{
  return sc_h5_put_number (file, "/entry/instrument/beam/incident_wavelength",
                           geometry->wavelength_a)
         && sc_h5_put_number (file, "/entry/instrument/detector/distance",
                              geometry->distance_mm / 1e3)
         && sc_h5_put_number (file, "/entry/instrument/detector/x_pixel_size",
                              geometry->pixel_x_mm / 1e3)
         && sc_h5_put_number (file, "/entry/instrument/detector/y_pixel_size",
                              geometry->pixel_y_mm / 1e3)
         && sc_h5_put_number (file, "/entry/instrument/detector/beam_center_x", geometry->beam_x_px)
         && sc_h5_put_number (file, "/entry/instrument/detector/beam_center_y",
                              geometry->beam_y_px);
}

GBytes *
sc_h5_finish (hid_t file, bool filled, GError **error)
{
  const ssize_t size =
      filled && H5Fflush (file, H5F_SCOPE_LOCAL) >= 0 ? H5Fget_file_image (file, NULL, 0) : -1;

  if (size <= 0)
    {
      sc_h5_fail (error, _ ("cannot make the file"));
      return NULL;
    }

  void *image = g_malloc0 ((size_t) size);
  H5Fget_file_image (file, image, (size_t) size);
  return g_bytes_new_take (image, (size_t) size);
}
