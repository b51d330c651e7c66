/* A shift at the beamline in the real window: scanning, masking, measuring, keeping and being
 * steered. */
#include "files/files.h"
#include "render/rings.h"
#include "support/hdf5-files.h"
#include "ui/driver.h"
#include "window/remote.h"

static ScSource *
source (void)
{
  return models ()->source;
}

static void
test_scan (void)
{
  open_window (write_spotted_series ("run", 20), "cpu", "emulated,count_threshold=99");
  scan ("toggle-scan");
  act ("page::scan");
  g_assert_cmpstr (label_text ("scan-summary"), ==, "4 hits in 20 (20.0%) · A and B agree");
  act ("step-hit(1)");
  act ("step-hit(1)");
  g_assert_cmpuint (sc_source_index (source ()), ==, 8);
  gtk_spin_button_set_value (widget ("hit-spots"), 14);
  assert_contains (label_text ("scan-summary"), "2 hits in 20 (10.0%)");
  sc_setup_parse_sides (models ()->setup, "cpu", "emulated,count_threshold=101");
  assert_contains (label_text ("scan-summary"), "Out of date");
  scan ("toggle-scan");
  assert_contains (label_text ("scan-summary"), "A and B differ on 15");
  act ("step-disagreement(1)");
  g_assert_cmpuint (sc_source_index (source ()), ==, 10);
  act ("best-frame");
  g_assert_cmpuint (sc_source_index (source ()), ==, 3);
  act_on ("save-scan", scratch ("window.h5"));
  WAIT_FOR (g_file_test (scratch ("window.h5"), G_FILE_TEST_EXISTS));
  act ("open-path('demo:three')");
  g_assert_null (sc_scanner_scan (sc_playback_scanner (models ()->playback)));
  scan (format ("load-scan-at('%s')", scratch ("window.h5")));
  assert_contains (label_text ("error"), "open those first");
  act (format ("open-path('%s')", scratch ("run_0002.cbf")));
  scan (format ("load-scan-at('%s')", scratch ("window.h5")));
  g_assert_true (g_str_has_prefix (label_text ("scan-summary"), "2 hits in 20"));
  if (xdotool (
          format ("%s click 1",
                  move_to ("scan-strip", gtk_widget_get_width (widget ("scan-strip")) - 5, 10))))
    {
      g_assert_cmpuint (sc_source_index (source ()), ==, 19);
      g_object_set (models ()->playback, "grid-columns", 5, "grid-snakes", TRUE, NULL);
      settle ();
      xdotool (
          format ("%s click 1",
                  move_to ("scan-plot", 60, gtk_widget_get_height (widget ("scan-plot")) * 0.37)));
      g_assert_cmpuint (sc_source_index (source ()), ==, 9);
    }
  close_window ();
}

static void
test_cancel_and_close_in_mid_scan (void)
{
  /* So many that no machine gets through them before the scan is stopped. */
  const uint32_t frames = 200 * MIN (g_get_num_processors (), 49);
  g_autoptr (ScFrame) frame = load ("demo:crystal", 0);

  open_window (write_repeated_series ("long", frame, (int) frames), "cpu", "emulated");

  act ("page::scan");
  g_autoptr (ScScanner) scanner = g_object_ref (sc_playback_scanner (models ()->playback));

  sc_playback_scan (models ()->playback, 2);
  WAIT_FOR (sc_scanner_progress (scanner).finished > 0);
  scan ("toggle-scan");
  assert_contains (label_text ("scan-summary"), "Unfinished");

  const uint32_t done = sc_scan_tally (sc_scanner_scan (scanner), 0).done;

  sc_playback_scan (models ()->playback, 2);
  WAIT_FOR (sc_scanner_scan (scanner) != NULL);
  g_assert_cmpuint (sc_scan_tally (sc_scanner_scan (scanner), 0).done, >=, done);
  close_window ();
  WAIT_FOR (!sc_scanner_is_busy (scanner));
  g_assert_cmpuint (sc_scan_tally (sc_scanner_scan (scanner), 0).done, <, frames);
}

