/* HDF5 beyond DECTRIS's own layout, and faults that other viewers have had. */
#include "io/hdf5/trial-run.h"
#include "support/hdf5-files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

static const hsize_t shape[] = { 3, 30, 50 };

static void
write_frames (hid_t file, const char *path, hid_t type, hid_t creation)
{
  g_autofree double *values = pattern_frames (0, 3, 50, 30);

  h5_array (file, path, type, 3, shape, creation, values);
}

static void
assert_frames (const char *path, int count)
{
  for (int i = 0; i < count; i++)
    {
      g_autoptr (ScFrame) frame = load (path, i);

      assert_pattern (frame, i, 50, 30);
    }
}

static void
test_types_and_storage (void)
{
  const hid_t types[] = {
    H5T_STD_I8LE,  H5T_STD_U8LE,  H5T_STD_I16LE,  H5T_STD_U16BE,  H5T_STD_I32BE,      H5T_STD_U32LE,
    H5T_STD_I64LE, H5T_STD_U64BE, H5T_IEEE_F32BE, H5T_IEEE_F64LE, H5T_NATIVE_LDOUBLE,
  };

  for (size_t i = 0; i < 4 * G_N_ELEMENTS (types); i++)
    {
      const hid_t file = h5_create ("plain.h5");
      g_auto (ScHid) creation = H5Pcreate (H5P_DATASET_CREATE);

      if (i % 4 > 0)
        H5Pset_chunk (creation, 3, (hsize_t[]){ 2, 7, 16 });
      if (i % 4 > 1)
        H5Pset_shuffle (creation);
      if (i % 4 > 1)
        H5Pset_deflate (creation, 1);
      if (i % 4 > 2)
        H5Pset_fletcher32 (creation);
      write_frames (file, "/some/where", types[i / 4], creation);
      H5Fclose (file);
      assert_frames (scratch ("plain.h5"), 3);
    }
}

static ScFrame *
load_row (hid_t type, const double *values, hsize_t count)
{
  const hid_t file = h5_create ("row.h5");

  h5_array (file, "/row", type, 2, (hsize_t[]){ 1, count }, H5P_DEFAULT, values);
  H5Fclose (file);
  return load (scratch ("row.h5"), 0);
}

static void
test_stored_values (void)
{
  g_autoptr (ScFrame) wide = load_row (H5T_STD_U32LE, (double[]){ 4294967295.0, 3e9, 7 }, 3);
  g_autoptr (ScFrame) floats = load_row (H5T_IEEE_F32LE, (double[]){ NAN, 0.25, -1.75, 0.75 }, 4);
  g_autoptr (ScResult) unscaled = find (floats, "cpu,snr=0,min_pixels=1");
  g_autoptr (ScResult) scaled = find (floats, "emulated,snr=0,min_pixels=1,scale=100");

  g_assert_cmpuint (sc_frame_totals (wide).masked, ==, 1);
  g_assert_cmpfloat (sc_frame_totals (wide).sum, ==, 3e9 + 7);
  g_assert_cmpuint (sc_frame_totals (floats).masked, ==, 1);
  g_assert_cmpfloat (sc_frame_totals (floats).sum, ==, -0.75);
  g_assert_cmpuint (unscaled->list.n_spots, ==, 0);
  g_assert_cmpuint (scaled->list.n_spots, ==, 2);
  g_assert_cmpfloat (scaled->list.spots[1].intensity, ==, 75);
}

/* Maps frames @first, @first + @stride, … and columns from @x on to the whole of a source. */
static void
map (hid_t creation, const char *file, const char *path, hsize_t first, hsize_t stride,
     hsize_t frames, hsize_t x, hsize_t width)
{
  g_auto (ScHid) to = H5Screate_simple (3, shape, NULL);
  g_auto (ScHid) from = H5Screate_simple (3, (hsize_t[]){ frames, 30, width }, NULL);

  H5Sselect_hyperslab (to, H5S_SELECT_SET, (hsize_t[]){ first, 0, x }, (hsize_t[]){ stride, 1, 1 },
                       (hsize_t[]){ frames, 1, 1 }, (hsize_t[]){ 1, 30, width });
  g_assert_cmpint (H5Pset_virtual (creation, to, file, path, from), >=, 0);
}

static const char *
write_virtual (const char *name, hid_t creation)
{
  g_auto (ScHid) file = h5_create (name);

  h5_array (file, "/entry/data/data", H5T_STD_I32LE, 3, shape, creation, NULL);
  H5Pclose (creation);
  return scratch (name);
}

