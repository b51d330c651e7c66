#include "files/files.h"
#include "support/files.h"
#include "ui/driver.h"

static bool
is_control (GtkWidget *item)
{
  return GTK_IS_BUTTON (item) || GTK_IS_CHECK_BUTTON (item) || GTK_IS_MENU_BUTTON (item)
         || ADW_IS_SPLIT_BUTTON (item) || GTK_IS_DROP_DOWN (item) || GTK_IS_SCALE (item)
         || GTK_IS_ENTRY (item) || GTK_IS_SPIN_BUTTON (item) || GTK_IS_EXPANDER (item);
}

static const char *
tooltip_of (GtkWidget *item)
{
  for (; item != NULL; item = gtk_widget_get_parent (item))
    if (gtk_widget_get_tooltip_text (item) != NULL)
      return gtk_widget_get_tooltip_text (item);
  return NULL;
}

static bool
has_name (GtkWidget *item)
{
  g_autofree char *label = NULL;

  if (g_object_class_find_property (G_OBJECT_GET_CLASS (item), "label") != NULL)
    g_object_get (item, "label", &label, NULL);
  return (label != NULL && *label != '\0')
         || gtk_test_accessible_has_property (GTK_ACCESSIBLE (item), GTK_ACCESSIBLE_PROPERTY_LABEL);
}

/* Returns how many controls there are. Tabs, menus and headings of lists are GTK's own. */
static int
audit (GtkWidget *item)
{
  int count = is_control (item);

  if (GTK_IS_WINDOW_CONTROLS (item) || GTK_IS_STACK_SWITCHER (item) || GTK_IS_POPOVER_MENU (item)
      || g_str_equal (gtk_widget_get_css_name (item), "arrow"))
    return 0;
  if (count > 0)
    g_test_message ("%s %s: %s", G_OBJECT_TYPE_NAME (item), gtk_widget_get_name (item),
                    tooltip_of (item));
  if (count > 0 && (tooltip_of (item) == NULL || !has_name (item)))
    {
      g_printerr ("%s lacks a %s\n", gtk_widget_get_name (item),
                  has_name (item) ? "tooltip" : "name");
      g_test_fail ();
    }
  if (GTK_IS_MENU_BUTTON (item) && gtk_menu_button_get_popover (GTK_MENU_BUTTON (item)) != NULL)
    count += audit (GTK_WIDGET (gtk_menu_button_get_popover (GTK_MENU_BUTTON (item))));
  else if (GTK_IS_EXPANDER (item))
    count += audit (gtk_expander_get_child (GTK_EXPANDER (item)));
  else if (count == 0)
    for (GtkWidget *child = gtk_widget_get_first_child (item); child != NULL;
         child = gtk_widget_get_next_sibling (child))
      count += audit (child);
  return count;
}

static int
audit_and_close (const char *action)
{
  int count = 0;

  act (action);

  g_autoptr (GList) windows = gtk_window_list_toplevels ();

  for (const GList *item = windows; item != NULL; item = item->next)
    if (gtk_window_get_transient_for (item->data) == GTK_WINDOW (window))
      {
        count += audit (item->data);
        gtk_window_destroy (item->data);
      }
  return count;
}

static void
test_controls (void)
{
  open_window ("demo:three", "cpu", "emulated");
  for (const ScAlgorithm *const *algorithm = sc_algorithms; *algorithm != NULL; algorithm++)
    {
      choose ("a-algorithm", (*algorithm)->label);
      g_assert_cmpint (audit (GTK_WIDGET (window)), >, 100);
    }
  assert_contains (tooltip_of (widget ("a-radius-slider")), "--set radius=");
  for (const char *const *action =
           (const char *[]){ "view::inspect", "view::tune", "page::spots", "page::scan",
                             "page::mask", "page::measure", "page::centre", "page::drift",
                             "page::binning", NULL };
       *action != NULL; action++)
    act (*action);
  g_assert_cmpint (audit (GTK_WIDGET (window)), >, 200);
  g_assert_cmpint (audit_and_close ("figure"), >, 5);
  g_assert_cmpint (audit_and_close ("overrides"), >, 5);
  g_assert_cmpint (audit_and_close ("export-settings"), >, 2);
  g_assert_cmpint (audit_and_close ("project"), >, 4);
  act ("open-path::demo:event");
  g_assert_cmpint (audit (GTK_WIDGET (window)), >, 100);
  close_window ();
}

static void
test_remembering (void)
{
  const char *series = write_spotted_series ("re_cent", 2);

  open_window ("demo:crystal", "cpu", "cpu");
  sc_remember_layout (SC_WINDOW (window));
  g_assert_true (sc_is_first_start ());
  sc_window_welcome (SC_WINDOW (window));
  assert_contains (label_text ("welcome-text"), "green circle");
  g_signal_emit_by_name (widget ("dismiss-welcome"), "clicked");
  act (format ("open-path::%s", series));
  act ("style::dark");
  g_assert_true (adw_style_manager_get_dark (adw_style_manager_get_default ()));
  act ("view::tune");
  sc_window_set_sizes (SC_WINDOW (window), 1200, 700, 0);
  WAIT_FOR (gtk_widget_get_width (GTK_WIDGET (window)) <= 1200);
  sc_window_set_sizes (SC_WINDOW (window), 1200, 700, 500);
  WAIT_FOR (sc_window_sidebar_width (SC_WINDOW (window)) == 500);
  close_window ();

  g_auto (GStrv) recent = g_settings_get_strv (sc_desktop_settings (), "recent");

  open_window ("demo:three", "cpu", "cpu");
  sc_remember_layout (SC_WINDOW (window));
  WAIT_FOR (gtk_widget_get_width (GTK_WIDGET (window)) <= 1200);
  g_assert_cmpint (sc_window_sidebar_width (SC_WINDOW (window)), >=, 500);
  g_assert_true (gtk_widget_get_mapped (widget ("trial-summary")));
  g_assert_false (sc_is_first_start ());
  g_assert_cmpuint (g_strv_length (recent), ==, 1);
  act (format ("open-recent::%s", recent[0]));
  WAIT_FOR (strstr (gtk_window_get_title (GTK_WINDOW (window)), "re_cent_0001.cbf") != NULL);
  act ("style::light");
  g_assert_false (adw_style_manager_get_dark (adw_style_manager_get_default ()));
  close_window ();
}

static void
test_help (void)
{
  open_window ("demo:three", "cpu", "cpu");
  act ("show-help-overlay");
  g_assert_true (gtk_widget_get_visible (widget ("keys")));
  gtk_window_destroy (widget ("keys"));
  act ("about");
  for (const char *const *part =
           (const char *[]){ SC_VERSION, "Engine cuda", "HDF5 ", "GTK 4.", NULL };
       *part != NULL; part++)
    assert_contains (adw_about_window_get_debug_info (widget ("about")), *part);
  g_assert_true (gtk_icon_theme_has_icon (
      gtk_icon_theme_get_for_display (gdk_display_get_default ()), SC_APP_ID));
  gtk_window_destroy (widget ("about"));
  close_window ();
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  /* Without a back end, widgets keep no accessible names. */
  g_setenv ("GTK_A11Y", "test", TRUE);
  if (!driver_init ())
    return skip_without_display ("/desktop");
  g_test_add_func ("/desktop/controls", test_controls);
  g_test_add_func ("/desktop/help", test_help);
  g_test_add_func ("/desktop/remembering", test_remembering);
  return g_test_run ();
}
