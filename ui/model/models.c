#include "model/models.h"

G_DEFINE_FINAL_TYPE (ScModels, sc_models, SC_TYPE_MODEL)

ScMode
sc_models_mode (ScModels *self)
{
  return sc_setup_view (self->setup) == SC_VIEW_COMPARE ? sc_display_look (self->display)->mode
                                                        : SC_MODE_OVERLAY;
}

const ScResult *
sc_models_result (ScModels *self)
{
  return sc_pipeline_result (self->pipeline, sc_setup_shown_id (self->setup));
}

ScScene
sc_models_scene (ScModels *self)
{
  const char *title = NULL;
  const ScSurvey *survey = sc_findings_survey (self->findings);
  ScScene scene = sc_display_scene (self->display, sc_findings_map (self->findings, &title));

  scene.map_title = title;
  scene.results[SC_SIDE_A] = sc_pipeline_result (self->pipeline, SC_SIDE_A);
  scene.results[SC_SIDE_B] = sc_pipeline_result (self->pipeline, SC_SIDE_B);
  scene.comparison = sc_pipeline_comparison (self->pipeline);
  scene.selected = sc_selection_place (self->selection);
  scene.is_trial = sc_setup_baseline (self->setup) != NULL;
  scene.is_lone = !sc_pipeline_runs_b (self->pipeline);
  if (sc_setup_view (self->setup) == SC_VIEW_COMPARE)
    scene.focus = sc_selection_wave (self->selection);
  else
    scene.layers &= ~(uint32_t) SC_LAYER_WAVES;
  sc_editor_add_to_scene (self->editor, &scene);
  if (survey != NULL && scene.picture != NULL && survey->result->frame == scene.picture->frame)
    sc_scene_add_survey (&scene, survey);
  if (!sc_findings_survey_is_current (self->findings))
    scene.rejected = NULL;

  const ScDiagnosis *diagnosis = sc_findings_diagnosis (self->findings, NULL);

  if (diagnosis != NULL && scene.comparison != NULL)
    scene.sketch = &diagnosis->cause.sketch;

  const ScWeighing *weighing = sc_lattices_weighing (self->lattices);

  if (sc_setup_view (self->setup) == SC_VIEW_INSPECT && sc_weighing_lattice (weighing) != NULL
      && weighing->results[SC_SIDE_A] == sc_scene_single_result (&scene))
    scene.off_lattice = weighing;
  return scene;
}

ScEventScene
sc_models_event_scene (ScModels *self)
{
  return (ScEventScene){ sc_source_event (self->source),
                         { sc_pipeline_answer (self->pipeline, SC_SIDE_A).seeding,
                           sc_pipeline_answer (self->pipeline, SC_SIDE_B).seeding },
                         sc_pipeline_judgement (self->pipeline).of_seeds,
                         sc_selection_seed (self->selection),
                         sc_display_fit_method (self->display),
                         sc_display_look (self->display)->layers,
                         SC_SHOW_BOTH };
}

ScWorkspace *
sc_models_workspace (ScModels *self)
{
  if (sc_source_paths (self->source) == NULL
      || sc_is_live_address (sc_source_paths (self->source)[0]))
    return NULL;

  ScWorkspace *workspace = sc_workspace_new ();

  workspace->paths = g_strdupv ((char **) sc_source_paths (self->source));
  workspace->options = *sc_source_options (self->source);
  workspace->index = sc_source_index (self->source);
  workspace->follows = sc_source_is_following (self->source);
  workspace->preparation = *sc_source_preparation (self->source);
  sc_shapes_ref (workspace->preparation.shapes);
  workspace->look = *sc_display_look (self->display);
  workspace->scan_look = sc_playback_scan_look (self->playback);
  sc_setup_store (self->setup, workspace);
  return workspace;
}

void
sc_models_restore (ScModels *self, const ScWorkspace *workspace)
{
  const char *const *paths = (const char *const *) workspace->paths;

  if (workspace->follows)
    sc_source_follow (self->source, paths, &workspace->options);
  else
    sc_source_open_all (self->source, paths, &workspace->options, workspace->index);
  self->is_restoring = true;
  sc_source_prepare (self->source, &workspace->preparation);
  sc_setup_restore (self->setup, workspace);
  sc_display_set_look (self->display, &workspace->look);
  sc_editor_mark_saved (self->editor, workspace->preparation.shapes, NULL);
  sc_playback_set_scan_look (self->playback, workspace->scan_look);
  sc_playback_load_scan (self->playback, workspace->follows ? NULL : workspace->scan);
}

