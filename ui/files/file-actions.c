#include "files/files.h"
#include "widgets/dialogs.h"

static const char action_key[] = "sc-file-action";

static void
chosen (GtkWindow *window, GListModel *files)
{
  const ScFileAction *action = g_object_get_data (G_OBJECT (window), action_key);
  g_autofree char *path = sc_first_path (files);

  if (path != NULL)
    action->run (SC_SHELL (window), path);
}

static void
activated (ScShell *window, GVariant *path, GObject *simple)
{
  const ScFileAction *action = g_object_get_data (simple, action_key);
  const ScDataset *dataset = sc_source_dataset (sc_shell_models (window)->source);

  g_object_set_data (G_OBJECT (window), action_key, (void *) action);
  if (path != NULL)
    action->run (window, g_variant_get_string (path, NULL));
  else
    sc_choose_files (GTK_WINDOW (window), _ (action->title),
                     action->suggestion != NULL || dataset == NULL ? action->suggestion
                                                                   : sc_dataset_file (dataset, 0),
                     action->suggestion != NULL ? GTK_FILE_CHOOSER_ACTION_SAVE
                                                : GTK_FILE_CHOOSER_ACTION_OPEN,
                     chosen);
}

void
sc_add_file_actions (ScShell *window, const ScFileAction *actions, size_t count)
{
  for (const ScFileAction *action = actions; action < actions + count; action++)
    {
      g_autofree char *direct = g_strconcat (action->name, "-at", NULL);

      g_object_set_data (
          G_OBJECT (sc_shell_add_action (window, action->name, NULL, G_CALLBACK (activated))),
          action_key, (void *) action);
      g_object_set_data (
          G_OBJECT (sc_shell_add_action (window, direct, "s", G_CALLBACK (activated))), action_key,
          (void *) action);
    }
}
