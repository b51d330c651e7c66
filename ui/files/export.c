/* Saving spots, and copying the command that gives them. */
#include "exchange/command-line.h"
#include "exchange/spot-formats.h"
#include "files/files.h"
#include "run/track/seed-file.h"
#include "widgets/dialogs.h"

static const char format_key[] = "sc-spot-format";

static bool
write_spots (ScFileJob *job, GError **error)
{
  return sc_spots_save (job->format, job->result, job->path, error);
}

void
sc_export_spots (ScShell *window, const char *format, const char *path)
{
  ScModels *models = sc_shell_models (window);
  const ScResult *result = sc_models_result (models);

  if (result == NULL
      || !sc_side_equal (&result->side,
                         sc_pipeline_side (models->pipeline, sc_setup_shown_id (models->setup))))
    sc_shell_show_error (
        window, _ ("Nothing was saved: this side has no spots for its present settings yet"));
  else
    sc_queue_file_job (window, (ScFileJob){ .work = write_spots,
                                            .done = sc_announce_saved,
                                            .path = (char *) path,
                                            .format = sc_spot_format_lookup (format, NULL, NULL),
                                            .result = (ScResult *) result });
}

static void
spots_chosen (GtkWindow *window, GListModel *files)
{
  g_autofree char *path = sc_first_path (files);

  if (path == NULL)
    return;

  /* An ending that the user has typed counts for more than the menu item. */
  const ScSpotFormat *typed = sc_spot_format_lookup (NULL, path, NULL);
  sc_export_spots (SC_SHELL (window),
                   typed != NULL ? typed->name : g_object_get_data (G_OBJECT (window), format_key),
                   path);
}

static void
ask_for_spots (ScShell *window, GVariant *name)
{
  const ScSpotFormat *format =
      sc_spot_format_lookup (g_variant_get_string (name, NULL), NULL, NULL);

  if (format == NULL)
    return;
  g_object_set_data (G_OBJECT (window), format_key, (void *) format->name);
  ScSetupModel *setup = sc_shell_models (window)->setup;
  const char *of_side =
      sc_setup_side_id (setup) == SC_SIDE_A ? _ ("Save Side A’s Spots") : _ ("Save Side B’s Spots");

  sc_choose_files (GTK_WINDOW (window),
                   sc_setup_view (setup) == SC_VIEW_COMPARE ? of_side : _ ("Save the Spots"),
                   format->file_name, GTK_FILE_CHOOSER_ACTION_SAVE, spots_chosen);
}

static void
copy_command (ScShell *window, GVariant *kind)
{
  ScModels *models = sc_shell_models (window);
  ScSource *source = models->source;
  const bool both = g_str_equal (g_variant_get_string (kind, NULL), "compare")
                    && sc_pipeline_runs_b (models->pipeline);
  const ScSide sides[] = { *sc_pipeline_side (models->pipeline,
                                              both ? SC_SIDE_A : sc_setup_shown_id (models->setup)),
                           *sc_pipeline_side (models->pipeline, SC_SIDE_B) };

  if (sc_source_picture (source) == NULL)
    return;

  if (sc_setup_shapes (models->setup) != NULL && sc_editor_file (models->editor) == NULL)
    {
      sc_shell_show_error (
          window,
          _ ("Nothing was copied: save the mask first, so that the command can name its file"));
      return;
    }

  const ScCommandExtras extras = { sc_source_dataset (source),
                                   sc_source_preparation (source)->combine,
                                   sc_editor_file (models->editor) };
  g_autofree char *line =
      sc_command_line (sc_source_picture (source)->frame, sc_source_options (source), &extras,
                       sides, both ? SC_N_SIDES : 1);

  sc_shell_copy (window, line);
}

static bool
write_seeds (ScFileJob *job, GError **error)
{
  return sc_seeds_save (job->data, NULL, job->path, error);
}

static void
export_seeds (ScShell *window, const char *path)
{
  ScModels *models = sc_shell_models (window);
  const ScSeeding *seeding =
      sc_models_event_scene (models).seedings[sc_setup_side_id (models->setup)];

  if (seeding == NULL || !sc_side_equal (&seeding->side, sc_setup_current (models->setup)))
    sc_shell_show_error (
        window, _ ("Nothing was saved: this side has no seeds for its present settings yet"));
  else
    sc_queue_file_job (window, (ScFileJob){ .work = write_seeds,
                                            .done = sc_announce_saved,
                                            .path = (char *) path,
                                            .data = sc_seeding_ref (seeding),
                                            .free_data = (GDestroyNotify) sc_seeding_unref });
}

void
sc_add_export_actions (ScShell *window)
{
  static const ScFileAction seeds = { "export-seeds", N_ ("Save the Seeds as Text, CSV or JSON"),
                                      "seeds.txt", export_seeds };

  sc_add_file_actions (window, &seeds, 1);
  sc_shell_add_action (window, "export-settings", NULL, G_CALLBACK (sc_show_settings_export));
  sc_shell_add_action (window, "export-spots", "s", G_CALLBACK (ask_for_spots));
  sc_shell_add_action (window, "copy-command", "s", G_CALLBACK (copy_command));
}
