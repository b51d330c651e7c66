#include "pipeline/worker.h"
#include "view-private.h"

#define USUAL_PLAY_RATE 5
enum
{
  CHANGED,
  REVEAL,
  REVEAL_WAVE,
  POINTER_MOVED,
  INSPECT,
  FAILED,
  N_SIGNALS
};
static guint signals[N_SIGNALS];

/* A result's survey, or one of its maps. */
typedef struct
{
  ScResult *result;
  ScMap map;
  ScSurvey *survey;
  ScPicture *picture;
  char *text;
  GError *error;
} Job;

G_DEFINE_FINAL_TYPE (ScView, sc_view, G_TYPE_OBJECT)

static void
make_survey (void *job, G_GNUC_UNUSED GCancellable *cancellable)
{
  ((Job *) job)->survey = sc_survey_new (((Job *) job)->result);
}

static void
make_map (void *data, G_GNUC_UNUSED GCancellable *cancellable)
{
  Job *job = data;
  g_autoptr (ScFrame) image = sc_map_new (job->result, job->map, &job->text, &job->error);

  job->picture = image != NULL ? sc_picture_new (image, &job->error) : NULL;
}

static void
job_free (void *data)
{
  Job *job = data;

  sc_result_unref (job->result);
  g_clear_pointer (&job->survey, sc_survey_unref);
  g_clear_pointer (&job->picture, sc_picture_unref);
  g_clear_error (&job->error);
  g_free (job->text);
  g_free (job);
}

static void
ask (ScWorker *worker, ScJobClass klass, const ScResult *result, ScMap map)
{
  const Job *last = sc_worker_newest (worker);

  if (result == NULL)
    sc_worker_cancel (worker);
  else if (last == NULL || last->result != result || last->map != map)
    sc_worker_submit (worker, klass,
                      g_memdup2 (&(Job){ sc_result_ref (result), .map = map }, sizeof (Job)));
}

ScPipeline *
sc_view_pipeline (ScView *self)
{
  return self->pipeline;
}

ScSource *
sc_view_source (ScView *self)
{
  return sc_pipeline_source (self->pipeline);
}

ScMode
sc_view_mode (ScView *self)
{
  return self->look.mode;
}

const ScSurvey *
sc_view_survey (ScView *self)
{
  return self->survey;
}

bool
sc_view_survey_is_current (ScView *self)
{
  return self->survey != NULL
         && self->survey->result == sc_pipeline_result (self->pipeline, self->side);
}

ScCurves *
sc_view_curves (ScView *self)
{
  return self->curves;
}

bool
sc_view_shows_curves (ScView *self)
{
  return self->shows_curves;
}

ScScene
sc_view_scene (ScView *self)
{
  const ScPicture *picture = sc_source_picture (sc_view_source (self));

  const Job *answer = sc_worker_answer (self->mapper);
  const ScPicture *map = answer != NULL ? answer->picture : NULL;

  ScScene scene = sc_scene_from_look (&self->look, picture, map);

  scene.map_title = map != NULL ? answer->text : NULL;
  scene.focus = self->focus;
  scene.results[SC_SIDE_A] = sc_pipeline_result (self->pipeline, SC_SIDE_A);
  scene.results[SC_SIDE_B] = sc_pipeline_result (self->pipeline, SC_SIDE_B);
  scene.comparison = sc_pipeline_comparison (self->pipeline);
  scene.selected = self->selected;
  scene.geometry = self->has_preview ? &self->preview : scene.geometry;
  scene.shapes = sc_view_shapes (self);
  scene.draft = (ScShape){ self->draft_kind, (const double *) self->draft->data, self->draft->len };
  scene.sent_marks = self->sent_marks;
  scene.edits = self->edits;
  if (self->survey != NULL && picture != NULL && self->survey->result->frame == picture->frame)
    sc_scene_add_survey (&scene, self->survey);
  if (!sc_view_survey_is_current (self))
    scene.rejected = NULL;
  return scene;
}

void
sc_view_set_contrast (ScView *self, ScContrast contrast)
{
  if (!sc_look_set_contrast (&self->look, contrast, NULL))
    return;
  g_object_notify (G_OBJECT (self), "auto-contrast");
  g_signal_emit (self, signals[CHANGED], 0);
}

void
sc_view_keep_contrast (ScView *self)
{
  self->keeps_contrast = true;
}