static void
test_play_and_sum (void)
{
  open_window (write_spotted_series ("play", 6), "cpu", "emulated");
  g_object_set (models ()->playback, "play-rate", 100, "playing", TRUE, NULL);
  WAIT_FOR (sc_source_index (source ()) >= 4);
  g_object_set (models ()->playback, "playing", FALSE, NULL);
  act ("step-frame(-10)");
  gtk_spin_button_set_value (widget ("combined-frames"), 4);
  settle ();
  g_assert_cmpint (PIXEL (sc_source_picture (source ())->frame, 6, 6), ==, 300);
  assert_contains (label_text ("verdict"), "agree: 15 spots");
  act ("combine::max");
  g_assert_cmpint (PIXEL (sc_source_picture (source ())->frame, 6, 6), ==, 100);
  close_window ();
}

static void
test_drawing (void)
{
  static const double corners[][2] = { { 1, 24 }, { 23, 24 }, { 12, 45 }, { 1, 24 } };

  open_window (write_spotted_series ("draw", 4), "cpu", "emulated");
  act ("step-frame(3)");
  act ("tool::rectangle");
  if (drag (2, 2, 22, 10))
    {
      assert_contains (label_text ("verdict"), "agree: 13 spots");
      act ("tool::circle");
      drag (54, 17, 58, 17);
      assert_contains (label_text ("verdict"), "agree: 12 spots");
      act ("tool::polygon");
      for (size_t i = 0; i < G_N_ELEMENTS (corners); i++)
        xdotool (format ("%s click 1", at (corners[i][0], corners[i][1])));
      assert_contains (label_text ("verdict"), "agree: 10 spots");
      act ("tool::band");
      drag (30, 20, 30, 14);
      g_assert_cmpuint (sc_shapes_count (sc_setup_shapes (models ()->setup)), ==, 4);
      g_assert_cmpint (PIXEL (sc_source_picture (source ())->frame, 34, 20), ==, SC_MASKED);
      act ("undo");
      act ("undo");
      assert_contains (label_text ("verdict"), "agree: 12 spots");
      act ("redo");
      g_signal_emit_by_name (widget ("remove-shape"), "clicked");
      settle ();
      assert_contains (label_text ("verdict"), "agree: 12 spots");
    }
  close_window ();
}

static void
test_measuring (void)
{
  open_window (write_spotted_series ("measure", 4), "cpu", "emulated");
  act ("step-frame(3)");
  act ("tool::line");
  if (drag (1, 17, 62, 17))
    {
      WAIT_FOR (strstr (label_text ("measured"), "Peaks: 5, repeating every 12.00 px") != NULL);
      assert_contains (label_text ("measured"), "Lattice spacing: 118.");
      act ("tool::area");
      drag (6, 6, 7, 7);
      WAIT_FOR (strstr (label_text ("measured"), "201") != NULL);
      act ("tool::geometry");
      drag (30, 20, 33, 22);
      g_assert_cmpfloat_with_epsilon (sc_source_picture (source ())->frame->geometry.beam_x_px,
                                      33.5, 0.15);
      assert_contains (label_text ("readout"), "beam 33.");
      sc_display_set_rings (
          models ()->display,
          (ScRings){ 1,
                     { sc_geometry_resolution (sc_models_scene (models ()).geometry, 43, 22) } });
      drag (43, 22, 53, 22);
      g_assert_cmpfloat_with_epsilon (sc_models_scene (models ()).rings.d[0],
                                      0.9795 * 250 / 0.172 / 20, 1);
    }
  close_window ();
}

static void
type_shape (const char *numbers)
{
  act ("page::mask");
  type_into ("shape-numbers", numbers);
}

