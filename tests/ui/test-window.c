#include "compare/compare-parts.h"
#include "support/hdf5-files.h"
#include "ui/driver.h"

#define FILM (&sc_colour_maps[0])
#define CHANGED sc_match_colour (SC_MATCH_CHANGED, FILM)
#define ONLY_A sc_match_colour (SC_MATCH_ONLY_A, FILM)
#define ONLY_B sc_match_colour (SC_MATCH_ONLY_B, FILM)

static ScScene
scene (void)
{
  return sc_models_scene (models ());
}

static double
zoom (void)
{
  return sc_canvas_viewport (sc_shell_canvas (window)).zoom;
}

static void
test_fault_shows (const void *engine)
{
  if (!engine_is_usable (engine))
    return;
  open_window ("demo:tall", "cpu,snr=3", format ("%s,snr=3", (char *) engine));
  assert_contains (label_text ("verdict"), "agree: 3 spots, 147 strong pixels");
  assert_contains (label_text ("speedup"), "times as fast");
  g_assert_cmpint (count_colour (CHANGED, on_canvas (64, 400), 14), ==, 0);

  choose ("b-fault", "raw-main-loop");
  assert_contains (label_text ("verdict"), "differ: 72 pixels, 3 spots changed");
  assert_contains (label_text ("b-outcome"), "32 waves");
  g_assert_cmpint (count_colour (CHANGED, on_canvas (64, 400), 14), >, 10);
  act ("show-differences");
  g_assert_cmpint (count_colour (CHANGED, on_canvas (64, 400), 14), ==, 0);

  /* At 16 rows a wave the broken loop never runs. */
  type_into ("b-waves-entry", "64");
  assert_contains (label_text ("verdict"), "agree");
  choose ("b-engine", "Reference");
  assert_contains (label_text ("verdict"), "CPU and reference agree");
  close_window ();
}

static void
test_differences (void)
{
  open_window ("demo:tall", "cpu,snr=3", "emulated,snr=3,fault=raw-main-loop");
  act ("step-difference(1)");
  act ("step-difference(1)");
  g_assert_cmpfloat (scene ().selected.y, ==, 400);
  g_assert_cmpfloat (zoom (), >=, 8);
  g_assert_cmpint (count_colour (ONLY_A, on_canvas (61, 400), 5), >, 20);
  g_assert_cmpint (count_colour (ONLY_A, on_canvas (64, 400), 5), ==, 0);
  act ("step-difference(-1)");
  act ("step-difference(-1)");
  g_assert_cmpfloat (scene ().selected.y, ==, 720);

  act ("mode::split");
  ScPoint right = on_canvas (61, 720);
  right.x += sc_canvas_viewport (sc_shell_canvas (window)).width + 4;
  g_assert_cmpint (count_colour (ONLY_A, on_canvas (61, 720), 5), >, 20);
  g_assert_cmpint (count_colour (ONLY_A, right, 5), ==, 0);

  act ("mode::blink");
  WAIT_FOR (count_colour (ONLY_A, on_canvas (61, 720), 5) == 0);
  WAIT_FOR (count_colour (ONLY_A, on_canvas (61, 720), 5) > 20);
  close_window ();
}

static void
test_waves (void)
{
  open_window ("demo:tall", "cpu", "emulated,waves=8,snr=3,fault=raw-main-loop");

  const ScPoint gutter = { sc_canvas_viewport (sc_shell_canvas (window)).width + 100,
                           on_canvas (0, 64).y };
  g_assert_cmpint (count_colour (0xd55e00, gutter, 20), >, 20);
  g_assert_cmpint (count_colour (0xd55e00, (ScPoint){ gutter.x, on_canvas (0, 192).y }, 20), ==, 0);

  type_into ("contrast-high", "100000");
  const uint32_t priming = colour_at (on_canvas (20, 136));
  const uint32_t main = colour_at (on_canvas (20, 190));
  const uint32_t drain = colour_at (on_canvas (20, 248));
  g_assert_true (priming != main && main != drain && drain != priming);
  g_assert_cmphex (colour_at (on_canvas (20, 248 + 128)), ==, drain);
  act ("show-waves");
  g_assert_cmphex (colour_at (on_canvas (20, 248)), ==, 0xffffff);
  close_window ();
}