static void
select_place (ScView *self, ScPoint at, uint32_t difference)
{
  self->selected = at;
  self->difference = difference;
  g_signal_emit (self, signals[REVEAL], 0);
  g_signal_emit (self, signals[CHANGED], 0);
}

void
sc_view_reveal (ScView *self, ScPoint at)
{
  select_place (self, at, SC_NO_DIFFERENCE);
}

void
sc_view_select_difference (ScView *self, uint32_t index)
{
  const ScComparison *comparison = sc_pipeline_comparison (self->pipeline);
  const ScSeedComparison *of_seeds = sc_pipeline_judgement (self->pipeline).of_seeds;

  if (of_seeds != NULL && index < of_seeds->n_differences)
    sc_view_select_seed (self, &of_seeds->differences[index].seed);
  else if (comparison != NULL && index < comparison->n_differences)
    select_place (self,
                  (ScPoint){ comparison->differences[index].x, comparison->differences[index].y },
                  index);
}

void
sc_view_step_difference (ScView *self, int32_t step)
{
  const int64_t count =
      sc_judgement_standing (sc_pipeline_judgement (self->pipeline)).n_differences;
  const int64_t from = self->difference != SC_NO_DIFFERENCE ? (int64_t) self->difference
                       : step > 0                           ? -1
                                                            : 0;

  if (count > 0)
    sc_view_select_difference (self, (uint32_t) ((from + step + count) % count));
}

uint32_t
sc_view_selected_difference (ScView *self)
{
  return self->difference;
}

ScPoint
sc_view_pointer (ScView *self)
{
  return self->pointer;
}

void
sc_view_set_pointer (ScView *self, ScPoint pixel)
{
  self->pointer = pixel;
  g_signal_emit (self, signals[POINTER_MOVED], 0);
}

void
sc_view_inspect (ScView *self, ScPoint pixel)
{
  self->selected = pixel;
  self->difference = SC_NO_DIFFERENCE;
  g_signal_emit (self, signals[CHANGED], 0);
  g_signal_emit (self, signals[INSPECT], 0);
}

void
sc_view_focus_wave (ScView *self, ScWaveFocus focus)
{
  self->focus = focus;
  if (focus.on)
    g_signal_emit (self, signals[REVEAL_WAVE], 0);
  g_signal_emit (self, signals[CHANGED], 0);
}

void
sc_view_update_survey (ScView *self)
{
  const ScResult *result = sc_pipeline_result (self->pipeline, self->side);

  if (result == NULL)
    g_clear_pointer (&self->survey, sc_survey_unref);
  ask (self->surveyor, (ScJobClass){ make_survey, NULL, job_free, SC_STILL_MS }, result,
       SC_MAP_COUNTS);
}

static void
survey_changed (ScView *self)
{
  const Job *answer = sc_worker_answer (self->surveyor);

  if (answer == NULL)
    return;
  g_clear_pointer (&self->survey, sc_survey_unref);
  self->survey = sc_survey_ref (answer->survey);
  g_signal_emit (self, signals[CHANGED], 0);
}

/* Of B, which is the side under suspicion, unless that has no mask. */
void
sc_view_update_map (ScView *self)
{
  const ScResult *b = sc_pipeline_result (self->pipeline, SC_SIDE_B);
  const ScResult *result = self->look.map == SC_MAP_COUNTS ? NULL
                           : b != NULL && b->strong == NULL
                               ? sc_pipeline_result (self->pipeline, SC_SIDE_A)
                               : b;

  ask (self->mapper, (ScJobClass){ make_map, .free = job_free }, result, self->look.map);
}

static void
map_changed (ScView *self)
{
  const Job *answer = sc_worker_answer (self->mapper);

  if (answer != NULL && answer->error != NULL)
    g_signal_emit (self, signals[FAILED], 0, answer->error->message);
  g_signal_emit (self, signals[CHANGED], 0);
}

