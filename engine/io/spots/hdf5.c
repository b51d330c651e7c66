/* The HDF5 form of a DIALS table, and the peak lists of CXI and Jungfraujoch. */
#include "core/system.h"

#include "io/hdf5/trial-run.h"
#include "io/hdf5/values.h"
#include "io/hdf5/virtual.h"
#include "io/spots/spot-file.h"

#include <sys/stat.h>

#define MAX_TABLE_VALUES 30000000
#define MAX_ROW_VALUES 1000000

typedef struct
{
  const char *path;
  ScSpotFile *file;
} Reading;

/* @count rows from @first on, each of @width numbers; the first @width of a longer one. */
static double *
read_rows (hid_t dataset, hsize_t first, hsize_t count, hsize_t width, GError **error)
{
  SC_H5_LOCKED;
  hsize_t dims[H5S_MAX_RANK] = { 0, 1 };
  const int32_t rank = sc_h5_shape (dataset, dims);
  g_auto (ScHid) type = rank > 0 ? H5Dget_type (dataset) : H5I_INVALID_HID;
  g_autofree char *name = sc_h5_path (dataset);

  if (rank < 1 || rank > 2 || first + count > dims[0] || width > dims[1]
      || count > MAX_TABLE_VALUES / MAX (width, 1) || !sc_h5_is_number_type (type))
    {
      sc_fail (error, SC_ERROR_CORRUPT,
               _ ("the list’s column %s is missing, or has the wrong shape"), name);
      return NULL;
    }

  g_auto (ScHid) space = H5Dget_space (dataset);
  g_auto (ScHid) memory = H5Screate_simple (rank, (hsize_t[]){ count, width }, NULL);
  g_autofree double *values = sc_try_alloc (count * width, sizeof *values, error);
  if (values == NULL || count * width == 0)
    return g_steal_pointer (&values);
  H5Sselect_hyperslab (space, H5S_SELECT_SET, (hsize_t[]){ first, 0 }, NULL,
                       (hsize_t[]){ count, width }, NULL);
  return H5Dread (dataset, H5T_NATIVE_DOUBLE, memory, space, H5P_DEFAULT, values) >= 0
                 || sc_h5_fail (error, name)
             ? g_steal_pointer (&values)
             : NULL;
}

static ScHid
open_column (hid_t group, const char *name, GError **error)
{
  g_auto (ScHid) dataset = sc_h5_open (group, name, error);

  return dataset >= 0 && sc_h5_virtual_check (dataset, -1, error) ? sc_h5_steal (&dataset)
                                                                  : H5I_INVALID_HID;
}

static double *
read_optional (hid_t group, const char *name, hsize_t rows)
{
  g_auto (ScHid) column = open_column (group, name, NULL);

  return read_rows (column, 0, rows, 1, NULL);
}

static bool
read_table (hid_t group, ScSpotFile *file, GArray *all_ids, GError **error)
{
  g_auto (ScHid) column = open_column (group, "xyzobs.px.value", error);
  hsize_t dims[H5S_MAX_RANK] = { 0 };

  sc_h5_shape (column, dims);

  g_autofree double *xyz = column >= 0 ? read_rows (column, 0, dims[0], 3, error) : NULL;
  g_autofree double *intensity = read_optional (group, "intensity.sum.value", dims[0]);
  g_autofree double *pixels = read_optional (group, "n_signal", dims[0]);
  g_autofree double *ids = read_optional (group, "id", dims[0]);
  g_autofree double *panels = read_optional (group, "panel", dims[0]);
  for (size_t i = 0; xyz != NULL && i < dims[0]; i++)
    {
      g_array_append_vals (
          file->spots,
          &(ScListedSpot){
              xyz[3 * i], xyz[3 * i + 1], intensity != NULL ? intensity[i] : NAN,
              pixels != NULL ? pixels[i] : NAN, .entry = xyz[3 * i + 2],
              .panel = panels != NULL ? (uint32_t) fmin (fmax (panels[i] + 1, 0), UINT32_MAX) : 0 },
          1);
      g_array_append_vals (all_ids, &(double){ ids != NULL ? ids[i] : 0 }, 1);
    }
  return xyz != NULL;
}

