#include "compare/diagnosis.h"

#include "compare/cause/suspect.h"
#include "core/number.h"

/* With fewer, the generated frame has more to tell than the user's. */
#define TELLING_CLUSTERS 20U

static const char *const side_names[SC_N_SIDES] = { "A", "B" };

static void
note_settings (ScDiagnosis *self, const ScSide *a, const ScSide *b)
{
  if (a->algorithm != b->algorithm)
    sc_suspect_note (&(ScSuspect){ .diagnosis = self }, "settings", NAN, NAN,
                     _ ("The algorithms differ: %s in A and %s in B."), a->algorithm->name,
                     b->algorithm->name);
  for (uint32_t i = 0; a->settings.table == b->settings.table && i < a->settings.table->count; i++)
    {
      const ScSettingSpec *spec = &a->settings.table->specs[i];
      g_autofree char *in_a = sc_setting_format (spec, a->settings.values[i]);
      g_autofree char *in_b = sc_setting_format (spec, b->settings.values[i]);

      if (spec->group < SC_GROUP_KERNEL && !g_str_equal (in_a, in_b))
        sc_suspect_note (&(ScSuspect){ .diagnosis = self }, "settings", NAN, NAN,
                         _ ("The settings differ: %s is %s in A and %s in B."), spec->name, in_a,
                         in_b);
    }
}

static void
note_departure (const ScSuspect *suspect, ScSideId id)
{
  const ScExhibit *own = suspect->own;
  const ScMask *first = suspect->result->first;

  sc_suspect_note (suspect, "departs", NAN, NAN,
                   _ ("Side %s departs from the reference. Strong pixels missed: %s; added: %s."),
                   side_names[id], sc_format_count (own->n_missed).text,
                   sc_format_count (own->n_added).text);
  if (first != NULL && own->right_first != NULL)
    sc_suspect_note (suspect, "first-pass", NAN, NAN, "%s",
                     sc_mask_equal (first, own->right_first)
                         ? _ ("Its first pass is right, so the second goes wrong.")
                         : _ ("Its first pass is already wrong."));
  if (suspect->result->partition.waves == 0 && suspect->params.partition.block > 0)
    sc_suspect_note (
        suspect, "partition", NAN, NAN,
        _ ("It states no partition (waves=N, tile_height=N, block=N), so any seams are measured."));
}

typedef enum
{
  REPEAT,
  MOVES,
  REGIONS,
  CLUES,
  REFIT,
  FAULTS,
  PROBES,
  N_STEPS,
} Step;

static ScCause
stronger (ScCause first, ScCause second)
{
  return second.level > first.level ? second : first;
}

/* Its places are not those of the user's frame. */
static ScCause
on_generated (ScCause cause, const ScExhibit *exhibit)
{
  if (cause.level != SC_LEVEL_NONE)
    sc_cause_append (&cause, _ ("That is on a generated frame of %u × %u."), exhibit->frame->width,
                     exhibit->frame->height);
  cause.sketch = (ScSketch){ 0 };
  return cause;
}

/* @exhibit is the one with most to tell, and @other the second, or NULL. */
static ScCause
take_step (const ScSuspect *suspect, Step step, const ScExhibit *exhibit, const ScExhibit *other,
           ScClues *clues)
{
  ScCause (*const look) (const ScSuspect *, const ScExhibit *) =
      step == MOVES ? sc_try_moves : sc_try_regions;
  ScCause cause = { 0 };

  switch (step)
    {
    case REPEAT:
      return sc_try_repeating (suspect);
    case MOVES:
    case REGIONS:
      cause = look (suspect, suspect->own);
      if (cause.level != SC_LEVEL_NONE || exhibit == suspect->own)
        return cause;
      cause = look (suspect, exhibit);
      cause.level = MIN (cause.level, SC_LEVEL_PROBE);
      return on_generated (cause, exhibit);
    case CLUES:
      *clues = sc_gather_clues (suspect, suspect->own);
      if (exhibit != suspect->own && clues->cause.level == SC_LEVEL_NONE)
        {
          *clues = sc_gather_clues (suspect, exhibit);
          clues->cause = on_generated (clues->cause, exhibit);
        }
      return clues->cause;
    case REFIT:
      cause = sc_try_refit (suspect, exhibit, other, clues);
      if (cause.level >= SC_LEVEL_EXACT || exhibit == suspect->own)
        return cause;
      cause.level = MIN (cause.level, SC_LEVEL_PARTIAL);
      return stronger (cause, sc_try_refit (suspect, other, exhibit, clues));
    case FAULTS:
      return sc_try_known_faults (suspect);
    default:
      return sc_try_probes (suspect, exhibit, clues);
    }
}

