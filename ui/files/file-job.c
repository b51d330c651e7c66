#include "files/files.h"
#include "pipeline/worker.h"

typedef struct
{
  ScFileJob job;
  ScShell *window;
  GApplication *application; /* held, so that closing the window loses no file */
  GError *error;
} Pending;

static void
finish (G_GNUC_UNUSED void *owner, void *data, G_GNUC_UNUSED bool is_overtaken)
{
  Pending *pending = data;
  const bool is_open = gtk_window_get_application (GTK_WINDOW (pending->window)) != NULL;

  if (pending->error != NULL && is_open)
    sc_shell_show_error (pending->window, pending->error->message);
  else if (pending->error != NULL)
    g_printerr ("%s\n", pending->error->message);
  else if (is_open && pending->job.done != NULL)
    pending->job.done (pending->window, &pending->job);
}

static void
pending_free (void *data)
{
  Pending *pending = data;

  g_clear_pointer (&pending->job.frame, sc_frame_unref);
  g_clear_pointer (&pending->job.result, sc_result_unref);
  g_clear_pointer (&pending->job.presets, g_array_unref);
  if (pending->job.free_data != NULL)
    g_clear_pointer (&pending->job.data, pending->job.free_data);
  g_clear_error (&pending->error);
  g_free (pending->job.path);
  g_object_unref (pending->window);
  g_application_release (pending->application);
  g_free (pending);
}

static void
work (void *data, G_GNUC_UNUSED GCancellable *cancellable)
{
  Pending *pending = data;

  pending->job.work (&pending->job, &pending->error);
}

void
sc_queue_file_job (ScShell *window, ScFileJob job)
{
  static ScWorker *file_queue;
  const Pending pending = { job, g_object_ref (window),
                            G_APPLICATION (gtk_window_get_application (GTK_WINDOW (window))),
                            NULL };
  Pending *own = g_memdup2 (&pending, sizeof pending);

  own->job.path = g_strdup (job.path);
  if (job.frame != NULL)
    sc_frame_ref (job.frame);
  if (job.result != NULL)
    sc_result_ref (job.result);
  if (file_queue == NULL)
    file_queue = sc_worker_new (NULL);
  g_application_hold (own->application);
  sc_worker_queue (file_queue, (ScJobClass){ work, finish, pending_free, 0 }, own);
}

void
sc_announce_saved (ScShell *window, ScFileJob *job)
{
  g_autofree char *name = g_filename_display_basename (job->path);
  g_autofree char *text = g_strdup_printf (_ ("Saved %s"), name);

  sc_shell_announce (window, text);
}
