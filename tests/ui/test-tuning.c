/* Tuning in the real window. */
#include "files/files.h"
#include "support/files.h"
#include "ui/driver.h"

static double
setting (ScSideId side, const char *name)
{
  return sc_settings_get (&sc_setup_side (models ()->setup, side)->settings, name);
}

static void
show_page (const char *name)
{
  act ("page::view");
  show_tab ("compare-tabs", name);
  settle_survey ();
}

static void
pasted (GObject *clipboard, GAsyncResult *result, void *text)
{
  g_autofree char *read = gdk_clipboard_read_text_finish (GDK_CLIPBOARD (clipboard), result, NULL);

  *(const char **) text = g_intern_string (read);
}

static const char *
paste (void)
{
  const char *text = NULL;

  gdk_clipboard_read_text_async (gtk_widget_get_clipboard (GTK_WIDGET (window)), NULL, pasted,
                                 (void *) &text);
  WAIT_FOR (text != NULL);
  return text;
}

static void
test_pin_and_undo (void)
{
  open_window ("demo:three", "cpu,min_pixels=1", "emulated,min_pixels=1");
  g_assert_false (g_action_group_get_action_enabled (G_ACTION_GROUP (window), "undo"));
  type_into ("a-snr-entry", "3");
  act ("pin");
  for (int stop = 50; stop >= 0; stop -= 10)
    gtk_range_set_value (widget ("b-snr-slider"), stop);
  settle ();
  g_assert_cmpfloat (setting (SC_SIDE_A, "snr"), ==, 3);
  assert_contains (label_text ("verdict"), "1 added, 0 removed");

  /* The whole drag is one step. */
  act ("undo");
  g_assert_cmpfloat (setting (SC_SIDE_B, "snr"), ==, 3);
  act ("undo");
  g_assert_true (sc_setup_is_linked (models ()->setup));
  act ("redo");
  act ("redo");
  g_assert_cmpfloat (setting (SC_SIDE_B, "snr"), ==, 0);
  g_assert_false (g_action_group_get_action_enabled (G_ACTION_GROUP (window), "redo"));

  act ("pin");
  assert_contains (label_text ("verdict"), "agree: 3 spots");
  close_window ();
}

static void
test_tuning_is_resumed (void)
{
  open_window ("demo:crystal", "cpu,snr=7", "emulated,snr=7");
  sc_setup_set_algorithm (models ()->setup, SC_SIDE_A, sc_algorithm_lookup ("dispersion", NULL));
  settle ();
  type_into ("a-sigma_strong-entry", "4.5");
  sc_setup_set_algorithm (models ()->setup, SC_SIDE_A, sc_algorithms[0]);
  g_assert_cmpfloat (setting (SC_SIDE_B, "snr"), ==, 7);
  sc_setup_set_algorithm (models ()->setup, SC_SIDE_A,
                          sc_algorithm_lookup ("dispersion-extended", NULL));
  g_assert_cmpfloat (setting (SC_SIDE_A, "sigma_strong"), ==, 4.5);
  close_window ();
}

static void
test_algorithms (const void *engine)
{
  if (!engine_is_usable (engine))
    return;
  open_window ("demo:crystal", "cpu", engine);
  show_tab ("compare-tabs", "pixel");
  for (size_t i = 1; sc_algorithms[i] != NULL; i++)
    {
      choose ("a-algorithm", sc_algorithms[i]->label);
      assert_contains (label_text ("verdict"), "agree");

      const ScResult *result = sc_pipeline_result (models ()->pipeline, SC_SIDE_B);
      const ScRun *run = result->list.runs;
      g_assert_true (result->side.algorithm == sc_algorithms[i]);
      g_assert_cmpuint (result->list.n_spots, >, 100);
      g_assert_cmpint (result->partition.waves > 0, ==, i < 3);
      while (run->spot == SC_NO_SPOT)
        run++;
      sc_selection_inspect (models ()->selection, (ScPoint){ run->begin, run->y });
      WAIT_FOR (strstr (label_text ("explanation"), sc_algorithms[i]->gives_scores
                                                        ? "Reference: a corner"
                                                        : "Reference: strong")
                != NULL);
      g_assert_null (strstr (label_text ("explanation"), "differs"));
    }
  close_window ();
}

static void
test_survey (void)
{
  open_window ("demo:three", "cpu,snr=3", "emulated,snr=3");
  act ("show-rejected");
  act ("view::inspect");
  settle_survey ();
  assert_contains (label_text ("survey"), "Overloaded spots: 0");
  g_assert_cmpstr (gtk_label_get_text (GTK_LABEL (gtk_grid_get_child_at (widget ("funnel"), 1, 2))),
                   ==, "−2");
  g_assert_cmpint (count_colour (0x7b3fbf, on_canvas (50, 50), 30), >, 5);

  act ("view::compare");
  act ("page::spots");
  show_tab ("list-tabs", "rejected");
  WAIT_FOR (
      g_list_model_get_n_items (G_LIST_MODEL (gtk_column_view_get_model (widget ("rejected"))))
      == 2);

  type_into ("a-min_pixels-entry", "1");
  show_page ("gallery");
  g_assert_cmpstr (label_text ("gallery-position"), ==, "1–2 of 2");
  g_signal_emit_by_name (widget ("gallery"), "child-activated",
                         gtk_flow_box_get_child_at_index (widget ("gallery"), 0));
  g_assert_cmpfloat (sc_models_scene (models ()).selected.x, ==, 26);

  act ("pin");
  type_into ("b-snr-entry", "0");
  show_page ("gallery");
  g_assert_cmpstr (label_text ("gallery-position"), ==, "1–1 of 1");
  close_window ();
}

