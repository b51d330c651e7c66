#include "compare/case.h"
#include "support/hdf5-files.h"

/* The case alone must bring back the disagreement, and hold the right mask. */
static void
check_case (const char *path, const char *fault)
{
  g_autoptr (ScFrame) frame = load (path, 0);
  g_autoptr (JsonObject) again = cli_json (1, format ("compare '%s'", path));
  g_autoptr (JsonObject) expected = cli_json (0, format ("compare '%s' --b 'file:%s'", path, path));

  g_assert_cmpuint (sc_frame_size (frame), <, 100000);
  assert_contains (
      json_object_get_string_member (json_object_get_object_member (again, "b"), "label"), fault);
  g_assert_cmpint (json_object_get_int_member (expected, "differing_pixels"), ==, 0);
}

static void
shrink (const char *input, const char *fault)
{
  cli (0, format ("shrink %s --b emulated,fault=%s -o %s", input, fault, scratch ("case.h5")));
  check_case (scratch ("case.h5"), fault);
}

static void
test_faults (void)
{
  shrink ("demo:crystal --set snr=2 --set count_threshold=0", "short-halo");
  shrink ("demo:crystal --set snr=2 --set count_threshold=0", "short-priming");
  shrink ("demo:plateau", "square-32");
  shrink ("demo:crystal", "raw-main-loop");

  g_autoptr (ScFrame) frame = load (scratch ("case.h5"), 0);
  g_assert_cmpuint (frame->height, >, 32 * 16);
  g_assert_cmpfloat (frame->geometry.distance_mm, ==, 230);
}

static void
test_what_a_case_keeps (void)
{
  const char *path = scratch ("kept.h5");

  cli (0, format ("shrink demo:crystal --set snr=2 --set count_threshold=0 --b "
                  "emulated,waves=20,fault=short-priming -o %s",
                  path));
  assert_contains (cli (1, format ("compare %s", path)), "first pass is already wrong");
  assert_contains (cli (0, format ("compare %s --b emulated --json", path)), "\"waves\": 20");
  assert_contains (cli (0, format ("compare %s --b emulated,waves=2 --json", path)),
                   "\"waves\": 2,");
}

static void
test_real_frame (void)
{
  const char *path = data_file ("thau_3_2_0001.cbf.bz2");

  if (path != NULL)
    shrink (format ("'%s'", path), "raw-main-loop");
}

static void
test_version_1 (void)
{
  check_case (g_test_get_filename (G_TEST_DIST, "samples", "case-v1.h5", NULL), "raw-main-loop");
}

static void
test_refusals (void)
{
  g_autoptr (GString) sample =
      read_string (g_test_get_filename (G_TEST_DIST, "samples", "case-v1.h5", NULL));
  const char *path = write_string ("copy.h5", sample);

  assert_contains (cli (2, format ("shrink demo:tall -o %s", scratch ("x.h5"))), "agree");
  assert_contains (cli (2, format ("shrink %s --a emulated,fault=single-pass --b file:%s -o %s",
                                   path, path, scratch ("x.h5"))),
                   "file: side");
  assert_contains (cli (2, format ("shrink %s -o %s", path, path)), "input");
  assert_contains (cli (2, format ("shrink %s -o /no/such/x.h5", path)), "/no/such/x.h5");

  hid_t file = h5_edit (path);
  h5_text (file, "/entry/spotcheck/side_b", "plugin:/somewhere/else.so");
  H5Fclose (file);
  assert_contains (cli (2, format ("compare %s", path)), "unasked");
  file = h5_edit (path);
  h5_number (file, "/entry/spotcheck/version", 2, NULL);
  H5Fclose (file);
  assert_contains (cli (2, format ("compare %s", path)), "later version");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/shrink/faults", test_faults);
  g_test_add_func ("/shrink/what-a-case-keeps", test_what_a_case_keeps);
  g_test_add_func ("/shrink/real-frame", test_real_frame);
  g_test_add_func ("/shrink/version-1", test_version_1);
  g_test_add_func ("/shrink/refusals", test_refusals);
  return g_test_run ();
}
