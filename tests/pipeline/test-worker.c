#include "pipeline/worker.h"
#include "support/support.h"

static char worked[8], finished[8];

static void
work (void *job, G_GNUC_UNUSED GCancellable *cancellable)
{
  g_strlcat (worked, job, sizeof worked);
}

static void
done (G_GNUC_UNUSED void *owner, void *job, bool is_overtaken)
{
  g_strlcat (finished, is_overtaken ? "-" : job, sizeof finished);
}

static ScWorker *
run_three (void (*give) (ScWorker *, ScJobClass, void *), ScJobClass klass)
{
  ScWorker *worker = sc_worker_new (NULL);

  *worked = *finished = '\0';
  for (const char *name = "abc"; *name != '\0'; name++)
    give (worker, klass, g_strndup (name, 1));
  g_assert_cmpstr (sc_worker_newest (worker), ==, "c");
  while (sc_worker_is_busy (worker) || sc_workers_owe_answers ())
    g_main_context_iteration (NULL, TRUE);
  return worker;
}

static void
test_newest_wins (void)
{
  g_object_unref (run_three (sc_worker_submit, (ScJobClass){ work, done, g_free, 0 }));
  g_assert_cmpstr (worked, ==, "ac");
  g_assert_cmpstr (finished, ==, "-c");
}

static void
test_queue_drops_nothing (void)
{
  g_object_unref (run_three (sc_worker_queue, (ScJobClass){ work, done, g_free, 0 }));
  g_assert_cmpstr (finished, ==, "abc");
}

static void
test_delay (void)
{
  g_autoptr (ScWorker) worker = run_three (sc_worker_submit, (ScJobClass){ work, NULL, g_free, 5 });

  g_assert_cmpstr (worked, ==, "c");
  g_assert_cmpstr (sc_worker_answer (worker), ==, "c");
  sc_worker_cancel (worker);
  g_assert_null (sc_worker_newest (worker));
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/worker/newest-wins", test_newest_wins);
  g_test_add_func ("/worker/queue-drops-nothing", test_queue_drops_nothing);
  g_test_add_func ("/worker/delay", test_delay);
  return g_test_run ();
}
