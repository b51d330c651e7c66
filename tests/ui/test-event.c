#include "support/files.h"
#include "ui/driver.h"

static void
test_differences (const void *engine)
{
  if (!engine_is_usable (engine))
    return;
  open_window ("demo:event", "cpu", engine);
  assert_contains (label_text ("verdict"), "agree");
  assert_contains (label_text ("a-outcome"), "seeds in");
  act ("pin");
  gtk_check_button_set_active (widget ("b-window-switch"), FALSE);
  settle ();
  assert_contains (label_text ("verdict"), "only in B");
  do
    act ("step-difference(1)");
  while (strstr (label_text ("seed-story"), "sliding window") == NULL
         && sc_selection_difference (models ()->selection) < 20);
  assert_contains (label_text ("seed-story"), "A lacks it: it passes every cut");
  assert_contains (label_text ("seed-figures"), "pT");

  /* The helix runs through the seed's points, and a click on one selects it again. */
  const ScEventScene scene = sc_models_event_scene (models ());
  const ScSeed seed = *scene.selected;
  const ScPoint top = sc_plane_place (scene.event, SC_PLANE_XY, &scene.event->points[seed.top]);

  g_assert_cmpint (count_colour (0x1a1a1a, on_canvas (top.x, top.y), 1), >, 0);
  g_assert_cmpuint (sc_event_scene_pick (&scene, SC_PLANE_XY, top, 0.01)->top, ==, seed.top);
  show_tab ("event-tabs", "fits");
  act ("fit::broken-line");
  assert_contains (label_text ("fits-text"), "tolerance of 1e-06: 0");
  assert_contains (label_text ("grid-summary"), "66 × 4 cells");
  act (format ("export-seeds-at::%s", scratch ("b.csv")));
  WAIT_FOR (g_file_test (scratch ("b.csv"), G_FILE_TEST_EXISTS));
  cli (0, format ("compare demo:event --set window=off --b file:%s", scratch ("b.csv")));
  act ("runs-b");
  assert_contains (label_text ("verdict"), "B is switched off");
  close_window ();
}

/* Each kind of document keeps its own settings, and a workspace reopens an event. */
static void
test_switching (void)
{
  const char *small = write_file (
      "small.txt",
      "lxyz 1 40 0 20 0.01 0.4\nlxyz 1 80 0.5 40 0.01 0.4\nlxyz 1 120 1.1 60 0.01 0.4\n", 77);

  open_window ("demo:three", "cpu,snr=3,min_pixels=1", "emulated,snr=3,min_pixels=1");
  act ("overrides");
  act ("project");
  g_assert_cmpuint (g_list_model_get_n_items (gtk_window_get_toplevels ()), ==, 3);
  act (format ("open-path::%s", small));
  g_assert_cmpuint (g_list_model_get_n_items (gtk_window_get_toplevels ()), ==, 1);
  assert_contains (label_text ("verdict"), "agree: 1 seed");
  type_into ("a-impact_max-entry", "0");
  assert_contains (label_text ("verdict"), "0 seeds");
  act (format ("save-workspace-at::%s", scratch ("event.json")));
  WAIT_FOR (g_file_test (scratch ("event.json"), G_FILE_TEST_EXISTS));
  act ("open-path::demo:three");
  assert_contains (label_text ("verdict"), "2 spots");
  g_assert_false (gtk_widget_get_visible (widget ("side-canvas")));
  act (format ("open-workspace-at::%s", scratch ("event.json")));
  WAIT_FOR (strstr (label_text ("verdict"), "0 seeds") != NULL);
  act (format ("open-path::%s", write_file ("bad.txt", "lxyz 1 2\n", 9)));
  assert_contains (label_text ("error"), "line 1");
  g_assert_cmpuint (sc_models_event_scene (models ()).event->count, ==, 3);
  close_window ();
}

static bool
fail_to_fit (void *state, const ScWork *work, GError **error)
{
  return work->kind == SC_WORK_FIT ? sc_fail (error, SC_ERROR_DEVICE, "device lost")
                                   : sc_cpu_engine.execute (state, work, error);
}

static void
test_failed_fit_is_shown (void)
{
  static ScEngine engine;

  engine = sc_cpu_engine;
  engine.execute = fail_to_fit;
  open_window ("demo:event", "cpu", "cpu");

  ScSide side = *sc_setup_current (models ()->setup);

  side.engine = &engine;
  sc_setup_set_side (models ()->setup, SC_SIDE_B, &side);
  settle ();
  sc_selection_select_seed (models ()->selection,
                            sc_models_event_scene (models ()).seedings[SC_SIDE_A]->seeds);
  settle ();
  assert_contains (label_text ("seed-story"), "side B failed: device lost");
  close_window ();
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  if (!driver_init ())
    return skip_without_display ("/event");
  waits_for_workers = true;
  add_for_engines ("/event/differences", KERNELS_ONLY, test_differences);
  g_test_add_func ("/event/switching", test_switching);
  g_test_add_func ("/event/failed-fit-is-shown", test_failed_fit_is_shown);
  return g_test_run ();
}
