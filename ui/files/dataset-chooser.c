#include "files/files.h"
#include "widgets/parts.h"

#define MAX_ROWS 500

typedef struct
{
  ScSource *source;
  GtkWidget *window;
  const char *path; /* interned */
} Chooser;

static void
chosen (Chooser *self, GtkListBoxRow *row)
{
  ScOpenOptions options = sc_open_options_default ();

  options.dataset = g_intern_string (g_object_get_data (G_OBJECT (row), "dataset"));
  sc_source_open_all (self->source, (const char *[]){ self->path, NULL }, &options, SC_NAMED_FRAME);
  gtk_window_destroy (GTK_WINDOW (self->window));
}

void
sc_show_dataset_chooser (GtkWindow *parent, ScSource *source, const char *path,
                         const char *const *datasets)
{
  g_autofree char *name = g_filename_display_basename (path);
  g_autofree char *question = g_strdup_printf (_ ("Which dataset in %s holds the frames?"), name);
  GtkWidget *label =
      g_object_new (GTK_TYPE_LABEL, "label", question, "wrap", TRUE, "wrap-mode",
                    PANGO_WRAP_WORD_CHAR, "xalign", 0.0, "max-width-chars", 50, NULL);
  GtkWidget *list = g_object_new (GTK_TYPE_LIST_BOX, "name", "datasets", "selection-mode",
                                  GTK_SELECTION_NONE, NULL);
  GtkWidget *scroller = g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", list, "has-frame", TRUE,
                                      "propagate-natural-height", TRUE, "max-content-height", 400,
                                      "hscrollbar-policy", GTK_POLICY_NEVER, NULL);
  GtkWidget *window =
      sc_sheet_new (parent, _ ("Choose a Dataset"),
                    sc_box_new (GTK_ORIENTATION_VERTICAL, 10, label, scroller, NULL));
  Chooser *self = sc_part_state (window, sizeof *self);

  *self = (Chooser){ source, window, g_intern_string (path) };
  sc_describe (list, _ ("Datasets"), _ ("The dataset that holds the frames (--dataset)"));
  for (size_t i = 0; datasets[i] != NULL && i < MAX_ROWS; i++)
    {
      g_autofree char *text = sc_printable (datasets[i]);
      GtkWidget *item = g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "ellipsize",
                                      PANGO_ELLIPSIZE_MIDDLE, "margin-start", 8, "margin-top", 6,
                                      "margin-bottom", 6, NULL);
      GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", item, NULL);

      g_object_set_data_full (G_OBJECT (row), "dataset", g_strdup (datasets[i]), g_free);
      gtk_list_box_append (GTK_LIST_BOX (list), row);
    }
  g_signal_connect_swapped (list, "row-activated", G_CALLBACK (chosen), self);
  gtk_window_present (GTK_WINDOW (window));
}
