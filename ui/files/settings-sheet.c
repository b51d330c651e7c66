/* The settings and the mask as another program would take them, to copy or save. */
#include "files/files.h"
#include "widgets/dialogs.h"
#include "widgets/parts.h"

typedef struct
{
  ScShell *window;
  GtkWidget *sheet, *chooser, *name, *preview, *notes, *buttons, *switcher;
} Sheet;

static const ScSettingsTarget *
target_of (const Sheet *self)
{
  return &sc_settings_targets[gtk_drop_down_get_selected (GTK_DROP_DOWN (self->chooser))];
}

static ScFileJob
request_of (const Sheet *self)
{
  ScModels *models = sc_shell_models (self->window);
  const ScPicture *picture = sc_source_picture (models->source);
  const char *name = gtk_editable_get_text (GTK_EDITABLE (self->name));

  return (ScFileJob){ .format = target_of (self),
                      .data = (void *) sc_setup_shapes (models->setup),
                      .frame = picture != NULL ? picture->frame : NULL,
                      .preset = sc_preset_from_side (*name != '\0' ? name : "default",
                                                     sc_setup_current (models->setup)) };
}

static bool
prepare_export (const ScFileJob *job, ScExport *out, GError **error)
{
  if (!sc_export_settings (job->format, &job->preset, job->frame, out, error))
    return false;
  sc_export_add_mask (job->format, job->data, out);
  return true;
}

/* For a program that lacks the present finder; the last that it has is its default. */
static const ScAlgorithm *
finder_to_choose (const Sheet *self)
{
  const ScSettingsTarget *target = target_of (self);

  if (sc_target_has (target, sc_setup_current (sc_shell_models (self->window)->setup)->algorithm))
    return NULL;
  return sc_algorithm_lookup (target->algorithms[target->algorithms[1] != NULL], NULL);
}

static void
update (Sheet *self)
{
  const ScFileJob request = request_of (self);
  const ScAlgorithm *other = finder_to_choose (self);
  g_autoptr (GError) error = NULL;
  g_auto (ScExport) out = { 0 };

  if (other != NULL)
    sc_fail (&error, SC_ERROR_UNSUPPORTED,
             _ ("This program has no finder like “%s”. Choose “%s”, and tune that."),
             _ (request.preset.algorithm->label), _ (other->label));

  const bool ok = other == NULL && prepare_export (&request, &out, &error);

  sc_label_update (self->preview, ok ? out.text->str : "");
  sc_label_update (self->notes, ok ? g_strchomp (out.notes->str) : error->message);
  gtk_widget_set_visible (self->notes, !ok || out.notes->len > 0);
  gtk_widget_set_visible (self->name, target_of (self) == sc_settings_targets);
  gtk_widget_set_visible (self->switcher, other != NULL);
  gtk_widget_set_sensitive (self->buttons, ok);
}

static void
choose_finder (Sheet *self)
{
  ScSetupModel *setup = sc_shell_models (self->window)->setup;

  sc_setup_set_algorithm (setup, sc_setup_side_id (setup), finder_to_choose (self));
  update (self);
}

static void
copy (Sheet *self)
{
  sc_shell_copy (self->window, gtk_label_get_text (GTK_LABEL (self->preview)));
  gtk_window_destroy (GTK_WINDOW (self->sheet));
}

static bool
write_settings (ScFileJob *job, GError **error)
{
  g_auto (ScExport) out = { 0 };

  return prepare_export (job, &out, error) && sc_export_save (job->format, &out, job->path, error);
}

static void
save_chosen (GtkWindow *sheet, GListModel *files)
{
  g_autofree char *path = sc_first_path (files);

  sc_settings_sheet_save (GTK_WIDGET (sheet), path);
}

void
sc_settings_sheet_save (GtkWidget *sheet, const char *path)
{
  const Sheet *self = sc_part_of (sheet);
  ScFileJob job = request_of (self);

  if (path == NULL)
    return;
  job.work = write_settings;
  job.done = sc_announce_saved;
  job.path = (char *) path;
  job.data = sc_shapes_ref (job.data);
  job.free_data = (GDestroyNotify) sc_shapes_unref;
  sc_queue_file_job (self->window, job);
  gtk_window_destroy (GTK_WINDOW (sheet));
}

static const char *
title_for (ScSetupModel *setup)
{
  if (!sc_setup_is_linked (setup) && sc_setup_view (setup) == SC_VIEW_COMPARE)
    return sc_setup_side_id (setup) == SC_SIDE_A ? _ ("Export Side A’s Settings")
                                                 : _ ("Export Side B’s Settings");
  return sc_setup_shapes (setup) != NULL ? _ ("Export Settings and Mask") : _ ("Export Settings");
}

static void
save (Sheet *self)
{
  sc_choose_files (GTK_WINDOW (self->sheet), _ ("Save the Settings"), target_of (self)->file_name,
                   GTK_FILE_CHOOSER_ACTION_SAVE, save_chosen);
}

void
sc_show_settings_export (ScShell *window)
{
  ScModels *models = sc_shell_models (window);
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
  GtkWidget *switcher =
      g_object_new (GTK_TYPE_BUTTON, "name", "choose-finder", "label", _ ("Choose That _Finder"),
                    "use-underline", TRUE, "halign", GTK_ALIGN_START, "tooltip-text",
                    _ ("Its own settings then apply (--algorithm)"), NULL);
  GtkWidget *sheet =
      sc_sheet_new (GTK_WINDOW (window), title_for (models->setup),
                    sc_box_new (GTK_ORIENTATION_VERTICAL, 10,
                                sc_box_new (GTK_ORIENTATION_HORIZONTAL, 8, chooser, name, NULL),
                                notes, switcher, scroller, buttons, NULL));
  Sheet *self = sc_part_state (sheet, sizeof *self);
  guint likeliest = 0;

  *self = (Sheet){ window, sheet, chooser, name, preview, notes, buttons, switcher };

  /* That is the program that the finder comes from. */
  for (guint i = 0; sc_settings_targets[i].name != NULL; i++)
    {
      gtk_string_list_append (labels, _ (sc_settings_targets[i].label));
      if (likeliest == 0
          && sc_target_has (&sc_settings_targets[i], sc_setup_current (models->setup)->algorithm))
        likeliest = i;
    }
  g_object_set (chooser, "name", "export-target", "hexpand", TRUE, "selected", likeliest, NULL);
  gtk_widget_set_name (sheet, "settings-sheet");
  sc_part_watch (sheet, switcher, "clicked", G_CALLBACK (choose_finder), self);
  g_object_set (preview, "selectable", TRUE, "css-classes",
                (const char *[]){ "monospace", "preview", "view", NULL }, NULL);
  gtk_widget_add_css_class (notes, "untried");
  gtk_widget_add_css_class (saver, "suggested-action");
  sc_describe (chooser, _ ("Program"),
               _ ("The program to export for (spotcheck-cli settings --format)"));
  sc_describe (name, _ ("The preset’s name"), _ ("A file’s presets of other names stay (--name)"));
  sc_part_watch (sheet, chooser, "notify::selected", G_CALLBACK (update), self);
  sc_part_watch (sheet, name, "changed", G_CALLBACK (update), self);
  sc_part_watch (sheet, copier, "clicked", G_CALLBACK (copy), self);
  sc_part_watch (sheet, saver, "clicked", G_CALLBACK (save), self);
  update (self);
  gtk_window_set_default_size (GTK_WINDOW (sheet), 680, 560);
  gtk_window_present (GTK_WINDOW (sheet));
}
