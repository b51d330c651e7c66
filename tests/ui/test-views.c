/* The paths that users take through the three views. */
#include "exchange/mask-file.h"
#include "files/files.h"
#include "support/files.h"
#include "ui/driver.h"

static double
setting (const char *name)
{
  return sc_settings_get (&sc_setup_current (models ()->setup)->settings, name);
}

static void
open_in (const char *view, const char *path)
{
  open_window (path, "cpu", "emulated");
  act (format ("view::%s", view));
  settle_survey ();
}

static void
assert_in_sight (const char *name)
{
  graphene_rect_t box, sidebar;

  g_assert_true (gtk_widget_get_mapped (widget (name)));
  g_assert_true (gtk_widget_compute_bounds (widget (name), GTK_WIDGET (window), &box));
  g_assert_true (gtk_widget_compute_bounds (
      gtk_widget_get_ancestor (widget (name), GTK_TYPE_SCROLLED_WINDOW) ?: GTK_WIDGET (window),
      GTK_WIDGET (window), &sidebar));
  g_assert_true (graphene_rect_contains_rect (&sidebar, &box));
}

static void
test_laptop (void)
{
  static const char *const needed[][4] = {
    { "view::inspect", "frame-summary", "cut-out", "resolution" },
    { "view::tune", "a-snr-slider", "a-more", "trial-figures" },
    { "view::compare", "a-snr-slider", "a-more", "b-engine" },
    { "tool::circle", "mask-tools", "hot-pixels", "shape-numbers" },
    { "page::scan", "scan-plot", "grid-columns", "hits" }
  };

  open_window (write_spotted_series ("laptop", 20), "cpu", "emulated");
  sc_window_set_sizes (SC_WINDOW (window), 1280, 720, 0);
  WAIT_FOR (gtk_widget_get_height (GTK_WIDGET (window)) <= 720);
  scan ("scan(1)");
  act ("pin");
  act ("linked");
  for (size_t i = 0; i < G_N_ELEMENTS (needed); i++)
    {
      act (needed[i][0]);
      settle_survey ();
      g_assert_cmpint (gtk_widget_get_width (GTK_WIDGET (window)), <=, 1280);
      g_assert_cmpint (gtk_widget_get_height (GTK_WIDGET (window)), <=, 720);
      g_assert_cmpfloat (gtk_widget_get_width (widget ("canvas"))
                             * gtk_widget_get_height (widget ("canvas")),
                         >=, 0.55 * 1280 * 720);
      for (size_t name = 1; name < 4; name++)
        assert_in_sight (needed[i][name]);
    }
  close_window ();
}

static void
test_inspect (void)
{
  open_in ("inspect", "demo:crystal");
  g_assert_true (
      g_regex_match_simple ("^[0-9,]+ spots · [12]\\.[0-9]+ Å · no ice · [0-9]+ overloaded spots?$",
                            label_text ("frame-summary"), 0, 0));
  g_assert_null (sc_pipeline_result (models ()->pipeline, SC_SIDE_B));
  g_assert_false (sc_pipeline_runs_b (models ()->pipeline));
  g_assert_true (sc_models_result (models ())->side.engine != &sc_emulated_engine);
  act ("open-path::demo:powder");
  settle_survey ();
  assert_contains (label_text ("frame-summary"), "sharp rings");
  close_window ();
}

static void
test_split_and_overloaded_spots (void)
{
  g_autoptr (ScFrame) frame = noisy_frame (80, 60, 3, 0);
  gboolean is_taken = FALSE;

  for (int i = 0; i < 5; i++)
    {
      PIXEL (frame, 38 + i, 20) = (int[]){ 300, 900, 200, 800, 300 }[i];
      PIXEL (frame, 38 + i, 45) = (int[]){ 200, 500, 2000000, 500, 200 }[i];
    }

  g_autoptr (GString) cbf = make_cbf (frame, PILATUS_HEADER);

  open_in ("inspect", write_string ("split.cbf", cbf));
  assert_contains (label_text ("frame-summary"), "1 overloaded spot");
  g_signal_emit_by_name (widget ("frame-summary"), "activate-link", "overloads", &is_taken);
  g_assert_cmpfloat (sc_selection_place (models ()->selection).y, ==, 45);
  act ("zoom-fit");
  if (xdotool (format ("%s click 1", at (40, 20.8))))
    {
      g_assert_cmpstr (label_text ("spot-title"), ==, "Selected spot");
      assert_contains (label_text ("spot-peaks"), "2 peaks, 2.0 px apart");
      assert_contains (label_text ("spot-figures"), "2,500");
      keys ("Escape");
      g_assert_true (isnan (sc_selection_place (models ()->selection).x));
    }
  close_window ();
}