/* The steps are taken in order, up to the first that accounts for the wrong pixels. */
static void
seek_cause (ScSuspect *suspect, const ScWatcher *watcher)
{
  static const char *const names[N_STEPS] = { N_ ("Running it again…"),
                                              N_ ("Looking for a moved mask…"),
                                              N_ ("Looking for an unwritten region…"),
                                              N_ ("Looking for patterns…"),
                                              N_ ("Trying changes to the definition…"),
                                              N_ ("Trying known faults…"),
                                              N_ ("Probing it with other frames…") };
  ScCause *cause = &suspect->diagnosis->cause;
  g_autoptr (ScExhibit) rich = NULL;
  ScClues clues = { .margin = NAN };

  for (Step step = REPEAT; step < N_STEPS && !g_cancellable_is_cancelled (suspect->cancellable);
       step++)
    {
      const bool is_placed =
          cause->level >= SC_LEVEL_PROBE
          || (cause->level > SC_LEVEL_NONE && cause->family == SC_FAMILY_POSITION);

      if ((step <= CLUES && cause->level >= SC_LEVEL_PARTIAL) || (step == MOVES && is_placed))
        return;
      if (step == PROBES && is_placed)
        return;
      if (watcher->report != NULL)
        watcher->report ((double) step / N_STEPS, _ (names[step]), watcher->data);
      if (step == MOVES && suspect->runner != NULL && suspect->params.partition.halo > 0)
        suspect->rich = rich = sc_exhibit_run (suspect, sc_rich_frame (suspect));

      const bool prefers_rich = rich != NULL && suspect->own->clusters < TELLING_CLUSTERS
                                && rich->clusters > suspect->own->clusters;
      const ScCause found = take_step (suspect, step, prefers_rich ? rich : suspect->own,
                                       prefers_rich ? suspect->own : rich, &clues);

      /* A known fault says more of Spotcheck's own kernels than the change that it amounts to. */
      *cause = step == FAULTS && !suspect->side.engine->is_foreign ? stronger (found, *cause)
                                                                   : stronger (*cause, found);
    }
}

static bool
diagnose_masks (ScDiagnosis *self, const ScComparison *comparison, const ScWatcher *watcher,
                GError **error)
{
  g_autoptr (ScResult) right = NULL;

  for (int32_t id = SC_SIDE_B; id >= SC_SIDE_A; id--)
    {
      const ScResult *result = comparison->results[id];

      if (right == NULL || !sc_sides_ask_alike (&right->side, &result->side))
        {
          g_clear_pointer (&right, sc_result_unref);
          right = sc_find_reference (result, error);
        }
      if (right == NULL)
        return false;

      g_autoptr (ScFrame) frame = sc_bare_frame (right->task.frame, 0, 0);
      g_autoptr (ScExhibit) own =
          sc_exhibit_new (frame != NULL ? frame : right->task.frame, right, result);
      g_autoptr (ScRunner) runner =
          !result->side.engine->is_recorded ? sc_runner_new (SC_ALL_THREADS) : NULL;
      ScSuspect suspect = {
        result, sc_plain_side (result), right->task.params, runner, own, NULL, watcher->cancellable,
        self
      };

      self->departs[id] = own->n_wrong > 0;
      if (self->departs[id])
        note_departure (&suspect, (ScSideId) id);
      /* Where both depart, B is the one that is looked into. */
      if (self->departs[id] && (id == SC_SIDE_B || !self->departs[SC_SIDE_B]))
        seek_cause (&suspect, watcher);
    }
  if (!self->departs[SC_SIDE_A] && !self->departs[SC_SIDE_B])
    sc_suspect_note (&(ScSuspect){ .diagnosis = self }, "both-right", NAN, NAN,
                     _ ("Both masks are the reference’s, for each side’s settings."));
  return !g_cancellable_is_cancelled (watcher->cancellable);
}

