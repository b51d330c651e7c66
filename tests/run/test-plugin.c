#include "analysis/explain/explain.h"
#include "pipeline/pipeline.h"
#include "support/files.h"

static const char *
built (const char *name)
{
  return g_test_get_filename (G_TEST_BUILT, name, NULL);
}

static void
test_example (const void *library)
{
  g_autoptr (ScFrame) frame = load ("demo:crystal", 0);

  if (strstr (library, "cuda") != NULL && !engine_is_usable ("cuda"))
    return;

  g_autoptr (ScResult) right = find (frame, "emulated");
  g_autoptr (ScResult) result = find (frame, format ("plugin:%s", built (library)));
  assert_same_result (right, result, library);
  g_assert_cmpuint (result->list.n_spots, >, 300);
  g_assert_true (sc_mask_equal (result->first, right->first));
  assert_contains (cli (0, format ("conform --engine 'plugin:%s'", built (library))), "17 of 17");
}

static void
test_misbehaviour (void)
{
  static const char *const cases[][2] = { { "waves=1", "crashed" },
                                          { "waves=2,timeout=0.3", "hung" },
                                          { "waves=3", "out of tea" },
                                          { "waves=4", "past its buffer: to strong[10000]" },
                                          { "waves=5", "past its buffer: to first_pass[10300]" },
                                          { "waves=6", "crashed" },
                                          { "waves=7", "past its buffer" } };
  g_autoptr (ScFrame) frame = load ("demo:short", 0);
  g_autoptr (ScRunner) runner = sc_runner_new (1);
  const ScSide sound = side_of (format ("plugin:%s", built ("libmisfit.so")));

  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      const ScSide side = side_of (format ("plugin:%s,%s", built ("libmisfit.so"), cases[i][0]));
      g_autoptr (GError) error = NULL;

      g_assert_null (sc_runner_find (runner, &side, frame, &error));
      assert_contains (error->message, cases[i][1]);
      assert_contains (error->message, "libmisfit.so");

      g_autoptr (ScResult) result = sc_runner_find (runner, &sound, frame, NULL);
      g_assert_cmpuint (result->strong_pixels, ==, 50);
    }
  assert_contains (cli (2, "find demo:short --engine plugin:/no/such.so"), "/no/such.so");
  assert_contains (
      cli (2, format ("conform --engine plugin:%s", write_file ("text.so", "text", 4))), "text.so");
}

static void
test_rebuilding_reruns (void)
{
  g_autoptr (GString) wrong = read_string (built ("libmisfit.so"));
  g_autoptr (GString) right = read_string (built ("../examples/libfinder.so"));
  g_autoptr (ScSource) source = sc_source_new ();
  g_autoptr (ScPipeline) pipeline = sc_pipeline_new (
      source, (ScSide[]){ side_of ("cpu,snr=3"),
                          side_of (format ("plugin:%s,snr=3", write_string ("mine.so", wrong))) });

  sc_source_open (source, "demo:tall", 0);
  while (sc_pipeline_is_busy (pipeline))
    g_main_context_iteration (NULL, TRUE);
  g_assert_false (sc_pipeline_comparison (pipeline)->agree);
  write_string ("mine.so", right);
  while (sc_pipeline_comparison (pipeline) == NULL || !sc_pipeline_comparison (pipeline)->agree)
    g_main_context_iteration (NULL, TRUE);
  g_assert_cmpuint (sc_pipeline_comparison (pipeline)->counts[SC_MATCH_SAME], ==, 3);
}

static void
test_version_1 (void)
{
  g_autoptr (ScFrame) frame = load ("demo:short", 0);
  g_autoptr (ScResult) result = find (frame, format ("plugin:%s", built ("libfirst.so")));

  g_assert_cmpuint (result->strong_pixels, ==, 50);
  g_assert_cmpuint (result->partition.waves, ==, 5);
}

static void
test_version_2 (void)
{
  g_autoptr (ScFrame) frame = load ("demo:short", 0);
  const ScSide side =
      side_of (format ("plugin:%s,options=%s", built ("libmisfit.so"), scratch ("steps")));
  ScRunner *runner = sc_runner_new (1);
  g_autoptr (ScResult) first = sc_runner_find (runner, &side, frame, NULL);
  g_autoptr (ScResult) second = sc_runner_find (runner, &side, frame, NULL);

  sc_runner_free (runner);

  g_autoptr (GString) steps = read_string (scratch ("steps"));
  g_autoptr (ScExplanation) explanation = sc_explain (second, 40, 30, NULL);

  g_assert_cmpstr (steps->str, ==, "up\nfind\nfind\ndown\n");
  g_assert_cmpfloat (first->threshold_ms, ==, 1234);
  g_assert_cmpuint (sc_partition_rows (first->partition), ==, 16);
  g_assert_cmpuint (first->partition.waves, ==, 7);
  g_assert_cmpint (explanation->kernel[0].around.n, ==, 40);
  g_assert_cmpstr (explanation->differing_sum, ==, "n");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_data_func ("/plugin/example/c", "../examples/libfinder.so", test_example);
  g_test_add_data_func ("/plugin/example/cuda", "../examples/libfinder-cuda.so", test_example);
  g_test_add_func ("/plugin/misbehaviour", test_misbehaviour);
  g_test_add_func ("/plugin/rebuilding-reruns", test_rebuilding_reruns);
  g_test_add_func ("/plugin/version-1", test_version_1);
  g_test_add_func ("/plugin/version-2", test_version_2);
  return g_test_run ();
}