static void
test_quiet_check (void)
{
  open_in ("inspect", "demo:tall");
  g_assert_false (gtk_widget_get_visible (widget ("doubt")));
  sc_pipeline_set_roles (
      models ()->pipeline,
      (ScSide[]){ side_of ("emulated,snr=3,fault=raw-main-loop"), side_of ("cpu") }, SC_B_OFF);
  WAIT_FOR (gtk_widget_get_visible (widget ("doubt")));
  act ("view::compare");
  g_assert_false (gtk_widget_get_visible (widget ("doubt")));
  close_window ();
}

static void
test_tune (void)
{
  open_in ("tune", write_spotted_series ("tune", 9));
  act ("step-frame(3)");
  assert_contains (label_text ("trial-summary"), "15 spots");
  type_into ("a-min_pixels-entry", "3");
  settle_survey ();
  assert_contains (label_text ("trial-summary"), "+0 −15");
  WAIT_FOR (g_str_has_prefix (label_text ("baseline-figures"), "15\n"));
  show_tab ("tune-tabs", "gallery");
  g_assert_true (gtk_toggle_button_get_active (widget ("lost")));
  assert_contains (gtk_widget_get_tooltip_text (
                       GTK_WIDGET (gtk_flow_box_get_child_at_index (widget ("gallery"), 0))),
                   "too small");

  /* A scan's hits are the trial's. */
  scan ("toggle-scan");
  g_assert_cmpstr (gtk_button_get_label (widget ("hits")), ==, "0 hits");
  press ("a-min_pixels-reset");
  g_assert_null (sc_setup_baseline (models ()->setup));
  type_into ("a-snr-entry", "7");
  act ("revert");
  g_assert_cmpfloat (setting ("snr"), !=, 7);
  act ("undo");
  act ("keep");
  g_assert_cmpfloat (setting ("snr"), ==, 7);
  g_assert_false (sc_pipeline_runs_b (models ()->pipeline));
  act ("view::compare");
  g_assert_cmpfloat (
      sc_settings_get (&sc_pipeline_side (models ()->pipeline, SC_SIDE_B)->settings, "snr"), ==, 7);
  close_window ();
}

static void
test_keys_after_slider (void)
{
  open_in ("tune", write_spotted_series ("keys", 9));

  const int width = gtk_widget_get_width (widget ("a-snr-slider"));
  const double first = setting ("snr");

  if (xdotool (format ("%s mousedown 1", move_to ("a-snr-slider", width * 0.6, 2))))
    {
      /* A drag with a pause is one step. */
      g_usleep (1100000);
      xdotool (format ("%s mouseup 1", move_to ("a-snr-slider", width * 0.8, 2)));

      const double moved = setting ("snr");

      g_assert_cmpfloat (moved, !=, first);
      keys ("Page_Down");
      g_assert_cmpuint (sc_source_index (models ()->source), ==, 1);
      keys ("End");
      g_assert_cmpuint (sc_source_index (models ()->source), ==, 8);
      xdotool ("click 4 click 4");
      g_assert_cmpfloat (setting ("snr"), ==, moved);
      keys ("ctrl+z");
      g_assert_cmpfloat (setting ("snr"), ==, first);
      xdotool (format ("%s click 1", move_to ("tune-tabs", 10, -15)));
      keys ("space");
      g_assert_true (sc_playback_is_playing (models ()->playback));
      g_object_set (models ()->playback, "playing", FALSE, "combined-frames", 3, NULL);
      keys ("Home Page_Down");
      g_assert_cmpuint (sc_source_index (models ()->source), ==, 3);
    }
  close_window ();
}

static void
test_export_for_dials (void)
{
  const char *series = write_spotted_series ("dials", 4);

  open_in ("tune", series);
  act ("step-frame(3)");
  act ("page::mask");
  type_into ("shape-numbers", "2 2 22 10");
  act ("export-settings");
  choose ("export-target", "DIALS (.phil)");
  assert_contains (label_text ("export-notes"), "Choose “DIALS (extended)”");
  press ("choose-finder");
  sc_settings_sheet_save (widget ("settings-sheet"), scratch ("both.phil"));
  act ("page::view");
  assert_contains (read_text (scratch ("both.phil")), "algorithm = dispersion_extended");
  assert_contains (read_text (scratch ("both.phil")), "rectangle = 2");
  assert_contains (gtk_label_get_text (GTK_LABEL (gtk_widget_get_first_child (
                       gtk_widget_get_parent (widget ("a-min_spot_size-entry"))))),
                   "auto = 3");

  g_autoptr (JsonObject) found =
      cli_json (0, format ("find %s --frame 4 --settings %s", series, scratch ("both.phil")));

  g_assert_cmpint (json_object_get_int_member (found, "strong_pixels"), ==,
                   sc_models_result (models ())->strong_pixels);
  g_assert_cmpint (sc_models_result (models ())->strong_pixels, >, 0);
  close_window ();
}