static void
pipeline_changed (ScView *self)
{
  ScSource *source = sc_view_source (self);
  const ScPicture *picture = sc_source_picture (source);

  if (!sc_judgement_standing (sc_pipeline_judgement (self->pipeline)).exists)
    self->difference = SC_NO_DIFFERENCE;
  sc_view_update_map (self);
  sc_view_update_survey (self);
  /* When following, the first frame comes a moment after its dataset. */
  if (sc_source_document (source) != self->document
      && (sc_source_event (source) != NULL || (picture != NULL && !sc_source_is_loading (source))))
    {
      self->document = sc_source_document (source);
      sc_view_suit_document (self);
      self->selected = (ScPoint){ NAN, NAN };
      if (!self->is_restoring && !self->keeps_contrast)
        g_object_set (self, "auto-contrast", TRUE, NULL);
      sc_view_suit_sides (self, picture != NULL ? picture->frame : NULL);
      self->keeps_sides = false;
    }
  self->is_restoring = self->is_restoring && sc_source_is_loading (source);
  sc_view_update_drawing (self);
  sc_view_update_following (self);
  g_signal_emit (self, signals[CHANGED], 0);
}

static void
pass_on_failure (ScView *self, const char *message)
{
  g_signal_emit (self, signals[FAILED], 0, message);
}

static void
sc_view_finalize (GObject *object)
{
  ScView *self = SC_VIEW (object);

  g_clear_handle_id (&self->play_timer, g_source_remove);
  g_clear_object (&self->scanner);
  g_clear_object (&self->pipeline);
  g_clear_object (&self->mapper);
  g_clear_object (&self->surveyor);
  g_clear_object (&self->curves);
  g_clear_pointer (&self->survey, sc_survey_unref);
  g_clear_pointer (&self->history, sc_history_free);
  g_clear_pointer (&self->sent_marks, g_array_unref);
  g_array_unref (self->draft);
  sc_shapes_unref (self->saved_shapes);
  g_free (self->mask_file);
  G_OBJECT_CLASS (sc_view_parent_class)->finalize (object);
}

static void
sc_view_class_init (ScViewClass *klass)
{
  static const char *const signal_names[N_SIGNALS] = { "changed",       "reveal",  "reveal-wave",
                                                       "pointer-moved", "inspect", "failed" };
  GObjectClass *objects = G_OBJECT_CLASS (klass);

  objects->finalize = sc_view_finalize;
  sc_view_install_properties (objects);
  g_signal_new ("wants-plugin", SC_TYPE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                0);
  g_signal_new ("ring-picked", SC_TYPE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 2,
                G_TYPE_DOUBLE, G_TYPE_DOUBLE);
  for (size_t i = 0; i < N_SIGNALS; i++)
    signals[i] = g_signal_new (signal_names[i], SC_TYPE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                               NULL, G_TYPE_NONE, i == FAILED, G_TYPE_STRING);
}

static void
sc_view_init (ScView *self)
{
  self->look = sc_look_default ();
  self->tool = SC_TOOL_PAN;
  self->draft = g_array_new (FALSE, FALSE, sizeof (double));
  self->scan_look.hit_spots = SC_USUAL_HIT_SPOTS;
  self->play_rate = USUAL_PLAY_RATE;
  self->curves = sc_curves_new ();
  self->shows_curves = true;
  self->surveyor = sc_worker_new (NULL);
  g_signal_connect_object (self->surveyor, "changed", G_CALLBACK (survey_changed), self,
                           G_CONNECT_SWAPPED);
  self->mapper = sc_worker_new (NULL);
  g_signal_connect_object (self->mapper, "changed", G_CALLBACK (map_changed), self,
                           G_CONNECT_SWAPPED);

  self->selected = self->pointer = (ScPoint){ NAN, NAN };
  self->difference = SC_NO_DIFFERENCE;
}

ScView *
sc_view_new (ScPipeline *pipeline)
{
  ScView *self = g_object_new (SC_TYPE_VIEW, NULL);

  self->pipeline = g_object_ref (pipeline);
  self->linked = sc_sides_ask_alike (sc_pipeline_side (pipeline, SC_SIDE_A),
                                     sc_pipeline_side (pipeline, SC_SIDE_B));
  self->side = self->linked ? SC_SIDE_A : SC_SIDE_B;

  const ScSetup first = sc_view_setup (self);
  self->history = sc_history_new (&first);
  self->scanner = sc_scanner_new (sc_view_source (self));
  g_signal_connect_object (self->scanner, "failed", G_CALLBACK (pass_on_failure), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (pipeline, "changed", G_CALLBACK (pipeline_changed), self,
                           G_CONNECT_SWAPPED);
  pipeline_changed (self);
  return self;
}
