/* From a side and a frame to the task that an engine is given, and its result. */
#include "run/runner-private.h"

void
sc_runner_reuse_masks (ScRunner *runner)
{
  runner->reuses_masks = true;
}

static bool
update_scaled (ScRunner *runner, const ScFrame *frame, double scale, GError **error)
{
  if (runner->scaled != NULL && frame == runner->unscaled && scale == runner->scale)
    return true;
  g_clear_pointer (&runner->unscaled, sc_frame_unref);
  g_clear_pointer (&runner->scaled, sc_frame_unref);
  runner->unscaled = sc_frame_ref (frame);
  runner->scaled = sc_frame_scale (frame, scale, error);
  runner->scale = scale;
  return runner->scaled != NULL;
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
      || !update_scaled (runner, frame, sc_settings_get (&settings, "scale"), error)
      || !side->algorithm->describe (runner->scaled, &settings, &task->params, error)
      || !sc_resolution_mask_update (&runner->limits, frame, &settings, runner->threads, error))
    return false;
  if (!task->params.has_rings)
    g_clear_pointer (&runner->rings, sc_ring_map_unref);
  else if (!sc_ring_map_update (&runner->rings, frame, &task->params.rings, runner->threads, error))
    return false;
  task->params.partition.width = frame->width;
  task->params.partition.height = frame->height;
  task->frame = runner->scaled;
  task->allowed = runner->limits.mask;
  task->rings = runner->rings;
  return true;
}

ScResult *
sc_runner_find (ScRunner *runner, const ScSide *side, const ScFrame *frame, GError **error)
{
  ScFindTask task;

  if (!prepare (runner, side, frame, &task, error))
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
         && sc_settings_get (&side->settings, "scale") == 1;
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
  if (!sc_runner_execute (
          runner, &(ScWork){ SC_WORK_FIND_PACKED, .result = result, .packed = packed }, error))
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
  ScFindTask task;

  return prepare (runner, side, frame, &task, error);
}