static void
write_source (const char *name, const int *frames, int count, int x, int width)
{
  g_auto (ScHid) file = h5_create (name);
  g_autofree double *values = g_new (double, count * 30 * width);

  for (int i = 0; i < count * 30 * width; i++)
    values[i] = pattern (frames[i / (30 * width)], x + i % width, i / width % 30);
  if (x > 0)
    values[0] = 65535;
  h5_compressed (file, "/d", H5T_STD_U16LE, (hsize_t[]){ count, 30, width },
                 SC_CODEC_BITSHUFFLE_LZ4, values);
}

static void
test_virtual_interleaved (void)
{
  const hid_t creation = H5Pcreate (H5P_DATASET_CREATE);

  write_source ("even.h5", (int[]){ 0, 2 }, 2, 0, 50);
  write_source ("odd.h5", (int[]){ 1 }, 1, 0, 50);
  map (creation, "even.h5", "/d", 0, 2, 2, 0, 50);
  map (creation, "/moved/since/odd.h5", "d", 1, 2, 1, 0, 50);

  const char *path = write_virtual ("interleaved.nxs", creation);
  assert_frames (path, 3);
  remove (scratch ("odd.h5"));
  assert_refused (path, 1, "odd.h5 is missing");
  assert_frames (path, 1);
  write_source ("even.h5", (int[]){ 0 }, 1, 0, 50);
  assert_refused (path, 2, "even.h5: the frame’s data were never written");
}

/* The gap between modules is masked, and 65535 is a marker although it arrives in 32 bits. */
static void
test_virtual_modules (void)
{
  const hid_t creation = H5Pcreate (H5P_DATASET_CREATE);

  write_source ("left.h5", (int[]){ 0, 1 }, 2, 0, 20);
  write_source ("right.h5", (int[]){ 0, 1 }, 2, 25, 25);
  map (creation, "left.h5", "/d", 0, 1, 2, 0, 20);
  map (creation, "right.h5", "/d", 0, 1, 2, 25, 25);

  g_autoptr (ScFrame) frame = load (write_virtual ("modules.nxs", creation), 0);
  g_assert_cmpuint (sc_frame_totals (frame).masked, ==, 5 * 30 + 1);
  g_assert_cmpint (PIXEL (frame, 49, 29), ==, pattern (0, 49, 29));
  assert_refused (scratch ("modules.nxs"), 2, "no data");
}

static void
test_loops (void)
{
  const hid_t creation = H5Pcreate (H5P_DATASET_CREATE);
  const hid_t links = h5_create ("links.h5");
  const hid_t pipe = h5_create ("pipe.h5");

  map (creation, ".", "/entry/data/data", 0, 1, 3, 0, 50);
  assert_refused (write_virtual ("self.h5", creation), 0, "its own source");
  h5_link (links, "/entry/data/data", "links.h5", "/entry/data/other");
  h5_link (links, "/entry/data/other", NULL, "/entry/data/data");
  H5Fclose (links);
  assert_refused (scratch ("links.h5"), 0, "back to itself");
  mkfifo (scratch ("fifo"), 0600);
  h5_link (pipe, "/entry/data/data", "fifo", "/data");
  H5Fclose (pipe);
  assert_refused (scratch ("pipe.h5"), 0, "regular file");
}

/* A heap object of size zero keeps some versions of HDF5 going round for ever; others refuse it. */
static void
test_library_hang (void)
{
  const hid_t creation = H5Pcreate (H5P_DATASET_CREATE);

  map (creation, "absent.h5", "/d", 0, 1, 3, 0, 50);

  g_autoptr (GString) file = read_string (write_virtual ("heap.h5", creation));
  memset ((char *) memmem (file->str, file->len, "GCOL", 4) + 16, 0, 16);
  assert_refused (write_string ("heap.h5", file), 0, "heap.h5: ");
}

static void
crash (G_GNUC_UNUSED void *data)
{
  abort ();
}

static void
test_library_crash (void)
{
  SC_H5_LOCKED;
  g_autoptr (GError) error = NULL;

  g_assert_false (sc_h5_trial_run (crash, NULL, 0, &error));
  assert_contains (error->message, "crashes");
}

