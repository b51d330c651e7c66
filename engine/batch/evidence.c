#include "batch/evidence.h"

#include "core/nearest.h"
#include "run/lattice/indexing.h"

#define MOST_BLANKS 2U
#define MOST_SEARCHED 12U
#define RECURRING_PX 2.0
#define LEAST_ADDED 10U

struct ScWitnesses
{
  ScDataset *dataset;
  ScPreparation preparation;
  ScRunner *runner;
  uint32_t searched, n_blanks;
  ScFrame *blanks[MOST_BLANKS];
  ScFrame *next;
  uint32_t next_index;
};

uint32_t
sc_spread_frame (uint32_t turn, uint32_t count)
{
  uint32_t stride = (uint32_t) (count * 0.618) + 1;

  for (;; stride++)
    {
      uint32_t a = count, b = stride;

      while (b != 0)
        {
          const uint32_t rest = a % b;

          a = b;
          b = rest;
        }
      if (a == 1)
        return (uint32_t) ((uint64_t) turn * stride % count);
    }
}

ScWitnesses *
sc_witnesses_new (void)
{
  return g_memdup2 (&(ScWitnesses){ .runner = sc_runner_new (SC_ALL_THREADS) },
                    sizeof (ScWitnesses));
}

static void
forget (ScWitnesses *self)
{
  g_clear_pointer (&self->dataset, sc_dataset_unref);
  g_clear_pointer (&self->preparation.shapes, sc_shapes_unref);
  g_clear_pointer (&self->next, sc_frame_unref);
  while (self->n_blanks > 0)
    sc_frame_unref (self->blanks[--self->n_blanks]);
  self->searched = 0;
}

void
sc_witnesses_free (ScWitnesses *witnesses)
{
  forget (witnesses);
  sc_runner_free (witnesses->runner);
  g_free (witnesses);
}

/* NULL for a NULL @frame, or on failure. */
static ScResult *
find (ScWitnesses *self, const ScResult *like, const ScFrame *frame)
{
  ScSide side = { &sc_cpu_engine, NULL, like->side.algorithm,
                  sc_settings_defaults (like->side.settings.table) };

  sc_side_follow (&side, &like->side);
  return frame != NULL ? sc_runner_find (self->runner, &side, frame, NULL) : NULL;
}

static void
seek_blanks (ScWitnesses *self, const ScResult *baseline, GCancellable *cancellable)
{
  const uint32_t count = sc_dataset_count (self->dataset);

  while (self->searched < MIN (count, MOST_SEARCHED) && self->n_blanks < MOST_BLANKS
         && !g_cancellable_is_cancelled (cancellable))
    {
      g_autoptr (ScFrame) frame = sc_read_prepared (
          self->dataset, sc_spread_frame (self->searched++, count), &self->preparation, NULL);
      g_autoptr (ScResult) result = find (self, baseline, frame);

      if (result != NULL && result->list.n_spots < SC_LEAST_INDEXED_SPOTS)
        self->blanks[self->n_blanks++] = g_steal_pointer (&frame);
    }
}

static double
recurring_share (ScWitnesses *self, const ScComparison *comparison)
{
  const ScResult *trial = comparison->results[SC_SIDE_B];
  g_autoptr (ScResult) next = find (self, trial, self->next);
  uint32_t recurring = 0;

  if (next == NULL)
    return NAN;

  g_autoptr (ScPointTree) tree = sc_point_tree_new (&next->list);

  for (uint32_t i = 0; i < trial->list.n_spots; i++)
    recurring += comparison->matches[SC_SIDE_B][i] == SC_MATCH_ONLY_B
                 && sc_point_tree_nearest (tree, trial->list.spots[i].x, trial->list.spots[i].y,
                                           &(double){ RECURRING_PX * RECURRING_PX })
                        != SC_NO_POINT;
  return (double) recurring / comparison->counts[SC_MATCH_ONLY_B];
}

ScEvidence
sc_gather_evidence (ScWitnesses *self, ScDataset *dataset, const ScPreparation *preparation,
                    uint32_t index, const ScComparison *comparison, GCancellable *cancellable)
{
  const uint32_t next = index + MAX (preparation->frames, 1);
  ScEvidence evidence = { .added = comparison->counts[SC_MATCH_ONLY_B],
                          .recurring = NAN,
                          .turns = sc_rotation_turns (
                              comparison->results[SC_SIDE_A]->frame->geometry.rotation) };

  if (self->dataset != dataset || !sc_preparation_equal (&self->preparation, preparation))
    {
      forget (self);
      self->dataset = sc_dataset_ref (dataset);
      self->preparation = *preparation;
      sc_shapes_ref (preparation->shapes);
    }
  seek_blanks (self, comparison->results[SC_SIDE_A], cancellable);
  for (ScSideId id = SC_SIDE_A; id < SC_N_SIDES; id++)
    {
      for (uint32_t i = 0; i < self->n_blanks && !g_cancellable_is_cancelled (cancellable); i++)
        {
          g_autoptr (ScResult) result = find (self, comparison->results[id], self->blanks[i]);

          evidence.blank_spots[id] += result != NULL ? (double) result->list.n_spots : NAN;
        }
      evidence.blank_spots[id] /= self->n_blanks;
    }
  if (evidence.added == 0 || next >= sc_dataset_count (dataset)
      || g_cancellable_is_cancelled (cancellable))
    return evidence;
  if (self->next == NULL || self->next_index != next)
    {
      g_clear_pointer (&self->next, sc_frame_unref);
      self->next = sc_read_prepared (dataset, next, preparation, NULL);
      self->next_index = next;
    }
  evidence.recurring = recurring_share (self, comparison);
  return evidence;
}

const char *
sc_evidence_text (const ScEvidence *evidence)
{
  const double on_blanks = evidence->blank_spots[SC_SIDE_B] - evidence->blank_spots[SC_SIDE_A];

  if (evidence->added < LEAST_ADDED)
    return NULL;
  if (on_blanks >= evidence->added / 2.0)
    return _ ("The trial adds many spots to blank frames too, so they are probably noise.");
  if (evidence->turns && evidence->recurring >= 0.5)
    return _ ("Most added spots recur on the next frame, so they are probably real.");
  if (on_blanks <= evidence->added / 10.0)
    return _ ("The trial adds few spots to blank frames, so the added ones probably come from the "
              "sample.");
  return NULL;
}