static void
test_curves (void)
{
  bool is_stale = false;

  open_window ("demo:three", "cpu,min_pixels=1", "emulated,min_pixels=1");
  act ("show-curves");

  ScCurves *curves = sc_findings_curves (models ()->findings);
  const void *owner = g_object_get_data (widget ("a-snr-curve"), "sc-state");
  WAIT_FOR (sc_curves_get (curves, owner, &is_stale) != NULL);
  g_assert_cmpfloat (sc_curves_get (curves, owner, &is_stale)[0].spots, ==, 3);
  g_assert_cmpfloat (sc_curves_get (curves, owner, &is_stale)[24].spots, ==, 0);

  /* Its own slider leaves it as it is; another makes it stale. */
  type_into ("a-snr-entry", "2");
  g_assert_true (sc_curves_get (curves, owner, &is_stale) != NULL && !is_stale);
  type_into ("a-count_threshold-entry", "15");
  WAIT_FOR (sc_curves_get (curves, owner, &is_stale)[0].spots == 2);
  close_window ();
}

static void
test_exchange (void)
{
  static const char phil[] =
      "spotfinder.threshold.algorithm = dispersion\nsigma_strong = 2.5\nmin_spot_size = 1\n";

  open_window ("demo:tall", "cpu", "emulated");
  sc_load_settings (window, write_file ("in.phil", phil, strlen (phil)));
  WAIT_FOR (setting (SC_SIDE_B, "sigma_strong") == 2.5);
  settle ();

  act ("export-settings");
  assert_contains (label_text ("export-preview"), "dispersion.sigma_strong = 2.5\n");
  g_assert_cmpuint (g_list_model_get_n_items (gtk_drop_down_get_model (widget ("export-target"))),
                    >=, 4);
  g_signal_emit_by_name (widget ("export-copy"), "clicked");
  assert_contains (paste (), "threshold.algorithm = dispersion\n");

  act ("copy-command::find");
  g_autoptr (JsonObject) found = cli_json (0, paste () + strlen ("spotcheck-cli "));
  const ScResult *result = sc_pipeline_result (models ()->pipeline, SC_SIDE_A);
  g_assert_cmpuint (result->strong_pixels, >, 0);
  g_assert_cmpint (json_object_get_int_member (found, "strong_pixels"), ==, result->strong_pixels);

  sc_export_spots (window, "csv", false, scratch ("out.csv"));
  WAIT_FOR (g_file_test (scratch ("out.csv"), G_FILE_TEST_EXISTS));

  act ("save-preset");
  type_into ("preset-name", "mine <&>");
  WAIT_FOR (g_file_test (scratch ("spotcheck/presets.json"), G_FILE_TEST_EXISTS));
  assert_contains (cli (0, "settings --preset 'mine <&>'"), "\"sigma_strong\": 2.5");

  sc_load_settings (window, write_file ("bad.phil", "sigma_strnog = 1", 16));
  WAIT_FOR (gtk_widget_get_visible (widget ("error-bar")));
  assert_contains (label_text ("error"), "sigma_strong?");
  close_window ();
}

static void
test_lattice (void)
{
  open_window ("demo:crystal", "cpu,snr=8", "cpu,snr=8");
  act ("view::inspect");
  WAIT_FOR (strstr (label_text ("lattice"), "Cell 58.0 58.0 150.0") != NULL);
  act ("view::tune");
  show_tab ("tune-tabs", "search");
  press ("search");
  WAIT_FOR (strstr (label_text ("search-outcome"), "6 other frames") != NULL);
  show_tab ("tune-tabs", "summary");
  WAIT_FOR (g_str_has_prefix (label_text ("better"), "The trial is better."));
  WAIT_FOR (sc_lattices_evidence (models ()->lattices) != NULL);
  g_assert_cmpfloat (sc_lattices_evidence (models ()->lattices)->recurring, >, 0);
  close_window ();
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  if (!driver_init ())
    return skip_without_display ("/tuning");
  g_test_add_func ("/tuning/resumed", test_tuning_is_resumed);
  g_test_add_func ("/tuning/pin-and-undo", test_pin_and_undo);
  add_for_engines ("/tuning/algorithms", KERNELS_ONLY, test_algorithms);
  g_test_add_func ("/tuning/survey", test_survey);
  g_test_add_func ("/tuning/curves", test_curves);
  g_test_add_func ("/tuning/exchange", test_exchange);
  g_test_add_func ("/tuning/lattice", test_lattice);
  return g_test_run ();
}
