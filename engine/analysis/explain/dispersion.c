/* DIALS's two tests, taken apart. */
#include "algorithms/spots/dispersion/dispersion.h"
#include "analysis/explain/explainer.h"

/* @mean is the window's, or the background's. */
static ScLocal
local_of (int32_t value, ScMoments window, double mean, const ScDispersionParams *params)
{
  const double n = (double) window.n;
  const double variance =
      (double) ((ScInt128) window.n * window.squares - (ScInt128) window.sum * window.sum)
      / (n * (n - 1));
  const double noise = sqrt (params->gain * mean);

  return (ScLocal){ mean, sqrt (variance),
                    sc_dispersion_valid (value) ? (value - mean) / noise : NAN,
                    variance * n / (double) window.sum,
                    fmax (mean + params->sigma_strong * noise, params->threshold) };
}

static ScStep
conclude (ScStep step, bool strong, const char *outcome, const char *label)
{
  step.strong = strong;
  step.outcome = outcome;
  step.outcome_label = label;
  return step;
}

static ScStep
conclude_invalid (ScStep step, int32_t value)
{
  return value == SC_SATURATED
             ? conclude (step, false, "saturated", N_ ("not strong: it is overloaded"))
             : conclude (step, false, "masked", N_ ("not strong: it is masked"));
}

/* The last two conditions of either finder. */
static ScStep
conclude_brightness (ScStep step, int32_t value, bool passes, const ScDispersionParams *params)
{
  if (passes)
    return conclude (step, true, "strong", N_ ("strong"));
  return value > params->threshold ? conclude (
             step, false, "sigma_strong", N_ ("not strong: it is not sigma_strong above the mean"))
                                   : conclude (step, false, "global_threshold",
                                               N_ ("not strong: it is not above global_threshold"));
}

static ScStep
test_dispersion (const ScExplanation *self, ScMoments window)
{
  const ScDispersionParams *params = &self->result->task.params.dispersion;
  const bool extended = self->result->task.params.dispersion.is_extended;
  const ScLocal local =
      local_of (self->value, window, (double) window.sum / (double) window.n, params);
  const ScStep step = {
    .title = N_ ("Window"),
    .halo = (uint32_t) params->kernel_size,
    .n_sums = 3,
    .around = window,
    .figures = { { "mean", N_ ("mean"), local.mean },
                 { "dispersion", N_ ("variance/mean"), local.dispersion },
                 { "dispersion_limit", N_ ("must exceed"),
                   params->gain
                       * (1 + params->sigma_background * sqrt (2 / (double) (window.n - 1))) },
                 { extended ? NULL : "snr", N_ ("SNR"), local.snr },
                 { "threshold", N_ ("count needed"), local.threshold } },
  };

  if (!sc_dispersion_valid (self->value))
    return conclude_invalid (step, self->value);
  if (window.n < params->min_local)
    return conclude (step, false, "min_local",
                     N_ ("not strong: its window has fewer than min_local valid pixels"));
  if (!sc_is_dispersed (window, params))
    return conclude (step, false, "sigma_background",
                     N_ ("not strong: its window varies too little for sigma_background"));
  return extended
             ? conclude (step, true, "dispersed", N_ ("dispersed, so it may be core"))
             : conclude_brightness (step, self->value,
                                    sc_dispersion_strong (self->value, window, params), params);
}

static ScStep
test_background (const ScExplanation *self, ScMoments background, bool is_core)
{
  const ScDispersionParams *params = &self->result->task.params.dispersion;
  const ScLocal local = local_of (self->value, background, sc_background_mean (background), params);
  const ScStep step = {
    .title = N_ ("Background"),
    .halo = (uint32_t) params->kernel_size + SC_BACKGROUND_EXTRA,
    .n_sums = 2,
    .around = background,
    .figures = { { "mean", N_ ("mean"), local.mean },
                 { "snr", N_ ("SNR"), local.snr },
                 { "threshold", N_ ("count needed"), local.threshold } },
  };

  if (!sc_dispersion_valid (self->value))
    return conclude_invalid (step, self->value);
  if (!is_core)
    return conclude (
        step, false, "core",
        N_ ("not strong: it is not core, since it or a pixel near it is not dispersed"));
  return conclude_brightness (step, self->value,
                              sc_extended_strong (self->value, background, params), params);
}

/* The background needs the core, that needs the dispersed pixels around it, and they their windows.
 */
static bool
explain (ScExplanation *self, GError **error)
{
  const ScDispersionParams *params = &self->result->task.params.dispersion;
  uint32_t x = 0, y = 0;
  g_autoptr (ScFrame) near = sc_explanation_crop (
      self, 3 * (uint32_t) params->kernel_size + SC_BACKGROUND_EXTRA, &x, &y, error);
  g_autoptr (ScMask) core = NULL;

  if (near == NULL)
    return false;

  ScBox box = sc_dispersion_box (near, params);
  self->reference[self->n_passes++] = test_dispersion (self, sc_box_sum (&box, x, y));
  if (self->result->task.params.dispersion.is_extended)
    {
      g_autoptr (ScMask) dispersed = sc_dispersed_reference (near, params);

      core = sc_core_reference (near, dispersed, params);
      box = sc_background_box (near, params, core);
      self->reference[self->n_passes++] =
          test_background (self, sc_box_sum (&box, x, y), sc_mask_get (core, x, y));
    }
  sc_explanation_set_cells (self, &box, x, y);
  return true;
}

static ScStep
retell (const ScExplanation *self, uint32_t pass, ScMoments sums)
{
  return pass == 0 ? test_dispersion (self, sums) : test_background (self, sums, true);
}

static bool
is_of_background (const ScResult *reference, ScMap map)
{
  return reference->task.params.dispersion.is_extended && map != SC_MAP_DEVIATION
         && map != SC_MAP_DISPERSION;
}

static ScBox
box (const ScResult *reference, ScMap map, ScMask **owned)
{
  const ScFindTask *task = &reference->task;

  if (!is_of_background (reference, map))
    return sc_dispersion_box (task->frame, &task->params.dispersion);
  *owned = sc_core_reference (task->frame, reference->first, &task->params.dispersion);
  return sc_background_box (task->frame, &task->params.dispersion, *owned);
}

static ScLocal
local (const ScResult *reference, ScMap map, uint32_t x, uint32_t y, ScMoments window)
{
  return local_of (sc_frame_row (reference->task.frame, y)[x], window,
                   is_of_background (reference, map) ? sc_background_mean (window)
                                                     : (double) window.sum / (double) window.n,
                   &reference->task.params.dispersion);
}

const ScExplainer sc_dispersion_explainer = {
  N_ ("Dispersed pixels"), explain, retell, box, local, NULL
};
