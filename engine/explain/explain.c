#include "explain/explain.h"

#include "find/classic/classic.h"
#include "find/finder.h"
#include "find/label.h"

/* The second pass needs the first over the whole window, which in turn needs a halo. */
#define REACH (2 * SC_CLASSIC_HALO)

static bool
test_as_reference (ScExplanation *self, GError **error)
{
  const ScSettings *settings = &self->result->side.settings;
  const ScClassicParams params = sc_classic_params (settings);
  g_autoptr (ScFrame) frame =
      sc_frame_scale (self->result->frame, sc_settings_get (settings, "scale"), error);
  const uint32_t x = MIN (self->x, REACH);
  const uint32_t y = MIN (self->y, REACH);
  g_autoptr (ScFrame) near =
      frame == NULL ? NULL
                    : sc_frame_crop (frame, self->x - x, self->y - y,
                                     x + MIN (REACH + 1, frame->width - self->x),
                                     y + MIN (REACH + 1, frame->height - self->y), error);

  if (near == NULL)
    return false;

  g_autoptr (ScMask) first = sc_classic_first_pass (near, params);
  self->reference[0] = sc_test_pixel (near, NULL, params, x, y);
  self->reference[1] = sc_test_pixel (near, first, params, x, y);
  for (uint32_t row = 0; row < SC_CLASSIC_WINDOW; row++)
    for (uint32_t column = 0; column < SC_CLASSIC_WINDOW; column++)
      {
        const uint32_t u = x + column - SC_CLASSIC_HALO;
        const uint32_t v = y + row - SC_CLASSIC_HALO;
        const bool inside = u < near->width && v < near->height;
        const int32_t value = inside ? sc_frame_row (near, v)[u] : 0;

        self->cells[row][column] =
            (char) (!inside                     ? SC_CELL_OUTSIDE
                    : u == x && v == y          ? SC_CELL_CENTRE
                    : !sc_classic_valid (value) ? (value > 0 ? SC_CELL_SATURATED : SC_CELL_MASKED)
                    : sc_mask_get (first, u, v) ? SC_CELL_FIRST_PASS
                                                : SC_CELL_COUNTED);
      }
  return true;
}

static bool
probe_kernel (ScExplanation *self, GError **error)
{
  ScInstruments instruments;

  if (!sc_instrument (&self->result->side, self->result->frame, self->x, self->y, &instruments,
                      error))
    return false;
  g_free (instruments.times);
  self->probed = true;
  for (int32_t pass = 1; pass >= 0; pass--)
    {
      const ScMoments held = instruments.probes[pass].around;
      const ScMoments right = self->reference[pass].around;

      self->kernel[pass] = instruments.probes[pass];
      if (!self->kernel[pass].reached
          || (held.n == right.n && held.sum == right.sum && held.squares == right.squares))
        continue;
      self->differing_pass = pass;
      self->differing_sum = held.n != right.n ? "n" : held.sum != right.sum ? "S" : "Q";
    }
  return true;
}

static const ScRun *
run_at (const ScSpotList *list, uint32_t x, uint32_t y)
{
  for (uint32_t i = 0; i < list->n_runs; i++)
    if (list->runs[i].y == y && list->runs[i].begin <= x && x < list->runs[i].end)
      return &list->runs[i];
  return NULL;
}

/* Rejected components aren't kept, so this one is labelled again. */
static uint32_t
component_size (const ScResult *result, uint32_t x, uint32_t y)
{
  g_autoptr (ScMask) pixels = sc_mask_new (result->frame->width, result->frame->height);

  for (uint32_t i = 0; i < result->list.n_runs; i++)
    for (uint32_t column = result->list.runs[i].begin; column < result->list.runs[i].end; column++)
      sc_mask_set (pixels, column, result->list.runs[i].y);

  ScSpotList all =
      sc_label (result->frame, pixels, NULL, (ScSpotRule){ 1, UINT32_MAX, INT32_MIN, 1 });
  const ScRun *run = run_at (&all, x, y);
  const uint32_t size = run != NULL ? all.spots[run->spot].pixels : 0;
  sc_spot_list_clear (&all);
  return size;
}

static char *
follow_fate (ScExplanation *self)
{
  const ScResult *result = self->result;
  const ScRun *run = run_at (&result->list, self->x, self->y);

  if (result->strong == NULL)
    return g_strdup (_ ("unknown: it lists spots, not pixels"));
  if (!sc_mask_get (result->strong, self->x, self->y))
    return g_strdup (_ ("not strong"));
  if (run == NULL)
    {
      const double d = sc_geometry_resolution (&result->frame->geometry, self->x, self->y);

      self->filter = d < sc_settings_get (&result->side.settings, "d_min") ? "d_min" : "d_max";
      return g_strdup_printf (_ ("strong, but at %.2f Å it is removed by %s"), d, self->filter);
    }
  if (run->spot != SC_NO_SPOT)
    return g_strdup_printf (_ ("strong, in a spot of %u px"), result->list.spots[run->spot].pixels);

  const uint32_t size = component_size (result, self->x, self->y);
  self->filter =
      size < sc_settings_get (&result->side.settings, "min_pixels") ? "min_pixels" : "max_pixels";
  return g_strdup_printf (_ ("strong, but its spot of %u px is removed by %s"), size, self->filter);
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
  if (!test_as_reference (self, error)
      || (result->side.engine->runs_kernels && !probe_kernel (self, error)))
    return NULL;
  self->fate = follow_fate (self);
  return g_steal_pointer (&self);
}

void
sc_explanation_free (ScExplanation *self)
{
  sc_result_unref (self->result);
  g_free (self->fate);
  g_free (self);
}
