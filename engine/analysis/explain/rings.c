/* A pixel against its ring. */
#include "analysis/explain/explainer.h"
#include "run/runner.h"

#define SHOWN_REACH 15

static ScLocal
local (const ScResult *reference, G_GNUC_UNUSED ScMap map, uint32_t x, uint32_t y,
       G_GNUC_UNUSED ScMoments window)
{
  const uint32_t ring = sc_ring_map_row (reference->task.rings, y)[x];
  const int32_t value = sc_frame_row (reference->task.frame, y)[x];

  if (ring == SC_NO_RING || reference->levels[ring].n == 0)
    return (ScLocal){ NAN, NAN, NAN, NAN, NAN };

  const ScRingLevel level = reference->levels[ring];
  const double deviation = level.deviation;
  return (ScLocal){ level.mean, deviation,
                    sc_ring_valid (reference->task.params.rings.kind, value)
                        ? (value - (double) level.mean) / deviation
                        : NAN,
                    deviation * deviation / level.mean, level.threshold };
}

static void
conclude (const ScExplanation *self, const ScRingLevel *level, ScStep *step)
{
  static const char *const texts[][2] = {
    { "radius", N_ ("not strong: it is outside min_res and max_res") },
    { "saturated", N_ ("strong: it is saturated") },
    { "strong", N_ ("strong") },
    { "saturated", N_ ("not strong: it is overloaded") },
    { "masked", N_ ("not strong: it is not valid") },
    { "threshold", N_ ("not strong: it does not reach its ring’s threshold") },
  };
  const ScRingKind kind = self->result->task.params.rings.kind;

  step->strong = level != NULL && sc_ring_strong (kind, level, self->value);

  const size_t which = level == NULL                        ? 0
                       : step->strong                       ? (self->value == SC_SATURATED ? 1 : 2)
                       : self->value == SC_SATURATED        ? 3
                       : !sc_ring_valid (kind, self->value) ? 4
                                                            : 5;
  step->outcome = texts[which][0];
  step->outcome_label = texts[which][1];
}

/* Only the ring's own pixels stay in the picture. */
static void
keep_ring (ScExplanation *self, uint32_t ring, const ScRingLevel *level)
{
  for (uint32_t row = 0; row <= 2 * SHOWN_REACH; row++)
    for (uint32_t column = 0; column <= 2 * SHOWN_REACH; column++)
      {
        char *cell = &self->cells[row][column];
        const uint32_t x = self->x + column - SHOWN_REACH;
        const uint32_t y = self->y + row - SHOWN_REACH;

        if (*cell == SC_CELL_OUTSIDE || *cell == SC_CELL_CENTRE)
          continue;
        if (level == NULL || sc_ring_map_row (self->result->task.rings, y)[x] != ring)
          *cell = SC_CELL_OUTSIDE;
        else if (*cell == SC_CELL_COUNTED
                 && !sc_ring_counts (level, sc_frame_row (self->result->task.frame, y)[x]))
          *cell = SC_CELL_FIRST_PASS;
      }
}

static bool
explain (ScExplanation *self, GError **error)
{
  g_autoptr (ScResult) reference = sc_find_reference (self->result, error);

  if (reference == NULL)
    return false;

  const ScFindTask *task = &reference->task;
  const uint32_t ring = sc_ring_map_row (task->rings, self->y)[self->x];
  const ScRingLevel *level = ring != SC_NO_RING ? &reference->levels[ring] : NULL;
  const ScLocal figures = local (reference, SC_MAP_MEAN, self->x, self->y, (ScMoments){ 0, 0, 0 });
  const ScBox box = { task->frame, SHOWN_REACH,
                      task->params.rings.kind == SC_RINGS_PEAKFINDER8 ? 0 : SC_MASKED + 1,
                      SC_SATURATED - 1, NULL };
  float radius = 0;

  self->n_passes = 1;
  self->reference[0] = (ScStep){
    .title = N_ ("Its ring"),
    .n_sums = 1,
    .around.n = level != NULL ? level->n : 0,
    .figures = { { "ring", N_ ("ring"),
                   sc_ring_map_ring_at (task->rings, self->x, self->y, &radius) },
                 { "mean", N_ ("mean"), figures.mean },
                 { "deviation", N_ ("deviation"), figures.deviation },
                 { "snr", N_ ("SNR"), figures.snr },
                 { "threshold", N_ ("threshold"), figures.threshold } },
  };
  conclude (self, level, &self->reference[0]);
  sc_explanation_set_cells (self, &box, self->x, self->y);
  keep_ring (self, ring, level);
  return true;
}

const ScExplainer sc_rings_explainer = { .explain = explain, .local = local };
