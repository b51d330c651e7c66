/* SMV, EDF, MRC, TIFF, and the many ways of writing a CBF. */
#include "support/image-files.h"

#include <tiffio.h>

/* Takes @content, and reads it under a misleading name, plain and compressed. Returns its last
 * frame. */
static ScFrame *
check_file (GString *content, const char *expected_format, int frames)
{
  ScFrame *last = NULL;

  for (const char *const *name = (const char *const[]){ "file.h5", "file.gz", "file.bz2", NULL };
       *name != NULL; name++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (ScDataset) dataset = sc_dataset_open (write_string (*name, content), &error);

      g_assert_no_error (error);
      g_assert_cmpstr (sc_dataset_format (dataset), ==, expected_format);
      g_assert_cmpint (sc_dataset_count (dataset), ==, frames);
      for (int i = frames - 1; i >= 0; i--)
        {
          g_clear_pointer (&last, sc_frame_unref);
          last = sc_dataset_read (dataset, i, &error);
          g_assert_no_error (error);
          assert_pattern (last, i, 50, 30);
        }
    }
  assert_refused (write_file ("cut", content->str, 700), 0, "truncated");
  g_string_free (content, TRUE);
  return last;
}

static void
test_smv (void)
{
  g_autoptr (ScFrame) bare = check_file (make_smv ("", true), "smv", 1);
  g_autoptr (ScFrame) full = check_file (
      make_smv (
          "PIXEL_SIZE=0.1;\r\nBEAM_CENTER_X = "
          "2.5;\nBEAM_CENTER_Y=1;\nDISTANCE=90;\nWAVELENGTH=1.2;\nCCD_IMAGE_SATURATION=60000;\n",
          false),
      "smv", 1);
  g_autoptr (GString) wrong = make_smv ("", false);

  g_assert_true (isnan (bare->geometry.distance_mm) && isnan (bare->geometry.beam_x_px));
  g_assert_cmpfloat (full->geometry.beam_y_px, ==, 25);
  g_assert_cmpfloat (full->saturation_value, ==, 60000);
  patch (wrong, "SIZE2=30", "SIZE2=10");

  g_autoptr (ScFrame) doubtful = load (write_string ("wrong.img", wrong), 0);
  assert_contains (doubtful->header->warnings->pdata[0], "longer");
}

static void
test_edf (void)
{
  static const struct
  {
    const char *name;
    int bytes;
  } types[] = { { "UnsignedByte", 1 }, { "SignedShort", 2 }, { "UnsignedLong", 4 },
                { "UnsignedLong", 8 }, { "Signed64", 8 },    { "FloatValue", 4 },
                { "DoubleValue", 8 } };
  g_autoptr (GString) saxs =
      make_edf (1, "FloatValue", 4,
                "Dummy = 3 ;\nDDummy = 0.1 ;\nPSize_1 = 5e-5 ;\nWaveLength = 1e-10 "
                ";\nSampleDistance = 1.5_m ;\nCenter_1 = 9 ;\nCenter_2 = 8 ;\n");
  g_autoptr (ScFrame) frame = load (write_string ("saxs.edf", saxs), 0);

  for (size_t i = 0; i < G_N_ELEMENTS (types); i++)
    sc_frame_unref (check_file (make_edf (3, types[i].name, types[i].bytes, ""), "edf", 3));
  g_assert_cmpint (PIXEL (frame, 1, 0), ==, SC_MASKED);
  g_assert_cmpfloat (frame->geometry.distance_mm, ==, 1500);
  g_assert_cmpfloat (frame->geometry.wavelength_a, ==, 1);
  patch (saxs, "Dim_1 = 50", "Dim_1 = 25");
  assert_refused (write_string ("size.edf", saxs), 0, "Size");
}

static void
test_mrc (void)
{
  static const int modes[][2] = { { 0, 1 }, { 1, 2 }, { 2, 4 }, { 6, 2 }, { 12, 2 } };
  g_autoptr (GString) complex = make_mrc (1, 4, 8, false);
  g_autoptr (GString) old = make_mrc (2, 1, 2, false);

  for (size_t i = 0; i < 2 * G_N_ELEMENTS (modes); i++)
    sc_frame_unref (check_file (make_mrc (2, modes[i / 2][0], modes[i / 2][1], i % 2), "mrc", 2));
  assert_refused (write_string ("complex.mrc", complex), 0, "mode 4");
  patch (old, "MAP ", "    ");
  g_string_truncate (old, old->len - 1);
  sc_frame_unref (load (write_string ("old.mrc", old), 0));
  assert_refused (scratch ("old.mrc"), 1, "truncated");
}

static void
test_tiff (void)
{
  g_autoptr (ScFrame) pilatus = check_file (
      make_tiff (1, 32, SAMPLEFORMAT_INT, COMPRESSION_NONE, 0, "wl", PILATUS_HEADER), "tiff", 1);

  g_assert_cmpfloat (pilatus->geometry.beam_x_px, ==, 30.5);
  g_assert_cmpstr (pilatus->header->mask_source, ==, "negative values");
  sc_frame_unref (
      check_file (make_tiff (3, 16, SAMPLEFORMAT_UINT, COMPRESSION_LZW, 16, "wb", ""), "tiff", 3));
  sc_frame_unref (check_file (
      make_tiff (2, 32, SAMPLEFORMAT_IEEEFP, COMPRESSION_NONE, 32, "w8", ""), "tiff", 2));
  sc_frame_unref (check_file (make_tiff (1, 8, SAMPLEFORMAT_UINT, COMPRESSION_PACKBITS, 0, "w", ""),
                              "tiff", 1));
}

