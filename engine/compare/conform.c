#include "compare/conform.h"

#include "analysis/explain/classic.h"
#include "analysis/explain/coverage.h"
#include "compare/verdict.h"
#include "core/system.h"
#include "io/demo/demo.h"
#include "run/runner.h"

#define MAX_CASE_PIXELS 8000000
#define PROBE_HEIGHT 2048

/* The engine's partition, and its algorithm's cases. */
typedef struct
{
  ScPartition partition;
  ScConformCases cases;
  ScConformChoice choice;
} Plan;

static const char *const covers[SC_N_COVERS][2] = {
  { "priming", N_ ("the priming stage") },
  { "main", N_ ("the main stage") },
  { "drain", N_ ("the drain stage") },
  { "main-window", N_ ("a whole window read in the main stage") },
  { "empty-waves", N_ ("waves without rows") },
  { "block-seams", N_ ("seams between blocks") },
  { "negative", N_ ("negative values") },
  { "above-46340", N_ ("values above 46340") },
  { "above-2^26", N_ ("values on both sides of 2^26") },
  { "masked", N_ ("masked pixels") },
  { "saturated", N_ ("saturated pixels") },
  { "above-2^24", N_ ("values on both sides of 2^24") },
};

const char *
sc_cover_name (ScCover cover)
{
  return covers[cover][0];
}

const char *
sc_cover_label (ScCover cover)
{
  return _ (covers[cover][1]);
}

static uint32_t
wave_rows (const ScConformCase *wanted, ScPartition partition)
{
  return wanted->leads * (partition.halo + 1) + wanted->rows;
}

static ScFrame *
noise_with_beam (uint32_t width, uint32_t height, double mean, uint64_t seed, GError **error)
{
  ScFrame *frame = sc_demo_noise (width, height, mean, seed, error);

  if (frame != NULL)
    {
      frame->geometry.beam_x_px = 0.4 * width + 0.3;
      frame->geometry.beam_y_px = 0.55 * height + 0.6;
    }
  return frame;
}

static ScFrame *
make_frame (const Plan *plan, const ScConformCase *wanted, GError **error)
{
  const ScPartition partition = plan->partition;
  const uint32_t waves = partition.waves > 0 ? partition.waves : SC_FIXED_WAVES;
  const uint32_t block = partition.block > 0 ? partition.block : SC_BLOCK_COLUMNS;
  /* One row short, so that the last wave is. */
  const uint32_t height = wanted->height > 0
                              ? wanted->height
                              : CLAMP (waves * wave_rows (wanted, partition) - 1, 8, SC_MAX_SIDE);
  const uint32_t width = wanted->width > 0
                             ? wanted->width
                             : MIN (MIN (2 * block + 37, SC_MAX_SIDE), MAX_CASE_PIXELS / height);
  ScFrame *frame =
      noise_with_beam (width, height, wanted->mean, (uint64_t) (wanted - plan->cases.list), error);

  for (size_t i = 0; frame != NULL && i < sc_frame_size (frame); i++)
    if (frame->pixels[i] != SC_MASKED)
      frame->pixels[i] = i % 20011 == 20010 ? SC_SATURATED : frame->pixels[i] + wanted->offset;
  return frame;
}

static void
note_coverage (ScConformance *self, const ScResult *result)
{
  const ScFrame *frame = result->frame;
  const ScPartition partition = result->partition;
  bool *covered = self->covered;

  if (partition.waves > 0)
    {
      covered[SC_COVERS_PRIMING] = covered[SC_COVERS_DRAIN] = true;
      covered[SC_COVERS_MAIN] |= sc_main_rows (partition) > 0;
      covered[SC_COVERS_WHOLE_WINDOW] |= sc_partition_rows (partition) > 3 * partition.halo + 1;
      covered[SC_COVERS_EMPTY_WAVES] |= sc_partition_busy_waves (partition) < partition.waves;
      covered[SC_COVERS_BLOCK_SEAMS] |= sc_partition_blocks (partition) > 1;
    }
  for (size_t i = 0; i < sc_frame_size (frame); i++)
    {
      const int32_t value = frame->pixels[i];

      covered[SC_COVERS_MASKED] |= value == SC_MASKED;
      covered[SC_COVERS_SATURATED] |= value == SC_SATURATED;
      covered[SC_COVERS_NEGATIVE] |= value < 0 && value != SC_MASKED;
      covered[SC_COVERS_LIMIT] |= value >= SC_CLASSIC_LIMIT && value != SC_SATURATED;
      covered[SC_COVERS_DISPERSION_LIMIT] |= value >= SC_DISPERSION_LIMIT && value != SC_SATURATED;
      covered[SC_COVERS_BRIGHT] |= value > SC_LARGEST_32_BIT_ROOT && value < SC_CLASSIC_LIMIT;
    }
}

