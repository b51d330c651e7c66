#include "pipeline/pipeline.h"
#include "support/hdf5-files.h"

static int results_seen;

/* A verdict must only ever be about what is asked for now. */
static void
check_consistent (ScPipeline *pipeline)
{
  const ScComparison *comparison = sc_pipeline_comparison (pipeline);
  static const ScResult *last;

  for (int id = 0; comparison != NULL && id < SC_N_SIDES; id++)
    {
      g_assert_true (
          sc_side_equal (&comparison->results[id]->side, sc_pipeline_side (pipeline, id)));
      g_assert_true (comparison->results[id]->frame
                     == sc_source_picture (sc_pipeline_source (pipeline))->frame);
    }
  results_seen += sc_pipeline_result (pipeline, SC_SIDE_A) != last;
  last = sc_pipeline_result (pipeline, SC_SIDE_A);
}

static void
settle (ScPipeline *pipeline)
{
  while (sc_pipeline_is_busy (pipeline))
    g_main_context_iteration (NULL, TRUE);
}

static ScPipeline *
start (const char *path)
{
  g_autoptr (ScSource) source = sc_source_new ();
  ScPipeline *pipeline =
      sc_pipeline_new (source, (ScSide[]){ side_of ("cpu"), side_of ("emulated") });

  g_signal_connect (pipeline, "changed", G_CALLBACK (check_consistent), NULL);
  sc_source_open (source, path, 0);
  settle (pipeline);
  return pipeline;
}

static void
set_snr (ScPipeline *pipeline, int snr)
{
  sc_pipeline_set_sides (pipeline, (ScSide[]){ side_of (format ("cpu,snr=%d", snr)),
                                               side_of (format ("emulated,snr=%d", snr)) });
}

static void
test_newest_wins (void)
{
  g_autoptr (ScPipeline) pipeline = start ("demo:crystal");

  results_seen = 0;
  for (int snr = 30; snr >= 5; snr--)
    set_snr (pipeline, snr);
  g_assert_null (sc_pipeline_comparison (pipeline));
  settle (pipeline);
  g_assert_cmpint (results_seen, ==, 2);
  g_assert_true (sc_pipeline_comparison (pipeline)->agree);
  g_assert_cmpuint (sc_pipeline_comparison (pipeline)->counts[SC_MATCH_SAME], >, 100);
}

static void
test_random_requests (void)
{
  g_autoptr (ScPipeline) pipeline = start (write_dectris ("walk", 2, 5));
  ScRandom random = sc_random_new (1, 1);

  for (int step = 0; step < 400; step++)
    {
      if (sc_random_below (&random, 2))
        set_snr (pipeline, sc_random_below (&random, 3));
      else
        sc_source_seek (sc_pipeline_source (pipeline), sc_random_below (&random, 10));
      for (uint32_t turns = sc_random_below (&random, 5);
           turns > 0 && sc_pipeline_is_busy (pipeline); turns--)
        g_main_context_iteration (NULL, TRUE);
    }
  sc_source_seek (sc_pipeline_source (pipeline), 7);
  settle (pipeline);
  assert_pattern (sc_pipeline_comparison (pipeline)->results[SC_SIDE_B]->frame, 7, 50, 30);
}

static void
keep_message (G_GNUC_UNUSED ScSource *source, const char *message, const char **kept)
{
  *kept = g_intern_string (message);
}

static void
test_failures (void)
{
  const char *path = write_dectris ("holes", 3, 1);
  const char *message = NULL;

  remove (scratch ("holes_data_000002.h5"));

  g_autoptr (ScPipeline) pipeline = start (path);
  ScSource *source = sc_pipeline_source (pipeline);
  g_signal_connect (source, "failed", G_CALLBACK (keep_message), &message);
  sc_source_seek (source, 1);
  settle (pipeline);
  assert_contains (message, "holes_data_000002.h5");
  g_assert_cmpuint (sc_source_index (source), ==, 0);
  g_assert_cmpuint (sc_source_wanted_index (source), ==, 1);
  g_assert_nonnull (sc_pipeline_comparison (pipeline));

  sc_pipeline_set_sides (pipeline, (ScSide[]){ side_of ("cpu"), side_of ("cuda:999") });
  settle (pipeline);
  g_assert_nonnull (sc_pipeline_result (pipeline, SC_SIDE_A));
  assert_contains (sc_pipeline_failure (pipeline, SC_SIDE_B), "GPU");
  g_assert_null (sc_pipeline_comparison (pipeline));
  set_snr (pipeline, 4);
  settle (pipeline);
  g_assert_nonnull (sc_pipeline_comparison (pipeline));
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/pipeline/newest-wins", test_newest_wins);
  g_test_add_func ("/pipeline/random-requests", test_random_requests);
  g_test_add_func ("/pipeline/failures", test_failures);
  return g_test_run ();
}
