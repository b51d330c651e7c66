/* A view of a tracker event. */
#include "view-private.h"

ScEventScene
sc_view_event_scene (ScView *self)
{
  return (ScEventScene){ sc_source_event (sc_view_source (self)),
                         { sc_pipeline_answer (self->pipeline, SC_SIDE_A).seeding,
                           sc_pipeline_answer (self->pipeline, SC_SIDE_B).seeding },
                         sc_pipeline_judgement (self->pipeline).of_seeds,
                         self->has_seed ? &self->seed : NULL,
                         self->fit_method,
                         self->look.layers,
                         SC_SHOW_BOTH };
}

void
sc_view_set_event_pointer (ScView *self, ScPlane plane, ScPoint at)
{
  self->pointer_plane = plane;
  sc_view_set_pointer (self, at);
}

ScPlane
sc_view_pointer_plane (ScView *self)
{
  return self->pointer_plane;
}

void
sc_view_select_seed (ScView *self, const ScSeed *seed)
{
  const ScSeedComparison *comparison = sc_pipeline_judgement (self->pipeline).of_seeds;

  self->has_seed = seed != NULL;
  self->seed = seed != NULL ? *seed : self->seed;
  self->difference = SC_NO_DIFFERENCE;
  for (uint32_t i = 0; seed != NULL && comparison != NULL && i < comparison->n_differences; i++)
    if (sc_compare_seed_points (&comparison->differences[i].seed, seed) == 0)
      self->difference = i;
  if (seed != NULL)
    g_signal_emit_by_name (self, "reveal");
  g_signal_emit_by_name (self, "changed");
}

/* Each kind keeps its own sides, and undoing never leads to the other's. */
void
sc_view_suit_document (ScView *self)
{
  const bool is_event = sc_source_event (sc_view_source (self)) != NULL;
  ScSetup setup = sc_view_setup (self);

  self->has_seed = false;
  self->pointer = (ScPoint){ NAN, NAN };
  if (is_event == self->is_for_events
      && is_event == setup.sides[SC_SIDE_A].algorithm->is_for_events)
    return;
  self->is_for_events = is_event;
  if (setup.sides[SC_SIDE_A].algorithm->is_for_events != is_event)
    {
      const ScSetup kept = self->other_setup;

      self->other_setup = setup;
      setup.linked = kept.sides[SC_SIDE_A].engine == NULL || kept.linked;
      for (ScSideId id = SC_SIDE_A; id < SC_N_SIDES; id++)
        if (kept.sides[id].engine != NULL)
          setup.sides[id] = kept.sides[id];
        else
          {
            if (setup.sides[id].engine->is_foreign)
              sc_side_set_engine (&setup.sides[id], sc_default_engine (id), NULL);
            sc_side_set_algorithm (&setup.sides[id],
                                   is_event ? &sc_triplets_algorithm : sc_algorithms[0]);
          }
    }
  sc_history_free (self->history);
  self->history = sc_history_new (&setup);
  sc_view_change (self, setup);
  g_object_set (self, "runs-b", TRUE, "tool", "pan", "playing", FALSE, NULL);
}