static bool
is_assigned (const char *const *assignments, const char *name)
{
  for (; assignments != NULL && *assignments != NULL; assignments++)
    if (g_str_has_prefix (*assignments, name)
        && strchr (" =", (*assignments)[strlen (name)]) != NULL)
      return true;
  return false;
}

/* *@is_changed says whether one of the user's settings replaced the case's own. */
static ScSide
reference_side (const ScSide *side, const Plan *plan, const ScConformCase *wanted, bool *is_changed)
{
  ScSide reference = { &sc_reference_engine, NULL, side->algorithm,
                       sc_settings_defaults (side->settings.table) };
  g_auto (GStrv) assignments = g_strsplit (wanted->settings, ",", -1);

  for (char **assignment = assignments; *assignment != NULL; assignment++)
    sc_settings_assign (&reference.settings, *assignment, NULL);
  if (side->algorithm->filters[SC_FATE_TOO_SMALL] != NULL)
    {
      sc_side_set (&reference, side->algorithm->filters[SC_FATE_TOO_SMALL], 1);
      sc_side_set (&reference, side->algorithm->filters[SC_FATE_TOO_LARGE], SC_MAX_PIXELS);
    }
  for (uint32_t i = 0; i < side->settings.table->count; i++)
    {
      const ScSettingSpec *spec = &side->settings.table->specs[i];

      if (spec->group >= SC_GROUP_KERNEL
          || (sc_same_value (side->settings.values[i], spec->initial)
              && !is_assigned (plan->choice.assignments, spec->name)))
        continue;
      reference.settings.values[i] = side->settings.values[i];
      *is_changed = true;
    }
  return reference;
}

static void
judge (ScTrial *trial, const ScResult *right, const ScResult *result, bool is_changed)
{
  g_autoptr (ScComparison) comparison = sc_compare (right, result);

  trial->waves = result->partition.waves;
  if (!comparison->agree)
    {
      trial->failure = sc_verdict (comparison);
      trial->comparison = g_steal_pointer (&comparison);
    }
  else if (right->strong_pixels == 0 && is_changed)
    trial->is_skipped = true;
  else if (right->strong_pixels == 0)
    trial->failure = g_strdup (_ ("the reference finds nothing, so the case proves nothing"));
}

static bool
run_case (ScConformance *self, ScRunner *runner, ScSide side, const Plan *plan,
          const ScConformCase *wanted, GError **error)
{
  const double start = sc_now_ms ();
  g_autofree char *name =
      wanted->name != NULL ? g_strdup (wanted->name)
                           : g_strdup_printf ("%u-row-waves", wave_rows (wanted, plan->partition));

  if (plan->choice.only != NULL && !g_str_equal (plan->choice.only, name))
    return true;

  g_autoptr (ScFrame) frame = make_frame (plan, wanted, error);
  g_autoptr (GError) failure = NULL;
  bool is_changed = false;
  const ScSide reference = reference_side (&side, plan, wanted, &is_changed);

  sc_side_follow (&side, &reference);

  g_autoptr (ScResult) right = frame != NULL ? sc_find (&reference, frame, error) : NULL;
  if (right == NULL)
    return false;

  g_autoptr (ScResult) result = sc_runner_find (runner, &side, frame, &failure);
  ScTrial trial = { g_steal_pointer (&name),    .width = frame->width,
                    .height = frame->height,    .strong_pixels = right->strong_pixels,
                    .is_error = result == NULL, .side = sc_side_full_text (&side) };

  if (result != NULL)
    {
      note_coverage (self, result);
      judge (&trial, right, result, is_changed);
    }
  else
    trial.failure = g_strdup (failure->message);
  trial.seconds = (sc_now_ms () - start) / 1e3;
  self->failed += trial.failure != NULL;
  self->skipped += trial.is_skipped;
  g_array_append_val (self->trials, trial);
  return true;
}