static guint
count_windows (void)
{
  return g_list_model_get_n_items (gtk_window_get_toplevels ());
}

static void
test_keeping (void)
{
  const char *sample = g_test_get_filename (G_TEST_DIST, "samples", "workspace-v1.json", NULL);
  const guint others = count_windows ();

  open_window ("demo:three", "cpu", "emulated");
  type_shape ("1 1 5 5");
  act_on ("open-workspace", sample);
  WAIT_FOR (count_windows () == others + 2);
  g_assert_true (sc_editor_is_unsaved (models ()->editor));
  answer ("risky");
  WAIT_FOR (sc_source_index (source ()) == 6);
  settle ();
  g_assert_cmpfloat (sc_canvas_viewport (sc_shell_canvas (window)).zoom, ==, 2.5);
  g_assert_cmpint (PIXEL (sc_source_picture (source ())->frame, 737, 810), ==, SC_MASKED);
  act ("page::scan");
  g_assert_cmpfloat (gtk_spin_button_get_value (widget ("hit-spots")), ==, 25);
  act_on ("save-workspace", scratch ("kept.json"));
  act_on ("export-picture", scratch ("kept.svg"));
  WAIT_FOR (g_file_test (scratch ("kept.svg"), G_FILE_TEST_EXISTS));

  g_autoptr (ScWorkspace) loaded = sc_workspace_load (sample, NULL);

  sc_workspace_save (loaded, scratch ("direct.json"), NULL);
  g_assert_cmpstr (read_text (scratch ("kept.json")), ==, read_text (scratch ("direct.json")));
  type_shape ("1 1 5 5");
  act_on ("export-mask-dials", scratch ("kept.phil"));
  WAIT_FOR (g_file_test (scratch ("kept.phil"), G_FILE_TEST_EXISTS));
  settle ();
  g_assert_true (sc_editor_is_unsaved (models ()->editor));
  act_on ("save-mask", scratch ("kept-mask.json"));
  WAIT_FOR (!sc_editor_is_unsaved (models ()->editor));
  close_window ();
}

static const ScSide *
side_b (void)
{
  return sc_setup_side (models ()->setup, SC_SIDE_B);
}

static void
test_case_of_a_plugin (void)
{
  const char *plugin = g_test_get_filename (G_TEST_BUILT, "..", "examples", "libfinder.so", NULL);
  const char *path = scratch ("plugin.h5");

  cli (0, format ("shrink demo:tall --set snr=3 --a emulated,fault=raw-main-loop --b "
                  "'plugin:%s,waves=16' -o %s",
                  plugin, path));
  open_window ("demo:three", "cpu", "emulated");
  act (format ("open-path::%s", path));
  answer ("cancel");
  g_assert_false (side_b ()->engine->is_foreign);
  g_assert_cmpfloat (sc_settings_get (&side_b ()->settings, "snr"), ==, 3);
  g_assert_cmpfloat (sc_settings_get (&side_b ()->settings, "waves"), ==, 16);

  act ("open-path::demo:three");
  act (format ("open-path::%s", path));
  answer ("risky");
  settle ();
  assert_contains (label_text ("verdict"), "plugin differ");

  /* Side A still explains a pixel when B has failed. */
  sc_setup_parse_sides (models ()->setup, "cpu", "plugin:/nonexistent.so");
  settle ();
  sc_canvas_point (sc_shell_canvas (window), on_canvas (1, 1));
  sc_canvas_inspect (sc_shell_canvas (window), true);
  WAIT_FOR (strstr (label_text ("explanation"), "Pass 1") != NULL);
  close_window ();
}

static void
test_demo_faults_end (void)
{
  open_window ("demo:three", "cpu", "emulated");
  act ("show-disagreement");
  g_assert_cmpuint (sc_side_faults (side_b ()), !=, 0);
  act (format ("open-path::%s", write_spotted_series ("own", 2)));
  g_assert_cmpuint (sc_side_faults (side_b ()), ==, 0);

  type_shape ("1 1 5 5");
  act ("export-settings");
  assert_contains (label_text ("export-notes"), "mask is not in this file");
  gtk_window_destroy (GTK_WINDOW (gtk_widget_get_root (widget ("export-notes"))));
  close_window ();
}

