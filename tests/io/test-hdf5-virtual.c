/* The less usual ways in which HDF5 files lead to their frames. All are pattern() of 50 × 30. */
#include "support/hdf5-files.h"

static void
write_source (const char *name, int first, int count, int rank, const hsize_t *dims)
{
  g_auto (ScHid) file = h5_create (name);
  g_autofree double *values = pattern_frames (first, count, 50, 30);

  h5_array (file, "/d", H5T_STD_U16LE, rank, dims, H5P_DEFAULT, values);
}

static void
assert_frames (const char *path, int count)
{
  for (int index = 0; index < count; index++)
    {
      g_autoptr (ScFrame) frame = load (path, index);

      assert_pattern (frame, index, 50, 30);
    }
}

/* Of four frames. Takes @to and @from. */
static const char *
write_virtual (const char *name, const char *source, ScHid to, ScHid from)
{
  g_auto (ScHid) file = h5_create (name);
  g_auto (ScHid) creation = H5Pcreate (H5P_DATASET_CREATE);

  g_assert_cmpint (H5Pset_virtual (creation, to, source, "/d", from), >=, 0);
  h5_array (file, "/entry/data/data", H5T_STD_U16LE, 3, (hsize_t[]){ 4, 30, 50 }, creation, NULL);
  H5Sclose (to);
  H5Sclose (from);
  return scratch (name);
}

static hid_t
all_frames (void)
{
  return H5Screate_simple (3, (hsize_t[]){ 4, 30, 50 }, NULL);
}

static void
test_reshaped (void)
{
  static const hsize_t shapes[][5] = {
    { 4, 4, 3, 10, 50 }, { 2, 4, 1500 }, { 1, 6000 }, { 4, 2, 2, 30, 50 }
  };

  for (size_t i = 0; i < G_N_ELEMENTS (shapes); i++)
    {
      write_source ("shaped.h5", 0, 4, shapes[i][0], shapes[i] + 1);
      assert_frames (write_virtual ("reshaped.h5", "shaped.h5", all_frames (),
                                    H5Screate_simple (shapes[i][0], shapes[i] + 1, NULL)),
                     4);
    }
}

static void
test_strided (void)
{
  const hid_t to = all_frames ();

  H5Sselect_hyperslab (to, H5S_SELECT_SET, (hsize_t[]){ 0, 0, 0 }, (hsize_t[]){ 1, 1, 2 },
                       (hsize_t[]){ 2, 30, 25 }, NULL);
  write_source ("half.h5", 0, 1, 3, (hsize_t[]){ 2, 30, 25 });

  const char *path = write_virtual ("strided.h5", "half.h5", to,
                                    H5Screate_simple (3, (hsize_t[]){ 2, 30, 25 }, NULL));
  g_autoptr (ScFrame) frame = load (path, 0);

  g_assert_cmpuint (sc_frame_totals (frame).masked, ==, 750);
  g_assert_true (PIXEL (frame, 6, 0) == pattern (0, 3, 0) && PIXEL (frame, 7, 0) == SC_MASKED);
  assert_refused (path, 3, "maps no data");
}

static void
test_prefixes (void)
{
  g_mkdir_with_parents (scratch ("raw"), 0700);
  write_source ("raw/far.h5", 0, 4, 3, (hsize_t[]){ 4, 30, 50 });
  {
    g_auto (ScHid) file = h5_create ("linked.h5");

    h5_link (file, "/entry/data/data", "far.h5", "/d");
  }

  const char *mapped = write_virtual ("mapped.h5", "far.h5", all_frames (), all_frames ());

  assert_refused (scratch ("linked.h5"), 0, "far.h5 is missing");
  g_setenv ("HDF5_EXT_PREFIX", format ("/nowhere:%s", scratch ("raw")), TRUE);
  assert_frames (scratch ("linked.h5"), 4);
  assert_refused (mapped, 0, "far.h5 is missing");
  g_setenv ("HDF5_VDS_PREFIX", "${ORIGIN}/raw", TRUE);
  assert_frames (mapped, 4);
  g_unsetenv ("HDF5_EXT_PREFIX");
  g_unsetenv ("HDF5_VDS_PREFIX");
}