static void
test_linking (void)
{
  open_window ("demo:three", "cpu,min_pixels=1", "emulated,min_pixels=1");
  type_into ("a-snr-entry", "3");
  assert_contains (label_text ("verdict"), "agree: 2 spots");
  type_into ("a-snr-entry", "three");
  g_assert_true (gtk_widget_has_css_class (widget ("a-snr-entry"), "error"));
  assert_contains (label_text ("verdict"), "agree: 2 spots");

  act ("linked");
  type_into ("b-snr-entry", "0");
  assert_contains (label_text ("verdict"), "1 added, 0 removed");
  g_assert_cmpint (count_colour (ONLY_B, on_canvas (25, 75), 30), >, 20);
  act ("linked");
  assert_contains (label_text ("verdict"), "agree: 3 spots");
  act ("linked");
  type_into ("b-snr-entry", "3");
  act ("side::a");
  act ("linked");
  assert_contains (label_text ("verdict"), "agree: 3 spots");
  close_window ();
}

static void
test_slider_acts_while_dragged (void)
{
  open_window ("demo:three", "cpu,min_pixels=1", "emulated,min_pixels=1");

  const int width = gtk_widget_get_width (widget ("a-snr-slider"));
  if (xdotool (format ("%s mousedown 1", move_to ("a-snr-slider", width / 3.0, 2)))
      && xdotool (move_to ("a-snr-slider", width * 0.95, 2)))
    {
      WAIT_FOR (strstr (label_text ("verdict"), "agree: 0 spots") != NULL);
      xdotool (move_to ("a-snr-slider", -5, 2));
      WAIT_FOR (strstr (label_text ("verdict"), "agree: 3 spots") != NULL);
      g_assert_cmpstr (gtk_editable_get_text (widget ("a-snr-entry")), ==, "0");
      xdotool ("mouseup 1");
    }
  close_window ();
}

/* Pixel (50, 50) is the darkest, so the picture shows where its edges are. */
static void
test_pointer (void)
{
  open_window ("demo:three", "cpu,snr=50", "reference,snr=50");

  ScPoint edge = { floor (on_canvas (50, 50).x), floor (on_canvas (50, 50).y) };
  while (colour_at ((ScPoint){ edge.x - 1, edge.y }) == 0)
    edge.x--;
  if (xdotool (move_to ("canvas", edge.x - 1, edge.y)))
    {
      WAIT_FOR (g_str_has_prefix (label_text ("readout"), "x 49  y 50 · 10"));
      xdotool (move_to ("canvas", edge.x, edge.y));
      WAIT_FOR (g_str_has_prefix (label_text ("readout"), "x 50  y 50 · 20"));

      const double before = zoom ();
      xdotool (format ("%s click --repeat 8 --delay 5 4",
                       move_to ("canvas", on_canvas (26, 25).x, on_canvas (26, 25).y)));
      WAIT_FOR (zoom () > 4 * before);
      assert_contains (label_text ("readout"), "x 26  y 25");
      g_assert_cmpint (count_colour (0xffffff, on_canvas (26, 25), 10), >, 0);

      const ScPoint was = on_canvas (26, 25);
      xdotool ("mousedown 1 mousemove_relative 40 30");
      WAIT_FOR (fabs (on_canvas (26, 25).x - was.x - 40) < 0.01);
      xdotool ("mouseup 1");
      act ("zoom-actual");
      g_assert_cmpfloat (zoom (), ==, 1);
      act ("zoom-fit");
      g_assert_cmpfloat (zoom (), ==, before);
    }
  close_window ();
}

