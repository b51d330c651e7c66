/* The command line's stable interface: keys and exit statuses. */
#include "support/files.h"

static void
assert_keys (JsonObject *object, const char *keys)
{
  g_auto (GStrv) names = g_strsplit (keys, " ", -1);

  for (char **name = names; *name != NULL; name++)
    if (!json_object_has_member (object, *name))
      g_error ("no key %s", *name);
}

static void
test_info (void)
{
  g_autoptr (JsonObject) info = cli_json (0, "info demo:three");

  assert_keys (info, "format frames width height masked saturated saturation_value sum max "
                     "wavelength_a distance_mm pixel_mm beam_x_px beam_y_px");
  g_assert_cmpint (json_object_get_int_member (info, "sum"), ==, 75000 + 15 + 11 + 2);
  g_assert_true (json_object_get_null_member (info, "wavelength_a"));
  assert_contains (cli (0, "info demo:crystal --frame 3"), "0.9795");
}

static void
test_find (void)
{
  g_autoptr (JsonObject) found =
      cli_json (0, "find demo:three --set snr=9 --set min_pixels=1 --engine emulated,snr=3");
  JsonArray *spots = json_object_get_array_member (found, "spots");

  assert_keys (found, "engine algorithm settings strong_pixels strong_index_sum time_ms spots");
  g_assert_cmpint (json_object_get_int_member (found, "strong_index_sum"), ==, 5050 + 2526);
  g_assert_cmpint (
      json_object_get_int_member (json_object_get_object_member (found, "settings"), "waves"), ==,
      32);
  g_assert_cmpuint (json_array_get_length (spots), ==, 2);
  assert_keys (json_array_get_object_element (spots, 0), "x y intensity pixels max d_a");
  assert_contains (cli (0, "find demo:tall --set snr=3"), "2500600");
}

static void
test_compare (void)
{
  g_autoptr (JsonObject) same = cli_json (0, "compare demo:tall --set snr=3");
  g_autoptr (JsonObject) other =
      cli_json (1, "compare demo:tall --set snr=3 --b emulated,fault=raw-main-loop");

  assert_keys (
      same, "agree differing_pixels matched changed only_a only_b agreement_percent speedup a b");
  assert_keys (json_object_get_object_member (same, "b"), "engine spots strong_pixels time_ms");
  g_assert_cmpint (json_object_get_int_member (same, "matched"), ==, 3);
  g_assert_cmpint (json_object_get_int_member (other, "changed"), ==, 3);
  g_assert_cmpint (json_object_get_int_member (other, "differing_pixels"), ==, 72);
  assert_contains (cli (1, "compare demo:tall --set snr=3 --b emulated,fault=single-pass"),
                   "emulated on CPU, with fault single-pass");
}

static void
test_bench (void)
{
  g_autoptr (JsonObject) bench =
      cli_json (0, "bench demo:short --tile 200x300 --threads 1 --engine cpu --engine emulated");
  JsonObject *result =
      json_array_get_object_element (json_object_get_array_member (bench, "results"), 1);

  assert_keys (bench, "device cpu frame results");
  assert_keys (result, "engine algorithm threads threshold_ms total_ms floor_ms");
  g_assert_cmpint (json_object_get_int_member (result, "spots"), ==, 12);
}

static void
test_bench_stream (void)
{
  g_autoptr (JsonObject) bench =
      cli_json (0, "bench demo:short --tile 200x300 --stream --threads 2 --engine cpu");
  JsonObject *result =
      json_array_get_object_element (json_object_get_array_member (bench, "results"), 0);

  assert_keys (result, "frames_per_s chunk_bytes runs");
  g_assert_cmpint (json_object_get_int_member (result, "spots"), ==, 12);
}

static void
test_bench_operation (void)
{
  g_autoptr (JsonObject) bench =
      cli_json (0, "bench demo:short --tile 200x300 --algorithm bin --engine cpu");
  JsonArray *results = json_object_get_array_member (bench, "results");
  JsonObject *result = json_array_get_object_element (results, 0);

  g_assert_cmpuint (json_array_get_length (results), ==, 1);
  assert_keys (result, "engine work threads total_ms floor_ms");
  g_assert_cmpstr (json_object_get_string_member (result, "algorithm"), ==, "bin");
}

static void
test_bench_event (void)
{
  g_autoptr (JsonObject) bench = cli_json (0, "bench demo:event --engine cpu --threads 2");
  g_autoptr (JsonObject) found = cli_json (0, "find demo:event --engine cpu");
  JsonArray *results = json_object_get_array_member (bench, "results");
  const guint seeds = json_array_get_length (json_object_get_array_member (found, "seeds"));

  /* Seeding, then two fits of 3, 4 and 5 hits. */
  g_assert_cmpuint (json_array_get_length (results), ==, 7);
  g_assert_cmpuint (seeds, >, 0);
  g_assert_cmpint (json_object_get_int_member (json_array_get_object_element (results, 0), "seeds"),
                   ==, seeds);
}

static void
test_bench_read (void)
{
  g_autoptr (JsonObject) bench = cli_json (0, "bench --read demo:tall");

  assert_keys (json_object_get_object_member (bench, "read"), "frames open_ms read_ms memory_mb");
}

static void
test_errors (void)
{
  static const char *const cases[][2] = {
    { "", "command" },
    { "dance", "dance" },
    { "info", "FILE" },
    { "info /no/such.cbf", "/no/such.cbf: No such file" },
    { "info demo:three --frame 0", "count from 1" },
    { "info demo:three --frame 2", "no frame 2" },
    { "info demo:three --wat", "--wat" },
    { "find demo:three --set d_min=2", "demo:three: d_min needs" },
    { "find demo:three --engine cuda:999", "GPU" },
    { "compare demo:three --set snr=-1", "snr" },
    { "bench --tile 10", "--tile" },
    { "bench demo:three --tile 70000x2", "too large" },
  };

  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_contains (cli (2, cases[i][0]), cases[i][1]);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/cli/info", test_info);
  g_test_add_func ("/cli/find", test_find);
  g_test_add_func ("/cli/compare", test_compare);
  g_test_add_func ("/cli/bench", test_bench);
  g_test_add_func ("/cli/bench-event", test_bench_event);
  g_test_add_func ("/cli/bench-operation", test_bench_operation);
  g_test_add_func ("/cli/bench-read", test_bench_read);
  g_test_add_func ("/cli/bench-stream", test_bench_stream);
  g_test_add_func ("/cli/errors", test_errors);
  return g_test_run ();
}