/* The client is another process, as a beamline's script would be. */
static void
send_lines (ScListener *listener, const char *lines)
{
  g_autoptr (GSubprocess) client = g_subprocess_new (
      G_SUBPROCESS_FLAGS_NONE, NULL, "bash", "-c",
      format ("printf %%s \"$0\" >/dev/tcp/127.0.0.1/%u", sc_listener_port (listener)), lines,
      NULL);

  g_assert_true (g_subprocess_wait_check (client, NULL, NULL));
}

static void
test_remote (void)
{
  g_autoptr (ScListener) listener = sc_listener_new (0, NULL);

  open_window ("demo:three", "cpu", "emulated");
  sc_window_obey (window, listener);
  send_lines (
      listener,
      format (
          "load_image %s\nslab 5\ncontrast_max 77\ncontrast_min 3\ndefine_type 0 color magenta "
          "radius 3\nload_spots 1\n20.5 10.5 0\nend_of_pack\nsave_image %s\nraise_window Image\n",
          write_dectris ("remote", 3, 3), scratch ("never.jpg")));
  WAIT_FOR (sc_source_index (source ()) == 4 && sc_models_scene (models ()).sent_marks != NULL);
  settle ();
  assert_pattern (sc_source_picture (source ())->frame, 4, 50, 30);
  g_assert_true (sc_models_scene (models ()).contrast.low == 3
                 && sc_models_scene (models ()).contrast.high == 77);
  g_assert_cmpint (count_colour (0xe000e0, on_canvas (20, 10), 70), >, 0);
  send_lines (listener, "stride 2\nincrement_slabs\nincrement_files\nslabs 2\n");
  WAIT_FOR (sc_source_picture (source ())->frame->combined == 2);
  g_assert_cmpuint (sc_source_index (source ()), ==, 4);
  send_lines (listener, "slab 7\nslabs 3\n");
  WAIT_FOR (sc_source_picture (source ())->frame->combined == 3
            && sc_source_index (source ()) == 6);
  g_assert_null (sc_models_scene (models ()).sent_marks);
  send_lines (listener, "load_image /nowhere/at/all.cbf\n");
  WAIT_FOR (strstr (label_text ("error"), "/nowhere/at/all.cbf") != NULL);
  g_assert_false (g_file_test (scratch ("never.jpg"), G_FILE_TEST_EXISTS));
  close_window ();
}

static void
test_following (void)
{
  open_window (write_spotted_series ("live", 3), "cpu", "emulated");
  act ("following");
  act ("page::scan");
  write_spotted_series ("live", 9);
  WAIT_FOR (strstr (label_text ("scan-summary"), "2 hits in 9") != NULL);
  g_assert_cmpuint (sc_source_index (source ()), ==, 8);
  close_window ();
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  if (!driver_init ())
    return skip_without_display ("/shift");
  g_test_add_func ("/shift/scan", test_scan);
  g_test_add_func ("/shift/cancel-and-close-in-mid-scan", test_cancel_and_close_in_mid_scan);
  g_test_add_func ("/shift/play-and-sum", test_play_and_sum);
  g_test_add_func ("/shift/drawing", test_drawing);
  g_test_add_func ("/shift/measuring", test_measuring);
  g_test_add_func ("/shift/keeping", test_keeping);
  g_test_add_func ("/shift/case-of-a-plugin", test_case_of_a_plugin);
  g_test_add_func ("/shift/demo-faults-end", test_demo_faults_end);
  g_test_add_func ("/shift/remote", test_remote);
  g_test_add_func ("/shift/following", test_following);
  return g_test_run ();
}
