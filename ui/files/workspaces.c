/* Keeping what the window shows as a workspace, and opening one. */
#include "batch/scan-file.h"
#include "exchange/mask-file.h"
#include "files/files.h"
#include "io/document.h"
#include "widgets/dialogs.h"

typedef struct
{
  ScWorkspace *workspace;
  ScScan *scan; /* or NULL */
} Saving;

/* Where Save writes, for as long as the same data are open. */
typedef struct
{
  const char *path, *data; /* interned */
} Home;

static const char waiting_key[] = "sc-workspace";
static const char waiting_path_key[] = "sc-workspace-path";
static const char home_key[] = "sc-workspace-home";

static void
set_home (ScShell *window, const ScWorkspace *workspace, const char *path)
{
  const Home home = { g_intern_string (path), g_intern_string (workspace->paths[0]) };

  g_object_set_data_full (G_OBJECT (window), home_key, g_memdup2 (&home, sizeof home), g_free);
}

static void
saving_free (void *data)
{
  Saving *saving = data;

  sc_workspace_free (saving->workspace);
  g_clear_pointer (&saving->scan, sc_scan_unref);
  g_free (saving);
}

const ScWorkspace *
sc_job_workspace (const ScFileJob *job)
{
  return ((const Saving *) job->data)->workspace;
}

/* The workspace is written even if its scan cannot be. */
static bool
write_workspace (ScFileJob *job, GError **error)
{
  const Saving *saving = job->data;
  g_autofree char *stem =
      g_strndup (job->path, strlen (job->path)
                                - (g_str_has_suffix (job->path, ".json") ? strlen (".json") : 0));
  g_autofree char *scan_path = g_strconcat (stem, ".scan.h5", NULL);
  g_autoptr (GError) scan_error = NULL;

  if (!sc_check_output (job->path, SC_FILE_WORKSPACE, error))
    return false;
  if (saving->scan != NULL && sc_scan_save (saving->scan, scan_path, &scan_error))
    saving->workspace->scan = g_intern_string (scan_path);
  if (sc_workspace_save (saving->workspace, job->path, error) && scan_error != NULL)
    g_propagate_error (error, g_steal_pointer (&scan_error));
  return *error == NULL;
}

static void
workspace_written (ScShell *window, ScFileJob *job)
{
  sc_editor_mark_saved (sc_shell_models (window)->editor,
                        sc_job_workspace (job)->preparation.shapes, NULL);
  set_home (window, sc_job_workspace (job), job->path);
  sc_note_recent_file (job->path);
  sc_announce_saved (window, job);
}

ScFileJob
sc_workspace_job (ScShell *window, const char *path)
{
  ScWorkspace *workspace = sc_models_workspace (sc_shell_models (window));
  ScScan *scan = sc_scanner_scan (sc_playback_scanner (sc_shell_models (window)->playback));

  if (workspace == NULL)
    return (ScFileJob){ 0 };
  workspace->zoom = sc_canvas_kept_zoom (sc_shell_canvas (window));
  workspace->centre = sc_canvas_viewport (sc_shell_canvas (window)).centre;

  /* Following makes its own scan. */
  const Saving saving = { workspace,
                          scan != NULL && !workspace->follows ? sc_scan_ref (scan) : NULL };

  return (ScFileJob){ .work = write_workspace,
                      .done = workspace_written,
                      .path = (char *) path,
                      .data = g_memdup2 (&saving, sizeof saving),
                      .free_data = saving_free };
}

static void
save_workspace (ScShell *window, const char *path)
{
  const ScFileJob job = sc_workspace_job (window, path);

  if (job.data != NULL)
    sc_queue_file_job (window, job);
  else if (sc_source_paths (sc_shell_models (window)->source) != NULL)
    sc_shell_show_error (
        window, _ ("A live source is never saved in a workspace; save the frame, and open that"));
  else
    sc_shell_show_error (window, _ ("Nothing was saved: no frame is open"));
}

static void
save_in_place (ScShell *window)
{
  const Home *home = g_object_get_data (G_OBJECT (window), home_key);
  const char *const *paths = sc_source_paths (sc_shell_models (window)->source);

  if (home != NULL && home->path != NULL && paths != NULL && g_str_equal (paths[0], home->data))
    save_workspace (window, home->path);
  else
    g_action_group_activate_action (G_ACTION_GROUP (window), "save-workspace", NULL);
}

static void
restore (GtkWindow *window, G_GNUC_UNUSED bool is_safe)
{
  g_autoptr (ScWorkspace) workspace = g_object_steal_data (G_OBJECT (window), waiting_key);

  if (workspace == NULL)
    return;
  set_home (SC_SHELL (window), workspace, g_object_get_data (G_OBJECT (window), waiting_path_key));
  sc_models_restore (sc_shell_models (SC_SHELL (window)), workspace);
  sc_canvas_place (sc_shell_canvas (SC_SHELL (window)), workspace->zoom, workspace->centre);
}

void
sc_apply_workspace (ScShell *window, ScWorkspace *workspace, const char *path, bool is_trusted)
{
  const char *plugin = is_trusted ? NULL : sc_workspace_plugin (workspace);
  g_autofree char *name = g_filename_display_name (plugin != NULL ? plugin : "");
  g_autofree char *body = g_strdup_printf (
      _ ("This workspace runs the plugin %s, which can do anything that you can."), name);

  g_object_set_data_full (G_OBJECT (window), waiting_key, workspace,
                          (GDestroyNotify) sc_workspace_free);
  g_object_set_data_full (G_OBJECT (window), waiting_path_key, g_strdup (path), g_free);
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
workspace_read (ScShell *window, ScFileJob *job)
{
  g_autofree char *last = sc_last_work_path ();
  const bool is_own = g_str_equal (job->path, last);

  if (!is_own)
    sc_note_recent_file (job->path);
  sc_apply_workspace (window, g_steal_pointer (&job->data), is_own ? NULL : job->path, false);
}

static void
open_workspace (ScShell *window, const char *path)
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
recognised (ScShell *window, ScFileJob *job)
{
  if (job->kind == SC_FILE_WORKSPACE)
    sc_secure_mask (window, open_workspace, job->path);
  else if (job->kind == SC_FILE_MASK || job->kind == SC_FILE_XDS_MASK)
    sc_load_mask (window, job->path);
  else if (job->kind == SC_FILE_PRESETS || g_str_has_suffix (job->path, ".json")
           || g_str_has_suffix (job->path, ".phil"))
    sc_load_settings (window, job->path);
  else
    sc_source_open (sc_shell_models (window)->source, job->path, SC_NAMED_FRAME);
}

void
sc_open_any (ScShell *window, const char *path)
{
  sc_queue_file_job (window,
                     (ScFileJob){ .work = recognise, .done = recognised, .path = (char *) path });
}

void
sc_add_workspace_actions (ScShell *window)
{
  static const ScFileAction files[] = {
    { "open-workspace", N_ ("Open a Workspace"), NULL, sc_open_any },
    { "save-workspace", N_ ("Save the Workspace"), "workspace.json", save_workspace },
  };

  sc_shell_add_action (window, "save", NULL, G_CALLBACK (save_in_place));
  sc_add_file_actions (window, files, G_N_ELEMENTS (files));
}
