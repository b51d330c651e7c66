#define G_SETTINGS_ENABLE_BACKEND
#include "core/system.h"
#include "files/files.h"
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
