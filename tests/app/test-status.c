/* The exit status: nothing passes because it failed. */
#include "support/hdf5-files.h"

static const char *series;

static JsonObject *
report_of (const char *line, int status, const char *complaint)
{
  const char *output = NULL;
  const char *errors = NULL;

  g_assert_cmpint (cli_shell (format ("%s --json", line), &output, &errors), ==, status);
  assert_contains (errors, complaint);
  g_assert_true (status != 2 || g_strcmp0 (strchr (errors, '\n'), "\n") == 0);
  return sc_json_parse_object (output, NULL);
}

/* The plugin fails on the frames that have spots. */
static void
test_failed_side (const void *side)
{
  const char *plugin =
      format ("plugin:%s,waves=8", g_test_get_filename (G_TEST_BUILT, "libmisfit.so", NULL));
  const char *scan =
      format ("@ scan '%s' %s --%s %s -o %s.h5", series, g_str_equal (side, "a") ? "--b cpu" : "",
              (const char *) side, plugin, (const char *) side);
  const char *named = format ("side %c failed", g_ascii_toupper (*(const char *) side));
  const char *const lines[] = { scan, scan, format ("@ merge %s.h5", (const char *) side) };

  for (size_t i = 0; i < G_N_ELEMENTS (lines); i++)
    {
      g_autoptr (JsonObject) report = report_of (lines[i], 2, format ("%s on 3 frames", named));
      JsonObject *second = json_array_get_object_element (sc_json_array (report, "frames"), 1);

      g_assert_cmpfloat (sc_json_member (report, "scanned"), ==, 1);
      g_assert_cmpfloat (sc_json_member (report, "failed"), ==, 3);
      g_assert_cmpfloat (sc_json_member (report, "unreadable"), ==, 0);
      g_assert_cmpstr (sc_json_text (second, "failed_side"), ==, side);
      assert_contains (sc_json_text (second, "error"), "out of tea");
    }

  const char *table = NULL;

  cli_shell (scan, &table, NULL);
  g_assert_true (strstr (table, "agree") == NULL && strstr (table, "unreadable") == NULL);
  assert_contains (
      cli (2, format ("compare %s --frame 2 --%s %s", series, (const char *) side, plugin)), named);
}

static void
test_absent_side (void)
{
  assert_contains (cli (2, format ("scan %s --b plugin:/no/such.so", series)),
                   "side B failed: /no/such.so");
  assert_contains (cli (2, format ("scan %s --a file:/no/such.csv", series)),
                   "side A failed: /no/such.csv");
}

static void
test_unreadable_frames (void)
{
  const char *damaged = write_spotted_series ("damaged", 4);

  write_file ("damaged_0003.cbf", "nothing", 7);

  g_autoptr (JsonObject) some = report_of (format ("@ scan '%s' --b reference", damaged), 0, "");
  g_autoptr (JsonObject) none = report_of (format ("@ scan '%s' --frames 3 -o none.h5", damaged), 2,
                                           "no frame could be read");
  g_autoptr (JsonObject) merged = report_of ("@ merge none.h5", 2, "damaged_0003.cbf");

  assert_contains (cli (2, format ("drift %s --frames 2:3 --b reference", damaged)),
                   "damaged_0003.cbf");
  assert_contains (cli (2, format ("scan %s mistyped.cbf", damaged)), "mistyped.cbf");
  g_assert_cmpfloat (sc_json_member (some, "unreadable"), ==, 1);
  g_assert_cmpfloat (sc_json_member (some, "failed"), ==, 0);
  g_assert_cmpfloat (sc_json_member (none, "unreadable"), ==, 1);
  g_assert_cmpfloat (sc_json_member (merged, "scanned"), ==, 0);
}

static void
test_exhaustion (void)
{
#ifdef __SANITIZE_ADDRESS__
  g_test_skip ("AddressSanitizer cannot start with its memory limited");
#else
  g_autoptr (ScFrame) small = frame_with_spots (2);
  g_autoptr (ScFrame) dots = flat_frame (3000, 3000, 0);
  const char *many = write_repeated_series ("many", small, 300);
  const char *output = NULL;
  const char *errors = NULL;

  g_assert_cmpint (cli_shell (format ("ulimit -s 8192 -v 1000000; @ scan '%s' --threads 192", many),
                              &output, NULL),
                   ==, 0);
  assert_contains (output, "0 hits in 300");

  for (size_t i = 0; i < sc_frame_size (dots); i += 2)
    dots->pixels[i] = i / 3000 % 2 * 1000;
  write_cbf ("dots.cbf", dots, "");
  for (size_t i = 0; i < 2; i++)
    {
      g_assert_cmpint (
          cli_shell (format ("ulimit -v 250000; @ %s dots.cbf --set snr=0 --set min_pixels=1",
                             i == 0 ? "stats" : "scan"),
                     NULL, &errors),
          ==, 2);
      g_assert_true (strstr (errors, "memory") != NULL || strstr (errors, "thread") != NULL);
      g_assert_cmpstr (strchr (errors, '\n'), ==, "\n");
    }
#endif
}

static void
test_too_much_work (void)
{
  assert_contains (cli (2, "find demo:event --set max_work=0.001"), "max_work is 0.001");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  series = write_spotted_series ("series", 4);
  g_test_add_data_func ("/status/failed-side/a", "a", test_failed_side);
  g_test_add_data_func ("/status/failed-side/b", "b", test_failed_side);
  g_test_add_func ("/status/absent-side", test_absent_side);
  g_test_add_func ("/status/unreadable-frames", test_unreadable_frames);
  g_test_add_func ("/status/exhaustion", test_exhaustion);
  g_test_add_func ("/status/too-much-work", test_too_much_work);
  return g_test_run ();
}
