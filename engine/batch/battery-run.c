/* Runs a suite's trials one after another, each on all cores. The sides stay open throughout, so
 * that what a plugin keeps between frames shows. */
#include "batch/battery.h"
#include "batch/shards.h"
#include "compare/case.h"
#include "compare/conform.h"
#include "compare/verdict.h"
#include "compare/weighing.h"
#include "core/number.h"
#include "core/system.h"
#include "run/runner-pair.h"

#include <sys/stat.h>

#define MOST_PICTURES 24U
/* A trial's first frame is run so often, for a fair time and a chance to see a race. */
#define FIRST_RUNS 3U
#define QUICK_MS 300
/* Digests stay whole in a double. */
#define DIGEST_MODULUS 1000000000000037ULL

typedef struct
{
  const ScBatteryRun *run;
  ScBattery *battery;
  ScRunnerPair *pair;
  const ScSuiteDataset *listed; /* the one that is open */
  ScDataset *dataset;
  ScFrame *frame; /* the last that was read of it */
  uint32_t pictures;
} State;

static void
add_file_to_key (GString *key, const char *path)
{
  struct stat status = { 0 };

  if (path != NULL)
    stat (path, &status);
  g_string_append_printf (key, " %jd %jd.%ld", (intmax_t) status.st_size,
                          (intmax_t) status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

/* Without @files it leaves out what differs between two machines that run shards. */
static void
add_to_key (GString *key, const ScSuite *suite, const ScSuiteTrial *trial, bool files)
{
  const ScSuiteDataset *dataset = trial->dataset;

  g_string_append_printf (key, "%s %d %s %s", SC_VERSION, suite->allows_ties, trial->name,
                          dataset != NULL ? dataset->frames : "");
  for (ScSideId id = SC_SIDE_A; id < SC_N_SIDES; id++)
    {
      g_string_append (key, sc_side_full_text (&trial->sides[id]));
      add_file_to_key (key, sc_side_file (&trial->sides[id]));
    }
  if (!files)
    return;
  add_file_to_key (key, "/proc/self/exe");
  g_string_append (key, dataset != NULL ? dataset->flags : "");
  for (char **file = dataset != NULL ? dataset->files : NULL; file != NULL && *file != NULL; file++)
    add_file_to_key (g_string_append (key, *file), *file);
}

static char *
make_key (const ScSuite *suite, guint begin, guint end, bool files)
{
  g_autoptr (GString) key = g_string_new (NULL);

  for (guint i = begin; i < end; i++)
    add_to_key (key, suite, &g_array_index (suite->trials, ScSuiteTrial, i), files);
  return g_compute_checksum_for_string (G_CHECKSUM_SHA1, key->str, -1);
}

static char *
compare_command (const ScSuiteTrial *trial, uint32_t index)
{
  g_autoptr (GString) command = g_string_new ("spotcheck-cli compare");

  for (char **file = trial->dataset->files; *file != NULL; file++)
    {
      g_autofree char *quoted = g_shell_quote (*file);

      g_string_append_printf (command, " %s", quoted);
    }
  g_string_append_printf (command, "%s --frame %u", trial->dataset->flags, index + 1);
  for (ScSideId id = SC_SIDE_A; id < SC_N_SIDES; id++)
    {
      g_autofree char *text = sc_side_to_text (&trial->sides[id]);
      g_autofree char *quoted = g_shell_quote (text);

      g_string_append_printf (command, " --%c %s", 'a' + id, quoted);
    }
  return sc_printable (command->str);
}

static void
save_shrunk (const State *state, ScBatteryCase *one, const ScComparison *comparison)
{
  g_autofree char *name = g_strdup_printf ("case-%.0f.h5", one->figures[SC_CASE_NUMBER]);
  g_autofree char *path = g_build_filename (state->run->case_folder, name, NULL);
  g_autoptr (GError) error = NULL;
  ScCase shrunk = { 0 };

  if (!sc_shrink (comparison, &shrunk, NULL, &error))
    {
      one->texts[SC_CASE_FILE_NOTE] = g_strdup (error->message);
      return;
    }

  G_GNUC_UNUSED g_autoptr (ScComparison) small = shrunk.comparison;

  g_mkdir_with_parents (state->run->case_folder, 0777);
  if (!sc_case_save (&shrunk, path, &error))
    one->texts[SC_CASE_FILE_NOTE] = g_strdup (error->message);
  else
    one->texts[SC_CASE_FILE] = sc_printable (path);
  if (error == NULL && shrunk.is_unsteady)
    one->texts[SC_CASE_FILE_NOTE] = g_strdup (sc_unsteady_case_warning ());
}

static void
examine (State *state, const ScSuiteTrial *trial, ScBatteryCase *one,
         const ScComparison *comparison)
{
  char *kind =
      g_strdup_printf ("%s/%u%s", trial->sides[SC_SIDE_B].algorithm->name,
                       sc_failure_symptom (comparison), trial->dataset == NULL ? "/generated" : "");
  const bool is_first = sc_battery_find (state->battery, SC_CASE_KIND, kind) == NULL;
  g_autoptr (ScDiagnosis) diagnosis = is_first ? sc_diagnose (comparison, NULL, NULL) : NULL;

  one->texts[SC_CASE_KIND] = kind;
  if (diagnosis != NULL)
    one->texts[SC_CASE_DIAGNOSIS] = sc_diagnosis_text (diagnosis);
  if (diagnosis != NULL && diagnosis->cause.level != SC_LEVEL_NONE)
    {
      one->texts[SC_CASE_CAUSE] = g_strdup (diagnosis->cause.text);
      one->texts[SC_CASE_FAMILY] = g_strdup (sc_family_name (diagnosis->cause.family));
      one->texts[SC_CASE_LEVEL] = g_strdup (sc_level_name (diagnosis->cause.level));
    }
  if (sc_battery_example (state->battery, one) == one)
    save_shrunk (state, one, comparison);

  g_autoptr (GBytes) picture =
      is_first || state->pictures++ < MOST_PICTURES
          ? state->run->draw (comparison, diagnosis != NULL ? &diagnosis->cause.sketch : NULL)
          : NULL;
  g_autoptr (ScWeighing) weighing =
      trial->dataset != NULL
          ? sc_weighing_new (comparison->results[SC_SIDE_A], comparison->results[SC_SIDE_B],
                             trial->dataset->index, false, NULL)
          : NULL;

  if (picture != NULL)
    one->texts[SC_CASE_PICTURE] =
        g_base64_encode (g_bytes_get_data (picture, NULL), g_bytes_get_size (picture));
  if (weighing == NULL || sc_weighing_lattice (weighing) == NULL)
    return;
  one->texts[SC_CASE_COST] = sc_weighing_text (weighing, false);
  for (ScSideId id = SC_SIDE_A; id < SC_N_SIDES; id++)
    one->figures[SC_CASE_REAL_A + id] = weighing->counts[id].real;
}

static bool
fails (const State *state, const ScComparison *comparison)
{
  return comparison != NULL && !comparison->agree
         && !(state->run->suite->allows_ties && sc_differ_only_in_ties (comparison));
}

static bool
run_generated (State *state, const ScSuiteTrial *trial, ScBatteryCase *one, GError **error)
{
  g_autoptr (ScConformance) report =
      sc_conform (&trial->sides[SC_SIDE_B], (ScConformChoice){ 0 }, error);
  const ScTrial *first = NULL;

  if (report == NULL)
    return false;
  one->figures[SC_CASE_FRAMES] = report->trials->len;
  for (guint i = 0; i < report->trials->len; i++)
    {
      const ScTrial *generated = &g_array_index (report->trials, ScTrial, i);

      if (generated->failure != NULL && generated->comparison == NULL)
        return sc_fail (error, SC_ERROR_PLUGIN, "%s: %s", generated->name, generated->failure);
      one->figures[SC_CASE_DIFFERING_PIXELS] +=
          generated->comparison != NULL ? generated->comparison->differing_pixels : 0;
      if (fails (state, generated->comparison)
          && (one->figures[SC_CASE_FAILED_FRAMES]++ == 0
              || (first != NULL && !sc_trial_is_telling (first)
                  && sc_trial_is_telling (generated))))
        first = generated;
    }
  if (first == NULL)
    return true;

  g_autofree char *command = sc_trial_command (&trial->sides[SC_SIDE_B], first->name);

  one->texts[SC_CASE_MESSAGE] = g_strdup_printf ("%s: %s", first->name, first->failure);
  one->texts[SC_CASE_COMMAND] = sc_printable (command);
  examine (state, trial, one, first->comparison);
  return true;
}

static bool
read_frame (State *state, uint32_t index, GError **error)
{
  if (state->frame != NULL && state->frame->index == index)
    return true;
  g_clear_pointer (&state->frame, sc_frame_unref);
  state->frame = sc_read_prepared (state->dataset, index, &state->listed->preparation, error);
  return state->frame != NULL;
}

/* The first run that differs, or else the last. @ms gets each side's least time. */
static ScComparison *
compare_frame (const State *state, uint32_t runs, double *ms, GError **error)
{
  g_autoptr (ScComparison) comparison = NULL;
  const double start = sc_now_ms ();

  ms[SC_SIDE_A] = ms[SC_SIDE_B] = NAN;
  for (uint32_t run = 0; run < runs && (run < 2 || sc_now_ms () - start < QUICK_MS); run++)
    {
      ScResult *results[SC_N_SIDES] = { NULL, NULL };

      sc_runner_pair_find (state->pair, state->frame, results, error);

      g_autoptr (ScResult) a = results[SC_SIDE_A];
      g_autoptr (ScResult) b = results[SC_SIDE_B];

      if (b == NULL)
        {
          sc_error_name_side (error, state->pair->last);
          sc_error_name_file (error, sc_dataset_file (state->dataset, state->frame->index));
          return NULL;
        }
      for (ScSideId id = SC_SIDE_A; id < SC_N_SIDES; id++)
        ms[id] = fmin (ms[id], results[id]->time_ms);
      if (comparison != NULL && !comparison->agree)
        continue;
      g_clear_pointer (&comparison, sc_comparison_unref);
      comparison = sc_compare (a, b);
    }
  return g_steal_pointer (&comparison);
}

static void
count_frame (ScBatteryCase *one, const ScComparison *comparison)
{
  one->figures[SC_CASE_FRAMES]++;
  one->figures[SC_CASE_DIFFERING_PIXELS] += comparison->differing_pixels;
  for (ScSideId id = SC_SIDE_A; id < SC_N_SIDES; id++)
    {
      const ScResult *result = comparison->results[id];
      const uint64_t sum =
          result->strong != NULL ? sc_result_index_sum (result) % DIGEST_MODULUS : 0;

      one->figures[SC_CASE_SPOTS_A + id] += result->list.n_spots;
      one->figures[SC_CASE_DIGEST_A + id] =
          (double) ((31 * (uint64_t) one->figures[SC_CASE_DIGEST_A + id] + sum
                     + result->strong_pixels)
                    % DIGEST_MODULUS);
    }
}

static bool
open_dataset (State *state, const ScSuiteDataset *listed, GError **error)
{
  if (state->listed == listed && state->dataset != NULL)
    return true;
  g_clear_pointer (&state->frame, sc_frame_unref);
  g_clear_pointer (&state->dataset, sc_dataset_unref);
  state->listed = listed;
  state->dataset = sc_dataset_open_all ((const char *const *) listed->files, &listed->open, error);
  return state->dataset != NULL;
}

static bool
run_frames (State *state, const ScSuiteTrial *trial, ScBatteryCase *one, GError **error)
{
  uint32_t begin = 0, end = 0;

  if (!open_dataset (state, trial->dataset, error)
      || !sc_parse_frame_range (trial->dataset->frames, sc_dataset_count (state->dataset), &begin,
                                &end, error))
    return false;

  g_autofree double *times = g_new (double, SC_N_SIDES *(size_t) (end - begin));
  g_autoptr (ScComparison) first = NULL;

  memcpy (state->pair->sides, trial->sides, sizeof trial->sides);
  for (ScCaseFigure figure = SC_CASE_SPOTS_A; figure <= SC_CASE_DIGEST_B; figure++)
    one->figures[figure] = 0;
  for (uint32_t index = begin; index < end; index++)
    {
      double ms[SC_N_SIDES];
      g_autoptr (ScComparison) comparison =
          read_frame (state, index, error)
              ? compare_frame (state, index == begin ? FIRST_RUNS : 1, ms, error)
              : NULL;
      const bool has_failed = fails (state, comparison);

      if (comparison == NULL || (has_failed && first == NULL))
        {
          g_free (one->texts[SC_CASE_COMMAND]);
          one->texts[SC_CASE_COMMAND] = compare_command (trial, index);
        }
      if (comparison == NULL)
        return false;
      count_frame (one, comparison);
      times[index - begin] = ms[SC_SIDE_A];
      times[end - begin + index - begin] = ms[SC_SIDE_B];
      if (has_failed && one->figures[SC_CASE_FAILED_FRAMES]++ == 0)
        first = g_steal_pointer (&comparison);
    }
  for (ScSideId id = SC_SIDE_A; id < SC_N_SIDES; id++)
    one->figures[SC_CASE_MS_A + id] = sc_median (times + (size_t) id * (end - begin), end - begin);
  if (first == NULL)
    return true;

  g_autofree char *verdict = sc_verdict (first);

  one->texts[SC_CASE_MESSAGE] =
      g_strdup_printf (_ ("frame %u: %s"), first->results[SC_SIDE_A]->frame->index + 1, verdict);
  examine (state, trial, one, first);
  return true;
}

static const char *
passing_remark (const ScBatteryCase *one)
{
  if (one->figures[SC_CASE_DIFFERING_PIXELS] > 0)
    return _ ("only ties differ");
  return one->figures[SC_CASE_SPOTS_A] == 0 ? _ ("neither side finds a spot, so this proves little")
                                            : "";
}

static void
run_trial (State *state, guint index)
{
  const ScSuiteTrial *trial = &g_array_index (state->run->suite->trials, ScSuiteTrial, index);
  g_autofree char *key = make_key (state->run->suite, index, index + 1, true);
  const ScBatteryCase *done =
      state->run->earlier != NULL ? sc_battery_find (state->run->earlier, SC_CASE_KEY, key) : NULL;
  const double start = sc_now_ms ();
  g_autoptr (GError) error = NULL;

  if (done != NULL && done->outcome != SC_OUTCOME_ERROR)
    {
      sc_battery_add_copy (state->battery, done)->figures[SC_CASE_NUMBER] = index + 1;
      return;
    }

  ScBatteryCase *one = sc_battery_add (state->battery);

  one->texts[SC_CASE_NAME] = sc_printable (trial->name);
  one->texts[SC_CASE_KEY] = g_steal_pointer (&key);
  one->figures[SC_CASE_NUMBER] = index + 1;
  one->figures[SC_CASE_FRAMES] = one->figures[SC_CASE_FAILED_FRAMES] =
      one->figures[SC_CASE_DIFFERING_PIXELS] = 0;
  if (!(trial->dataset != NULL ? run_frames : run_generated) (state, trial, one, &error))
    one->outcome = SC_OUTCOME_ERROR;
  else if (one->figures[SC_CASE_FAILED_FRAMES] > 0)
    one->outcome = SC_OUTCOME_FAILED;
  if (one->outcome != SC_OUTCOME_FAILED)
    one->texts[SC_CASE_MESSAGE] =
        sc_printable (error != NULL ? error->message : passing_remark (one));
  one->figures[SC_CASE_SECONDS] = round (sc_now_ms () - start) / 1e3;
}

ScBattery *
sc_battery_run (const ScBatteryRun *run)
{
  const GArray *trials = run->suite->trials;
  const ScSide *sides = g_array_index (trials, ScSuiteTrial, 0).sides;
  g_autoptr (ScRunnerPair) pair = sc_runner_pair_new (sides, SC_N_SIDES, SC_ALL_THREADS);
  ScBattery *battery = sc_battery_new ();
  State state = { run, battery, .pair = pair };
  const guint end = (guint) ((uint64_t) trials->len * (run->shard + 1) / run->n_shards);
  guint next = (guint) ((uint64_t) trials->len * run->shard / run->n_shards);

  battery->name = sc_printable (run->suite->name);
  battery->key = make_key (run->suite, 0, trials->len, false);
  battery->planned = trials->len;
  battery->shard = run->shard;
  battery->n_shards = run->n_shards;
  for (ScSideId id = SC_SIDE_A; id < SC_N_SIDES; id++)
    battery->labels[id] = sc_side_label (&sides[id]);
  for (bool goes_on = true; goes_on && next < end; goes_on = run->report (battery, run->data))
    run_trial (&state, next++);
  battery->is_finished = next == end;
  g_clear_pointer (&state.frame, sc_frame_unref);
  g_clear_pointer (&state.dataset, sc_dataset_unref);
  return battery;
}
