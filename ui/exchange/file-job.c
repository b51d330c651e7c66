#include "exchange/exchange.h"

typedef struct
{
  ScErrand errand;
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
  else if (is_open && trip->errand.done != NULL)
    trip->errand.done (trip->window, &trip->errand);
  g_clear_pointer (&trip->errand.frame, sc_frame_unref);
  g_clear_pointer (&trip->errand.result, sc_result_unref);
  g_clear_pointer (&trip->errand.presets, g_array_unref);
  if (trip->errand.free_data != NULL)
    g_clear_pointer (&trip->errand.data, trip->errand.free_data);
  g_clear_error (&trip->error);
  g_free (trip->errand.path);
  g_object_unref (trip->window);
  g_application_release (trip->application);
  g_free (trip);
}

static void
travel (void *data, G_GNUC_UNUSED void *unused)
{
  Trip *trip = data;

  trip->errand.work (&trip->errand, &trip->error);
  g_idle_add_once (finish, trip);
}

void
sc_send_errand (ScWindow *window, ScErrand errand)
{
  static GThreadPool *courier;
  const Trip trip = { errand, g_object_ref (window),
                      G_APPLICATION (gtk_window_get_application (GTK_WINDOW (window))), NULL };
  Trip *own = g_memdup2 (&trip, sizeof trip);

  own->errand.path = g_strdup (errand.path);
  if (errand.frame != NULL)
    sc_frame_ref (errand.frame);
  if (errand.result != NULL)
    sc_result_ref (errand.result);
  if (courier == NULL)
    courier = g_thread_pool_new (travel, NULL, 1, FALSE, NULL);
  g_application_hold (own->application);
  g_thread_pool_push (courier, own, NULL);
}

void
sc_announce_saved (ScWindow *window, ScErrand *errand)
{
  g_autofree char *name = g_filename_display_basename (errand->path);
  g_autofree char *text = g_strdup_printf (_ ("Saved %s"), name);

  sc_window_announce (window, text);
}