static void
test_choosing (void)
{
  hid_t file = h5_create ("two.h5");

  write_frames (file, "/scan/b/counts", H5T_STD_I32LE, H5P_DEFAULT);
  h5_array (file, "/scan/a/dark", H5T_STD_I32LE, 2, (hsize_t[]){ 1, 2 }, H5P_DEFAULT,
            (double[]){ 4, 5 });
  H5Fclose (file);
  assert_refused (scratch ("two.h5"), 0, "--dataset: /scan/a/dark, /scan/b/counts");
  assert_contains (cli (0, format ("info %s --dataset scan/a/dark --json", scratch ("two.h5"))),
                   "\"sum\": 9");
  assert_contains (cli (2, format ("info %s --dataset /scan/c", scratch ("two.h5"))), "“c”");

  file = h5_edit (scratch ("two.h5"));
  h5_attribute (file, "/scan", "NX_class", "NXentry");
  h5_attribute (file, "/scan/b", "NX_class", "NXdata");
  h5_attribute (file, "/scan/b", "signal", "counts");
  H5Fclose (file);
  assert_frames (scratch ("two.h5"), 3);
}

static void
test_channels (void)
{
  const hid_t file = h5_create ("channels.h5");
  g_autofree double *values = pattern_frames (0, 4, 50, 30);
  g_auto (ScHid) creation = H5Pcreate (H5P_DATASET_CREATE);
  g_auto (ScHid) text = H5Tcopy (H5T_C_S1);
  ScOpenOptions options = sc_open_options_default ();

  H5Pset_chunk (creation, 4, (hsize_t[]){ 1, 2, 30, 50 });
  h5_array (file, "/entry/data/data", H5T_STD_U16LE, 4, (hsize_t[]){ 2, 2, 30, 50 }, creation,
            values);
  H5Tset_size (text, 5);
  h5_array (file, "/entry/data/channel", text, 1, (hsize_t[]){ 2 }, H5P_DEFAULT, NULL);

  const hid_t names = H5Dopen2 (file, "/entry/data/channel", H5P_DEFAULT);
  H5Dwrite (names, text, H5S_ALL, H5S_ALL, H5P_DEFAULT, "low\0\0high");
  H5Dclose (names);
  h5_number (file, "/entry/instrument/detector/high_channel/saturation_value", 900, NULL);
  H5Fclose (file);

  options.channel = "high";
  g_autoptr (ScFrame) usual = load (scratch ("channels.h5"), 1);
  g_autoptr (ScDataset) dataset =
      sc_dataset_open_all ((const char *[]){ scratch ("channels.h5"), NULL }, &options, NULL);
  g_autoptr (ScFrame) high = sc_dataset_read (dataset, 1, NULL);
  assert_pattern (usual, 2, 50, 30);
  assert_contains (usual->header->warnings->pdata[0], "channel 1 of 2");
  assert_pattern (high, 3, 50, 30);
  g_assert_cmpfloat (high->saturation_value, ==, 900);
  assert_contains (cli (2, format ("info %s --channel 3", scratch ("channels.h5"))), "low, high");
}

static void
test_filters_and_holes (void)
{
  hid_t file = h5_create ("odd.h5");
  g_auto (ScHid) creation = H5Pcreate (H5P_DATASET_CREATE);

  H5Pset_chunk (creation, 3, (hsize_t[]){ 1, 30, 50 });
  h5_array (file, "/data", H5T_STD_U16LE, 3, shape, creation, NULL);
  H5Fclose (file);
  assert_refused (scratch ("odd.h5"), 1, "never written");

  file = h5_create ("odd.h5");
  H5Pset_filter (creation, 31999, H5Z_FLAG_OPTIONAL, 0, NULL);
  write_frames (file, "/data", H5T_STD_U16LE, creation);
  H5Fclose (file);
  assert_refused (scratch ("odd.h5"), 0, "filter 31999");

  file = h5_create ("odd.h5");
  h5_array (file, "/data", H5T_STD_U8LE, 2, (hsize_t[]){ 60000, 60000 }, H5P_DEFAULT, NULL);
  H5Fclose (file);
  assert_refused (scratch ("odd.h5"), 0, "too large");
}

/* The data decide the shape and the count, whatever the header says. */
static void
test_header_disagrees (void)
{
  const char *path = write_dectris ("liar", 2, 2);
  const hid_t file = h5_edit (path);
  const double mask[50 * 30] = { 1 };

  h5_number (file, "/entry/instrument/detector/detectorSpecific/nimages", 9, NULL);
  h5_array (file, "/entry/instrument/detector/module/data_size", H5T_STD_I32LE, 1, (hsize_t[]){ 2 },
            H5P_DEFAULT, (double[]){ 50, 30 });
  h5_array (file, "/entry/instrument/detector/pixel_mask", H5T_STD_U32LE, 2, (hsize_t[]){ 50, 30 },
            H5P_DEFAULT, mask);
  h5_number (file, "/entry/instrument/detector/detector_distance", 12, "cm");
  h5_number (file, "/entry/instrument/detector/beam_center_x", 1.5, "mm");
  h5_number (file, "/entry/instrument/beam/incident_wavelength", 1, "furlong");
  H5Fclose (file);
  assert_frames (path, 4);

  g_autoptr (ScFrame) frame = load (path, 3);
  assert_contains (frame->header->warnings->pdata[0], "announces 9 frames");
  assert_contains (frame->header->warnings->pdata[1], "furlong");
  assert_contains (frame->header->warnings->pdata[2], "pixel_mask is not applied");
  g_assert_cmpfloat (frame->geometry.distance_mm, ==, 120);
  g_assert_cmpfloat (frame->geometry.beam_x_px, ==, 20);
  g_assert_true (isnan (frame->geometry.wavelength_a));
}

