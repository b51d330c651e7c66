/* A pixel's SUSAN response. */
#include "algorithms/spots/susan/susan.h"

#include "analysis/explain/explainer.h"

static double
score_at (const ScFindTask *task, ScSusanTable table, uint32_t x, uint32_t y)
{
  const int64_t response =
      sc_susan_reference_response (task->frame, &task->params.susan, table, x, y);

  return response >= 0 ? (double) response / SC_SUSAN_ONE : NAN;
}

static void
fill_row (const ScResult *result, uint32_t y, double *scores)
{
  ScSusanTable table;
  G_GNUC_UNUSED g_autoptr (GBytes) weights = sc_susan_weights (result->task.params.susan.t, &table);

  for (uint32_t x = 0; x < result->frame->width; x++)
    scores[x] = score_at (&result->task, table, x, y);
}

static bool
explain (ScExplanation *self, G_GNUC_UNUSED GError **error)
{
  static const char *const texts[][2] = {
    { "no-response", N_ ("no corner: it is within the edge, or its mask holds an invalid pixel") },
    { "area", N_ ("no corner: too many pixels are like it") },
    { "neighbour", N_ ("no corner: a neighbour has no response") },
    { "not-highest", N_ ("no corner: a neighbour scores at least as high") },
    { "strong", N_ ("a corner") },
  };
  const ScFindTask *task = &self->result->task;
  const ScSusanParams *params = &task->params.susan;
  ScSusanTable table;
  G_GNUC_UNUSED g_autoptr (GBytes) weights = sc_susan_weights (params->t, &table);
  const double score = score_at (task, table, self->x, self->y);
  const int32_t reach = params->radius;
  double rival = 0;
  int64_t pixels = 0;

  for (uint32_t i = 0; i < 9 && !isnan (score) && !isnan (rival); i++)
    {
      const double other =
          i != 4 ? score_at (task, table, self->x + i % 3 - 1, self->y + i / 3 - 1) : 0;

      rival = other <= rival ? rival : other;
    }
  sc_explanation_set_cells (self,
                            &(ScBox){ task->frame, (uint32_t) reach,
                                      params->takes_negatives ? SC_MASKED + 1 : 0, SC_SATURATED,
                                      NULL },
                            self->x, self->y);
  for (int32_t dy = -reach; dy <= reach; dy++)
    for (int32_t dx = -reach; dx <= reach; dx++)
      if (dx * dx + dy * dy < reach * reach)
        pixels++;
      else
        self->cells[dy + reach][dx + reach] = SC_CELL_OUTSIDE;

  const size_t which = isnan (score)    ? 0
                       : score == 0     ? 1
                       : isnan (rival)  ? 2
                       : rival >= score ? 3
                                        : 4;

  self->n_passes = 1;
  self->reference[0] = (ScStep){
    .title = N_ ("Its mask"),
    .n_sums = 1,
    .around.n = pixels,
    .figures = { { "limit", N_ ("area limit"), (double) params->limit / SC_SUSAN_ONE },
                 { "score", N_ ("score"), score },
                 { "neighbour_score", N_ ("best neighbour"), isnan (score) ? NAN : rival } },
    .strong = which == 4,
    .outcome = texts[which][0],
    .outcome_label = texts[which][1]
  };
  return true;
}

const ScExplainer sc_susan_explainer = { .explain = explain, .responses = fill_row };
