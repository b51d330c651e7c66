/* Closing keeps what was open as a workspace in the user's state folder. The next closing replaces
 * that, so an unsaved mask also gets a file of its own. */
#include "exchange/mask-file.h"
#include "files/files.h"

static const char closing_key[] = "sc-may-close";

/* What a workspace's job is wrapped in. */
typedef struct
{
  ScFileJob saving;
  ScShapes *shapes;
  char *mask_path; /* NULL unless the mask is unsaved, or once that has failed */
} Keeping;

char *
sc_last_work_path (void)
{
  return g_build_filename (g_get_user_state_dir (), "spotcheck", "last.json", NULL);
}

static Keeping *
keeping_new (ScShell *window)
{
  g_autoptr (GDateTime) now = g_date_time_new_now_local ();
  g_autofree char *name = g_date_time_format (now, "mask-%F-%H%M%S.json");
  Keeping keeping = { sc_workspace_job (window, NULL),
                      sc_shapes_ref (sc_setup_shapes (sc_shell_models (window)->setup)), NULL };

  keeping.saving.path = sc_last_work_path ();
  if (sc_editor_is_unsaved (sc_shell_models (window)->editor))
    keeping.mask_path = g_build_filename (g_get_user_state_dir (), "spotcheck", name, NULL);
  return g_memdup2 (&keeping, sizeof keeping);
}

static void
keeping_free (void *data)
{
  Keeping *keeping = data;

  g_clear_pointer (&keeping->saving.data, keeping->saving.free_data);
  g_free (keeping->saving.path);
  g_free (keeping->mask_path);
  sc_shapes_unref (keeping->shapes);
  g_free (keeping);
}

/* A failure must not keep the window from closing. */
static bool
keep (ScFileJob *job, G_GNUC_UNUSED GError **unused)
{
  Keeping *keeping = job->data;
  g_autofree char *folder = g_path_get_dirname (keeping->saving.path);
  g_autoptr (GError) error = NULL;

  if (keeping->saving.data != NULL || keeping->mask_path != NULL)
    g_mkdir_with_parents (folder, 0700);
  if (keeping->saving.data != NULL && !keeping->saving.work (&keeping->saving, &error))
    g_printerr ("%s\n", error->message);
  if (keeping->mask_path != NULL
      && !sc_mask_save (sc_mask_format_lookup ("json", NULL, NULL), keeping->shapes, NULL,
                        keeping->mask_path, NULL))
    g_clear_pointer (&keeping->mask_path, g_free);
  return true;
}

static void
close_now (ScShell *window, G_GNUC_UNUSED const char *path)
{
  g_object_set_data (G_OBJECT (window), closing_key, window);
  gtk_window_close (GTK_WINDOW (window));
}

static void
kept (ScShell *window, ScFileJob *job)
{
  const Keeping *keeping = job->data;

  if (keeping->mask_path == NULL)
    {
      sc_secure_mask (window, close_now, NULL);
      return;
    }
  sc_note_recent_file (keeping->mask_path);
  close_now (window, NULL);
}

static gboolean
close_requested (ScShell *window)
{
  if (g_object_get_data (G_OBJECT (window), closing_key) != NULL)
    return GDK_EVENT_PROPAGATE;
  sc_queue_file_job (window, (ScFileJob){ .work = keep,
                                          .done = kept,
                                          .data = keeping_new (window),
                                          .free_data = keeping_free });
  return GDK_EVENT_STOP;
}

char *
sc_close_unasked (ScShell *window)
{
  Keeping *keeping = keeping_new (window);

  keep (&(ScFileJob){ .data = keeping }, NULL);

  char *mask_path = g_steal_pointer (&keeping->mask_path);

  if (mask_path != NULL)
    sc_note_recent_file (mask_path);
  keeping_free (keeping);
  gtk_window_destroy (GTK_WINDOW (window));
  return mask_path;
}

static void
carry_on (ScShell *window)
{
  g_autofree char *path = sc_last_work_path ();

  sc_open_any (window, path);
}

void
sc_keep_work_on_close (ScShell *window)
{
  g_autofree char *path = sc_last_work_path ();

  g_simple_action_set_enabled (
      sc_shell_add_action (window, "continue", NULL, G_CALLBACK (carry_on)),
      g_file_test (path, G_FILE_TEST_EXISTS));
  g_signal_connect (window, "close-request", G_CALLBACK (close_requested), NULL);
}
