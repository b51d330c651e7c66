#include "algorithms/spots/limits.h"
#include "analysis/explain/explainer.h"
#include "analysis/survey/funnel.h"
#include "run/runner.h"

ScFrame *
sc_explanation_crop (const ScExplanation *self, uint32_t reach, uint32_t *x, uint32_t *y,
                     GError **error)
{
  const ScFrame *frame = self->result->task.frame;

  *x = MIN (self->x, reach);
  *y = MIN (self->y, reach);
  return sc_frame_crop (frame, self->x - *x, self->y - *y,
                        *x + MIN (reach + 1, frame->width - self->x),
                        *y + MIN (reach + 1, frame->height - self->y), error);
}

static ScCell
cell_at (const ScBox *box, uint32_t x, uint32_t y)
{
  const int32_t value = sc_frame_row (box->frame, y)[x];

  if (value > box->highest)
    return SC_CELL_SATURATED;
  if (value < box->lowest)
    return SC_CELL_MASKED;
  return sc_box_counts (box, x, y) ? SC_CELL_COUNTED : SC_CELL_FIRST_PASS;
}

void
sc_explanation_set_cells (ScExplanation *self, const ScBox *box, uint32_t x, uint32_t y)
{
  const uint32_t side = 2 * box->halo + 1;

  self->reach = box->halo;
  self->cells = g_new0 (char *, side + 1);
  for (uint32_t row = 0; row < side; row++)
    {
      self->cells[row] = g_strnfill (side, SC_CELL_OUTSIDE);
      for (uint32_t column = 0; column < side; column++)
        {
          const uint32_t u = x + column - box->halo;
          const uint32_t v = y + row - box->halo;

          if (u >= box->frame->width || v >= box->frame->height)
            continue;

          self->cells[row][column] =
              (char) (u == x && v == y ? SC_CELL_CENTRE : cell_at (box, u, v));
        }
    }
}

static bool
probe_kernel (ScExplanation *self, GError **error)
{
  ScInstruments instruments;

  if (!sc_instrument (self->result, self->x, self->y, &instruments, error))
    return false;
  g_free (instruments.times);
  self->probed = instruments.probes[0].reached || instruments.probes[1].reached;
  for (uint32_t pass = self->n_passes; pass-- > 0;)
    {
      const ScMoments held = instruments.probes[pass].around;
      const ScStep *right = &self->reference[pass];
      const char *differing = held.n != right->around.n                                    ? "n"
                              : held.sum != right->around.sum                              ? "S"
                              : right->n_sums > 2 && held.squares != right->around.squares ? "Q"
                                                                                           : NULL;

      self->reached[pass] = instruments.probes[pass].reached;
      self->kernel[pass] = sc_explainer_for (self->result)->retell (self, pass, held);
      if (!self->reached[pass] || differing == NULL)
        continue;
      self->differing_pass = (int32_t) pass;
      self->differing_sum = differing;
    }
  return true;
}

static char *
follow_fate (ScExplanation *self)
{
  const ScResult *result = self->result;
  const ScRun *run = sc_spot_list_run_at (&result->list, self->x, self->y);

  self->fate = result->strong == NULL ? "unknown" : "not-strong";
  if (result->strong == NULL)
    return g_strdup (_ ("unknown: it lists spots, not pixels"));
  if (result->side.algorithm->masks_first && !sc_mask_get (result->strong, self->x, self->y)
      && sc_frame_row (result->task.frame, self->y)[self->x] == SC_MASKED
      && sc_frame_row (result->frame, self->y)[self->x] != SC_MASKED)
    {
      self->fate = "resolution";
      self->filter = sc_limiting_setting (result->frame, &result->side.settings, self->x, self->y);
      return g_strdup_printf (_ ("not tested: it is masked by %s"), self->filter);
    }
  if (!sc_mask_get (result->strong, self->x, self->y))
    return g_strdup (_ ("not strong"));
  if (run == NULL)
    {
      const double d = sc_geometry_resolution (&result->frame->geometry, self->x, self->y);

      self->fate = "resolution";
      self->filter = sc_limiting_setting (result->frame, &result->side.settings, self->x, self->y);
      return g_strdup_printf (_ ("strong, but at %.2f Å it is removed by %s"), d, self->filter);
    }
  self->fate = sc_fate_name (SC_FATE_KEPT);
  if (run->spot != SC_NO_SPOT)
    return g_strdup_printf (_ ("strong, in a spot of %u px"), result->list.spots[run->spot].pixels);

  g_autoptr (ScFunnel) funnel = sc_funnel_new (result);
  const uint32_t component = funnel->components.runs[run - result->list.runs].spot;
  const ScFate fate = funnel->fates[component];
  const char *filter = result->side.algorithm->filters[fate];
  g_autofree char *reason = sc_funnel_reason (funnel, fate);
  self->fate = sc_fate_name (fate);
  self->filter = g_strcmp0 (filter, "") != 0 ? filter : NULL;
  return g_strdup_printf (_ ("strong, but its spot of %u px is rejected: %s"),
                          funnel->components.spots[component].pixels, reason);
}

ScExplanation *
sc_explain (const ScResult *result, uint32_t x, uint32_t y, GError **error)
{
  g_autoptr (ScExplanation) self = g_new (ScExplanation, 1);

  *self = (ScExplanation){ .result = sc_result_ref (result), .x = x, .y = y, .differing_pass = -1 };
  if (x >= result->frame->width || y >= result->frame->height)
    {
      sc_fail (error, SC_ERROR_ARGUMENT, _ ("pixel %u,%u is outside the frame of %u × %u"), x, y,
               result->frame->width, result->frame->height);
      return NULL;
    }
  self->value = sc_frame_row (result->task.frame, y)[x];
  if (!sc_explainer_for (result)->explain (self, error)
      || (((result->side.engine->runs_kernels && result->partition.waves > 0)
           || result->can_be_watched)
          && !probe_kernel (self, error)))
    return NULL;
  self->fate_text = follow_fate (self);
  return g_steal_pointer (&self);
}

void
sc_explanation_free (ScExplanation *self)
{
  sc_result_unref (self->result);
  g_strfreev (self->cells);
  g_free (self->fate_text);
  g_free (self);
}
