/* Saving spots, and copying the command that gives them. */
#include "batch/series.h"
#include "core/parallel.h"
#include "exchange/command-line.h"
#include "exchange/spot-formats.h"
#include "files/files.h"
#include "run/track/seed-file.h"
#include "widgets/dialogs.h"

#define ALL_FRAMES "all-"

static const char format_key[] = "sc-spot-format";
static const char all_key[] = "sc-all-frames";

typedef struct
{
  ScSeriesRun run; /* without a dataset for one frame */
  char *outcome;
} Export;

static void
export_free (void *data)
{
  Export *export = data;

  g_clear_pointer (&export->run.dataset, sc_dataset_unref);
  sc_shapes_unref (export->run.preparation.shapes);
  g_free (export->outcome);
  g_free (export);
}

static bool
write_spots (ScFileJob *job, GError **error)
{
  Export *export = job->data;
  g_autoptr (ScReflections) table = export->run.dataset != NULL
                                        ? sc_find_in_series (&export->run, error)
                                        : sc_reflections_of (job->result, true);

  export->outcome = table != NULL ? sc_reflections_text (table) : NULL;
  return table != NULL && sc_spots_save (job->format, table, job->path, error);
}

static void
announce_spots (ScShell *window, ScFileJob *job)
{
  g_autofree char *name = g_filename_display_basename (job->path);
  g_autofree char *text =
      g_strdup_printf (_ ("Saved %s: %s"), name, ((const Export *) job->data)->outcome);

  sc_shell_announce (window, text);
}

static ScSeriesRun
all_frames (ScSource *source, const ScSide *side, const ScSpotFormat *format)
{
  const ScPreparation *preparation = sc_source_preparation (source);

  if (preparation->shapes != NULL)
    sc_shapes_ref (preparation->shapes);
  return (ScSeriesRun){ sc_dataset_twin (sc_source_dataset (source)),
                        *preparation,
                        *side,
                        0,
                        sc_source_count (source),
                        SC_ALL_THREADS,
                        .keeps_pixels = format->needs_pixels };
}

void
sc_export_spots (ScShell *window, const char *name, bool takes_all, const char *path)
{
  ScModels *models = sc_shell_models (window);
  const ScResult *result = sc_models_result (models);

  if (result == NULL
      || !sc_side_equal (&result->side,
                         sc_pipeline_side (models->pipeline, sc_setup_shown_id (models->setup))))
    {
      sc_shell_show_error (
          window, _ ("Nothing was saved: this side has no spots for its present settings yet"));
      return;
    }

  const ScSpotFormat *format = sc_spot_format_lookup (name, NULL, NULL);
  Export *export = g_new0 (Export, 1);
  if (takes_all)
    {
      export->run = all_frames (models->source, &result->side, format);
      sc_shell_announce (window, _ ("Finding the spots of all frames…"));
    }
  sc_queue_file_job (window, (ScFileJob){ .work = write_spots,
                                          .done = announce_spots,
                                          .path = (char *) path,
                                          .format = format,
                                          .result = (ScResult *) result,
                                          .data = export,
                                          .free_data = export_free });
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
                   g_object_get_data (G_OBJECT (window), all_key) != NULL, path);
}

static void
ask_for_spots (ScShell *window, GVariant *name)
{
  const bool takes_all = g_str_has_prefix (g_variant_get_string (name, NULL), ALL_FRAMES);
  const ScSpotFormat *format = sc_spot_format_lookup (
      g_variant_get_string (name, NULL) + (takes_all ? strlen (ALL_FRAMES) : 0), NULL, NULL);

  if (format == NULL)
    return;
  g_object_set_data (G_OBJECT (window), format_key, (void *) format->name);
  g_object_set_data (G_OBJECT (window), all_key, takes_all ? window : NULL);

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
