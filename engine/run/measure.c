#include "run/measure.h"

#include "algorithms/spots/rings/rings.h"
#include "core/number.h"
#include "core/system.h"

static const char *const fates_texts[SC_N_FATES][2] = {
  { "kept", N_ ("kept") },
  { "too-small", N_ ("too small") },
  { "too-large", N_ ("too large") },
  { "off-centre", N_ ("peak off centre") },
  { "on-rim", N_ ("on the frame’s rim") },
  { "no-weight", N_ ("no weight") },
  { "low-snr", N_ ("too weak") },
  { "below-background", N_ ("under its background") },
  { "too-many", N_ ("one too many") },
};

const char *
sc_fate_name (ScFate fate)
{
  return fates_texts[fate][0];
}

const char *
sc_fate_label (ScFate fate)
{
  return _ (fates_texts[fate][1]);
}

uint8_t *
sc_judge_components (const ScResult *result, ScComponents components, ScSpotList *list)
{
  const ScSpotRule rule = result->task.params.spot_rule;
  uint8_t *fates = g_new (uint8_t, list->n_spots);

  sc_spot_list_measure (list, components.sums);
  for (uint32_t i = 0; i < list->n_spots; i++)
    if (list->spots[i].pixels < rule.min_pixels)
      fates[i] = SC_FATE_TOO_SMALL;
    else
      fates[i] = list->spots[i].pixels > rule.max_pixels ? SC_FATE_TOO_LARGE : SC_FATE_KEPT;
  if (result->side.algorithm->judge != NULL)
    result->side.algorithm->judge (&result->task, components, list, fates);
  for (uint32_t i = 0; result->task.params.gain > 0 && i < list->n_spots; i++)
    list->spots[i].intensity /= result->task.params.gain;
  sc_spot_list_set_resolution (list, &result->frame->geometry);
  return fates;
}

uint8_t *
sc_judge_runs (const ScResult *result, ScSpotList *list)
{
  const ScFindTask *task = &result->task;
  g_autofree ScSpotSums *sums = sc_spot_list_sum_runs (list, task->frame, task->params.spot_rule);
  g_autofree ScPeak *peaks =
      task->params.measures_peaks
          ? sc_measure_peaks (task, result->strong, result->levels, sums, list->n_spots)
          : NULL;

  return sc_judge_components (result, (ScComponents){ sums, peaks }, list);
}

void
sc_keep_spots (ScResult *result, const uint8_t *fates)
{
  uint32_t surplus = 0;

  for (uint32_t i = 0; i < result->list.n_spots; i++)
    surplus += fates[i] == SC_FATE_TOO_MANY;
  if (surplus > 0 && result->note == NULL)
    result->note = g_strdup_printf (
        result->side.algorithm->gives_scores ? _ ("%s cut off %s weaker ones")
                                             : _ ("%s cut off %s more, at the bottom of the frame"),
        result->side.algorithm->filters[SC_FATE_TOO_MANY], sc_format_count (surplus).text);
  sc_spot_list_filter (&result->list, fates);
}

void
sc_make_spots (ScResult *result, ScLabelFunc *label)
{
  const ScFindTask *task = &result->task;

  /* A mask from elsewhere comes without the levels of the rings. */
  if (task->rings != NULL && result->levels == NULL)
    {
      ScThreshold own = { 0 };

      sc_rings_cpu (task, &own, 1);
      result->levels = own.levels;
      sc_mask_unref (own.strong);
    }

  const double start = sc_now_ms ();
  result->list = label (result->strong, task->allowed, task->params.spot_rule);

  g_autofree uint8_t *fates = sc_judge_runs (result, &result->list);
  sc_keep_spots (result, fates);
  result->time_ms = result->threshold_ms + sc_now_ms () - start;
  result->strong_pixels =
      task->allowed != NULL ? sc_mask_count_rows (result->strong, 0, result->strong->height) : 0;
  for (uint32_t i = 0; task->allowed == NULL && i < result->list.n_runs; i++)
    result->strong_pixels += (uint32_t) (result->list.runs[i].end - result->list.runs[i].begin);
}