static void
test_colours (void)
{
  g_autoptr (ScFrame) frame = noisy_frame (20, 20, 3, 0);

  PIXEL (frame, 2, 2) = SC_MASKED;
  PIXEL (frame, 9, 2) = 2000000;

  g_autoptr (GString) cbf = make_cbf (frame, PILATUS_HEADER);
  open_window (write_string ("colours.cbf", cbf), "cpu", "cpu");
  act ("show-values");
  for (uint32_t i = 0; i < sc_n_colour_maps; i++)
    {
      act (format ("colour-map::%s", sc_colour_maps[i].name));
      g_assert_cmphex (colour_at (on_canvas (2, 2)), ==, sc_colour_maps[i].masked);
      g_assert_cmphex (colour_at (on_canvas (9, 2)), ==, sc_colour_maps[i].saturated);
    }

  const double high = scene ().contrast.high;

  gtk_menu_button_popup (widget ("contrast"));
  settle ();
  if (xdotool (format ("%s click 1",
                       move_to ("histogram", gtk_widget_get_width (widget ("histogram")) - 8, 20))))
    {
      WAIT_FOR (scene ().contrast.high > high);
      act ("auto-contrast");
      g_assert_cmpfloat (scene ().contrast.high, ==, high);
    }
  gtk_menu_button_popdown (widget ("contrast"));
  close_window ();
}

static void
test_sorted_list (void)
{
  open_window ("demo:crystal", "cpu", "emulated");
  act ("page::spots");

  GtkColumnView *table = widget ("spots");
  GtkSingleSelection *rows = GTK_SINGLE_SELECTION (gtk_column_view_get_model (table));
  g_autoptr (GtkColumnViewColumn) intensity =
      g_list_model_get_item (gtk_column_view_get_columns (table), 2);
  const ScSpotList *list = &scene ().results[SC_SIDE_A]->list;
  const ScSpot *brightest = list->spots;

  WAIT_FOR (g_list_model_get_n_items (G_LIST_MODEL (rows)) == list->n_spots);
  for (uint32_t i = 0; i < list->n_spots; i++)
    brightest = list->spots[i].intensity > brightest->intensity ? &list->spots[i] : brightest;
  gtk_column_view_sort_by_column (table, intensity, GTK_SORT_DESCENDING);
  gtk_single_selection_set_selected (rows, 0);
  g_assert_cmpfloat (scene ().selected.x, ==, brightest->x);
  g_assert_cmpfloat (sc_canvas_viewport (sc_shell_canvas (window)).centre.y, ==, brightest->y);
  close_window ();
}

static void
drop_file (const char *path)
{
  g_autoptr (GListModel) controllers = gtk_widget_observe_controllers (GTK_WIDGET (window));
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_auto (GValue) value = G_VALUE_INIT;
  gboolean taken = FALSE;

  g_value_take_boxed (g_value_init (&value, GDK_TYPE_FILE_LIST),
                      gdk_file_list_new_from_array (&file, 1));
  for (guint i = 0; i < g_list_model_get_n_items (controllers); i++)
    {
      g_autoptr (GObject) controller = g_list_model_get_item (controllers, i);

      if (GTK_IS_DROP_TARGET (controller))
        g_signal_emit_by_name (controller, "drop", &value, 0.0, 0.0, &taken);
    }
  g_assert_true (taken);
  settle ();
}

static void
test_files_and_errors (void)
{
  const char *master = write_dectris ("series", 3, 1);

  remove (scratch ("series_data_000002.h5"));
  open_window ("demo:short", "cpu", "emulated");
  drop_file (write_file ("<b>junk & more.cbf", "junk", 4));
  g_assert_true (gtk_widget_get_mapped (widget ("error")));
  assert_contains (label_text ("error"), "<b>junk & more.cbf: not a detector image");
  assert_contains (label_text ("verdict"), "agree: 2 spots");

  drop_file (master);
  g_assert_false (gtk_widget_get_mapped (widget ("error")));
  act ("step-frame(1)");
  assert_contains (label_text ("error"), "series_data_000002.h5");
  assert_pattern (scene ().picture->frame, 0, 50, 30);
  g_assert_cmpfloat (gtk_spin_button_get_value (widget ("frame")), ==, 1);
  act ("step-frame(1)");
  assert_pattern (scene ().picture->frame, 2, 50, 30);
  close_window ();
}

static const char *
header_text (void)
{
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (widget ("header"));
  g_autofree char *text = NULL;

  g_object_get (buffer, "text", &text, NULL);
  return g_intern_string (text);
}