static void
finding_clear (void *finding)
{
  g_free (((ScFinding *) finding)->text);
}

ScDiagnosis *
sc_diagnose (const ScComparison *comparison, const ScWatcher *watcher, GError **error)
{
  g_autoptr (ScDiagnosis) self = g_new0 (ScDiagnosis, 1);

  self->ruled_out = g_ptr_array_new ();

  self->reproduced_by = g_ptr_array_new_with_free_func (g_free);
  self->findings = g_array_new (FALSE, FALSE, sizeof (ScFinding));
  g_array_set_clear_func (self->findings, finding_clear);
  note_settings (self, &comparison->results[SC_SIDE_A]->side,
                 &comparison->results[SC_SIDE_B]->side);
  if (comparison->differing != NULL)
    return diagnose_masks (self, comparison, watcher != NULL ? watcher : &(ScWatcher){ 0 }, error)
               ? g_steal_pointer (&self)
               : NULL;

  sc_suspect_note (&(ScSuspect){ .diagnosis = self }, "no-mask", NAN, NAN,
                   _ ("A list of spots has no pixels to check against the reference."));
  if (fmax (fabs (comparison->offset_x), fabs (comparison->offset_y)) > 0.25)
    sc_suspect_note (&(ScSuspect){ .diagnosis = self }, "offset", NAN, NAN,
                     _ ("Matched spots are %+.2f, %+.2f px apart: check the list’s origin=…"),
                     comparison->offset_x, comparison->offset_y);
  return g_steal_pointer (&self);
}

void
sc_diagnosis_free (ScDiagnosis *self)
{
  g_ptr_array_unref (self->ruled_out);
  g_ptr_array_unref (self->reproduced_by);
  g_array_unref (self->findings);
  g_free (self);
}

ScComparison *
sc_compare_again (const ScComparison *comparison)
{
  for (ScSideId id = SC_SIDE_A; comparison->agree && id < SC_N_SIDES; id++)
    {
      const ScResult *first = comparison->results[id];
      g_autoptr (ScResult) later = sc_side_is_plugin (&first->side) ? sc_find_again (first) : NULL;

      if (later == NULL || sc_mask_equal (later->strong, first->strong))
        continue;
      g_free (later->note);
      later->note = g_strdup (_ ("its first run agreed; this is a later one, after another frame"));
      return id == SC_SIDE_A ? sc_compare (later, comparison->results[SC_SIDE_B])
                             : sc_compare (comparison->results[SC_SIDE_A], later);
    }
  return sc_comparison_ref (comparison);
}

uint32_t
sc_failure_symptom (const ScComparison *comparison)
{
  const int64_t surplus = (int64_t) comparison->results[SC_SIDE_B]->strong_pixels
                          - comparison->results[SC_SIDE_A]->strong_pixels;

  if (comparison->differing == NULL)
    return (comparison->counts[SC_MATCH_ONLY_A] > 0)
           + 2U * (comparison->counts[SC_MATCH_ONLY_B] > 0);
  return (comparison->differing_pixels > surplus) + 2U * (comparison->differing_pixels > -surplus);
}