static void
test_per_frame_values_and_more_masks (void)
{
  const char *path = write_dectris ("scan", 1, 3);
  const hid_t file = h5_edit (path);
  const double mask[30 * 50] = { [7] = 1 };

  h5_array (file, "/entry/instrument/beam/incident_wavelength", H5T_IEEE_F32LE, 1, (hsize_t[]){ 3 },
            H5P_DEFAULT, (double[]){ 1, 1.1, 1.2 });
  h5_array (file, "/entry/instrument/detector/pixel_mask_2", H5T_STD_U8LE, 2, (hsize_t[]){ 30, 50 },
            H5P_DEFAULT, mask);
  H5Fclose (file);

  g_autoptr (ScFrame) frame = load (path, 2);
  g_assert_cmpfloat (frame->geometry.wavelength_a, ==, 1.2);
  g_assert_cmpint (frame->pixels[7], ==, SC_MASKED);
}

static void
test_widened_and_signed (void)
{
  const hid_t file = h5_create ("wide.h5");

  h5_array (file, "/entry/data/data", H5T_STD_I32LE, 2, (hsize_t[]){ 1, 5 }, H5P_DEFAULT,
            (double[]){ 65535, 60001, -3, INT32_MIN, INT32_MAX });
  h5_number (file, "/entry/instrument/detector/bit_depth_image", 16, NULL);
  h5_number (file, "/entry/instrument/detector/saturation_value", 60000, NULL);
  H5Fclose (file);

  g_autoptr (ScFrame) frame = load (scratch ("wide.h5"), 0);
  const int32_t expected[] = { SC_MASKED, SC_SATURATED, -3, SC_MASKED, SC_SATURATED };
  g_assert_cmpmem (frame->pixels, sizeof expected, expected, sizeof expected);
}

/* A writer takes an exclusive flock(), which must work before and while we read. */
static void
test_no_locking (void)
{
  const char *path = write_dectris ("locked/run", 1, 2);
  const int fds[] = { open (path, O_RDONLY),
                      open (scratch ("locked/run_data_000001.h5"), O_RDONLY) };

  chmod (path, 0400);
  chmod (scratch ("locked"), 0500);

  g_autoptr (ScDataset) dataset = sc_dataset_open (path, NULL);
  sc_frame_unref (sc_dataset_read (dataset, 0, NULL));
  for (int i = 0; i < 2; i++)
    g_assert_cmpint (flock (fds[i], LOCK_EX | LOCK_NB), ==, 0);
  assert_contains (cli (0, format ("info %s --frame 2", path)), "dectris");
  chmod (scratch ("locked"), 0700);
  close (fds[0]);
  close (fds[1]);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/hdf5-layouts/types-and-storage", test_types_and_storage);
  g_test_add_func ("/hdf5-layouts/stored-values", test_stored_values);
  g_test_add_func ("/hdf5-layouts/virtual-interleaved", test_virtual_interleaved);
  g_test_add_func ("/hdf5-layouts/virtual-modules", test_virtual_modules);
  g_test_add_func ("/hdf5-layouts/loops", test_loops);
  g_test_add_func ("/hdf5-layouts/library-hang", test_library_hang);
  g_test_add_func ("/hdf5-layouts/library-crash", test_library_crash);
  g_test_add_func ("/hdf5-layouts/choosing", test_choosing);
  g_test_add_func ("/hdf5-layouts/channels", test_channels);
  g_test_add_func ("/hdf5-layouts/filters-and-holes", test_filters_and_holes);
  g_test_add_func ("/hdf5-layouts/header-disagrees", test_header_disagrees);
  g_test_add_func ("/hdf5-layouts/widened-and-signed", test_widened_and_signed);
  g_test_add_func ("/hdf5-layouts/per-frame-values-and-more-masks",
                   test_per_frame_values_and_more_masks);
  g_test_add_func ("/hdf5-layouts/no-locking", test_no_locking);
  return g_test_run ();
}
