#include "run/image/bin.h"
#include "run/runner-pair.h"
#include "run/track/fitting.h"
#include "support/support.h"

/* The cpu engine, but one opening of it is broken for good, as a device can be. */
static int openings, broken_opening;

static void *
open_flaky (const char *argument, uint32_t threads, GError **error)
{
  openings++;
  return sc_cpu_engine.open (argument, threads, error);
}

static bool
execute_flaky (void *state, const ScWork *work, GError **error)
{
  return openings == broken_opening ? sc_fail (error, SC_ERROR_DEVICE, "device lost")
                                    : sc_cpu_engine.execute (state, work, error);
}

static ScSide
flaky_side (void)
{
  static ScEngine engine;
  ScSide side = side_of ("cpu");

  engine = sc_cpu_engine;
  engine.open = open_flaky;
  engine.execute = execute_flaky;
  side.engine = &engine;
  openings = 0;
  broken_opening = 1;
  return side;
}

static bool
try_work (ScRunner *runner, const ScSide *side, ScWorkKind kind)
{
  g_autoptr (ScFrame) frame = load ("demo:short", 0);
  g_autoptr (GArray) tracks = g_array_new (FALSE, FALSE, sizeof (ScTrack));
  g_auto (ScFits) fits = { 0 };
  double ms = 0;

  g_array_append_vals (tracks, &(ScTrack){ .field = 0.01, .n_hits = 3 }, 1);
  if (kind == SC_WORK_FIT)
    return sc_fit_tracks (runner, side, tracks, SC_FIT_RIEMANN, &fits, NULL);
  if (kind == SC_WORK_TIME_READ)
    return sc_runner_execute (runner, &(ScWork){ kind, .frame = frame, .ms = &ms }, NULL);

  g_autoptr (ScResult) result =
      kind == SC_WORK_FIND ? sc_runner_find (runner, side, frame, NULL) : NULL;
  g_autoptr (ScFrame) binned =
      kind == SC_WORK_IMAGE ? sc_frame_bin (runner, frame, 2, 2, NULL) : NULL;

  return (result != NULL && result->list.n_spots == 2) || (binned != NULL && binned->width == 50);
}

static void
test_reopens_after_failure (void)
{
  const ScWorkKind kinds[] = { SC_WORK_FIND, SC_WORK_TIME_READ, SC_WORK_IMAGE, SC_WORK_FIT };

  for (size_t i = 0; i < G_N_ELEMENTS (kinds); i++)
    {
      const ScSide side = flaky_side ();
      g_autoptr (ScRunner) runner = sc_runner_new (1);

      g_assert_true (sc_runner_use (runner, &side, NULL));
      g_assert_false (try_work (runner, &side, kinds[i]));
      g_assert_true (try_work (runner, &side, kinds[i]) && try_work (runner, &side, kinds[i]));
      g_assert_cmpint (openings, ==, 2);
    }
}

static void
test_pair_names_failed_side (void)
{
  g_autoptr (ScFrame) frame = load ("demo:short", 0);
  g_autoptr (ScRunnerPair) pair =
      sc_runner_pair_new ((ScSide[]){ side_of ("cpu"), flaky_side () }, 2, 1);
  g_autoptr (GError) error = NULL;
  ScResult *results[2] = { NULL, NULL };

  g_assert_false (sc_runner_pair_find (pair, frame, results, &error));
  g_assert_true (pair->last == SC_SIDE_B && results[SC_SIDE_B] == NULL);
  g_assert_cmpuint (results[SC_SIDE_A]->list.n_spots, ==, 2);
  sc_result_unref (results[SC_SIDE_A]);
}

static void
test_every_method_is_whole (void)
{
  g_autoptr (ScFrame) frame = load ("demo:powder", 0);
  bool is_used[SC_N_METHODS] = { false };

  for (const ScAlgorithm *const *algorithm = sc_algorithms; *algorithm != NULL; algorithm++)
    {
      g_autoptr (ScResult) result = find (frame, format ("cpu,algorithm=%s", (*algorithm)->name));
      const ScFindParams *params = &result->task.params;

      is_used[params->method] = true;
      g_assert_cmpuint (sc_methods[params->method].cases (params).count, >, 0);
      assert_contains (
          cli (0, format ("explain demo:powder --pixel 90,90 --algorithm %s", (*algorithm)->name)),
          "90");
    }
  g_assert_null (memchr (is_used, false, sizeof is_used));
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/runner/reopens-after-failure", test_reopens_after_failure);
  g_test_add_func ("/runner/pair-names-failed-side", test_pair_names_failed_side);
  g_test_add_func ("/runner/every-method-is-whole", test_every_method_is_whole);
  return g_test_run ();
}
