/* Random use of the real window, without waiting for it. A warning is fatal here. */
#include "support/soak.h"
#include "ui/driver.h"

static const char *const actions[] = {
  "step-frame(1)",
  "step-frame(1)",
  "step-frame(-1)",
  "step-frame(9)",
  "step-difference(1)",
  "step-difference(-1)",
  "zoom(3)",
  "zoom(-1)",
  "zoom-fit",
  "mode::overlay",
  "mode::split",
  "mode::blink",
  "pin",
  "linked",
  "undo",
  "redo",
  "side::a",
  "side::b",
  "scan(1)",
  "scan(2)",
  "toggle-scan",
  "step-hit(1)",
  "best-frame",
  "playing",
  "following",
  "show-waves",
  "show-rejected",
  "show-all-ice",
  "show-magnifier",
  "show-curves",
  "show-kernel-settings",
  "show-sidebar",
  "view::inspect",
  "view::tune",
  "view::tune",
  "view::compare",
  "view::compare",
  "keep",
  "revert",
  "figure",
  "close-scan",
  "contrast(1)",
  "contrast-visible",
  "contrast-scale::log",
  "focus-image",
  "tool::select",
  "map::counts",
  "map::counts",
  "map::snr",
  "map::first-pass",
  "auto-contrast",
  "clear-mask",
  "fit::riemann",
  "fit::broken-line",
  "project",
  "overrides",
};

static void
activate (const char *detailed_action)
{
  g_autofree char *name = NULL;
  g_autoptr (GVariant) target = NULL;

  g_action_parse_detailed_name (detailed_action, &name, &target, NULL);
  g_assert_true (g_action_group_has_action (G_ACTION_GROUP (window), name));
  g_action_group_activate_action (G_ACTION_GROUP (window), name, target);
}

/* Whether it opens a file chooser or a question. */
static bool
asks_for_more (GtkWidget *button)
{
  const char *label = gtk_button_get_label (GTK_BUTTON (button));

  return g_str_equal (gtk_widget_get_name (button), "export-plot")
         || (label != NULL
             && (g_str_has_suffix (label, "…") || g_str_has_prefix (label, "Show Me")));
}

/* The sliders, choices, switches and pages that are in sight. Engines are chosen apart, since the
 * reference is slow. */
static void
collect (GtkWidget *item, GPtrArray *controls)
{
  if (!gtk_widget_get_mapped (item) || !gtk_widget_get_sensitive (item)
      || g_str_has_suffix (gtk_widget_get_name (item), "-engine"))
    return;
  if (GTK_IS_SCALE (item) || GTK_IS_DROP_DOWN (item) || GTK_IS_CHECK_BUTTON (item)
      || GTK_IS_EXPANDER (item)
      || (GTK_IS_BUTTON (item) && GTK_IS_STACK_SWITCHER (gtk_widget_get_parent (item)))
      || (GTK_IS_BUTTON (item) && gtk_widget_is_ancestor (item, widget ("sidebar"))
          && gtk_widget_get_ancestor (item, GTK_TYPE_MENU_BUTTON) == NULL
          && gtk_widget_get_ancestor (item, GTK_TYPE_DROP_DOWN) == NULL && !asks_for_more (item)))
    g_ptr_array_add (controls, item);
  for (GtkWidget *child = gtk_widget_get_first_child (item); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    collect (child, controls);
}

static void
use_any_control (void)
{
  g_autoptr (GPtrArray) controls = g_ptr_array_new ();

  collect (GTK_WIDGET (window), controls);

  void *control = controls->len > 0 ? controls->pdata[below (controls->len)] : NULL;

  if (GTK_IS_SCALE (control))
    gtk_range_set_value (control, gtk_range_get_value (control) + below (41) - 20.0);
  else if (GTK_IS_DROP_DOWN (control))
    gtk_drop_down_set_selected (
        control, below (g_list_model_get_n_items (gtk_drop_down_get_model (control))));
  else if (GTK_IS_BUTTON (control))
    g_signal_emit_by_name (control, "clicked");
  else if (control != NULL)
    gtk_widget_activate (control);
}

static void
use_image (void)
{
  const ScPicture *picture = sc_models_scene (models ()).picture;
  const ScPoint at = { below (320), below (440) };
  char circle[32];

  g_snprintf (circle, sizeof circle, "%.0f %.0f 9", at.x, at.y);
  sc_canvas_point (sc_shell_canvas (window), at);
  if (picture != NULL && below (3) == 0)
    sc_editor_take_shapes (models ()->editor,
                           sc_shapes_add_text (sc_setup_shapes (models ()->setup), SC_SHAPE_CIRCLE,
                                               circle, picture->frame, NULL),
                           0, NULL);
  else
    sc_canvas_inspect (sc_shell_canvas (window), true);
}

static void
close_sheets (void)
{
  g_autoptr (GList) windows = gtk_window_list_toplevels ();

  for (const GList *item = windows; item != NULL; item = item->next)
    if (item->data != window)
      gtk_window_destroy (item->data);
}

static void
take_step (void)
{
  const ScSideId id = below (SC_N_SIDES);
  ScSide side = *sc_setup_side (models ()->setup, id);
  static const char *const pages[] = { "view", "view",    "view",   "view",  "spots",  "scan",
                                       "mask", "measure", "centre", "drift", "binning" };
  const uint32_t choice = below (20);

  if (choice < 7)
    activate (ANY (actions));
  else if (choice < 13)
    use_any_control ();
  else if (choice < 14 && sc_side_set_engine (&side, any_engine (), NULL))
    sc_setup_set_side (models ()->setup, id, &side);
  else if (choice < 15)
    sc_source_open (models ()->source, any_document (), 0);
  else if (choice < 17)
    use_image ();
  else if (choice < 19)
    activate (format ("page::%s", ANY (pages)));
  else
    close_sheets ();
}

static uint32_t
check_when_idle (void)
{
  g_object_set (models ()->playback, "playing", FALSE, "following", FALSE, NULL);
  WAIT_FOR (!sc_pipeline_is_busy (models ()->pipeline));

  g_autofree char *verdict = sc_judgement_text (sc_pipeline_judgement (models ()->pipeline));

  if (verdict != NULL && sc_setup_view (models ()->setup) == SC_VIEW_COMPARE)
    assert_contains (label_text ("verdict"), verdict);
  return assert_up_to_date (models ()->pipeline);
}

static void
test_soak (void)
{
  uint64_t checked = 0;

  for (uint32_t step = 0; soak_goes_on (step, 250); step++)
    {
      if (window == NULL)
        open_window (any_document (), "cpu", any_engine ());
      g_log_set_always_fatal (G_LOG_LEVEL_ERROR | G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
      take_step ();
      for (uint32_t turns = below (12); turns > 0; turns--)
        {
          if (!g_main_context_iteration (NULL, FALSE))
            g_usleep (2000);
          assert_not_stale (models ()->pipeline, sc_setup_baseline (models ()->setup) != NULL);
        }
      if (step % 25 == 0)
        checked += check_when_idle ();
      if (below (80) == 0)
        {
          activate ("scan(2)");
          wait_a_turn (0, "");
          close_window ();
        }
    }
  if (window != NULL)
    close_window ();
  g_assert_cmpuint (checked, >, 0);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  if (!driver_init ())
    return skip_without_display ("/soak/window");
  g_test_add_func ("/soak/window", test_soak);
  return g_test_run ();
}