static void
suit_document (ScModels *self)
{
  const bool with_workspace = self->is_restoring;

  self->document = sc_source_document (self->source);
  self->is_restoring = false;
  sc_selection_clear (self->selection);
  sc_selection_set_pointer (self->selection, SC_PLANE_XY, (ScPoint){ NAN, NAN });
  sc_setup_suit_document (self->setup, with_workspace);
  if (!with_workspace)
    sc_display_suit_document (self->display);
  if (sc_source_count (self->source) <= 1)
    g_object_set (self->playback, "playing", FALSE, NULL);
  if (sc_source_event (self->source) != NULL)
    {
      g_object_set (self->editor, "tool", "pan", NULL);
      g_object_set (self->display, "page", "view", NULL);
    }
}

static void
pass_on_change (ScModels *self)
{
  sc_findings_update (self->findings, sc_display_look (self->display)->map);
  sc_lattices_update (self->lattices);
  sc_scanner_set_cell (sc_playback_scanner (self->playback), sc_lattices_in_scans (self->lattices)
                                                                 ? sc_lattices_cell (self->lattices)
                                                                 : NULL);
  sc_model_changed (self);
}

static void
pipeline_changed (ScModels *self)
{
  ScSource *source = self->source;

  sc_selection_follow_pipeline (self->selection);

  /* When following, the first frame comes a moment after its dataset. */
  if (sc_source_document (source) != self->document
      && (sc_source_event (source) != NULL
          || (sc_source_picture (source) != NULL && !sc_source_is_loading (source))))
    suit_document (self);
  self->is_restoring =
      self->is_restoring && (sc_source_is_loading (source) || sc_source_is_following (source));
  sc_display_follow_source (self->display);
  sc_playback_follow_source (self->playback);
  pass_on_change (self);
}

/* A tool opens the page that goes with it. */
static void
tool_changed (ScModels *self)
{
  const ScTool tool = sc_editor_tool (self->editor);

  if (tool <= SC_TOOL_SELECT)
    g_object_set (self->display, "page", "mask", NULL);
  else if (tool == SC_TOOL_LINE || tool == SC_TOOL_AREA)
    g_object_set (self->display, "page", "measure", NULL);
  else if (tool != SC_TOOL_PAN)
    g_object_set (self->display, "page", "centre", "show-rings", TRUE, NULL);
}

static void
page_changed (ScModels *self)
{
  if (sc_display_page (self->display) == SC_PAGE_OF_VIEW)
    g_object_set (self->editor, "tool", "pan", NULL);
}

static void
view_changed (ScModels *self)
{
  g_object_set (self->display, "page", "view", NULL);
}

static void
sc_models_finalize (GObject *object)
{
  ScModels *self = SC_MODELS (object);
  void *const parts[] = { self->presets,  self->live,    self->lattices,  self->findings,
                          self->playback, self->editor,  self->selection, self->display,
                          self->setup,    self->pipeline };

  for (size_t i = 0; i < G_N_ELEMENTS (parts); i++)
    g_object_unref (parts[i]);
  G_OBJECT_CLASS (sc_models_parent_class)->finalize (object);
}

static void
sc_models_class_init (ScModelsClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = sc_models_finalize;
}

static void
sc_models_init (ScModels *self)
{
  self->presets = g_menu_new ();
}

/* After the actions have heard: a page that is made in between leaves GTK 4.8's toggles stuck. */
static void
watch (ScModels *self, void *instance, const char *signal, GCallback callback)
{
  g_signal_connect_object (instance, signal, callback, self, G_CONNECT_SWAPPED | G_CONNECT_AFTER);
}

static void *
adopt (ScModels *self, void *model)
{
  /* So that it knows which of its properties change from now on. */
  sc_model_changed (model);
  watch (self, model, "changed", G_CALLBACK (pass_on_change));
  watch (self, model, "failed", G_CALLBACK (sc_model_fail));
  return model;
}

ScModels *
sc_models_new (ScPipeline *pipeline)
{
  ScModels *self = g_object_new (SC_TYPE_MODELS, NULL);

  self->pipeline = g_object_ref (pipeline);
  self->source = sc_pipeline_source (pipeline);
  self->setup = adopt (self, sc_setup_model_new (pipeline));
  self->display = adopt (self, sc_display_new (self->source));
  self->selection = adopt (self, sc_selection_new (pipeline));
  self->editor = adopt (self, sc_mask_editor_new (self->setup));
  self->playback = adopt (self, sc_playback_new (pipeline, self->setup));
  self->live = adopt (self, sc_live_new (pipeline, self->playback));
  self->findings = adopt (self, sc_findings_new (pipeline, self->setup));
  self->lattices = adopt (self, sc_lattices_new (pipeline, self->setup));
  watch (self, pipeline, "changed", G_CALLBACK (pipeline_changed));
  watch (self, self->editor, "notify::tool", G_CALLBACK (tool_changed));
  watch (self, self->display, "notify::page", G_CALLBACK (page_changed));
  watch (self, self->setup, "notify::view", G_CALLBACK (view_changed));
  pipeline_changed (self);
  return self;
}