static void
test_siblings_and_header (void)
{
  g_autoptr (ScFrame) frame = noisy_frame (60, 40, 3, 0);
  g_autoptr (GString) cbf = make_cbf (frame, PILATUS_HEADER "# Comment <b>bold</b> & more\n");

  for (int i = 8; i < 12; i++)
    write_string (format ("run/shot_%d.cbf", i), cbf);
  open_window ("demo:short", "cpu", "emulated");
  drop_file (scratch ("run/shot_10.cbf"));
  g_assert_cmpfloat (gtk_spin_button_get_value (widget ("frame")), ==, 3);
  act ("step-frame(1)");
  assert_contains (gtk_window_get_title (GTK_WINDOW (window)), "shot_11.cbf");

  act ("view::inspect");
  show_tab ("inspect-tabs", "header");
  WAIT_FOR (strstr (header_text (), "<b>bold</b> & more") != NULL);
  assert_contains (header_text (), "Saturation from\tCount_cutoff");

  act ("overrides");
  type_into ("distance", "far");
  assert_contains (label_text ("complaint"), "far");
  type_into ("distance", "99");
  g_assert_cmpfloat (scene ().picture->frame->geometry.distance_mm, ==, 99);
  assert_contains (label_text ("notes"), "distance");
  assert_contains (gtk_window_get_title (GTK_WINDOW (window)), "shot_11.cbf");
  close_window ();
}

static void
test_dataset_chooser (void)
{
  const hid_t file = h5_create ("two.h5");

  h5_array (file, "/a", H5T_STD_I32LE, 2, (hsize_t[]){ 1, 2 }, H5P_DEFAULT, (double[]){ 4, 5 });
  h5_array (file, "/b", H5T_IEEE_F32LE, 2, (hsize_t[]){ 1, 3 }, H5P_DEFAULT,
            (double[]){ 0, 0.002, 0.004 });
  H5Fclose (file);
  open_window ("demo:short", "cpu", "cpu");
  g_assert_false (gtk_widget_get_mapped (widget ("a-scale-entry")));
  drop_file (scratch ("two.h5"));
  gtk_widget_activate (GTK_WIDGET (gtk_list_box_get_row_at_index (widget ("datasets"), 1)));
  settle ();
  g_assert_cmpuint (scene ().picture->frame->width, ==, 3);
  g_assert_true (gtk_widget_get_mapped (widget ("a-scale-entry")));
  act ("show-values");
  g_assert_cmphex (colour_at (on_canvas (0, 0)), >, colour_at (on_canvas (1, 0)));
  close_window ();
}

static void
test_hunt (const void *engine)
{
  if (!engine_is_usable (engine))
    return;
  open_window ("demo:short", "cpu", "cpu");
  act ("show-disagreement");
  sc_setup_parse_sides (models ()->setup, "cpu",
                        format ("%s,fault=%s", (char *) engine,
                                sc_side_faults (&scene ().results[SC_SIDE_B]->side) == 3
                                    ? "raw-main-loop+square-32"
                                    : "none"));
  WAIT_FOR (strstr (label_text ("verdict"), "exactly by raw-main-loop+square-32") != NULL);

  show_tab ("compare-tabs", "pixel");
  act ("step-difference(1)");
  WAIT_FOR (strstr (label_text ("explanation"), "← differs") != NULL);

  /* The view is still zoomed in elsewhere, and has to follow the wave. */
  show_tab ("compare-tabs", "waves");

  GtkSingleSelection *rows = GTK_SINGLE_SELECTION (gtk_column_view_get_model (widget ("waves")));
  WAIT_FOR (g_list_model_get_n_items (G_LIST_MODEL (rows)) == 32);
  gtk_single_selection_set_selected (rows, 10);
  assert_contains (label_text ("wave-step"), "priming: reads row 515");
  gtk_range_set_value (widget ("wave-cursor"), 31);
  settle ();
  assert_contains (label_text ("wave-step"), "main: decides row 530 (red) reads row 546");
  g_assert_cmpint (count_colour (SC_WRITE_ROW_COLOUR,
                                 on_canvas (sc_canvas_viewport (widget ("canvas")).centre.x, 530),
                                 8),
                   >, 5);
  WAIT_FOR (strstr (label_text ("timeline"),
                    g_str_equal (engine, "cuda") ? "Wave 10, pass 2" : "real GPU")
            != NULL);

  sc_diagnosis_page_shrink (widget ("diagnosis-page"), scratch ("hunt.h5"));
  WAIT_FOR (g_str_has_prefix (label_text ("shrunk"), "Saved hunt.h5"));
  choose ("b-fault", "No fault");
  drop_file (scratch ("hunt.h5"));
  assert_contains (label_text ("verdict"), "differ");
  g_assert_cmpuint (sc_frame_size (scene ().picture->frame), <, 100000);
  close_window ();
}

