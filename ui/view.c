#include "compare/case.h"
#include "pipeline/inquiry.h"
#include "view-private.h"

static const char *const map_names[SC_N_MAPS] = { "counts",     "first-pass", "second-pass",
                                                  "mean",       "deviation",  "snr",
                                                  "dispersion", "threshold" };

static const char *const mode_names[] = { "overlay", "split", "blink" };

/* In the order of ScLayer's bits. */
static const char *const layer_names[] = { "show-agreeing", "show-differences", "show-pixels",
                                           "show-values",   "show-waves",       "show-ice",
                                           "show-rejected" };

enum
{
  PROP_MODE = 1,
  PROP_COLOUR_MAP,
  PROP_LINKED,
  PROP_AUTO_CONTRAST,
  PROP_MAP,
  PROP_SIDE,
  PROP_SHOW_CURVES,
  PROP_FIRST_LAYER
};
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

G_DEFINE_FINAL_TYPE (ScView, sc_view, G_TYPE_OBJECT)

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
  return self->mode;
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

  const ScInquiry *answer = sc_background_answer (self->mapper);
  const ScPicture *map = answer != NULL ? answer->picture : NULL;

  return (ScScene){
    .picture = picture,
    .map = map,
    .map_title = map != NULL ? answer->text : NULL,
    .focus = self->focus,
    .rejected = (self->layers & SC_LAYER_REJECTED) && sc_view_survey_is_current (self)
                    ? self->survey->funnel
                    : NULL,
    .ice = (self->layers & SC_LAYER_ICE) && self->survey != NULL && self->survey->ice.count > 0
                   && picture != NULL && self->survey->result->frame == picture->frame
               ? &self->survey->ice
               : NULL,
    .results = { sc_pipeline_result (self->pipeline, SC_SIDE_A),
                 sc_pipeline_result (self->pipeline, SC_SIDE_B) },
    .comparison = sc_pipeline_comparison (self->pipeline),
    .colours = self->colours,
    .contrast = self->auto_contrast && picture != NULL
                    ? sc_picture_auto_contrast (map != NULL ? map : picture)
                    : self->contrast,
    .layers = self->layers,
    .shown = SC_SHOW_BOTH,
    .selected = self->selected,
  };
}

void
sc_view_set_contrast (ScView *self, ScContrast contrast)
{
  if (!(contrast.low < contrast.high))
    return;
  self->contrast = contrast;
  self->auto_contrast = false;
  g_object_notify (G_OBJECT (self), "auto-contrast");
  g_signal_emit (self, signals[CHANGED], 0);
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

  if (comparison != NULL && index < comparison->n_differences)
    select_place (self,
                  (ScPoint){ comparison->differences[index].x, comparison->differences[index].y },
                  index);
}

