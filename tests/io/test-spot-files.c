#include "io/spots/spot-file.h"
#include "support/hdf5-files.h"

/* demo:short has spots at (50, 50) and (22, 74). */
static ScComparison *
against (const char *path, const char *settings)
{
  g_autoptr (ScFrame) frame = load ("demo:short", 0);
  g_autoptr (ScResult) a = find (frame, "cpu");
  g_autoptr (ScResult) b = find (frame, format ("file:%s%s", path, settings));

  return sc_compare (a, b);
}

static const char *
text_file (const char *text)
{
  return write_file ("list", text, strlen (text));
}

static void
assert_exact (const char *path)
{
  g_autoptr (ScComparison) comparison = against (path, "");

  g_assert_true (comparison->agree);
  g_assert_null (comparison->differing);
  g_assert_cmpuint (comparison->counts[SC_MATCH_SAME], ==, 2);
  g_assert_cmpfloat (comparison->offset_x, ==, 0);
  g_assert_cmpfloat (comparison->offset_y, ==, 0);
}

static void
test_text_formats (void)
{
  static const char *const texts[] = {
    "x,y,intensity\n50,50,8100\n22.0,74,8100",
    "\xef\xbb\xbfMy spots;;\r\n;;\r\n\"Y\";\" X "
    "\";note\r\n50,0;50,0;\"a;\"\"b\"\"\n\"\r\n;;\r\n74;22;\r\n",
    "frame\tx\ty\n1\t50\t50\n2\t9\t9\n1\t22\t74\n",
    "{\"spots\": [{\"x\": 50, \"y\": 50.0}, {\"x\": 22, \"y\": 74, \"pixels\": null}]}",
    " 51.00 51.00 0.50 8100. 0 0 0\n 23.00 75.00 0.50 8100. 1 2 3\n 5.00 5.00 1.50 10. 0 0 0\n",
    " 50.50 50.50 6.50 8100.00\n 22.50 74.50 6.50 8100.00\n",
    " 50.50 50.50 6.50 8100.00\r 22.50 74.50 6.50 8100.00\r",
    "CrystFEL stream format 2.3\n----- Begin chunk -----\nImage filename: other.h5\n----- End "
    "chunk -----\n----- Begin chunk -----\nImage filename: /d/demo:short\nEvent: //0\n"
    "Peaks from peak search\n  fs/px   ss/px (1/d)/nm^-1   Intensity  Panel\n50.50 50.50 1 5 "
    "p0\n22.50 74.50 1 5 p0\nEnd of peak list\n----- End chunk -----\n",
  };

  for (size_t i = 0; i < G_N_ELEMENTS (texts); i++)
    assert_exact (text_file (texts[i]));
  assert_exact (text_file (cli (0, "find demo:short --json")));
}

static void
test_peak_lists (void)
{
  for (const char *const *group =
           (const char *const[]){ "/entry_1/result_1", "/entry/MX", "/entry/result", NULL };
       *group != NULL; group++)
    {
      const hid_t file = h5_create ("peaks.h5");

      h5_array (file, format ("%s/nPeaks", *group), H5T_STD_I32LE, 1, (hsize_t[]){ 2 }, H5P_DEFAULT,
                (double[]){ 2, 1 });
      h5_array (file, format ("%s/peakXPosRaw", *group), H5T_IEEE_F32LE, 2, (hsize_t[]){ 2, 3 },
                H5P_DEFAULT, (double[]){ 50, 22, 7, 1, 0, 0 });
      h5_array (file, format ("%s/peakYPosRaw", *group), H5T_IEEE_F32LE, 2, (hsize_t[]){ 2, 3 },
                H5P_DEFAULT, (double[]){ 50, 74, 7, 1, 0, 0 });
      H5Fclose (file);
      assert_exact (scratch ("peaks.h5"));
    }
}

static void
test_matching (void)
{
  const char *path = text_file ("x,y\n50.5,50.5\n51.5,50\n22.5,74.5\n");
  g_autoptr (ScComparison) shifted = against (path, "");
  g_autoptr (ScComparison) strict = against (path, ",tolerance=0.5");
  g_autoptr (ScComparison) corrected = against (path, ",origin=0.5");

  g_assert_cmpuint (shifted->counts[SC_MATCH_ONLY_B], ==, 1);
  g_assert_cmpfloat (shifted->differences[0].x, ==, 51.5);
  g_assert_cmpfloat (shifted->offset_y, ==, 0.5);
  g_assert_cmpuint (strict->counts[SC_MATCH_SAME], ==, 0);
  g_assert_cmpfloat (corrected->offset_x, ==, 0);
}

static void
test_refusals (void)
{
  static const char *const cases[][2] = {
    { "x,y\n1,2\n3,oops\n", "line 3" },
    { "x,y\n1,5,2,5\n", "more cells" },
    { "x,y\n# a note, skipped\n#DIV/0!,5\n", "line 3" },
    { "CrystFEL stream format 2.3\n----- Begin chunk -----\n", "no complete chunk" },
    { "x;y\n1.5;1,234\n", "line 2" },
    { "hello", "heading" },
    { "1 2 3 4\n5 6\n", "line 2" },
    { "{\"spots\": [{\"x\": 1}]}", "position" },
    { "\x93\xbb"
      "dials::af::reflection_table\x01\x81",
      "truncated" },
    { "CrystFEL stream format 2.3\n----- End chunk -----\n", "entry=N" },
  };

  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_contains (cli (2, format ("compare demo:short --b file:%s", text_file (cases[i][0]))),
                     cases[i][1]);
  assert_contains (
      cli (2, format ("compare demo:short --b file:%s", write_dectris ("small", 1, 1))), "50 × 30");
}

static void
test_real_lists (void)
{
  g_autoptr (JsonArray) entries = data_list ("spots/expected_spots.json");

  for (guint i = 0; entries != NULL && i < json_array_get_length (entries); i++)
    {
      JsonObject *entry = json_array_get_object_element (entries, i);
      const char *path =
          data_file (format ("spots/%s", json_object_get_string_member (entry, "file")));
      g_autoptr (ScSpotFile) file = path != NULL ? sc_spot_file_load (path, NULL) : NULL;
      double sum = 0;

      if (path == NULL)
        continue;
      g_assert_cmpint (file->spots->len, ==, json_object_get_int_member (entry, "spots"));
      for (guint j = 0; j < file->spots->len; j++)
        sum += g_array_index (file->spots, ScListedSpot, j).y;
      g_assert_cmpfloat_with_epsilon (
          sum / file->spots->len,
          json_array_get_double_element (json_object_get_array_member (entry, "mean_xy"), 1), 1e-3);
      if (json_object_get_null_member (entry, "image"))
        continue;

      g_autoptr (JsonObject) compared =
          cli_json (1, format ("compare '%s' --b 'file:%s'",
                               data_file (json_object_get_string_member (entry, "image")), path));
      g_assert_cmpint (json_object_get_int_member (compared, "matched"), >, 0.8 * file->spots->len);
      g_assert_cmpfloat_with_epsilon (json_object_get_double_member (compared, "median_offset_x"),
                                      0, 0.05);
    }
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/spot-files/text-formats", test_text_formats);
  g_test_add_func ("/spot-files/peak-lists", test_peak_lists);
  g_test_add_func ("/spot-files/matching", test_matching);
  g_test_add_func ("/spot-files/refusals", test_refusals);
  g_test_add_func ("/spot-files/real-lists", test_real_lists);
  return g_test_run ();
}
