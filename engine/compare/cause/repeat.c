/* Whether a side gives the same mask each time. Fitting one that doesn't would mislead. */
#include "compare/cause/suspect.h"
#include "core/number.h"

/* The frame thrice, another, and the frame twice more. */
#define RUNS 5U
#define RUNS_BEFORE 3U

/* Another frame of the same size, with another threshold, and its first @masked pixels masked. */
static void
distract (ScRunner *runner, const ScSide *side, const ScFrame *frame, size_t masked)
{
  g_autoptr (ScFrame) other = sc_turned_frame (frame);
  ScSide changed = *side;

  for (size_t i = 0; other != NULL && i < masked; i++)
    other->pixels[i] = SC_MASKED;

  for (uint32_t i = 0; i < side->settings.table->count; i++)
    if (side->settings.table->specs[i].tries != NULL && !side->settings.table->specs[i].is_filter)
      changed.settings.values[i] = ceil (0.75 * side->settings.values[i]);

  G_GNUC_UNUSED g_autoptr (ScResult) result =
      other != NULL ? sc_runner_find (runner, &changed, other, NULL) : NULL;
}

ScResult *
sc_find_again (const ScResult *result)
{
  g_autoptr (ScRunner) runner = sc_runner_new (SC_ALL_THREADS);
  const ScSide plain = sc_plain_side (result);

  /* A detector's gaps are the same when it is turned, so a kept mask needs the first to show. */
  distract (runner, &plain, result->task.frame, sc_frame_size (result->task.frame) / 3);
  distract (runner, &plain, result->task.frame, 0);
  return sc_runner_find (runner, &result->side, result->frame, NULL);
}

/* In a fresh process. */
static bool
run_series (const ScSuspect *suspect, GPtrArray *masks)
{
  g_autoptr (ScRunner) runner = sc_runner_new (SC_ALL_THREADS);

  for (uint32_t run = 0; run < RUNS; run++)
    {
      if (run >= RUNS_BEFORE)
        distract (runner, &suspect->side, suspect->own->frame, 0);

      g_autoptr (ScResult) result =
          !g_cancellable_is_cancelled (suspect->cancellable)
              ? sc_runner_find (runner, &suspect->side, suspect->own->frame, NULL)
              : NULL;

      if (result == NULL)
        return false;
      g_ptr_array_add (masks, sc_mask_ref (result->strong));
    }
  return true;
}

static ScCause
race (uint32_t pixels)
{
  return sc_cause (SC_FAMILY_RACE, SC_LEVEL_PROBE,
                   _ ("Your mask changes from run to run on the same frame, by up to %s pixels. "
                      "Look for a missing barrier, an update that is not atomic, or memory that is "
                      "read before it is written."),
                   sc_format_count (pixels).text);
}

static ScCause
kept_state (bool follows_other)
{
  return sc_cause (SC_FAMILY_STATE, SC_LEVEL_PROBE, "%s",
                   follows_other
                       ? _ ("Your mask depends on the frame and settings before it. Something is "
                            "kept between calls, or a buffer is never cleared.")
                       : _ ("Your first run differs from later runs on the same frame. Something "
                            "is kept between calls, or is not yet set on the first."));
}

/* What kept state does, it does alike in a second process. */
static ScCause
explain_changes (const ScSuspect *suspect, ScMask *const *masks, uint32_t most)
{
  g_autoptr (GPtrArray) again = g_ptr_array_new_with_free_func ((GDestroyNotify) sc_mask_unref);
  bool is_repeatable = run_series (suspect, again);

  for (uint32_t run = 0; is_repeatable && run < RUNS; run++)
    is_repeatable = sc_mask_equal (masks[run], again->pdata[run]);
  if (!is_repeatable
      || (!sc_mask_equal (masks[1], masks[2]) && !sc_mask_equal (masks[0], suspect->own->right)))
    return race (most);
  return kept_state (sc_mask_equal (masks[0], masks[2]));
}

ScCause
sc_try_repeating (const ScSuspect *suspect)
{
  g_autoptr (GPtrArray) masks = g_ptr_array_new_with_free_func ((GDestroyNotify) sc_mask_unref);
  uint32_t most = 0;

  if (suspect->runner == NULL || suspect->side.engine == &sc_emulated_engine
      || !run_series (suspect, masks))
    return (ScCause){ 0 };
  for (uint32_t run = 1; run < RUNS; run++)
    most = MAX (most, sc_mask_differences (masks->pdata[0], masks->pdata[run]));
  if (most > 0)
    return explain_changes (suspect, (ScMask **) masks->pdata, most);
  most = sc_mask_differences (masks->pdata[0], suspect->own->given);
  if (most == 0)
    {
      sc_suspect_rule_out (suspect, _ ("a race or kept state"));
      return (ScCause){ 0 };
    }

  g_autoptr (ScResult) later = sc_find_again (suspect->result);

  return later != NULL && !sc_mask_equal (later->strong, masks->pdata[0]) ? kept_state (true)
                                                                          : race (most);
}