static const double *
first_shape (void)
{
  return sc_shapes_get (sc_setup_shapes (models ()->setup), 0).numbers;
}

static void
test_mask (void)
{
  open_in ("inspect", write_spotted_series ("mask", 2));
  act ("tool::circle");
  g_assert_false (gtk_toggle_button_get_active (
      GTK_TOGGLE_BUTTON (gtk_widget_get_first_child (widget ("frame-tools")))));
  if (drag (30, 20, 36, 20))
    {
      drag (30, 22, 40, 25);
      g_assert_true (first_shape ()[0] == 40 && first_shape ()[1] == 23 && first_shape ()[2] == 6);
      act ("tool::select");
      drag (46, 23, 49, 23);
      g_assert_cmpfloat (first_shape ()[2], ==, 9);
      act ("undo");
      g_assert_cmpfloat (first_shape ()[2], ==, 6);
      for (const char *const *name = (const char *[]){ "stop.h5", "stop.tif", NULL }; *name != NULL;
           name++)
        {
          g_autoptr (ScShapes) loaded = NULL;

          act_on ("export-mask-image", scratch (*name));
          g_assert_true (sc_mask_load (scratch (*name), &loaded, NULL));

          g_autoptr (ScMask) got =
              sc_shapes_cover (loaded, sc_source_picture (models ()->source)->frame, NULL);

          g_assert_true (sc_mask_equal (got, sc_source_picture (models ()->source)->covered));
        }
      keys ("Delete");
      g_assert_null (sc_setup_shapes (models ()->setup));
      keys ("ctrl+z");

      /* Undo takes a corner off an unfinished polygon, and leaves the circle. */
      act ("tool::polygon");
      xdotool (format ("%s click 1", at (10, 5)));
      xdotool (format ("%s click 1", at (20, 5)));
      keys ("ctrl+z");
      g_assert_cmpuint (sc_models_scene (models ()).draft.count, ==, 4);
      g_assert_cmpuint (sc_shapes_count (sc_setup_shapes (models ()->setup)), ==, 1);
    }
  close_window ();
}

static void
test_grid (void)
{
  open_in ("inspect", write_spotted_series ("grid", 20));
  scan ("toggle-scan");
  gtk_spin_button_set_value (widget ("grid-columns"), 5);

  GtkSingleSelection *rows = GTK_SINGLE_SELECTION (gtk_column_view_get_model (widget ("ranking")));

  WAIT_FOR (g_list_model_get_n_items (G_LIST_MODEL (rows)) > 4);
  gtk_single_selection_set_selected (rows, 0);
  settle ();
  g_assert_cmpuint (sc_source_index (models ()->source), ==, 3);
  assert_contains (label_text ("centroid"), "column 4.0");
  g_object_set_data (G_OBJECT (window), "sc-chosen-plot",
                     gtk_widget_get_parent (widget ("scan-plot")));
  act_on ("export-plot", scratch ("map.csv"));
  assert_contains (read_text (scratch ("map.csv")), "\n4,4,1,15\n");
  act_on ("export-plot", scratch ("map.svg"));
  assert_contains (read_text (scratch ("map.svg")), "<svg");
  act ("close-scan");
  g_assert_false (gtk_widget_get_visible (widget ("hits")));
  act ("open-path::demo:three");
  g_assert_false (g_action_group_get_action_enabled (G_ACTION_GROUP (window), "toggle-scan"));
  g_assert_false (gtk_widget_is_sensitive (widget ("play")));
  close_window ();
}

static void
pasted (GObject *clipboard, GAsyncResult *result, void *texture)
{
  *(GdkTexture **) texture =
      gdk_clipboard_read_texture_finish (GDK_CLIPBOARD (clipboard), result, NULL);
}

