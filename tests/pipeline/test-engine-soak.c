/* Random requests to the threaded engine, without waiting for its answers. It is made for
 * ThreadSanitizer, which cannot follow GTK. */
#include "pipeline/scanner.h"
#include "support/soak.h"

static ScPipeline *pipeline;
static ScScanner *scanner;

static void
start (void)
{
  g_autoptr (ScSource) source = sc_source_new ();

  pipeline = sc_pipeline_new (source, (ScSide[]){ side_of ("cpu"), side_of (any_engine ()) });
  scanner = sc_scanner_new (source);
  sc_source_open (source, any_document (), 0);
}

/* Whatever they are in the middle of. */
static void
stop (void)
{
  sc_scanner_cancel (scanner);
  sc_source_stop_following (sc_pipeline_source (pipeline));
  g_object_add_weak_pointer (G_OBJECT (scanner), (void **) &scanner);
  g_object_add_weak_pointer (G_OBJECT (pipeline), (void **) &pipeline);
  g_object_unref (scanner);
  g_object_unref (pipeline);
  while (scanner != NULL || pipeline != NULL)
    g_main_context_iteration (NULL, TRUE);
}

static void
take_step (void)
{
  ScSource *source = sc_pipeline_source (pipeline);
  ScSide sides[] = { *sc_pipeline_side (pipeline, SC_SIDE_A),
                     *sc_pipeline_side (pipeline, SC_SIDE_B) };
  const uint32_t choice = below (20);
  uint32_t algorithms = 0;

  while (sc_algorithms[algorithms] != NULL)
    algorithms++;
  if (sides[0].algorithm->is_for_events != (sc_source_event (source) != NULL) || choice < 2)
    sc_side_set_algorithm (sides, sc_source_event (source) != NULL
                                      ? &sc_triplets_algorithm
                                      : sc_algorithms[below (algorithms)]);
  else if (choice < 7)
    change_any_setting (sides);
  else if (choice < 9)
    sc_side_set_engine (&sides[below (2)], any_engine (), NULL);
  else if (choice < 13)
    sc_source_seek (source, below (MAX (sc_source_count (source), 1)));
  else if (choice < 15)
    sc_source_open (source, any_document (), 0);
  else if (choice < 16)
    sc_source_prepare (
        source, &(ScPreparation){ below (SC_N_COMBINES), below (3), NULL, below (3), below (3) });
  else if (choice < 18)
    sc_scanner_start (scanner, sides, 1 + below (2));
  else if (choice < 19)
    sc_scanner_cancel (scanner);
  else if (sc_source_dataset (source) != NULL)
    sc_source_follow (source, NULL, NULL);
  sc_side_follow (&sides[SC_SIDE_B], sides);
  sc_pipeline_set_sides (pipeline, sides);
}

static void
test_soak (void)
{
  uint64_t checked = 0;

  for (uint32_t step = 0; soak_goes_on (step, 200); step++)
    {
      if (pipeline == NULL)
        start ();
      take_step ();
      for (uint32_t turns = below (12); turns > 0; turns--)
        {
          if (!g_main_context_iteration (NULL, FALSE))
            g_usleep (2000);
          assert_not_stale (pipeline, false);
        }
      while (step % 15 == 0 && sc_pipeline_is_busy (pipeline))
        g_main_context_iteration (NULL, TRUE);
      if (step % 15 == 0)
        checked += assert_up_to_date (pipeline);
      if (below (40) == 0)
        stop ();
    }
  if (pipeline != NULL)
    stop ();
  g_assert_cmpuint (checked, >, 0);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/soak/engine", test_soak);
  return g_test_run ();
}