static void
note_what_applies (ScConformance *self, const Plan *plan, const ScFindParams *params)
{
  for (ScCover cover = 0; cover < SC_N_COVERS; cover++)
    self->applies[cover] = cover >= SC_COVERS_NEGATIVE || params->partition.block > 0;
  self->applies[SC_COVERS_DISPERSION_LIMIT] = params->method == SC_METHOD_DISPERSION;
  self->applies[SC_COVERS_LIMIT] = false;
  for (uint32_t i = 0; i < plan->cases.count; i++)
    self->applies[SC_COVERS_LIMIT] |= plan->cases.list[i].offset > SC_CLASSIC_LIMIT / 2;
}

static void
trial_clear (void *data)
{
  ScTrial *trial = data;

  g_free (trial->name);
  g_free (trial->failure);
  g_clear_pointer (&trial->comparison, sc_comparison_unref);
  g_clear_pointer (&trial->diagnosis, sc_diagnosis_free);
}

/* The engine tells its partition on a frame of ordinary height. */
static bool
make_plan (ScConformance *self, ScRunner *runner, const ScSide *side, Plan *plan, GError **error)
{
  g_autoptr (ScFrame) frame = noise_with_beam (300, PROBE_HEIGHT, 3, 0, error);
  g_autoptr (GError) failure = NULL;
  g_autoptr (ScResult) result =
      frame != NULL ? sc_runner_find (runner, side, frame, &failure) : NULL;

  if (result != NULL)
    {
      plan->partition = result->partition;
      plan->partition.halo = result->task.params.partition.halo;
      plan->cases = sc_methods[result->task.params.method].cases (&result->task.params);
      note_what_applies (self, plan, &result->task.params);
    }
  else if (failure != NULL && g_error_matches (failure, SC_ERROR, SC_ERROR_PLUGIN))
    {
      g_array_append_vals (self->trials,
                           &(ScTrial){ g_strdup ("first-run"), g_strdup (failure->message), 300,
                                       PROBE_HEIGHT, .is_error = true },
                           1);
      self->failed++;
    }
  else
    {
      if (failure != NULL)
        g_propagate_error (error, g_steal_pointer (&failure));
      return false;
    }
  return true;
}

ScConformance *
sc_conform (const ScSide *side, ScConformChoice choice, GError **error)
{
  g_autoptr (ScConformance) self = g_new0 (ScConformance, 1);
  g_autoptr (ScRunner) runner = sc_runner_new (SC_ALL_THREADS);
  Plan plan = { .choice = choice };
  ScSide fixed = *side;

  self->label = sc_side_label (side);
  self->trials = g_array_new (FALSE, FALSE, sizeof (ScTrial));
  g_array_set_clear_func (self->trials, trial_clear);
  if (side->engine->is_recorded)
    {
      sc_fail (error, SC_ERROR_ARGUMENT, _ ("a file: side cannot be run on new frames"));
      return NULL;
    }
  if (!make_plan (self, runner, side, &plan, error))
    return NULL;
  if (self->failed > 0)
    return g_steal_pointer (&self);

  /* An automatic count would follow each case's height, and keep every wave short. */
  if (plan.partition.tile_height > 0)
    plan.partition.waves = MIN (plan.partition.waves, SC_FIXED_WAVES);
  else if (plan.partition.waves > 0)
    sc_side_set (&fixed, "waves", MIN (plan.partition.waves, SC_MAX_WAVES));
  for (uint32_t i = 0; i < plan.cases.count; i++)
    if (!run_case (self, runner, fixed, &plan, &plan.cases.list[i], error))
      return NULL;
  if (self->skipped == 0 || self->skipped < self->trials->len)
    return g_steal_pointer (&self);
  sc_fail (error, SC_ERROR_ARGUMENT,
           _ ("with these settings the reference finds nothing, so no case proves anything"));
  return NULL;
}

void
sc_conformance_free (ScConformance *self)
{
  g_array_unref (self->trials);
  g_free (self->label);
  g_free (self);
}
