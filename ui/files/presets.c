/* The menu of presets: the user's and the built-in ones, and those of the last file loaded. */
#include "exchange/mask-file.h"
#include "files/files.h"
#include "widgets/dialogs.h"
#include "widgets/parts.h"

enum
{
  KNOWN,
  LOADED,
  N_LISTS
};

typedef struct
{
  GMenu *sections[N_LISTS];
  GArray *lists[N_LISTS];
} Presets;

static const char presets_key[] = "sc-presets";

static void
apply (ScShell *window, const ScPreset *preset)
{
  ScModels *models = sc_shell_models (window);
  ScSide side = *sc_setup_current (models->setup);

  sc_preset_apply (preset, &side);
  sc_setup_set_side (models->setup, sc_setup_side_id (models->setup), &side);
}

static void
chosen (ScShell *window, GVariant *place)
{
  const Presets *self = g_object_get_data (G_OBJECT (window), presets_key);
  uint32_t list = 0, index = 0;

  g_variant_get (place, "(uu)", &list, &index);
  if (list < N_LISTS && self->lists[list] != NULL && index < self->lists[list]->len)
    apply (window, &g_array_index (self->lists[list], ScPreset, index));
}

static void
offer (ScShell *window, uint32_t list, GArray *presets)
{
  Presets *self = g_object_get_data (G_OBJECT (window), presets_key);

  g_clear_pointer (&self->lists[list], g_array_unref);
  self->lists[list] = g_array_ref (presets);
  g_menu_remove_all (self->sections[list]);
  for (guint i = 0; i < presets->len; i++)
    {
      const ScPreset *preset = &g_array_index (presets, ScPreset, i);
      g_autofree char *name =
          g_utf8_substring (preset->name, 0, MIN (g_utf8_strlen (preset->name, -1), 40));
      g_autoptr (GString) label = g_string_new (NULL);
      g_autofree char *action = g_strdup_printf ("win.preset((uint32 %u, uint32 %u))", list, i);

      /* A lone underscore would mark a mnemonic. */
      g_string_printf (label, "%s · %s", name, _ (preset->algorithm->label));
      g_string_replace (label, "_", "__", 0);
      g_menu_append (self->sections[list], label->str, action);
    }
}

/* A damaged file of the user's leaves the built-in ones. */
static bool
read_known (ScFileJob *job, GError **error)
{
  job->presets = sc_known_presets (error);
  return *error == NULL;
}

static void
offer_known (ScShell *window, ScFileJob *job)
{
  offer (window, KNOWN, job->presets);
  if (job->path != NULL)
    sc_announce_saved (window, job);
}

static bool
read_file (ScFileJob *job, GError **error)
{
  job->presets = sc_presets_load (job->path, error);
  job->kind = sc_has_exported_mask (job->path) ? SC_FILE_MASK : SC_FILE_PRESETS;
  return job->presets != NULL;
}

static void
offer_loaded (ScShell *window, ScFileJob *job)
{
  const ScPreset *first = &g_array_index (job->presets, ScPreset, 0);
  g_autofree char *text = g_strdup_printf (_ ("Settings of “%s”"), first->name);

  offer (window, LOADED, job->presets);
  apply (window, first);
  sc_shell_announce (window, text);
  if (job->kind == SC_FILE_MASK)
    sc_load_mask (window, job->path);
}

void
sc_load_settings (ScShell *window, const char *path)
{
  sc_queue_file_job (window,
                     (ScFileJob){ .work = read_file, .done = offer_loaded, .path = (char *) path });
}

static void
load_chosen (GtkWindow *window, GListModel *files)
{
  g_autofree char *path = sc_first_path (files);

  if (path != NULL)
    sc_load_settings (SC_SHELL (window), path);
}

static void
ask_for_file (ScShell *window)
{
  sc_choose_files (GTK_WINDOW (window), _ ("Load Settings, or a DIALS .phil"), NULL,
                   GTK_FILE_CHOOSER_ACTION_OPEN, load_chosen);
}

static bool
store (ScFileJob *job, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (job->path);

  g_mkdir_with_parents (folder, 0700);
  return sc_preset_store (&job->preset, job->path, error) && read_known (job, error);
}