/* Every second frame from @first on, to the whole of a source, as HDF5 1.12 and later encode it. */
static void
append_mapping (GString *block, const char *source, int first)
{
  const int numbers[] = { first, 2, 2, 1, 0, 1, 1, 30, 0, 1, 1, 50 };

  g_string_append_len (block, source, strlen (source) + 1);
  g_string_append_len (block, "/d", 3);
  g_string_append_len (block, "\3\0\0\0\1\0\0\0\0\0\0\0\0\0\0\0", 16);
  g_string_append_len (block, "\2\0\0\0\3\0\0\0\1\2\3\0\0\0", 14);
  for (size_t i = 0; i < G_N_ELEMENTS (numbers); i++)
    append_integer (block, numbers[i], 2, false);
}

/* HDF5 1.10 cannot write such a master, so the mappings of one that it can are written over. */
static void
test_newer_format (void)
{
#if H5_VERSION_GE(1, 12, 0)
  g_test_skip ("this HDF5 opens such files itself");
#else
  const char *room = format ("room%0200d", 0);
  {
    g_auto (ScHid) access = H5Pcreate (H5P_FILE_ACCESS);
    g_auto (ScHid) creation = H5Pcreate (H5P_DATASET_CREATE);
    g_auto (ScHid) space = all_frames ();

    H5Pset_libver_bounds (access, H5F_LIBVER_LATEST, H5F_LIBVER_LATEST);
    H5Pset_virtual (creation, space, room, "/d", space);

    g_auto (ScHid) file = H5Fcreate (scratch ("older.h5"), H5F_ACC_TRUNC, H5P_DEFAULT, access);

    h5_array (file, "/entry/data/data", H5T_STD_U16LE, 3, (hsize_t[]){ 4, 30, 50 }, creation, NULL);
  }

  g_autoptr (GString) master = read_string (scratch ("older.h5"));
  g_autoptr (GString) block = g_string_new (NULL);
  char *mappings = memmem (master->str, master->len, room, strlen (room));

  append_integer (block, 2, 8, false);
  append_mapping (block, "even.h5", 0);
  append_mapping (block, "odd.h5", 1);
  memcpy (mappings - 8, block->str, block->len);
  write_source ("even.h5", 10, 2, 3, (hsize_t[]){ 2, 30, 50 });
  write_source ("odd.h5", 20, 2, 3, (hsize_t[]){ 2, 30, 50 });

  const char *path = write_string ("newer_master.h5", master);

  for (int index = 0; index < 4; index++)
    {
      g_autoptr (ScFrame) frame = load (path, index);

      assert_pattern (frame, 10 + index % 2 * 10 + index / 2, 50, 30);
    }
  remove (scratch ("odd.h5"));
  assert_refused (path, 3, "odd.h5 is missing");
  mappings[-8] = 100;
  assert_refused (write_string ("newer_master.h5", master), 0, "needs a newer HDF5");
#endif
}

static void
test_long_user_block (void)
{
  {
    g_auto (ScHid) creation = H5Pcreate (H5P_FILE_CREATE);
    g_autofree double *values = pattern_frames (0, 1, 50, 30);

    H5Pset_userblock (creation, 1 << 16);

    g_auto (ScHid) file = H5Fcreate (scratch ("block.h5"), H5F_ACC_TRUNC, creation, H5P_DEFAULT);

    h5_array (file, "/d", H5T_STD_U16LE, 2, (hsize_t[]){ 30, 50 }, H5P_DEFAULT, values);
  }
  assert_frames (scratch ("block.h5"), 1);
}

static void
test_later_start (void)
{
  for (int files = 2; files <= 3; files++)
    {
      const char *master = write_dectris (format ("late%d", files), files, 2);
      {
        g_auto (ScHid) second = h5_edit (scratch (format ("late%d_data_000002.h5", files)));

        H5Adelete_by_name (second, "/entry/data/data", "image_nr_low", H5P_DEFAULT);
        h5_numbers_attribute (second, "/entry/data/data", "image_nr_low", (double[]){ 103 }, 1);
      }
      remove (scratch (format ("late%d_data_000001.h5", files)));

      g_autoptr (ScFrame) frame = load (master, 2);

      assert_pattern (frame, 2, 50, 30);
    }
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/hdf5-virtual/reshaped", test_reshaped);
  g_test_add_func ("/hdf5-virtual/strided", test_strided);
  g_test_add_func ("/hdf5-virtual/prefixes", test_prefixes);
  g_test_add_func ("/hdf5-virtual/newer-format", test_newer_format);
  g_test_add_func ("/hdf5-virtual/long-user-block", test_long_user_block);
  g_test_add_func ("/hdf5-virtual/later-start", test_later_start);
  return g_test_run ();
}
