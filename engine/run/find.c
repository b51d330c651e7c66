/* From a side and a frame to the task that an engine is given, and its result. */
#include "run/runner-private.h"

void
sc_runner_reuse_masks (ScRunner *runner)
{
  runner->reuses_masks = true;
}

void
sc_runner_forget_input (ScRunner *runner)
{
  g_clear_pointer (&runner->given, sc_frame_unref);
  g_clear_pointer (&runner->seen, sc_frame_unref);
  g_clear_pointer ((ScMask **) &runner->input.left_out, sc_mask_unref);
}

static bool
update_input (ScRunner *runner, const ScFrame *frame, const ScAlgorithm *algorithm,
              const ScSettings *settings, GError **error)
{
  const ScFinderInput wanted = { sc_settings_get (settings, "scale"), algorithm->masks_first,
                                 sc_settings_get (settings, "max_trusted"),
                                 algorithm->masks_first ? runner->limits.left_out : NULL };
  const ScFinderInput *last = &runner->input;

  if (runner->seen != NULL && frame == runner->given && wanted.scale == last->scale
      && wanted.masks_first == last->masks_first
      && sc_same_value (wanted.max_trusted, last->max_trusted) && wanted.left_out == last->left_out)
    return true;
  if (wanted.left_out != last->left_out)
    g_clear_pointer (&runner->merged, sc_mask_unref);
  sc_runner_forget_input (runner);
  runner->input = wanted;
  runner->input.left_out = wanted.left_out != NULL ? sc_mask_ref (wanted.left_out) : NULL;
  runner->given = sc_frame_ref (frame);
  runner->seen = sc_finder_input (frame, &wanted, runner->threads, error);
  runner->has_negatives = -1;
  return runner->seen != NULL;
}

/* The task borrows from the runner. */
static bool
prepare (ScRunner *runner, const ScSide *side, const ScFrame *frame, ScFindTask *task,
         GError **error)
{
  if (!sc_side_check (side, error) || !sc_runner_use (runner, side, error))
    return false;

  const ScSettings settings = sc_side_resolve (side, frame);

  if (side->algorithm->is_for_events)
    return sc_fail (error, SC_ERROR_ARGUMENT, _ ("%s is for tracker events, and this is a frame"),
                    side->algorithm->name);
  if (!sc_settings_check (&settings, error)
      || !sc_limits_update (&runner->limits, frame, &settings, runner->threads, error)
      || !update_input (runner, frame, side->algorithm, &settings, error)
      || !side->algorithm->describe (runner->seen, &settings, &task->params, error))
    return false;
  if (task->params.dispersion.has_negatives && runner->has_negatives < 0)
    runner->has_negatives = sc_frame_has_negatives (runner->seen);
  task->params.dispersion.has_negatives &= runner->has_negatives != 0;
  task->params.rings.has_panels = frame->geometry.detector != NULL;
  if (!task->params.has_rings)
    g_clear_pointer (&runner->rings, sc_ring_map_unref);
  else if (!sc_ring_map_update (&runner->rings, frame, &task->params.rings, runner->threads, error))
    return false;
  task->params.partition.width = frame->width;
  task->params.partition.height = frame->height;
  task->frame = runner->seen;
  task->allowed = side->algorithm->masks_first ? NULL : runner->limits.allowed;
  task->rings = runner->rings;
  return true;
}

ScResult *
sc_runner_find (ScRunner *runner, const ScSide *side, const ScFrame *stored, GError **error)
{
  g_autoptr (ScFrame) frame = sc_frame_set_apart (stored, error);
  ScFindTask task;

  if (frame == NULL || !prepare (runner, side, frame, &task, error))
    return NULL;

  g_autoptr (ScResult) last = g_steal_pointer (&runner->last);
  g_autoptr (ScResult) result = sc_result_new (frame, side, &task);
  if (last != NULL && last->frame == frame && sc_sides_share_threshold (&last->side, side))
    sc_result_share_threshold (result, last);
  if (!sc_runner_execute (runner, &(ScWork){ SC_WORK_FIND, .result = result }, error))
    return NULL;

  if (runner->reuses_masks && !side->engine->is_foreign)
    runner->last = sc_result_ref (result);
  return g_steal_pointer (&result);
}

bool
sc_side_takes_packed (const ScSide *side)
{
  return side->engine->runs_kernels && !side->algorithm->gives_scores
         && sc_settings_get (&side->settings, "scale") == 1
         && isnan (sc_settings_get (&side->settings, "max_trusted"));
}

/* The device masks a packed frame as it decodes it. */
static ScMask *
packed_mask (ScRunner *runner, ScMask *of_file)
{
  const ScMask *left_out = runner->input.left_out;

  if (left_out == NULL)
    return of_file;
  if (runner->merged == NULL || runner->of_file != of_file)
    {
      g_clear_pointer (&runner->of_file, sc_mask_unref);
      g_clear_pointer (&runner->merged, sc_mask_unref);
      runner->of_file = of_file != NULL ? sc_mask_ref (of_file) : NULL;
      runner->merged = of_file != NULL ? sc_mask_or (of_file, left_out) : sc_mask_ref (left_out);
    }
  return runner->merged;
}

ScResult *
sc_runner_find_packed (ScRunner *runner, const ScSide *side, const ScPacked *packed, GError **error)
{
  g_return_val_if_fail (sc_side_takes_packed (side), NULL);
  ScFindTask task;

  g_clear_pointer (&runner->last, sc_result_unref);
  if (!prepare (runner, side, packed->frame, &task, error))
    return NULL;

  g_autoptr (ScResult) result = sc_result_new (packed->frame, side, &task);
  ScPacked masked = *packed;

  masked.masked = packed_mask (runner, packed->masked);
  if (!sc_runner_execute (
          runner, &(ScWork){ SC_WORK_FIND_PACKED, .result = result, .packed = &masked }, error))
    return NULL;
  return g_steal_pointer (&result);
}

bool
sc_instrument (const ScResult *result, uint32_t x, uint32_t y, ScInstruments *instruments,
               GError **error)
{
  g_autoptr (ScRunner) runner = sc_runner_new (SC_ALL_THREADS);

  const ScWork work = { SC_WORK_INSTRUMENT, .result = (ScResult *) result, .x = x, .y = y,
                        .instruments = instruments };

  return sc_runner_use (runner, &result->side, error) && sc_runner_execute (runner, &work, error);
}

ScResult *
sc_find_reference (const ScResult *result, GError **error)
{
  ScSide side = { &sc_reference_engine, NULL, result->side.algorithm,
                  sc_settings_defaults (result->side.settings.table) };

  sc_side_follow (&side, &result->side);
  return sc_find (&side, result->frame, error);
}

ScResult *
sc_find (const ScSide *side, const ScFrame *frame, GError **error)
{
  g_autoptr (ScRunner) runner = sc_runner_new (SC_ALL_THREADS);

  return sc_runner_find (runner, side, frame, error);
}

bool
sc_side_check_frame (const ScSide *side, const ScFrame *frame, GError **error)
{
  g_autoptr (ScRunner) runner = sc_runner_new (SC_ALL_THREADS);
  g_autoptr (ScFrame) apart = sc_frame_set_apart (frame, error);
  ScFindTask task;

  return apart != NULL && prepare (runner, side, apart, &task, error);
}
