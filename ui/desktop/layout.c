#define G_SETTINGS_ENABLE_BACKEND
#include "core/system.h"
#include "desktop/desktop.h"

#include <gio/gsettingsbackend.h>

/* A file, since a remote session at a beamline often has no bus, and so no dconf. */
static GSettings *
open_settings (void)
{
  g_autofree char *compiled =
      sc_find_own_file ("data/gschemas.compiled", SC_DATADIR "/spotcheck/gschemas.compiled");
  g_autofree char *folder = compiled != NULL ? g_path_get_dirname (compiled) : NULL;
  g_autofree char *path =
      g_build_filename (g_get_user_config_dir (), "spotcheck", "window.ini", NULL);
  GSettingsSchemaSource *source =
      folder != NULL ? g_settings_schema_source_new_from_directory (folder, NULL, FALSE, NULL)
                     : NULL;

  if (source == NULL)
    return NULL;

  g_autoptr (GSettingsSchema) schema = g_settings_schema_source_lookup (source, SC_APP_ID, FALSE);
  g_autoptr (GSettingsBackend) backend =
      g_getenv ("GSETTINGS_BACKEND") == NULL
          ? g_keyfile_settings_backend_new (path, "/org/spotcheck/Spotcheck/", "window")
          : NULL;

  g_settings_schema_source_unref (source);
  return schema != NULL ? g_settings_new_full (schema, backend, NULL) : NULL;
}

GSettings *
sc_desktop_settings (void)
{
  static GSettings *settings;

  if (settings == NULL)
    settings = open_settings ();
  return settings;
}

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
static const char *const switches[] = { "show-controls", "show-lists", "show-waves",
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
  if (sc_window_lists_width (window) > 0)
    g_settings_set_int (settings, "lists-width", sc_window_lists_width (window));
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
  sc_window_set_sizes (window, width, height, g_settings_get_int (settings, "lists-width"));
  g_object_set (window, "maximized", g_settings_get_boolean (settings, "maximized"), NULL);
  for (size_t i = 0; i < G_N_ELEMENTS (switches); i++)
    {
      g_autoptr (GVariant) state = g_settings_get_value (settings, switches[i]);

      g_action_group_change_action_state (G_ACTION_GROUP (window), switches[i], state);
    }
  g_signal_connect (window, "unmap", G_CALLBACK (keep), NULL);
}