static void
named (GtkWidget *entry)
{
  GtkWindow *sheet = GTK_WINDOW (gtk_widget_get_root (entry));
  ScShell *window = SC_SHELL (gtk_window_get_transient_for (sheet));
  g_autofree char *name = g_strstrip (g_strdup (gtk_editable_get_text (GTK_EDITABLE (entry))));
  g_autofree char *path = sc_user_presets_path ();
  g_autoptr (GError) error = NULL;

  sc_set_style (entry, "error", *name == '\0');
  if (*name == '\0')
    return;
  if (sc_side_check (sc_setup_current (sc_shell_models (window)->setup), &error))
    sc_queue_file_job (
        window, (ScFileJob){ .work = store,
                             .done = offer_known,
                             .path = path,
                             .preset = sc_preset_from_side (
                                 name, sc_setup_current (sc_shell_models (window)->setup)) });
  else
    sc_shell_show_error (window, error->message);
  gtk_window_destroy (sheet);
}

static void
ask_for_name (ScShell *window)
{
  GtkWidget *entry = g_object_new (GTK_TYPE_ENTRY, "name", "preset-name", "hexpand", TRUE,
                                   "placeholder-text", _ ("Name"), NULL);
  GtkWidget *save = g_object_new (GTK_TYPE_BUTTON, "label", _ ("Save"), "tooltip-text",
                                  _ ("Keep the settings under this name (--preset)"), NULL);
  GtkWidget *note = sc_paragraph_new ("preset-note");

  sc_label_update (note,
                   _ ("It replaces a preset of the same name, and also serves --preset NAME."));
  sc_describe (entry, _ ("The preset’s name"), NULL);
  gtk_widget_add_css_class (save, "suggested-action");
  g_signal_connect (entry, "activate", G_CALLBACK (named), NULL);
  g_signal_connect_swapped (save, "clicked", G_CALLBACK (named), entry);
  gtk_window_present (GTK_WINDOW (sc_sheet_new (
      GTK_WINDOW (window), _ ("Save as a Preset"),
      sc_box_new (GTK_ORIENTATION_VERTICAL, 8,
                  sc_box_new (GTK_ORIENTATION_HORIZONTAL, 8, entry, save, NULL), note, NULL))));
}

static void
reset (ScShell *window)
{
  const ScAlgorithm *algorithm = sc_setup_current (sc_shell_models (window)->setup)->algorithm;

  apply (window, &(ScPreset){ NULL, algorithm, sc_settings_defaults (&algorithm->settings) });
}

static void
presets_free (void *data)
{
  Presets *self = data;

  for (size_t list = 0; list < N_LISTS; list++)
    g_clear_pointer (&self->lists[list], g_array_unref);
  g_free (self);
}

void
sc_add_presets (ScShell *window)
{
  Presets *self = g_new0 (Presets, 1);
  g_autoptr (GMenu) commands = g_menu_new ();
  g_autoptr (GArray) builtin = sc_builtin_presets ();

  g_object_set_data_full (G_OBJECT (window), presets_key, self, presets_free);
  for (size_t list = 0; list < N_LISTS; list++)
    {
      g_autoptr (GMenu) section = g_menu_new ();

      self->sections[list] = section;
      g_menu_append_section (sc_shell_models (window)->presets, NULL, G_MENU_MODEL (section));
    }
  g_menu_append (commands, _ ("Restore the Defaults"), "win.reset-settings");
  g_menu_append (commands, _ ("Save as a Preset…"), "win.save-preset");
  g_menu_append (commands, _ ("Load Settings…"), "win.load-settings");
  g_menu_append (commands, _ ("Export Settings…"), "win.export-settings");
  g_menu_append_section (sc_shell_models (window)->presets, NULL, G_MENU_MODEL (commands));
  sc_shell_add_action (window, "preset", "(uu)", G_CALLBACK (chosen));
  sc_shell_add_action (window, "reset-settings", NULL, G_CALLBACK (reset));
  sc_shell_add_action (window, "save-preset", NULL, G_CALLBACK (ask_for_name));
  sc_shell_add_action (window, "load-settings", NULL, G_CALLBACK (ask_for_file));
  offer (window, KNOWN, builtin);
  sc_queue_file_job (window, (ScFileJob){ .work = read_known, .done = offer_known });
}
