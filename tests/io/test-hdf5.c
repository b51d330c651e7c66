/* DECTRIS masters and data files. */
#include "support/hdf5-files.h"

static void
test_master (void)
{
  g_autoptr (ScDataset) dataset = sc_dataset_open (write_dectris ("run", 3, 2), NULL);

  g_assert_cmpuint (sc_dataset_count (dataset), ==, 6);
  g_assert_cmpstr (sc_dataset_format (dataset), ==, "dectris");
  for (int i = 5; i >= 0; i--)
    {
      g_autoptr (ScFrame) frame = sc_dataset_read (dataset, i, NULL);

      assert_pattern (frame, i, 50, 30);
      g_assert_cmpfloat (frame->saturation_value, ==, 5000);
      g_assert_cmpfloat (frame->geometry.pixel_x_mm, ==, 0.075);
      g_assert_cmpfloat (frame->geometry.distance_mm, ==, 150);
    }

  g_autoptr (ScFrame) alone = load (scratch ("run_data_000002.h5"), 1);
  assert_pattern (alone, 3, 50, 30);
  g_assert_true (isnan (alone->saturation_value) && isnan (alone->geometry.wavelength_a));
}

static void
test_bad_pixels (void)
{
  const char *path = write_dectris ("marked", 1, 1);
  g_autofree double *values = pattern_frames (0, 1, 50, 30);
  double mask[30 * 50] = { [3] = 1, [4] = 0x8000, [5] = 0x80000000 };
  const hid_t data = h5_edit (scratch ("marked_data_000001.h5"));
  const hid_t master = h5_edit (path);

  values[0] = 65535;
  values[1] = values[3] = 5001;
  values[2] = 5000;
  h5_compressed (data, "/entry/data/data", H5T_STD_U16LE, (hsize_t[]){ 1, 30, 50 },
                 SC_CODEC_BITSHUFFLE_LZ4, values);
  h5_array (master, "/entry/instrument/detector/detectorSpecific/pixel_mask", H5T_STD_U32LE, 2,
            (hsize_t[]){ 30, 50 }, H5P_DEFAULT, mask);
  H5Fclose (data);
  H5Fclose (master);

  g_autoptr (ScFrame) frame = load (path, 0);
  const int32_t expected[] = { SC_SATURATED, SC_SATURATED, 5000, SC_MASKED, SC_MASKED, SC_MASKED };
  g_assert_cmpmem (frame->pixels, sizeof expected, expected, sizeof expected);
  assert_contains (frame->header->mask_source, "detectorSpecific/pixel_mask");
  assert_contains (frame->header->saturation_source, "count_cutoff");
}

/* 517 × 301 makes several tasks, a short last block and a few elements left over. */
static void
test_codecs (void)
{
  const hid_t types[] = { H5T_STD_U8LE, H5T_STD_I16BE, H5T_STD_U32LE, H5T_IEEE_F64LE };
  g_autofree double *values = pattern_frames (0, 1, 517, 301);

  for (ScCodec codec = SC_CODEC_LZ4; codec <= SC_CODEC_BITSHUFFLE_ZSTD; codec++)
    for (size_t i = 0; i < G_N_ELEMENTS (types); i++)
      {
        const hid_t file = h5_create ("codec.h5");

        h5_compressed (file, "/entry/data/data", types[i], (hsize_t[]){ 1, 301, 517 }, codec,
                       values);
        H5Fclose (file);

        g_autoptr (ScFrame) frame = load (scratch ("codec.h5"), 0);
        assert_pattern (frame, 0, 517, 301);
      }
}

static void
test_missing_data_file (void)
{
  const char *path = write_dectris ("gap", 4, 2);

  remove (scratch ("gap_data_000001.h5"));
  remove (scratch ("gap_data_000003.h5"));
  assert_refused (path, 0, "gap_data_000001.h5 is missing");
  assert_refused (path, 5, "gap_data_000003.h5 is missing");
  for (int i = 2; i < 8; i += 5)
    {
      g_autoptr (ScFrame) frame = load (path, i);

      assert_pattern (frame, i, 50, 30);
    }
  remove (scratch ("gap_data_000002.h5"));
  remove (scratch ("gap_data_000004.h5"));
  assert_refused (path, 0, "gap_data_000001.h5 is missing");
}

static void
test_damage (void)
{
  g_autoptr (GString) master = read_string (write_dectris ("cut", 1, 2));
  const hid_t file = h5_edit (scratch ("cut_data_000001.h5"));
  const hid_t dataset = H5Dopen2 (file, "/entry/data/data", H5P_DEFAULT);

  H5Dwrite_chunk (dataset, H5P_DEFAULT, 0, (hsize_t[]){ 1, 0, 0 }, 20,
                  "\0\0\0\0\0\0\x0b\xb8\0\0\x20\0\x7f\xff\xff\xffxxxx");
  H5Dclose (dataset);
  H5Fclose (file);
  assert_refused (scratch ("cut_master.h5"), 1,
                  "cut_data_000001.h5: a compressed chunk is corrupt");
  assert_refused (write_file ("short.h5", master->str, master->len / 2), 0, "truncated");
  assert_refused (write_string ("packed.h5.gz", master), 0, "decompress");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/hdf5/master", test_master);
  g_test_add_func ("/hdf5/bad-pixels", test_bad_pixels);
  g_test_add_func ("/hdf5/codecs", test_codecs);
  g_test_add_func ("/hdf5/missing-data-file", test_missing_data_file);
  g_test_add_func ("/hdf5/damage", test_damage);
  return g_test_run ();
}
