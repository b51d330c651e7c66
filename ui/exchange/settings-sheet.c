/* The settings as each program that has the algorithm would take them, to copy or save. */
#include "dialogs.h"
#include "exchange/exchange.h"
#include "parts.h"

#define MAX_TARGETS 8

typedef struct
{
  ScWindow *window;
  GtkWidget *sheet, *chooser, *name, *preview, *notes, *buttons;
  const ScSettingsTarget *targets[MAX_TARGETS];
} Sheet;

static const ScSettingsTarget *
target_of (const Sheet *self)
{
  return self->targets[gtk_drop_down_get_selected (GTK_DROP_DOWN (self->chooser))];
}

static ScFileJob
request_of (const Sheet *self)
{
  ScView *view = sc_window_view (self->window);
  const ScPicture *picture = sc_source_picture (sc_view_source (view));
  const char *name = gtk_editable_get_text (GTK_EDITABLE (self->name));

  return (ScFileJob){ .format = target_of (self),
                      .frame = picture != NULL ? picture->frame : NULL,
                      .preset = sc_preset_from_side (*name != '\0' ? name : "default",
                                                     sc_view_side (view)) };
}

static void
update (Sheet *self)
{
  const ScFileJob request = request_of (self);
  g_autoptr (GError) error = NULL;
  g_auto (ScExport) out = { 0 };
  const bool ok =
      sc_export_settings (target_of (self), &request.preset, request.frame, &out, &error);

  if (ok && sc_shapes_count (sc_view_shapes (sc_window_view (self->window))) > 0)
    g_string_append (
        out.notes,
        _ ("Your mask is not in this file: the Mask panel’s menu saves and exports it."));
  sc_label_update (self->preview, ok ? out.text->str : "");
  sc_label_update (self->notes, ok ? g_strchomp (out.notes->str) : error->message);
  gtk_widget_set_visible (self->notes, !ok || out.notes->len > 0);
  gtk_widget_set_visible (self->name, target_of (self) == sc_settings_targets);
  gtk_widget_set_sensitive (self->buttons, ok);
}

static void
copy (Sheet *self)
{
  sc_window_copy (self->window, gtk_label_get_text (GTK_LABEL (self->preview)));
  gtk_window_destroy (GTK_WINDOW (self->sheet));
}

static bool
write_settings (ScFileJob *job, GError **error)
{
  g_auto (ScExport) out = { 0 };

  return sc_export_settings (job->format, &job->preset, job->frame, &out, error)
         && sc_export_save (job->format, &out, job->path, error);
}

static void
save_chosen (GtkWindow *sheet, GListModel *files)
{
  const Sheet *self = sc_part_of (GTK_WIDGET (sheet));
  g_autofree char *path = sc_first_path (files);
  ScFileJob job = request_of (self);

  job.work = write_settings;
  job.done = sc_announce_saved;
  job.path = path;
  if (path != NULL)
    sc_queue_file_job (self->window, job);
  gtk_window_destroy (sheet);
}

static void
save (Sheet *self)
{
  sc_choose_files (GTK_WINDOW (self->sheet), _ ("Save the Settings"), target_of (self)->file_name,
                   GTK_FILE_CHOOSER_ACTION_SAVE, save_chosen);
}

void
sc_show_settings_export (ScWindow *window)
{
  ScView *view = sc_window_view (window);
  GtkStringList *labels = gtk_string_list_new (NULL);
  GtkWidget *chooser = gtk_drop_down_new (G_LIST_MODEL (labels), NULL);
  GtkWidget *name =
      g_object_new (GTK_TYPE_ENTRY, "placeholder-text", _ ("The preset’s name"), NULL);
  GtkWidget *preview = sc_paragraph_new ("export-preview");
  GtkWidget *notes = sc_paragraph_new ("export-notes");
  GtkWidget *copier =
      g_object_new (GTK_TYPE_BUTTON, "name", "export-copy", "label", _ ("_Copy"), "use-underline",
                    TRUE, "hexpand", TRUE, "halign", GTK_ALIGN_END, "tooltip-text",
                    _ ("Copy this text (spotcheck-cli settings)"), NULL);
  GtkWidget *saver =
      g_object_new (GTK_TYPE_BUTTON, "label", _ ("_Save…"), "use-underline", TRUE, "tooltip-text",
                    _ ("Save it in a file (spotcheck-cli settings -o)"), NULL);
  GtkWidget *buttons = sc_box_new (GTK_ORIENTATION_HORIZONTAL, 8, copier, saver, NULL);
  GtkWidget *scroller = g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", preview, "has-frame", TRUE,
                                      "vexpand", TRUE, "hscrollbar-policy", GTK_POLICY_NEVER, NULL);
  GtkWidget *sheet =
      sc_sheet_new (GTK_WINDOW (window),
                    sc_view_is_linked (view)              ? _ ("Export Settings")
                    : sc_view_side_id (view) == SC_SIDE_A ? _ ("Export Side A’s Settings")
                                                          : _ ("Export Side B’s Settings"),
                    sc_box_new (GTK_ORIENTATION_VERTICAL, 10,
                                sc_box_new (GTK_ORIENTATION_HORIZONTAL, 8, chooser, name, NULL),
                                scroller, notes, buttons, NULL));
  Sheet *self = sc_part_state (sheet, sizeof *self);
  guint count = 0;

  *self = (Sheet){ window, sheet, chooser, name, preview, notes, buttons, { NULL } };
  for (const ScSettingsTarget *target = sc_settings_targets; target->name != NULL; target++)
    if (sc_target_has (target, sc_view_side (view)->algorithm))
      {
        self->targets[count++] = target;
        gtk_string_list_append (labels, _ (target->label));
      }
  /* The program that the algorithm comes from is the likeliest. */
  g_object_set (chooser, "name", "export-target", "hexpand", TRUE, "selected", MIN (count - 1, 1U),
                NULL);
  g_object_set (preview, "selectable", TRUE, "css-classes",
                (const char *[]){ "monospace", "preview", "view", NULL }, NULL);
  gtk_widget_add_css_class (notes, "untried");
  gtk_widget_add_css_class (saver, "suggested-action");
  sc_describe (chooser, _ ("Program"),
               _ ("The programs that have this algorithm (spotcheck-cli settings --format)"));
  sc_describe (name, _ ("The preset’s name"), _ ("A file’s presets of other names stay (--name)"));
  sc_part_watch (sheet, chooser, "notify::selected", G_CALLBACK (update), self);
  sc_part_watch (sheet, name, "changed", G_CALLBACK (update), self);
  sc_part_watch (sheet, copier, "clicked", G_CALLBACK (copy), self);
  sc_part_watch (sheet, saver, "clicked", G_CALLBACK (save), self);
  update (self);
  gtk_window_set_default_size (GTK_WINDOW (sheet), 680, 560);
  gtk_window_present (GTK_WINDOW (sheet));
}
