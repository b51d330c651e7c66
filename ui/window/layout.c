#include "files/files.h"
#include "window/window-parts.h"

static void
apply_style (G_GNUC_UNUSED ScWindow *window, G_GNUC_UNUSED const char *key, GSettings *settings)
{
  g_autofree char *style = g_settings_get_string (settings, "style");

  adw_style_manager_set_color_scheme (adw_style_manager_get_default (),
                                      g_str_equal (style, "dark")    ? ADW_COLOR_SCHEME_FORCE_DARK
                                      : g_str_equal (style, "light") ? ADW_COLOR_SCHEME_FORCE_LIGHT
                                                                     : ADW_COLOR_SCHEME_DEFAULT);
}

/* Each is an action of the window too. Other windows leave this one's as they are. */
static const char *const switches[] = { "show-sidebar", "view", "show-waves",
                                        "show-kernel-settings" };

static void
keep (ScWindow *window)
{
  GSettings *settings = sc_desktop_settings ();
  int width = 0;
  int height = 0;

  gtk_window_get_default_size (GTK_WINDOW (window), &width, &height);
  g_settings_set (settings, "window-size", "(ii)", width, height);
  g_settings_set_boolean (settings, "maximized", gtk_window_is_maximized (GTK_WINDOW (window)));
  g_settings_set_boolean (settings, "has-started", TRUE);
  if (sc_window_sidebar_width (window) > 0)
    g_settings_set_int (settings, "sidebar-width", sc_window_sidebar_width (window));
  for (size_t i = 0; i < G_N_ELEMENTS (switches); i++)
    {
      g_autoptr (GVariant) state =
          g_action_group_get_action_state (G_ACTION_GROUP (window), switches[i]);

      g_settings_set_value (settings, switches[i], state);
    }
}

void
sc_remember_layout (ScWindow *window)
{
  GSettings *settings = sc_desktop_settings ();
  int32_t width = 0;
  int32_t height = 0;

  if (settings == NULL)
    return;

  g_autoptr (GAction) style = g_settings_create_action (settings, "style");

  g_action_map_add_action (G_ACTION_MAP (window), style);
  g_signal_connect_object (settings, "changed::style", G_CALLBACK (apply_style), window,
                           G_CONNECT_SWAPPED);
  apply_style (window, "style", settings);
  g_settings_get (settings, "window-size", "(ii)", &width, &height);
  sc_window_set_sizes (window, width, height, g_settings_get_int (settings, "sidebar-width"));
  g_object_set (window, "maximized", g_settings_get_boolean (settings, "maximized"), NULL);
  for (size_t i = 0; i < G_N_ELEMENTS (switches); i++)
    {
      g_autoptr (GVariant) state = g_settings_get_value (settings, switches[i]);

      g_action_group_change_action_state (G_ACTION_GROUP (window), switches[i], state);
    }
  g_signal_connect (window, "unmap", G_CALLBACK (keep), NULL);
}

bool
sc_is_first_start (void)
{
  return sc_desktop_settings () == NULL
         || !g_settings_get_boolean (sc_desktop_settings (), "has-started");
}