static bool
read_dials (hid_t processing, ScSpotFile *file, GError **error)
{
  g_auto (GStrv) names = sc_h5_children (processing);
  g_autoptr (GArray) ids = g_array_new (FALSE, FALSE, sizeof (double));

  for (char **name = names; *name != NULL; name++)
    {
      g_auto (ScHid) group = sc_h5_open (processing, *name, NULL);

      if (sc_h5_has (group, "xyzobs.px.value") && !read_table (group, file, ids, error))
        return false;
    }
  sc_spots_settle_dials (file, (const double *) ids->data);
  return true;
}

static bool
read_peaks (hid_t group, ScSpotFile *file, GError **error)
{
  g_auto (ScHid) counts_column = open_column (group, "nPeaks", error);
  g_auto (ScHid) x_column =
      counts_column >= 0 ? open_column (group, "peakXPosRaw", error) : H5I_INVALID_HID;
  g_auto (ScHid) y_column =
      x_column >= 0 ? open_column (group, "peakYPosRaw", error) : H5I_INVALID_HID;
  g_auto (ScHid) intensity_column = open_column (group, "peakTotalIntensity", NULL);
  hsize_t dims[H5S_MAX_RANK] = { 0 };

  sc_h5_shape (counts_column, dims);

  g_autofree double *counts =
      y_column >= 0 ? read_rows (counts_column, 0, dims[0], 1, error) : NULL;
  for (hsize_t row = 0; counts != NULL && row < dims[0]; row++)
    {
      if (!(counts[row] >= 0 && counts[row] <= MAX_ROW_VALUES)
          || file->spots->len > MAX_TABLE_VALUES)
        return sc_fail (error, SC_ERROR_CORRUPT, _ ("nPeaks is out of range for frame %.0f"),
                        (double) row + 1);

      const hsize_t count = (hsize_t) counts[row];
      g_autofree double *x = read_rows (x_column, row, 1, count, error);
      g_autofree double *y = x != NULL ? read_rows (y_column, row, 1, count, error) : NULL;
      g_autofree double *intensity = read_rows (intensity_column, row, 1, count, NULL);
      if (y == NULL)
        return false;
      for (size_t i = 0; i < count; i++)
        g_array_append_vals (file->spots,
                             &(ScListedSpot){ x[i], y[i], intensity != NULL ? intensity[i] : NAN,
                                              NAN, .entry = (double) row },
                             1);
    }
  file->format = _ ("CXI or Jungfraujoch peak list");
  file->n_entries = (uint32_t) dims[0];
  return counts != NULL;
}

static bool
read_file (const Reading *reading, GError **error)
{
  static const char *const peak_groups[] = { "/entry/MX", "/entry/result", "/entry_1/result_1" };
  g_auto (ScHid) file = sc_h5_open_file (reading->path, error);

  if (file < 0)
    return false;

  g_auto (ScHid) processing = sc_h5_open (file, "/dials/processing", NULL);
  if (processing >= 0)
    return read_dials (processing, reading->file, error);
  for (size_t i = 0; i < G_N_ELEMENTS (peak_groups); i++)
    {
      g_auto (ScHid) group = sc_h5_open (file, peak_groups[i], NULL);

      if (sc_h5_has (group, "nPeaks"))
        return read_peaks (group, reading->file, error);
    }
  return sc_fail (error, SC_ERROR_UNSUPPORTED, _ ("not a spot list"));
}

static void
try_file (void *reading)
{
  read_file (reading, NULL);
}

bool
sc_spots_from_hdf5 (const char *path, ScSpotFile *file, GError **error)
{
  SC_H5_LOCKED;
  Reading reading = { path, file };
  struct stat status = { 0 };

  stat (path, &status);
  return sc_h5_trial_run (try_file, &reading, (uint64_t) status.st_size, error)
         && read_file (&reading, error);
}