static void
test_figure (void)
{
  g_autoptr (GdkTexture) texture = NULL;

  open_in ("inspect", "demo:short");
  act_on ("export-picture", scratch ("plain.svg"));
  sc_selection_inspect (models ()->selection, (ScPoint){ 30, 30 });
  act_on ("export-picture", scratch ("selected.svg"));
  g_assert_cmpuint (strlen (read_text (scratch ("plain.svg"))) / 200, ==,
                    strlen (read_text (scratch ("selected.svg"))) / 200);
  act ("figure");
  gtk_check_button_set_active (widget ("figure-caption"), FALSE);
  gtk_check_button_set_active (widget ("figure-legend"), FALSE);
  gtk_spin_button_set_value (widget ("figure-size"), 300);
  assert_contains (label_text ("figure-pixels"), "900 × 900");
  press ("figure-copy");
  gdk_clipboard_read_texture_async (gtk_widget_get_clipboard (GTK_WIDGET (window)), NULL, pasted,
                                    (void *) &texture);
  WAIT_FOR (texture != NULL);
  g_assert_cmpint (gdk_texture_get_height (texture), ==, 900);
  close_window ();
}

static void
test_contrast (void)
{
  open_in ("inspect", "demo:crystal");

  const double high = sc_models_scene (models ()).contrast.high;

  act ("contrast-scale::log");
  g_assert_cmpfloat (sc_models_scene (models ()).contrast.high, >, 5 * high);
  act ("contrast-scale::linear");
  act ("contrast(1)");
  g_assert_cmpfloat (sc_models_scene (models ()).contrast.high, >, high);
  sc_selection_reveal (models ()->selection, (ScPoint){ 40, 40 });
  act ("contrast-visible");
  g_assert_cmpfloat (sc_models_scene (models ()).contrast.high, <, high);
  close_window ();
}

static void
test_carrying_on (void)
{
  open_in ("tune", write_spotted_series ("again", 9));
  act ("step-frame(3)");
  type_into ("a-snr-entry", "7");
  act ("page::mask");
  type_into ("shape-numbers", "2 2 22 10");
  scan ("toggle-scan");
  g_object_add_weak_pointer (G_OBJECT (window), (void **) &window);
  gtk_window_close (GTK_WINDOW (window));
  WAIT_FOR (window == NULL);

  open_window (NULL, "cpu", "emulated");
  g_assert_true (gtk_widget_get_mapped (widget ("continue")));
  act ("continue");
  WAIT_FOR (sc_scanner_scan (sc_playback_scanner (models ()->playback)) != NULL);
  settle ();
  g_assert_cmpuint (sc_source_index (models ()->source), ==, 3);
  g_assert_cmpfloat (setting ("snr"), ==, 7);
  g_assert_nonnull (sc_setup_baseline (models ()->setup));
  g_assert_cmpuint (sc_shapes_count (sc_setup_shapes (models ()->setup)), ==, 1);
  g_assert_false (sc_playback_scan_is_stale (models ()->playback));

  /* Save then needs no name, and a workspace follows as it did. */
  act_on ("save-workspace", scratch ("again.json"));
  act ("following");
  act ("save");
  act ("open-path::demo:three");
  act_on ("open-workspace", scratch ("again.json"));
  WAIT_FOR (sc_source_has_followed (models ()->source));
  close_window ();
}

static void
test_demo_asks_first (void)
{
  open_window (write_spotted_series ("own", 2), "cpu", "emulated");
  act ("show-disagreement");
  answer ("cancel");
  assert_contains (gtk_window_get_title (GTK_WINDOW (window)), "own_0001");
  close_window ();
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  if (!driver_init ())
    return skip_without_display ("/views");
  g_test_add_func ("/views/laptop", test_laptop);
  g_test_add_func ("/views/inspect", test_inspect);
  g_test_add_func ("/views/split-and-overloaded-spots", test_split_and_overloaded_spots);
  g_test_add_func ("/views/quiet-check", test_quiet_check);
  g_test_add_func ("/views/tune", test_tune);
  g_test_add_func ("/views/keys-after-slider", test_keys_after_slider);
  g_test_add_func ("/views/export-for-dials", test_export_for_dials);
  g_test_add_func ("/views/mask", test_mask);
  g_test_add_func ("/views/grid", test_grid);
  g_test_add_func ("/views/figure", test_figure);
  g_test_add_func ("/views/contrast", test_contrast);
  g_test_add_func ("/views/carrying-on", test_carrying_on);
  g_test_add_func ("/views/demo-asks-first", test_demo_asks_first);
  return g_test_run ();
}
