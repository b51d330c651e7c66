/* Keeping what the window shows, as a workspace or as a picture. */
#include "desktop/desktop.h"
#include "dialogs.h"
#include "exchange/exchange.h"
#include "exchange/mask-file.h"
#include "io/document.h"
#include "render/image-export.h"

static const char waiting_key[] = "sc-workspace";

static bool
write_workspace (ScFileJob *job, GError **error)
{
  return sc_workspace_save (job->data, job->path, error);
}

static void
workspace_written (ScWindow *window, ScFileJob *job)
{
  sc_view_mark_saved (sc_window_view (window),
                      ((const ScWorkspace *) job->data)->preparation.shapes, NULL);
  sc_note_recent_file (job->path);
  sc_announce_saved (window, job);
}

static void
save_workspace (ScWindow *window, const char *path)
{
  ScWorkspace *workspace = sc_view_workspace (sc_window_view (window));

  if (workspace == NULL)
    {
      sc_window_show_error (window, _ ("Nothing was saved: no frame is open"));
      return;
    }
  workspace->zoom = sc_canvas_kept_zoom (sc_window_canvas (window));
  workspace->centre = sc_canvas_viewport (sc_window_canvas (window)).centre;
  sc_queue_file_job (window, (ScFileJob){ .work = write_workspace,
                                          .done = workspace_written,
                                          .path = (char *) path,
                                          .data = workspace,
                                          .free_data = (GDestroyNotify) sc_workspace_free });
}

static void
restore (GtkWindow *window, G_GNUC_UNUSED bool is_safe)
{
  g_autoptr (ScWorkspace) workspace = g_object_steal_data (G_OBJECT (window), waiting_key);

  if (workspace == NULL)
    return;
  sc_view_restore (sc_window_view (SC_WINDOW (window)), workspace);
  sc_canvas_place (sc_window_canvas (SC_WINDOW (window)), workspace->zoom, workspace->centre);
}

void
sc_apply_workspace (ScWindow *window, ScWorkspace *workspace, bool is_trusted)
{
  const char *plugin = is_trusted ? NULL : sc_workspace_plugin (workspace);
  g_autofree char *name = g_filename_display_name (plugin != NULL ? plugin : "");
  g_autofree char *body = g_strdup_printf (
      _ ("This workspace runs the plugin %s, which can do anything that you can."), name);

  g_object_set_data_full (G_OBJECT (window), waiting_key, workspace,
                          (GDestroyNotify) sc_workspace_free);
  if (plugin != NULL)
    sc_ask_user (GTK_WINDOW (window), _ ("Run a Plugin?"), body, _ ("_Run"), NULL, restore);
  else
    restore (GTK_WINDOW (window), true);
}

static bool
read_workspace (ScFileJob *job, GError **error)
{
  job->data = sc_workspace_load (job->path, error);
  return job->data != NULL;
}

static void
workspace_read (ScWindow *window, ScFileJob *job)
{
  sc_note_recent_file (job->path);
  sc_apply_workspace (window, g_steal_pointer (&job->data), false);
}

static void
open_workspace (ScWindow *window, const char *path)
{
  sc_queue_file_job (window, (ScFileJob){ .work = read_workspace,
                                          .done = workspace_read,
                                          .path = (char *) path,
                                          .free_data = (GDestroyNotify) sc_workspace_free });
}

static bool
recognise (ScFileJob *job, G_GNUC_UNUSED GError **error)
{
  job->kind = sc_file_kind (job->path);
  return true;
}

static void
recognised (ScWindow *window, ScFileJob *job)
{
  if (job->kind == SC_FILE_WORKSPACE)
    sc_secure_mask (window, open_workspace, job->path);
  else if (job->kind == SC_FILE_MASK)
    sc_load_mask (window, job->path);
  else if (job->kind == SC_FILE_PRESETS || g_str_has_suffix (job->path, ".json")
           || g_str_has_suffix (job->path, ".phil"))
    sc_load_settings (window, job->path);
  else
    sc_source_open (sc_view_source (sc_window_view (window)), job->path, SC_NAMED_FRAME);
}

void
sc_open_any (ScWindow *window, const char *path)
{
  sc_queue_file_job (window,
                     (ScFileJob){ .work = recognise, .done = recognised, .path = (char *) path });
}

static bool
write_picture (ScFileJob *job, GError **error)
{
  return sc_save (job->path, SC_FILE_PICTURE, job->data, error);
}

/* The scene only lasts until the main loop runs again, so it is drawn here. */
static void
export_picture (ScWindow *window, const char *path)
{
  ScView *view = sc_window_view (window);
  ScImageExport figure = { sc_view_scene (view), sc_canvas_viewport (sc_window_canvas (window)),
                           sc_view_mode (view) == SC_MODE_SPLIT, 2 };
  ScImageFormat format = SC_IMAGE_PNG;
  g_autoptr (GError) error = NULL;
  GBytes *content = NULL;

  figure.scene.draft.count = 0;
  if (figure.scene.picture == NULL)
    sc_fail (&error, SC_ERROR_ARGUMENT, _ ("Nothing was saved: no frame is open"));
  else if (sc_image_format (NULL, path, &format, &error))
    content = sc_image_export_make (&figure, format, &error);
  if (content != NULL)
    sc_queue_file_job (window, (ScFileJob){ .work = write_picture,
                                            .done = sc_announce_saved,
                                            .path = (char *) path,
                                            .data = content,
                                            .free_data = (GDestroyNotify) g_bytes_unref });
  else if (error != NULL)
    sc_window_show_error (window, error->message);
}

void
sc_add_workspace_actions (ScWindow *window)
{
  static const ScFileAction files[] = {
    { "open-workspace", N_ ("Open a Workspace"), NULL, sc_open_any },
    { "save-workspace", N_ ("Save the Workspace"), "workspace.json", save_workspace },
    { "export-picture", N_ ("Export a Picture as PNG, SVG or PDF"), "view.png", export_picture },
  };

  sc_add_file_actions (window, files, G_N_ELEMENTS (files));
}
