/* Loading, saving and exporting the mask, and never losing one unasked. */
#include "exchange/mask-file.h"
#include "files/files.h"
#include "widgets/dialogs.h"

/* What waits for the mask to be safe. */
typedef struct
{
  void (*go_on) (ScShell *window, const char *path);
  char *path;
} Intent;

static const char intent_key[] = "sc-intent";

static void
intent_free (void *intent)
{
  g_free (((Intent *) intent)->path);
  g_free (intent);
}

static void
carry_on (ScShell *window)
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

/* Only our own format keeps every shape exactly. */
static void
mask_written (ScShell *window, ScFileJob *job)
{
  if (job->format == sc_mask_format_lookup ("json", NULL, NULL))
    sc_editor_mark_saved (sc_shell_models (window)->editor, job->data, job->path);
  sc_announce_saved (window, job);
}

static void
mask_secured (ScShell *window, ScFileJob *job)
{
  mask_written (window, job);
  carry_on (window);
}

static void
send_mask (ScShell *window, const char *format, const char *path,
           void (*done) (ScShell *, ScFileJob *))
{
  const ScPicture *picture = sc_source_picture (sc_shell_models (window)->source);

  sc_queue_file_job (window, (ScFileJob){ .work = write_mask,
                                          .frame = picture != NULL ? picture->frame : NULL,
                                          .done = done,
                                          .path = (char *) path,
                                          .format = sc_mask_format_lookup (format, path, NULL),
                                          .data = sc_shapes_ref (
                                              sc_setup_shapes (sc_shell_models (window)->setup)),
                                          .free_data = (GDestroyNotify) sc_shapes_unref });
}

static void
save (ScShell *window, const char *path)
{
  send_mask (window, NULL, path, mask_written);
}

static void
export_dials (ScShell *window, const char *path)
{
  send_mask (window, "dials", path, mask_written);
}

static void
export_xds (ScShell *window, const char *path)
{
  send_mask (window, "xds", path, mask_written);
}

static void
export_image (ScShell *window, const char *path)
{
  const ScMaskFormat *typed = sc_mask_format_lookup (NULL, path, NULL);

  send_mask (window, typed->print == NULL ? typed->name : "hdf5", path, mask_written);
}

static void
rescue (ScShell *window, const char *path)
{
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
    carry_on (SC_SHELL (window));
}

void
sc_secure_mask (ScShell *window, void (*go_on) (ScShell *window, const char *path),
                const char *path)
{
  const Intent intent = { go_on, g_strdup (path) };

  g_object_set_data_full (G_OBJECT (window), intent_key, g_memdup2 (&intent, sizeof intent),
                          intent_free);
  if (sc_editor_is_unsaved (sc_shell_models (window)->editor))
    sc_ask_user (GTK_WINDOW (window), _ ("Save the Mask?"),
                 _ ("The mask has changes that are in no mask file or workspace."), _ ("_Discard"),
                 _ ("_Save…"), answered);
  else
    carry_on (window);
}

static bool
read_mask (ScFileJob *job, GError **error)
{
  return sc_mask_load (job->path, (ScShapes **) &job->data, error);
}

static void
mask_read (ScShell *window, ScFileJob *job)
{
  sc_setup_set_shapes (sc_shell_models (window)->setup, job->data);
  sc_editor_mark_saved (sc_shell_models (window)->editor, job->data, job->path);
}

static void
replace_mask (ScShell *window, const char *path)
{
  sc_queue_file_job (window, (ScFileJob){ .work = read_mask,
                                          .done = mask_read,
                                          .path = (char *) path,
                                          .free_data = (GDestroyNotify) sc_shapes_unref });
}

void
sc_load_mask (ScShell *window, const char *path)
{
  sc_secure_mask (window, replace_mask, path);
}

static void
clear (ScShell *window)
{
  sc_setup_set_shapes (sc_shell_models (window)->setup, NULL);
}

void
sc_add_mask_actions (ScShell *window)
{
  static const ScFileAction files[] = {
    { "load-mask", N_ ("Load a Mask"), NULL, sc_load_mask },
    { "save-mask", N_ ("Save the Mask"), "mask.json", save },
    { "rescue-mask", N_ ("Save the Mask"), "mask.json", rescue },
    { "export-mask-dials", N_ ("Export the Mask for DIALS"), "mask.phil", export_dials },
    { "export-mask-xds", N_ ("Export the Mask for XDS"), "mask.inp", export_xds },
    { "export-mask-image", N_ ("Export the Mask as HDF5 or TIFF"), "mask.h5", export_image },
  };

  sc_add_file_actions (window, files, G_N_ELEMENTS (files));
  sc_shell_add_action (window, "clear-mask", NULL, G_CALLBACK (clear));
}