void
sc_view_step_difference (ScView *self, int32_t step)
{
  const ScComparison *comparison = sc_pipeline_comparison (self->pipeline);
  const int64_t count = comparison != NULL ? comparison->n_differences : 0;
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

static void
update_survey (ScView *self)
{
  const ScResult *result = sc_pipeline_result (self->pipeline, self->side);

  if (result == self->surveyed)
    return;
  self->surveyed = result;
  if (result != NULL)
    sc_ask (self->surveyor, sc_inquire_survey, (ScInquiry){ .result = (ScResult *) result });
  else
    {
      g_clear_pointer (&self->survey, sc_survey_unref);
      sc_ask_nothing (self->surveyor);
    }
}

static void
survey_changed (ScView *self)
{
  const ScInquiry *answer = sc_background_answer (self->surveyor);

  if (answer == NULL)
    return;
  g_clear_pointer (&self->survey, sc_survey_unref);
  self->survey = sc_survey_ref (answer->survey);
  g_signal_emit (self, signals[CHANGED], 0);
}

/* Of B, which is the side under suspicion, unless that has no mask. */
static void
update_map (ScView *self)
{
  const ScResult *b = sc_pipeline_result (self->pipeline, SC_SIDE_B);
  const ScResult *result = self->map == SC_MAP_COUNTS ? NULL
                           : b != NULL && b->strong == NULL
                               ? sc_pipeline_result (self->pipeline, SC_SIDE_A)
                               : b;

  if (result == self->mapped)
    return;
  self->mapped = result;
  if (result != NULL)
    sc_ask (self->mapper, sc_inquire_map,
            (ScInquiry){ .result = (ScResult *) result, .map = self->map });
  else
    sc_ask_nothing (self->mapper);
}

static void
map_changed (ScView *self)
{
  const ScInquiry *answer = sc_background_answer (self->mapper);

  if (answer != NULL && answer->error != NULL)
    g_signal_emit (self, signals[FAILED], 0, answer->error->message);
  g_signal_emit (self, signals[CHANGED], 0);
}

static void
pipeline_changed (ScView *self)
{
  ScDataset *dataset = sc_source_dataset (sc_view_source (self));

  if (sc_pipeline_comparison (self->pipeline) == NULL)
    self->difference = SC_NO_DIFFERENCE;
  update_map (self);
  update_survey (self);
  if (dataset != self->dataset)
    {
      const ScFrame *frame = sc_source_picture (sc_view_source (self))->frame;

      g_clear_pointer (&self->dataset, sc_dataset_unref);
      self->dataset = sc_dataset_ref (dataset);
      self->selected = (ScPoint){ NAN, NAN };
      g_object_set (self, "auto-contrast", TRUE, NULL);
      if (sc_frame_is_case (frame))
        sc_view_adopt_case (self, frame);
      self->keeps_sides = false;
    }
  g_signal_emit (self, signals[CHANGED], 0);
}

static void
sc_view_get_property (GObject *object, guint id, GValue *value, G_GNUC_UNUSED GParamSpec *spec)
{
  const ScView *self = SC_VIEW (object);

  if (id == PROP_MODE)
    g_value_set_string (value, mode_names[self->mode]);
  else if (id == PROP_COLOUR_MAP)
    g_value_set_string (value, self->colours->name);
  else if (id == PROP_MAP)
    g_value_set_string (value, map_names[self->map]);
  else if (id == PROP_SIDE)
    g_value_set_string (value, self->side == SC_SIDE_A ? "a" : "b");
  else if (id == PROP_SHOW_CURVES)
    g_value_set_boolean (value, self->shows_curves);
  else if (id == PROP_LINKED)
    g_value_set_boolean (value, self->linked);
  else if (id == PROP_AUTO_CONTRAST)
    g_value_set_boolean (value, self->auto_contrast);
  else
    g_value_set_boolean (value, (self->layers >> (id - PROP_FIRST_LAYER) & 1) != 0);
}

static void
sc_view_set_property (GObject *object, guint id, const GValue *value,
                      G_GNUC_UNUSED GParamSpec *spec)
{
  ScView *self = SC_VIEW (object);

  if (id == PROP_MODE)
    {
      for (ScMode mode = SC_MODE_OVERLAY; mode <= SC_MODE_BLINK; mode++)
        if (g_strcmp0 (g_value_get_string (value), mode_names[mode]) == 0)
          self->mode = mode;
    }
  else if (id == PROP_COLOUR_MAP)
    {
      for (uint32_t i = 0; i < sc_n_colour_maps; i++)
        if (g_strcmp0 (g_value_get_string (value), sc_colour_maps[i].name) == 0)
          self->colours = &sc_colour_maps[i];
    }
  else if (id == PROP_MAP)
    {
      for (ScMap map = SC_MAP_COUNTS; map < SC_N_MAPS; map++)
        if (g_strcmp0 (g_value_get_string (value), map_names[map]) == 0)
          self->map = map;
      self->mapped = NULL;
      sc_ask_nothing (self->mapper);
      update_map (self);
      g_object_set (self, "auto-contrast", TRUE, NULL);
    }
  else if (id == PROP_LINKED)
    sc_view_set_linked (self, g_value_get_boolean (value));
  else if (id == PROP_SIDE)
    {
      self->side = g_strcmp0 (g_value_get_string (value), "b") == 0 ? SC_SIDE_B : SC_SIDE_A;
      update_survey (self);
    }
  else if (id == PROP_SHOW_CURVES)
    self->shows_curves = g_value_get_boolean (value);
  else if (id == PROP_AUTO_CONTRAST)
    {
      self->contrast = sc_view_scene (self).contrast;
      self->auto_contrast = g_value_get_boolean (value);
    }
  else
    {
      const uint32_t bit = 1U << (id - PROP_FIRST_LAYER);

      self->layers = g_value_get_boolean (value) ? self->layers | bit : self->layers & ~bit;
    }
  g_signal_emit (self, signals[CHANGED], 0);
}

static void
sc_view_finalize (GObject *object)
{
  ScView *self = SC_VIEW (object);

  g_clear_object (&self->pipeline);
  g_clear_object (&self->mapper);
  g_clear_object (&self->surveyor);
  g_clear_object (&self->curves);
  g_clear_pointer (&self->survey, sc_survey_unref);
  g_clear_pointer (&self->history, sc_history_free);
  g_clear_pointer (&self->dataset, sc_dataset_unref);
  G_OBJECT_CLASS (sc_view_parent_class)->finalize (object);
}

static void
sc_view_class_init (ScViewClass *klass)
{
  static const char *const signal_names[N_SIGNALS] = { "changed",       "reveal",  "reveal-wave",
                                                       "pointer-moved", "inspect", "failed" };
  GObjectClass *objects = G_OBJECT_CLASS (klass);

  objects->get_property = sc_view_get_property;
  objects->set_property = sc_view_set_property;
  objects->finalize = sc_view_finalize;
  g_object_class_install_property (
      objects, PROP_MODE, g_param_spec_string ("mode", NULL, NULL, NULL, G_PARAM_READWRITE));
  g_object_class_install_property (
      objects, PROP_COLOUR_MAP,
      g_param_spec_string ("colour-map", NULL, NULL, NULL, G_PARAM_READWRITE));
  g_object_class_install_property (
      objects, PROP_MAP, g_param_spec_string ("map", NULL, NULL, NULL, G_PARAM_READWRITE));
  g_object_class_install_property (
      objects, PROP_LINKED, g_param_spec_boolean ("linked", NULL, NULL, TRUE, G_PARAM_READWRITE));
  g_object_class_install_property (
      objects, PROP_AUTO_CONTRAST,
      g_param_spec_boolean ("auto-contrast", NULL, NULL, TRUE, G_PARAM_READWRITE));
  g_object_class_install_property (
      objects, PROP_SIDE, g_param_spec_string ("side", NULL, NULL, NULL, G_PARAM_READWRITE));
  g_object_class_install_property (
      objects, PROP_SHOW_CURVES,
      g_param_spec_boolean ("show-curves", NULL, NULL, TRUE, G_PARAM_READWRITE));
  for (guint i = 0; i < G_N_ELEMENTS (layer_names); i++)
    g_object_class_install_property (
        objects, PROP_FIRST_LAYER + i,
        g_param_spec_boolean (layer_names[i], NULL, NULL, TRUE, G_PARAM_READWRITE));
  for (size_t i = 0; i < N_SIGNALS; i++)
    signals[i] = g_signal_new (signal_names[i], SC_TYPE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                               NULL, G_TYPE_NONE, i == FAILED, G_TYPE_STRING);
}

static void
sc_view_init (ScView *self)
{
  self->colours = &sc_colour_maps[0];
  self->layers = SC_USUAL_LAYERS;
  self->curves = sc_curves_new ();
  self->shows_curves = true;
  self->surveyor = sc_background_new ();
  g_signal_connect_object (self->surveyor, "changed", G_CALLBACK (survey_changed), self,
                           G_CONNECT_SWAPPED);
  self->mapper = sc_background_new ();
  g_signal_connect_object (self->mapper, "changed", G_CALLBACK (map_changed), self,
                           G_CONNECT_SWAPPED);
  self->auto_contrast = true;
  self->contrast = (ScContrast){ 0, 1 };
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
  g_signal_connect_object (pipeline, "changed", G_CALLBACK (pipeline_changed), self,
                           G_CONNECT_SWAPPED);
  pipeline_changed (self);
  return self;
}
