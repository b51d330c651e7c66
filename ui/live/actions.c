/* Connecting, and saving a frame that is in no file. */
#include "files/files.h"
#include "io/hdf5/frame-file.h"
#include "live/live.h"
#include "widgets/dialogs.h"
#include "widgets/parts.h"

/* The address last typed in this window. It is never written to disk. */
static const char address_key[] = "sc-address";

typedef struct
{
  GtkWindow *parent;
  GtkWidget *window, *entry, *complaint;
} Sheet;

static ScSource *
source_of (void *window)
{
  return sc_shell_models (window)->source;
}

static void
connect_to_address (GtkWindow *window, bool takes_frames)
{
  g_autoptr (GError) error = NULL;

  if (!sc_source_connect (source_of (window), g_object_get_data (G_OBJECT (window), address_key),
                          takes_frames, NULL, &error))
    sc_shell_show_error (SC_SHELL (window), error->message);
}

static void
take_frames (GtkWindow *window, G_GNUC_UNUSED bool is_safe)
{
  connect_to_address (window, true);
}

static void
accept_address (Sheet *self)
{
  GtkWindow *parent = self->parent;
  g_autoptr (GError) error = NULL;
  ScLiveAddress address;

  if (!sc_live_address_parse (gtk_editable_get_text (GTK_EDITABLE (self->entry)), &address, &error))
    {
      sc_label_update (self->complaint, error->message);
      gtk_widget_set_visible (self->complaint, TRUE);
      return;
    }
  g_object_set_data (G_OBJECT (parent), address_key, (void *) address.text);
  gtk_window_destroy (GTK_WINDOW (self->window));
  if (address.kind != SC_LIVE_PULL)
    connect_to_address (parent, false);
  else
    sc_ask_user (parent, _ ("Take Frames From the Writer?"),
                 _ ("A detector deals each frame to only one PULL client. The frames that "
                    "Spotcheck takes never reach the beamline’s writer, and so are never saved. Do "
                    "this only on a test stand, or with a relay’s own output."),
                 _ ("_Take Frames"), NULL, take_frames);
}

static GtkWidget *
examples_new (void)
{
  static const char *const examples[][2] = {
    { "simplon://HOST", N_ ("A DECTRIS detector’s monitor") },
    { "sub+tcp://HOST:PORT", N_ ("Jungfraujoch’s preview") },
    { "pull+tcp://HOST:31001", N_ ("Stream V2; takes frames from the writer") },
    { SC_DEMO_LIVE, N_ ("Try it without a detector") },
  };
  GtkGrid *grid = g_object_new (GTK_TYPE_GRID, "row-spacing", 4, "column-spacing", 16, NULL);

  for (int32_t i = 0; i < (int32_t) G_N_ELEMENTS (examples); i++)
    {
      gtk_grid_attach (grid, sc_label_new (examples[i][0], "monospace"), 0, i, 1, 1);
      gtk_grid_attach (grid, sc_label_new (_ (examples[i][1]), "dim-label"), 1, i, 1, 1);
    }
  return GTK_WIDGET (grid);
}

static void
ask_for_address (GtkWindow *parent)
{
  if (sc_present_sheet (parent, "connect"))
    return;

  const char *last = g_object_get_data (G_OBJECT (parent), address_key);
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 12);
  GtkWidget *window = sc_sheet_new (parent, _ ("Connect to a Detector"), box);
  Sheet *self = sc_part_state (window, sizeof *self);
  GtkWidget *accept =
      sc_button_new ("accept", _ ("Connect"), _ ("Show its newest frame as it is taken"),
                     G_CALLBACK (accept_address), self);

  *self =
      (Sheet){ parent, window,
               g_object_new (GTK_TYPE_ENTRY, "name", "address", "hexpand", TRUE, "placeholder-text",
                             _ ("Address"), "text", last != NULL ? last : "", NULL),
               sc_paragraph_new ("complaint") };
  sc_describe (self->entry, _ ("Address"),
               _ ("The same address works in place of a file on the command line"));
  gtk_widget_add_css_class (accept, "suggested-action");
  gtk_widget_add_css_class (self->complaint, "error");
  gtk_widget_set_visible (self->complaint, FALSE);
  g_signal_connect_swapped (self->entry, "activate", G_CALLBACK (accept_address), self);
  sc_box_append (box, sc_box_new (GTK_ORIENTATION_HORIZONTAL, 6, self->entry, accept, NULL),
                 self->complaint, examples_new (), NULL);
  gtk_widget_set_name (window, "connect");
  gtk_window_set_focus (GTK_WINDOW (window), self->entry);
  gtk_window_present (GTK_WINDOW (window));
}

static void
disconnect (ScShell *window)
{
  sc_source_disconnect (source_of (window));
}

static void
seek_kept (ScShell *window)
{
  sc_source_seek_kept (source_of (window));
}

static bool
write_frame (ScFileJob *job, GError **error)
{
  g_autoptr (ScFrame) frame = sc_dataset_read (job->data, 0, error);

  return frame != NULL && sc_frame_save (frame, job->path, error);
}

/* As it came: without the user's mask, sums or binning. */
static void
save_frame (ScShell *window, const char *path)
{
  ScSource *source = source_of (window);
  ScLiveImage *image = (ScLiveImage *) sc_source_live_image (source);

  if (image != NULL)
    sc_queue_file_job (
        window,
        (ScFileJob){ write_frame, sc_announce_saved, (char *) path,
                     .data = sc_live_dataset_new (
                         &(ScLiveAddress){ .text = g_intern_string (sc_source_paths (source)[0]) },
                         &image, 1, sc_source_options (source)),
                     .free_data = (GDestroyNotify) sc_dataset_unref });
}

/* Otherwise another frame would be shown by the time that it has a name. */
static void
pause_to_save (ScShell *window)
{
  sc_source_pause (source_of (window), true);
}

void
sc_add_live_actions (ScShell *window)
{
  static const ScFileAction files[] = { { "save-frame", N_ ("Save the Frame"), "frame.h5",
                                          save_frame } };

  sc_shell_add_action (window, "connect", NULL, G_CALLBACK (ask_for_address));
  sc_shell_add_action (window, "disconnect", NULL, G_CALLBACK (disconnect));
  sc_shell_add_action (window, "seek-kept", NULL, G_CALLBACK (seek_kept));
  sc_add_file_actions (window, files, G_N_ELEMENTS (files));
  g_signal_connect_swapped (g_action_map_lookup_action (G_ACTION_MAP (window), "save-frame"),
                            "activate", G_CALLBACK (pause_to_save), window);
}
