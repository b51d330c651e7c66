/* Runs the known faults on the emulated kernel, looking for the suspect's mask. Each set is first
 * tried on the wave with the most wrong pixels, cut out with enough whole waves around it for both
 * passes. Few then need the whole frame. */
#include "algorithms/spots/faults.h"
#include "compare/cause/suspect.h"

/* With fewer wrong pixels, a partition that was only assumed can fit by chance. */
#define TELLING_CLUSTERS 5U

typedef struct
{
  const ScSuspect *suspect;
  ScPartition partition;
  ScSide side;
  ScRunner *runner;
  ScFrame *part;
  uint32_t part_top, part_waves;
  ScRows checked;
} Replay;

static void
cut_part (Replay *replay)
{
  const ScExhibit *own = replay->suspect->own;
  const uint32_t rows = sc_partition_rows (replay->partition);
  const uint32_t margin = (2 * SC_CLASSIC_HALO + rows) / rows;
  const uint32_t busy = sc_partition_busy_waves (replay->partition);
  uint32_t worst = 0;
  uint32_t most = 0;

  for (uint32_t index = 0; index < busy; index++)
    {
      const ScRows owned = sc_partition_wave (replay->partition, index).owns;
      const uint32_t count =
          sc_mask_count_rows (own->wrong, (uint32_t) owned.begin, (uint32_t) owned.end);

      worst = count > most ? index : worst;
      most = MAX (most, count);
    }
  replay->checked = sc_partition_wave (replay->partition, worst).owns;
  replay->part_top = (worst - MIN (worst, margin)) * rows;
  replay->part_waves = MIN (worst + margin + 1, busy) - replay->part_top / rows;

  /* Masked rows fill up a short last wave, so that all keep their height. */
  replay->part = replay->part_waves < busy
                     ? sc_frame_new (own->frame->width, (uint64_t) replay->part_waves * rows, NULL)
                     : NULL;
  for (size_t i = 0; replay->part != NULL && i < sc_frame_size (replay->part); i++)
    {
      const size_t from = (size_t) replay->part_top * own->frame->width + i;

      replay->part->pixels[i] =
          from < sc_frame_size (own->frame) ? own->frame->pixels[from] : SC_MASKED;
    }
}

static bool
gives (Replay *replay, const ScExhibit *exhibit)
{
  g_autoptr (ScResult) whole = sc_runner_find (replay->runner, &replay->side, exhibit->frame, NULL);

  return whole != NULL && sc_mask_equal (whole->strong, exhibit->given);
}

static bool
reproduces (Replay *replay, uint32_t faults)
{
  const ScSuspect *suspect = replay->suspect;
  const uint32_t top = (uint32_t) replay->checked.begin;

  sc_side_set (&replay->side, "fault", faults);
  if (replay->part != NULL)
    {
      sc_side_set (&replay->side, "waves", replay->part_waves);

      g_autoptr (ScResult) part =
          sc_runner_find (replay->runner, &replay->side, replay->part, NULL);

      if (part == NULL
          || !sc_mask_rows_equal (part->strong, top - replay->part_top, suspect->own->given, top,
                                  (uint32_t) replay->checked.end - top))
        return false;
    }
  sc_side_set (&replay->side, "waves", replay->partition.waves);
  return gives (replay, suspect->own) && (suspect->rich == NULL || gives (replay, suspect->rich));
}

static ScFamily
family_of (uint32_t faults)
{
  if (faults & (SC_FAULT_RAW_MAIN_LOOP | SC_FAULT_SINGLE_PASS))
    return SC_FAMILY_STAGES;
  if (faults & (SC_FAULT_SHORT_PRIMING | SC_FAULT_SHORT_HALO))
    return SC_FAMILY_PARTITION;
  return faults == SC_FAULT_INCLUSIVE_COUNT ? SC_FAMILY_DECISION : SC_FAMILY_ARITHMETIC;
}

static ScCause
conclude (const ScSuspect *suspect, uint32_t first)
{
  const GPtrArray *names = suspect->diagnosis->reproduced_by;
  g_autoptr (GString) list = g_string_new (NULL);
  ScCertainty level = suspect->own->clusters >= TELLING_CLUSTERS && names->len == 1
                          ? SC_LEVEL_EXACT
                          : SC_LEVEL_EVIDENCE;

  if (names->len == 0)
    return (ScCause){ 0 };
  for (guint i = 0; i < names->len; i++)
    g_string_append_printf (list, "%s%s", i > 0 ? _ (", and equally by ") : "",
                            (const char *) names->pdata[i]);
  if (suspect->rich != NULL && suspect->rich->n_wrong > 0)
    level = SC_LEVEL_CONFIRMED;

  const ScCause cause = sc_cause (family_of (first), level,
                                  _ ("The wrong pixels are reproduced exactly by %s."), list->str);

  sc_suspect_note (suspect, "known-fault", NAN, NAN, "%s", cause.text);
  return cause;
}

ScCause
sc_try_known_faults (const ScSuspect *suspect)
{
  const ScSettingSpec *spec = sc_settings_spec (&suspect->side.settings, "fault");
  const ScPartition stated = suspect->result->partition;

  if (spec == NULL)
    return (ScCause){ 0 };

  g_autoptr (ScRunner) runner = sc_runner_new (SC_ALL_THREADS);
  Replay replay = { suspect, suspect->params.partition, suspect->side, .runner = runner };
  const uint32_t n_faults = g_strv_length ((char **) spec->flags);
  const bool is_telling =
      stated.waves > 0 || suspect->rich != NULL || suspect->own->clusters >= TELLING_CLUSTERS;
  const uint32_t barred = is_telling ? 0 : SC_FAULT_SHORT_PRIMING | SC_FAULT_SHORT_HALO;
  /* Pairs are not worth their time once one change explains all. */
  const int32_t most =
      suspect->diagnosis->cause.level >= SC_LEVEL_EXACT && stated.waves == 0 ? 1 : 2;
  uint32_t first = 0;

  replay.partition.waves = stated.waves > 0 ? MIN (stated.waves, SC_MAX_WAVES) : SC_FIXED_WAVES;
  replay.side.engine = &sc_emulated_engine;
  replay.side.argument = NULL;
  if (suspect->side.engine->is_foreign && stated.block > 0)
    sc_side_set (&replay.side, "block", stated.block);
  cut_part (&replay);
  for (int32_t size = 1; size <= most && first == 0; size++)
    for (uint32_t faults = 1;
         faults < 1U << n_faults && !g_cancellable_is_cancelled (suspect->cancellable); faults++)
      if (__builtin_popcount (faults) == size && (faults & barred) == 0
          && reproduces (&replay, faults))
        {
          g_ptr_array_add (suspect->diagnosis->reproduced_by, sc_setting_format (spec, faults));
          first = first != 0 ? first : faults;
        }
  g_clear_pointer (&replay.part, sc_frame_unref);
  return conclude (suspect, first);
}