static void
test_click_and_maps (void)
{
  open_window ("demo:three", "cpu", "emulated");
  if (xdotool (
          format ("%s click 1", move_to ("canvas", on_canvas (50, 50).x, on_canvas (50, 50).y))))
    {
      WAIT_FOR (strstr (label_text ("explanation"), "Pixel 50,50: 20") != NULL);
      assert_contains (label_text ("explanation"), "too small (min_pixels)");
    }
  show_tab ("compare-tabs", "waves");
  act ("show-waves");
  assert_contains (label_text ("coverage"), "main loop never runs");
  assert_contains (label_text ("coverage"), "46340");
  act ("map::first-pass");
  WAIT_FOR (scene ().map != NULL);
  settle ();
  g_assert_cmphex (colour_at (on_canvas (25, 75)), ==, 0xffffff);
  g_assert_cmphex (colour_at (on_canvas (50, 50)), ==, 0);
  close_window ();
}

static void
test_spot_list_side (void)
{
  open_window ("demo:short", "cpu",
               format ("file:%s", write_file ("list.csv", "x,y\n50,50\n80,20\n", 16)));
  assert_contains (label_text ("verdict"), "1 matched, 1 only in A, 1 only in B");
  g_assert_cmpint (count_colour (ONLY_B, on_canvas (80, 20), 30), >, 10);
  act ("mode::split");
  sc_selection_inspect (models ()->selection, (ScPoint){ 50, 50 });
  WAIT_FOR (strstr (label_text ("explanation"), "lists spots") != NULL);
  close_window ();
}

static void
test_failing_side (void)
{
  open_window ("demo:short", "cpu", "cuda:999");
  assert_contains (label_text ("verdict"), "Side B failed");
  assert_contains (label_text ("a-outcome"), "2 spots");
  choose ("b-engine", "GPU kernel, emulated on CPU");
  assert_contains (label_text ("verdict"), "agree");
  close_window ();
}

static void
test_closing_frees (void)
{
  open_window ("demo:crystal", "cpu", "emulated");

  ScPipeline *pipeline = models ()->pipeline;
  g_object_add_weak_pointer (G_OBJECT (pipeline), (void **) &pipeline);
  gtk_range_set_value (widget ("a-snr-slider"), 30);
  close_window ();
  WAIT_FOR (pipeline == NULL);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  if (!driver_init ())
    return skip_without_display ("/window");
  add_for_engines ("/window/fault-shows", KERNELS_ONLY, test_fault_shows);
  g_test_add_func ("/window/differences", test_differences);
  g_test_add_func ("/window/waves", test_waves);
  g_test_add_func ("/window/linking", test_linking);
  g_test_add_func ("/window/slider-acts-while-dragged", test_slider_acts_while_dragged);
  g_test_add_func ("/window/pointer", test_pointer);
  g_test_add_func ("/window/colours", test_colours);
  g_test_add_func ("/window/sorted-list", test_sorted_list);
  g_test_add_func ("/window/files-and-errors", test_files_and_errors);
  g_test_add_func ("/window/siblings-and-header", test_siblings_and_header);
  g_test_add_func ("/window/dataset-chooser", test_dataset_chooser);
  add_for_engines ("/window/hunt", KERNELS_ONLY, test_hunt);
  g_test_add_func ("/window/click-and-maps", test_click_and_maps);
  g_test_add_func ("/window/spot-list-side", test_spot_list_side);
  g_test_add_func ("/window/failing-side", test_failing_side);
  g_test_add_func ("/window/closing-frees", test_closing_frees);
  return g_test_run ();
}
