/* Choosing what to open, from a dialog or by dropping it. */
#include "compare/case.h"
#include "files/files.h"
#include "io/paths.h"
#include "widgets/dialogs.h"

static const char case_key[] = "sc-case";

static ScSource *
source_of (void *window)
{
  return sc_shell_models (window)->source;
}

static void
load_calibration (ScShell *self, const char *path)
{
  ScOpenOptions options = *sc_source_options (source_of (self));
  g_autoptr (GError) error = NULL;

  if (sc_source_dataset (source_of (self)) == NULL)
    sc_shell_show_error (self, _ ("Open a frame before its calibration"));
  else if (sc_open_options_take_geometry (&options, path, &error))
    sc_source_reopen (source_of (self), &options);
  else
    sc_shell_show_error (self, error->message);
}

static void
open_files (GtkWindow *window, GListModel *files)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  for (guint i = 0; i < g_list_model_get_n_items (files); i++)
    {
      g_autoptr (GFile) file = g_list_model_get_item (files, i);

      if (g_file_peek_path (file) == NULL)
        {
          sc_shell_show_error (SC_SHELL (window), _ ("Only local files can be opened"));
          return;
        }
      g_strv_builder_add (builder, g_file_peek_path (file));
    }

  g_auto (GStrv) paths = g_strv_builder_end (builder);
  if (paths[0] == NULL)
    return;
  if (paths[1] == NULL
      && sc_path_ending (paths[0], (const char *[]){ ".poni", ".geom", NULL }) != NULL)
    load_calibration (SC_SHELL (window), paths[0]);
  else if (paths[1] == NULL)
    sc_open_any (SC_SHELL (window), paths[0]);
  else
    sc_source_open_all (source_of (window), (const char *const *) paths, NULL, SC_NAMED_FRAME);
}

static gboolean
dropped (GtkWindow *window, const GValue *value)
{
  g_autoptr (GListStore) files = g_list_store_new (G_TYPE_FILE);

  for (const GSList *item = g_value_get_boxed (value); item != NULL; item = item->next)
    g_list_store_append (files, item->data);
  open_files (window, G_LIST_MODEL (files));
  return TRUE;
}

static void
ask_for_files (ScShell *self, const char *title, GtkFileChooserAction action)
{
  const ScDataset *dataset = sc_source_dataset (source_of (self));

  sc_choose_files (GTK_WINDOW (self), title, dataset != NULL ? sc_dataset_file (dataset, 0) : NULL,
                   action, open_files);
}

static void
open_dialog (ScShell *self)
{
  ask_for_files (self, _ ("Open Frames"), GTK_FILE_CHOOSER_ACTION_OPEN);
}

static void
open_folder (ScShell *self)
{
  ask_for_files (self, _ ("Open a Folder of Frames"), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER);
}

static void
follow_files (GtkWindow *window, GListModel *files)
{
  g_autofree char *path = sc_first_path (files);

  if (path != NULL)
    sc_source_follow (source_of (window), (const char *[]){ path, NULL }, NULL);
}

static void
follow_folder (ScShell *self)
{
  sc_choose_files (GTK_WINDOW (self), _ ("Follow a Folder as Frames Arrive"), NULL,
                   GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, follow_files);
}

static void
open_path (ScShell *self, GVariant *path)
{
  sc_source_open (source_of (self), g_variant_get_string (path, NULL), SC_NAMED_FRAME);
}

static void
show_overrides (ScShell *self)
{
  sc_show_overrides (GTK_WINDOW (self), source_of (self));
}

/* A shared library is a plugin, a Python file has a function "find", and anything else its saved
 * results. */
static void
compare_with (GtkWindow *window, GListModel *files)
{
  ScModels *models = sc_shell_models (SC_SHELL (window));
  ScSide side = *sc_setup_side (models->setup, SC_SIDE_B);
  g_autofree char *path = sc_first_path (files);
  g_autofree char *engine =
      path != NULL ? g_strconcat (g_str_has_suffix (path, ".so") ? "plugin:" : "file:", path, NULL)
                   : NULL;

  if (path != NULL && g_str_has_suffix (path, ".py"))
    {
      g_free (engine);
      engine = g_strdup_printf ("python:%s:find", path);
    }
  g_object_set (models->setup, "view", "compare", NULL);
  sc_side_set (&side, "fault", 0);
  if (engine != NULL && sc_side_set_engine (&side, engine, NULL))
    sc_setup_set_side (models->setup, SC_SIDE_B, &side);
}

static void
ask_for_side (ScShell *self)
{
  sc_choose_files (GTK_WINDOW (self), _ ("Choose a Plugin, Mask or Spot List for Side B"), NULL,
                   GTK_FILE_CHOOSER_ACTION_OPEN, compare_with);
}

static void
run_plugin_of_case (GtkWindow *window, G_GNUC_UNUSED bool is_safe)
{
  g_autoptr (ScFrame) frame = g_object_steal_data (G_OBJECT (window), case_key);

  if (frame != NULL)
    sc_setup_adopt_case (sc_shell_models (SC_SHELL (window))->setup, frame, true);
}

static void
ask_about_plugin (ScShell *self)
{
  ScFrame *frame = sc_source_picture (source_of (self))->frame;
  const char *a = sc_case_plugin (frame, SC_SIDE_A);
  const char *b = sc_case_plugin (frame, SC_SIDE_B);
  g_autofree char *sides = g_strjoin ("; ", a != NULL ? a : b, a != NULL ? b : NULL, NULL);
  g_autofree char *names = g_utf8_make_valid (sides, -1);
  g_autofree char *body = g_strdup_printf (
      _ ("This case was made with %s, which can do anything that you can. If you cancel, "
         "a built-in engine takes its place."),
      names);

  g_object_set_data_full (G_OBJECT (self), case_key, sc_frame_ref (frame),
                          (GDestroyNotify) sc_frame_unref);
  sc_ask_user (GTK_WINDOW (self), _ ("Run a Plugin?"), body, _ ("_Run"), NULL, run_plugin_of_case);
}

void
sc_add_opening_actions (ScShell *self)
{
  GtkDropTarget *drop = gtk_drop_target_new (GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);

  sc_shell_add_action (self, "open", NULL, G_CALLBACK (open_dialog));
  sc_shell_add_action (self, "open-folder", NULL, G_CALLBACK (open_folder));
  sc_shell_add_action (self, "follow-folder", NULL, G_CALLBACK (follow_folder));
  sc_shell_add_action (self, "overrides", NULL, G_CALLBACK (show_overrides));
  sc_shell_add_action (self, "compare-with", NULL, G_CALLBACK (ask_for_side));
  sc_shell_add_action (self, "open-path", "s", G_CALLBACK (open_path));
  g_signal_connect_object (sc_shell_models (self)->setup, "wants-plugin",
                           G_CALLBACK (ask_about_plugin), self, G_CONNECT_SWAPPED);
  g_signal_connect_swapped (drop, "drop", G_CALLBACK (dropped), self);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (drop));
}
