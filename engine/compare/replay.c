/* Runs the known faults on the emulated kernel, looking for the suspect's mask. */
#include "algorithms/spots/classic/rule.h"
#include "compare/diagnosis.h"
#include "core/parallel.h"
#include "run/runner.h"

/* Each set is first tried on the wave with the most wrong pixels, cut out with enough whole waves
 * around it for both passes. Few then need the whole frame. */
typedef struct
{
  const ScSuspect *suspect;
  ScSide side;
  ScRunner *part_runner, *whole_runner;
  ScFrame *part;
  uint32_t part_top, part_waves;
  ScRows checked;
} Replay;

static bool
cut_part (Replay *replay, GError **error)
{
  const ScSuspect *suspect = replay->suspect;
  const uint32_t rows = sc_partition_rows (suspect->partition);
  const uint32_t margin = (2 * SC_CLASSIC_HALO + rows) / rows;
  const uint32_t busy = sc_partition_busy_waves (suspect->partition);
  uint32_t worst = 0;
  uint32_t most = 0;

  for (uint32_t index = 0; index < busy; index++)
    {
      const ScRows owned = sc_partition_wave (suspect->partition, index).owns;
      const uint32_t count =
          sc_mask_count_rows (suspect->wrong, (uint32_t) owned.begin, (uint32_t) owned.end);

      worst = count > most ? index : worst;
      most = MAX (most, count);
    }
  replay->checked = sc_partition_wave (suspect->partition, worst).owns;
  replay->part_top = (worst - MIN (worst, margin)) * rows;
  replay->part_waves = MIN (worst + margin + 1, busy) - replay->part_top / rows;

  /* Masked rows fill up a short last wave, so that all keep their height. */
  const uint32_t height = replay->part_waves * rows;
  replay->part = height <= SC_MAX_SIDE && replay->part_waves < busy
                     ? sc_frame_new (suspect->right->task.frame->width, height, error)
                     : NULL;
  for (size_t i = 0; replay->part != NULL && i < sc_frame_size (replay->part); i++)
    {
      const size_t from = (size_t) replay->part_top * suspect->right->task.frame->width + i;

      replay->part->pixels[i] = from < sc_frame_size (suspect->right->task.frame)
                                    ? suspect->right->task.frame->pixels[from]
                                    : SC_MASKED;
    }
  return error == NULL || *error == NULL;
}

static bool
try_faults (Replay *replay, uint32_t faults, bool *reproduces, GError **error)
{
  const ScMask *wanted = replay->suspect->result->strong;
  const uint32_t top = (uint32_t) replay->checked.begin;

  *reproduces = false;
  sc_side_set (&replay->side, "fault", faults);
  if (replay->part != NULL)
    {
      sc_side_set (&replay->side, "waves", replay->part_waves);

      g_autoptr (ScResult) part =
          sc_runner_find (replay->part_runner, &replay->side, replay->part, error);
      if (part == NULL
          || !sc_mask_rows_equal (part->strong, top - replay->part_top, wanted, top,
                                  (uint32_t) replay->checked.end - top))
        return part != NULL;
    }
  sc_side_set (&replay->side, "waves", replay->suspect->partition.waves);

  g_autoptr (ScResult) whole = sc_runner_find (replay->whole_runner, &replay->side,
                                               replay->suspect->right->task.frame, error);
  *reproduces = whole != NULL && sc_mask_equal (whole->strong, wanted);
  return whole != NULL;
}

bool
sc_replay_faults (const ScSuspect *suspect, GPtrArray *reproduced_by, GCancellable *cancellable,
                  GError **error)
{
  g_autoptr (ScRunner) part_runner = sc_runner_new (SC_ALL_THREADS);
  g_autoptr (ScRunner) whole_runner = sc_runner_new (SC_ALL_THREADS);
  Replay replay = { .suspect = suspect,
                    .side = suspect->result->side,
                    .part_runner = part_runner,
                    .whole_runner = whole_runner };
  const ScSettingSpec *spec = sc_settings_spec (&replay.side.settings, "fault");
  const uint32_t n_faults = g_strv_length ((char **) spec->flags);
  bool ok = cut_part (&replay, error);

  replay.side.engine = &sc_emulated_engine;
  replay.side.argument = NULL;
  sc_side_set (&replay.side, "scale", 1);
  sc_side_set (&replay.side, "d_min", NAN);
  sc_side_set (&replay.side, "d_max", NAN);
  sc_side_set (&replay.side, "exclude_ice", 0);
  if (suspect->result->side.engine->is_foreign)
    sc_side_set (&replay.side, "block", suspect->partition.block);
  for (int32_t size = 1; size <= 2 && reproduced_by->len == 0; size++)
    for (uint32_t i = 0; i < n_faults; i++)
      for (uint32_t j = i; ok && j < n_faults; j++)
        {
          const uint32_t faults = 1U << i | 1U << j;
          bool reproduces = false;

          if (__builtin_popcount (faults) != size)
            continue;
          ok = !g_cancellable_is_cancelled (cancellable)
               && try_faults (&replay, faults, &reproduces, error);
          if (reproduces)
            g_ptr_array_add (reproduced_by, sc_setting_format (spec, faults));
        }
  g_clear_pointer (&replay.part, sc_frame_unref);
  return ok;
}