static void
test_imgcif (void)
{
  g_autoptr (ScFrame) frame = check_file (make_imgcif (0), "cbf", 1);
  g_autoptr (GString) panels = make_imgcif (0);

  g_assert_cmpfloat (frame->geometry.wavelength_a, ==, 0.9763);
  g_assert_cmpfloat (frame->geometry.distance_mm, ==, 200);
  g_assert_cmpfloat (frame->geometry.beam_x_px, ==, 20);
  g_assert_cmpfloat (frame->geometry.beam_y_px, ==, 10);
  g_assert_cmpfloat (frame->saturation_value, ==, 499);
  patch (panels, "A1 2 30", "A2 2 30");
  assert_refused (write_string ("panels.cbf", panels), 0, "panels");
}

static void
test_cbf_spellings (void)
{
  static const char *const edits[][2] = {
    { "(30.50, 20.25)", "(  30.50,\n   20.25 )" },
    { "# Wavelength 0.9795 A", "#wavelength:\t0.09795nm" },
    { ";\n# Detector: PILATUS 100K\n# Pixel_size 172e",
      ";\\\n# Detector: PILATUS 100K\n# Pixel_size 17\\\n2e" },
    { "_array_data.header_contents\n",
      "loop_\n_array_data.header_convention\n_array_data.header_contents\n\"PILATUS_1.2\"\n" },
    { "X-Binary-Size-Second-Dimension: 45", "x-binary-size-second-dimension  :\n    45  " },
    { "     conversions=\"x-CBF_BYTE_OFFSET\"", "conversions = x-cbf_byte_offset" },
    { "###CBF: VERSION 1.5\n", "" },
  };
  g_autoptr (ScFrame) expected = noisy_frame (67, 45, 20, 3);

  for (size_t i = 0; i < 2 * G_N_ELEMENTS (edits); i++)
    {
      g_autoptr (GString) cbf = make_cbf (expected, PILATUS_HEADER);

      patch (cbf, edits[i / 2][0], edits[i / 2][1]);
      for (ssize_t at = strchr (cbf->str, '\x0c') - cbf->str; i % 2 && at >= 0; at--)
        if (cbf->str[at] == '\n')
          g_string_insert_c (cbf, at, '\r');

      g_autoptr (ScFrame) frame = load (write_string ("spelled.cbf", cbf), 0);
      assert_same_pixels (frame, expected);
      g_assert_cmpfloat (frame->geometry.beam_y_px, ==, 20.25);
      g_assert_cmpfloat (frame->geometry.wavelength_a, ==, 0.9795);
      g_assert_cmpfloat (frame->geometry.pixel_x_mm, ==, 0.172);
    }
}

static void
test_cbf_markers (void)
{
  g_autoptr (ScFrame) source = noisy_frame (20, 10, 5, 0);

  memcpy (source->pixels, (int32_t[]){ -1, -2, 65535, 30001, 30000 }, 5 * sizeof (int32_t));
  for (int is_unsigned = 0; is_unsigned < 2; is_unsigned++)
    {
      g_autoptr (GString) cbf =
          make_cbf (source, "# Detector: Dectris EIGER 9M\n# Count_cutoff 30000 counts\n");
      const int32_t expected[] = { SC_MASKED, SC_MASKED, SC_MASKED, SC_SATURATED, 30000 };

      if (is_unsigned)
        patch (cbf, "\"signed", "\"unsigned");

      g_autoptr (ScFrame) frame = load (write_string ("markers.cbf", cbf), 0);
      g_assert_cmpmem (frame->pixels, sizeof expected, expected, sizeof expected);
    }
}

/* Several bzip2 blocks, and then two streams in one file. */
static void
test_large_compressed (void)
{
  g_autoptr (ScFrame) expected = noisy_frame (900, 700, 30, 1);
  g_autoptr (GString) cbf = make_cbf (expected, "");
  g_autoptr (ScFrame) frame = load (write_string ("large.bz2", cbf), 0);
  g_autoptr (GString) joined = read_string (write_file ("first.bz2", cbf->str, 300000));
  g_autoptr (GString) rest =
      read_string (write_file ("second.bz2", cbf->str + 300000, cbf->len - 300000));
  g_autoptr (ScFrame) again =
      load (write_string ("joined", g_string_append_len (joined, rest->str, rest->len)), 0);

  assert_same_pixels (frame, expected);
  assert_same_pixels (again, expected);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/formats/smv", test_smv);
  g_test_add_func ("/formats/edf", test_edf);
  g_test_add_func ("/formats/mrc", test_mrc);
  g_test_add_func ("/formats/tiff", test_tiff);
  g_test_add_func ("/formats/imgcif", test_imgcif);
  g_test_add_func ("/formats/cbf-spellings", test_cbf_spellings);
  g_test_add_func ("/formats/cbf-markers", test_cbf_markers);
  g_test_add_func ("/formats/large-compressed", test_large_compressed);
  return g_test_run ();
}
