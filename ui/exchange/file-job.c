#include "exchange/exchange.h"

typedef struct
{
  ScFileJob job;
  ScWindow *window;
  GApplication *application; /* held, so that closing the window loses no file */
  GError *error;
} Trip;

static void
finish (void *data)
{
  Trip *trip = data;
  const bool is_open = gtk_window_get_application (GTK_WINDOW (trip->window)) != NULL;

  if (trip->error != NULL && is_open)
    sc_window_show_error (trip->window, trip->error->message);
  else if (trip->error != NULL)
    g_printerr ("%s\n", trip->error->message);
  else if (is_open && trip->job.done != NULL)
    trip->job.done (trip->window, &trip->job);
  g_clear_pointer (&trip->job.frame, sc_frame_unref);
  g_clear_pointer (&trip->job.result, sc_result_unref);
  g_clear_pointer (&trip->job.presets, g_array_unref);
  if (trip->job.free_data != NULL)
    g_clear_pointer (&trip->job.data, trip->job.free_data);
  g_clear_error (&trip->error);
  g_free (trip->job.path);
  g_object_unref (trip->window);
  g_application_release (trip->application);
  g_free (trip);
}

static void
travel (void *data, G_GNUC_UNUSED void *unused)
{
  Trip *trip = data;

  trip->job.work (&trip->job, &trip->error);
  g_idle_add_once (finish, trip);
}

void
sc_queue_file_job (ScWindow *window, ScFileJob job)
{
  static GThreadPool *courier;
  const Trip trip = { job, g_object_ref (window),
                      G_APPLICATION (gtk_window_get_application (GTK_WINDOW (window))), NULL };
  Trip *own = g_memdup2 (&trip, sizeof trip);

  own->job.path = g_strdup (job.path);
  if (job.frame != NULL)
    sc_frame_ref (job.frame);
  if (job.result != NULL)
    sc_result_ref (job.result);
  if (courier == NULL)
    courier = g_thread_pool_new (travel, NULL, 1, FALSE, NULL);
  g_application_hold (own->application);
  g_thread_pool_push (courier, own, NULL);
}

void
sc_announce_saved (ScWindow *window, ScFileJob *job)
{
  g_autofree char *name = g_filename_display_basename (job->path);
  g_autofree char *text = g_strdup_printf (_ ("Saved %s"), name);

  sc_window_announce (window, text);
}
