/* Writes an HDF5 file in SWMR mode, as a detector would. For each "h" on its input it writes half
 * of a frame, and then answers with a line. Every pixel of frame i is i + 1. */
#include <hdf5.h>
#include <stdio.h>

enum
{
  WIDTH = 64,
  HALF = 24
};

int
main (int argc, char **argv)
{
  const hid_t access = H5Pcreate (H5P_FILE_ACCESS);
  const hid_t layout = H5Pcreate (H5P_DATASET_CREATE);
  const hsize_t half[] = { 1, HALF, WIDTH };
  const hid_t memory = H5Screate_simple (3, half, NULL);
  int pixels[HALF * WIDTH];

  H5Pset_libver_bounds (access, H5F_LIBVER_LATEST, H5F_LIBVER_LATEST);
  H5Pset_chunk (layout, 3, half);

  const hid_t file = H5Fcreate (argv[argc - 1], H5F_ACC_TRUNC, H5P_DEFAULT, access);
  const hid_t data = H5Dcreate2 (file, "data", H5T_NATIVE_INT,
                                 H5Screate_simple (3, (hsize_t[]){ 0, 2 * HALF, WIDTH },
                                                   (hsize_t[]){ H5S_UNLIMITED, 2 * HALF, WIDTH }),
                                 H5P_DEFAULT, layout, H5P_DEFAULT);

  if (H5Fstart_swmr_write (file) < 0)
    return 1;
  for (hsize_t halves = 0; puts ("ready") >= 0 && fflush (stdout) == 0 && getchar () == 'h';
       halves++)
    {
      for (int i = 0; i < HALF * WIDTH; i++)
        pixels[i] = (int) (halves / 2) + 1;
      H5Dset_extent (data, (hsize_t[]){ halves / 2 + 1, 2 * HALF, WIDTH });

      const hid_t space = H5Dget_space (data);

      H5Sselect_hyperslab (space, H5S_SELECT_SET, (hsize_t[]){ halves / 2, halves % 2 * HALF, 0 },
                           NULL, half, NULL);
      if (H5Dwrite (data, H5T_NATIVE_INT, memory, space, H5P_DEFAULT, pixels) < 0
          || H5Dflush (data) < 0)
        return 1;
    }
  return 0;
}
