/* Loading, saving and exporting the mask, and never losing one unasked. */
#include "desktop/desktop.h"
#include "dialogs.h"
#include "exchange/exchange.h"
#include "exchange/mask-file.h"

/* What waits for the mask to be safe. */
typedef struct
{
  void (*go_on) (ScWindow *window, const char *path);
  char *path;
} Intent;

static const char intent_key[] = "sc-intent";
static const char closing_key[] = "sc-may-close";

static void
intent_free (void *intent)
{
  g_free (((Intent *) intent)->path);
  g_free (intent);
}

static void
carry_on (ScWindow *window)
{
  Intent *intent = g_object_steal_data (G_OBJECT (window), intent_key);

  if (intent == NULL)
    return;
  intent->go_on (window, intent->path);
  intent_free (intent);
}

static bool
write_mask (ScFileJob *job, GError **error)
{
  return sc_mask_save (job->format, job->data, job->frame, job->path, error);
}

/* Only our own format can be loaded again. */
static void
mask_written (ScWindow *window, ScFileJob *job)
{
  if (job->format == sc_mask_format_lookup ("json", NULL, NULL))
    sc_view_mark_saved (sc_window_view (window), job->data, job->path);
  sc_announce_saved (window, job);
}

static void
mask_secured (ScWindow *window, ScFileJob *job)
{
  mask_written (window, job);
  carry_on (window);
}

static void
send_mask (ScWindow *window, const char *format, const char *path,
           void (*done) (ScWindow *, ScFileJob *))
{
  sc_queue_file_job (window,
                     (ScFileJob){ .work = write_mask,
                                  .done = done,
                                  .path = (char *) path,
                                  .format = sc_mask_format_lookup (format, path, NULL),
                                  .data = sc_shapes_ref (sc_view_shapes (sc_window_view (window))),
                                  .free_data = (GDestroyNotify) sc_shapes_unref });
}

static void
save (ScWindow *window, const char *path)
{
  send_mask (window, NULL, path, mask_written);
}

static void
export_dials (ScWindow *window, const char *path)
{
  send_mask (window, "dials", path, mask_written);
}

static void
export_xds (ScWindow *window, const char *path)
{
  send_mask (window, "xds", path, mask_written);
}

static void
rescue (ScWindow *window, const char *path)
{
  /* Only our own format can be loaded again. */
  g_autofree char *own = g_strconcat (path,
                                      sc_mask_format_lookup (NULL, path, NULL)
                                              == sc_mask_format_lookup ("json", NULL, NULL)
                                          ? ""
                                          : ".json",
                                      NULL);

  send_mask (window, "json", own, mask_secured);
}

static void
answered (GtkWindow *window, bool is_safe)
{
  if (is_safe)
    g_action_group_activate_action (G_ACTION_GROUP (window), "rescue-mask", NULL);
  else
    carry_on (SC_WINDOW (window));
}

void
sc_secure_mask (ScWindow *window, void (*go_on) (ScWindow *window, const char *path),
                const char *path)
{
  const Intent intent = { go_on, g_strdup (path) };

  g_object_set_data_full (G_OBJECT (window), intent_key, g_memdup2 (&intent, sizeof intent),
                          intent_free);
  if (sc_view_has_unsaved_mask (sc_window_view (window)))
    sc_ask_user (GTK_WINDOW (window), _ ("Save the Mask?"),
                 _ ("The mask has changes that are in no file that Spotcheck can load."),
                 _ ("_Discard"), _ ("_Save…"), answered);
  else
    carry_on (window);
}

static bool
read_mask (ScFileJob *job, GError **error)
{
  return sc_mask_load (job->path, (ScShapes **) &job->data, error);
}

static void
mask_read (ScWindow *window, ScFileJob *job)
{
  sc_view_set_shapes (sc_window_view (window), job->data);
  sc_view_mark_saved (sc_window_view (window), job->data, job->path);
}

static void
replace_mask (ScWindow *window, const char *path)
{
  sc_queue_file_job (window, (ScFileJob){ .work = read_mask,
                                          .done = mask_read,
                                          .path = (char *) path,
                                          .free_data = (GDestroyNotify) sc_shapes_unref });
}

void
sc_load_mask (ScWindow *window, const char *path)
{
  sc_secure_mask (window, replace_mask, path);
}

static void
clear (ScWindow *window)
{
  sc_view_set_shapes (sc_window_view (window), NULL);
}

static void
close_now (ScWindow *window, G_GNUC_UNUSED const char *path)
{
  g_object_set_data (G_OBJECT (window), closing_key, window);
  gtk_window_close (GTK_WINDOW (window));
}

static gboolean
close_requested (ScWindow *window)
{
  if (!sc_view_has_unsaved_mask (sc_window_view (window))
      || g_object_get_data (G_OBJECT (window), closing_key) != NULL)
    return GDK_EVENT_PROPAGATE;
  sc_secure_mask (window, close_now, NULL);
  return GDK_EVENT_STOP;
}

char *
sc_close_unasked (ScWindow *window)
{
  g_autoptr (GDateTime) now = g_date_time_new_now_local ();
  g_autofree char *name = g_date_time_format (now, "mask-%F-%H%M%S.json");
  g_autofree char *folder = g_build_filename (g_get_user_state_dir (), "spotcheck", NULL);
  g_autofree char *path = g_build_filename (folder, name, NULL);
  ScView *view = sc_window_view (window);
  const bool is_rescued = sc_view_has_unsaved_mask (view)
                          && g_mkdir_with_parents (folder, 0700) == 0
                          && sc_mask_save (sc_mask_format_lookup ("json", NULL, NULL),
                                           sc_view_shapes (view), NULL, path, NULL);

  if (is_rescued)
    sc_note_recent_file (path);
  gtk_window_destroy (GTK_WINDOW (window));
  return is_rescued ? g_steal_pointer (&path) : NULL;
}

void
sc_add_mask_actions (ScWindow *window)
{
  static const ScFileAction files[] = {
    { "load-mask", N_ ("Load a Mask"), NULL, sc_load_mask },
    { "save-mask", N_ ("Save the Mask"), "mask.json", save },
    { "rescue-mask", N_ ("Save the Mask"), "mask.json", rescue },
    { "export-mask-dials", N_ ("Export the Mask for DIALS"), "mask.phil", export_dials },
    { "export-mask-xds", N_ ("Export the Mask for XDS"), "mask.inp", export_xds },
  };

  sc_add_file_actions (window, files, G_N_ELEMENTS (files));
  sc_window_add_action (window, "clear-mask", NULL, G_CALLBACK (clear));
  g_signal_connect (window, "close-request", G_CALLBACK (close_requested), NULL);
}
