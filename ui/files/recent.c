#include "files/files.h"
#include "io/demo/demo.h"

#define MAX_RECENT 8
#define MAX_LABEL 56

void
sc_note_recent_file (const char *path)
{
  GSettings *settings = sc_desktop_settings ();

  if (settings == NULL || g_str_has_prefix (path, SC_DEMO_PREFIX) || sc_is_live_address (path))
    return;

  g_autofree char *absolute = g_canonicalize_filename (path, NULL);
  g_autofree char *uri = g_filename_to_uri (absolute, NULL, NULL);
  g_auto (GStrv) old = g_settings_get_strv (settings, "recent");
  const char *uris[MAX_RECENT + 1] = { uri };
  size_t count = 1;

  for (char **other = old; *other != NULL && count < MAX_RECENT; other++)
    if (!g_str_equal (*other, uri))
      uris[count++] = *other;
  if (g_strcmp0 (old[0], uri) != 0)
    g_settings_set_strv (settings, "recent", uris);
}

/* The end of the path, where an underscore is no mnemonic. */
static char *
label_for (const char *path)
{
  g_autofree char *name = g_filename_display_name (path);
  const glong excess = g_utf8_strlen (name, -1) - MAX_LABEL;
  GString *label = g_string_new (excess > 0 ? "…" : "");

  g_string_append (label, g_utf8_offset_to_pointer (name, MAX (excess, 0)));
  g_string_replace (label, "_", "__", 0);
  return g_string_free (label, FALSE);
}

static void
fill (GMenu *menu)
{
  g_auto (GStrv) uris = g_settings_get_strv (sc_desktop_settings (), "recent");

  g_menu_remove_all (menu);
  for (char **uri = uris; *uri != NULL; uri++)
    {
      g_autofree char *path = g_filename_from_uri (*uri, NULL, NULL);
      g_autofree char *label = path != NULL ? label_for (path) : NULL;
      g_autoptr (GMenuItem) item = g_menu_item_new (label, NULL);

      g_menu_item_set_action_and_target (item, "win.open-recent", "s", *uri);
      if (path != NULL)
        g_menu_append_item (menu, item);
    }
  if (uris[0] != NULL)
    g_menu_append (menu, _ ("Clear the List"), "win.clear-recent");
}

static void
open_recent (ScShell *window, GVariant *uri)
{
  g_autofree char *path = g_filename_from_uri (g_variant_get_string (uri, NULL), NULL, NULL);

  if (path != NULL)
    sc_open_any (window, path);
}

static void
clear (void)
{
  g_settings_reset (sc_desktop_settings (), "recent");
}

GMenuModel *
sc_add_recent_files (ScShell *window)
{
  GMenu *menu = g_menu_new ();

  g_object_set_data_full (G_OBJECT (window), "sc-recent", menu, g_object_unref);
  if (sc_desktop_settings () != NULL)
    {
      sc_shell_add_action (window, "open-recent", "s", G_CALLBACK (open_recent));
      sc_shell_add_action (window, "clear-recent", NULL, clear);
      g_signal_connect_object (sc_desktop_settings (), "changed::recent", G_CALLBACK (fill), menu,
                               G_CONNECT_SWAPPED);
      fill (menu);
    }
  return G_MENU_MODEL (menu);
}
