#include "model/selection.h"
#include "analysis/measure/spot.h"

/* A spot's centroid need not lie on one of its pixels. */
#define SPOT_REACH 1.5

struct _ScSelection
{
  ScModel parent;
  ScPipeline *pipeline;
  ScPoint place, pointer;
  ScPlane pointer_plane;
  uint32_t difference;
  ScWaveFocus focus;
  ScSeed seed;
  bool has_seed;
};

G_DEFINE_FINAL_TYPE (ScSelection, sc_selection, SC_TYPE_MODEL)

ScPoint
sc_selection_place (ScSelection *self)
{
  return self->place;
}

static void
select_place (ScSelection *self, ScPoint at, uint32_t difference, const char *signal)
{
  self->place = at;
  self->difference = difference;
  g_signal_emit_by_name (self, signal);
  sc_model_changed (self);
}

void
sc_selection_reveal (ScSelection *self, ScPoint at)
{
  select_place (self, at, SC_NO_DIFFERENCE, "reveal");
}

void
sc_selection_inspect (ScSelection *self, ScPoint pixel)
{
  select_place (self, pixel, SC_NO_DIFFERENCE, "inspect");
}

void
sc_selection_clear (ScSelection *self)
{
  self->place = (ScPoint){ NAN, NAN };
  self->difference = SC_NO_DIFFERENCE;
  self->has_seed = self->focus.on = false;
  sc_model_changed (self);
}

const ScSpot *
sc_selection_spot (ScSelection *self, const ScResult *result)
{
  return result != NULL && !isnan (self->place.x)
             ? sc_spot_near (result, self->place.x, self->place.y, SPOT_REACH)
             : NULL;
}

uint32_t
sc_selection_difference (ScSelection *self)
{
  return self->difference;
}

void
sc_selection_select_difference (ScSelection *self, uint32_t index)
{
  const ScJudgement judgement = sc_pipeline_judgement (self->pipeline);

  if (index >= sc_judgement_standing (judgement).n_differences)
    return;
  if (judgement.of_seeds != NULL)
    sc_selection_select_seed (self, &judgement.of_seeds->differences[index].seed);
  else
    select_place (self,
                  (ScPoint){ judgement.of_spots->differences[index].x,
                             judgement.of_spots->differences[index].y },
                  index, "reveal");
}

/* From none, forwards leads to the first and backwards to the last. */
static uint32_t
step_round (uint32_t index, int32_t step, uint32_t count)
{
  if (index >= count)
    return step > 0 ? 0 : count - 1;
  return (index + (step > 0 ? 1 : count - 1)) % count;
}

static void
step_spot (ScSelection *self, const ScResult *result, int32_t step)
{
  const ScSpot *spots = result->list.spots;
  const ScSpot *spot = sc_selection_spot (self, result);

  spot = spots
         + step_round (spot != NULL ? (uint32_t) (spot - spots) : UINT32_MAX, step,
                       result->list.n_spots);
  sc_selection_reveal (self, (ScPoint){ spot->x, spot->y });
}

void
sc_selection_step (ScSelection *self, int32_t step, bool is_trial)
{
  const ScJudgement judgement = sc_pipeline_judgement (self->pipeline);
  const uint32_t count = sc_judgement_standing (judgement).n_differences;
  const ScResult *a = sc_pipeline_result (self->pipeline, SC_SIDE_A);
  uint32_t index = self->difference;

  if (!sc_pipeline_runs_b (self->pipeline) && a != NULL && a->list.n_spots > 0)
    step_spot (self, a, step);
  for (uint32_t tried = 0; tried < count; tried++)
    {
      index = step_round (index, step, count);
      if (!is_trial || judgement.of_spots->differences[index].kind == SC_MATCH_ONLY_A
          || judgement.of_spots->differences[index].kind == SC_MATCH_ONLY_B)
        {
          sc_selection_select_difference (self, index);
          return;
        }
    }
}

ScWaveFocus
sc_selection_wave (ScSelection *self)
{
  return self->focus;
}

void
sc_selection_focus_wave (ScSelection *self, ScWaveFocus focus)
{
  self->focus = focus;
  if (focus.on)
    g_signal_emit_by_name (self, "reveal-wave");
  sc_model_changed (self);
}

const ScSeed *
sc_selection_seed (ScSelection *self)
{
  return self->has_seed ? &self->seed : NULL;
}

void
sc_selection_select_seed (ScSelection *self, const ScSeed *seed)
{
  const ScSeedComparison *comparison = sc_pipeline_judgement (self->pipeline).of_seeds;
  uint32_t difference = SC_NO_DIFFERENCE;

  if (seed == NULL)
    {
      sc_selection_clear (self);
      return;
    }
  self->has_seed = true;
  self->seed = *seed;
  for (uint32_t i = 0; comparison != NULL && i < comparison->n_differences; i++)
    if (sc_compare_seed_points (&comparison->differences[i].seed, seed) == 0)
      difference = i;
  select_place (self, self->place, difference, "reveal");
}

ScPoint
sc_selection_pointer (ScSelection *self)
{
  return self->pointer;
}

ScPlane
sc_selection_pointer_plane (ScSelection *self)
{
  return self->pointer_plane;
}

void
sc_selection_set_pointer (ScSelection *self, ScPlane plane, ScPoint at)
{
  self->pointer_plane = plane;
  self->pointer = at;
  g_signal_emit_by_name (self, "pointer-moved");
}

void
sc_selection_follow_pipeline (ScSelection *self)
{
  if (self->difference
      >= sc_judgement_standing (sc_pipeline_judgement (self->pipeline)).n_differences)
    self->difference = SC_NO_DIFFERENCE;
}

static void
sc_selection_finalize (GObject *object)
{
  g_object_unref (SC_SELECTION (object)->pipeline);
  G_OBJECT_CLASS (sc_selection_parent_class)->finalize (object);
}

static void
sc_selection_class_init (ScSelectionClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = sc_selection_finalize;
  sc_model_class_add_signal (klass, "reveal");
  sc_model_class_add_signal (klass, "reveal-wave");
  sc_model_class_add_signal (klass, "inspect");
  sc_model_class_add_signal (klass, "pointer-moved");
}

static void
sc_selection_init (ScSelection *self)
{
  self->place = self->pointer = (ScPoint){ NAN, NAN };
  self->difference = SC_NO_DIFFERENCE;
}

ScSelection *
sc_selection_new (ScPipeline *pipeline)
{
  ScSelection *self = g_object_new (SC_TYPE_SELECTION, NULL);

  self->pipeline = g_object_ref (pipeline);
  return self;
}
