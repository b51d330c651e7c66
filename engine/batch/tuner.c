#include "batch/tuner.h"

#include "analysis/survey/sweep.h"
#include "batch/evidence.h"

#include <stdatomic.h>

#define SAMPLE_FRAMES 6U
#define SAMPLE_BLANKS 2U
#define MOST_VISITED 60U
#define MOST_AXES 4U

typedef struct
{
  ScFrame *frame;
  ScLattice lattice;
  bool is_blank;
  ScYield baseline;
  ScYield *yields; /* for each trial */
} Sample;

typedef struct
{
  const ScTunerRun *run;
  ScRunner *runner;
  /* The first is the smallest spot, which only filters another trial's list. */
  ScAxis axes[MOST_AXES];
  uint32_t n_axes, n_trials;
  Sample samples[SAMPLE_FRAMES];
  uint32_t n_samples, n_blanks, visited;
  const char *reason; /* why the last frame didn't index */
  bool is_threaded;

  atomic_uint next_row, finished;
} Tuner;

static void
drop_samples (Tuner *self)
{
  for (; self->n_samples > 0; self->n_samples--)
    {
      sc_frame_unref (self->samples[self->n_samples - 1].frame);
      g_free (self->samples[self->n_samples - 1].yields);
    }
  self->n_blanks = 0;
}

static void
tuner_clear (Tuner *self)
{
  drop_samples (self);
  for (uint32_t i = 0; i < self->n_axes; i++)
    sc_axis_clear (&self->axes[i]);
  sc_runner_free (self->runner);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Tuner, tuner_clear)

static bool
make_grid (Tuner *self, GError **error)
{
  const ScSide *side = &self->run->side;
  const ScSettingTable *table = side->settings.table;
  const char *size = side->algorithm->filters[SC_FATE_TOO_SMALL];

  if (size == NULL || side->engine->is_recorded)
    return sc_fail (error, SC_ERROR_ARGUMENT, _ ("%s has no settings that the tuner can search"),
                    size == NULL ? side->algorithm->name : "file:");
  self->n_axes = self->n_trials = 1;
  for (const ScSettingSpec *spec = table->specs; spec < table->specs + table->count; spec++)
    if (spec->tries != NULL)
      {
        g_autofree char *text = g_strjoin ("=", spec->name, spec->tries, NULL);
        ScAxis *axis = &self->axes[g_str_equal (spec->name, size) ? 0 : self->n_axes++];

        if (!sc_axis_parse (text, &side->settings, axis, error))
          return false;
        self->n_trials *= axis->values->len;
      }
  return true;
}

static ScSide
trial_side (const Tuner *self, uint32_t trial)
{
  ScSide side = self->run->side;

  for (const ScAxis *axis = self->axes; axis < self->axes + self->n_axes;
       trial /= axis++->values->len)
    sc_side_set (&side, axis->spec->name, sc_axis_value (axis, trial % axis->values->len));
  return side;
}

static ScYield
add_yields (ScYield a, ScYield b)
{
  return (ScYield){ a.spots + b.spots, a.real + b.real, a.blank_spots + b.blank_spots };
}

static ScYield
yield_of (const Sample *sample, const ScResult *result)
{
  const double spots = result->list.n_spots;

  if (sample->is_blank)
    return (ScYield){ spots, 0, spots };
  return (ScYield){
    spots,
    sc_lattice_count_spots (&sample->lattice, &result->frame->geometry, &result->list, NULL).real, 0
  };
}

/* A frame that cannot be read or indexed is left out. */
static bool
visit (Tuner *self, uint32_t index, uint32_t most_blanks, GError **error)
{
  const ScTunerRun *run = self->run;
  g_autoptr (ScFrame) frame = sc_read_prepared (run->dataset, index, &run->preparation, NULL);

  if (g_cancellable_set_error_if_cancelled (run->cancellable, error))
    return false;
  if (frame == NULL)
    return true;

  g_autoptr (ScResult) result = sc_runner_find (self->runner, &run->side, frame, error);

  if (result == NULL)
    return false;

  const ScIndexing indexing = sc_index_on_cpu (result, run->index, SC_ALL_THREADS);
  Sample sample = { .lattice = indexing.crystals[0].lattice,
                    .is_blank = result->list.n_spots < SC_LEAST_INDEXED_SPOTS };

  if (indexing.reason != NULL)
    self->reason = indexing.reason;
  if (sample.is_blank ? self->n_blanks == most_blanks : indexing.n_crystals == 0)
    return true;
  sample.frame = g_steal_pointer (&frame);
  sample.baseline = yield_of (&sample, result);
  self->n_blanks += sample.is_blank;
  self->samples[self->n_samples++] = sample;
  return true;
}

/* Goes on through the range, and for a check then through the rest of the dataset. */
static bool
take_samples (Tuner *self, bool is_check, GError **error)
{
  const ScTunerRun *run = self->run;
  const uint32_t within = run->end - run->begin, count = sc_dataset_count (run->dataset);
  const uint32_t last = MIN (self->visited + MOST_VISITED, is_check ? count : within);

  for (; self->visited < last && self->n_samples < SAMPLE_FRAMES; self->visited++)
    {
      const uint32_t index =
          self->visited < within
              ? run->begin + sc_spread_frame (self->visited, within)
              : (run->end + sc_spread_frame (self->visited - within, count - within)) % count;

      if (!visit (self, index, within <= SAMPLE_FRAMES && !is_check ? within : SAMPLE_BLANKS,
                  error))
        return false;
    }
  return true;
}

/* Fills in the @yields of each size. Returns false if even the largest gives too many spots. */
static bool
count_sizes (const Tuner *self, const Sample *sample, const ScResult *result, ScYield *yields)
{
  const ScAxis *sizes = &self->axes[0];
  g_autofree ScSpot *spots = g_memdup2 (result->list.spots, result->list.n_spots * sizeof *spots);
  ScSpotList list = { .spots = spots, .n_spots = result->list.n_spots };
  uint32_t first = 0;

  for (; first < sizes->values->len; first++)
    {
      const uint32_t before = list.n_spots;

      list.n_spots = 0;
      for (uint32_t i = 0; i < before; i++)
        if (spots[i].pixels >= sc_axis_value (sizes, first))
          spots[list.n_spots++] = spots[i];
      if (list.n_spots <= 4 * sample->baseline.spots + 500)
        break;
    }
  if (first == sizes->values->len)
    return false;

  g_autofree ScPlace *places =
      sample->is_blank ? NULL : sc_spot_places (&result->frame->geometry, &list);
  g_autofree ScSpotStanding *standings =
      places != NULL ? sc_lattice_standings (&sample->lattice, places, list.n_spots) : NULL;
  g_autofree uint8_t *used = g_malloc (list.n_spots + 1);

  for (uint32_t size = first; size < sizes->values->len; size++)
    {
      double count = 0;

      for (uint32_t i = 0; i < list.n_spots; i++)
        count += used[i] = spots[i].pixels >= sc_axis_value (sizes, size);
      yields[size] =
          standings == NULL
              ? (ScYield){ count, 0, count }
              : (ScYield){ count, sc_lattice_count (standings, list.n_spots, used, NULL).real, 0 };
    }
  return true;
}

/* A row is a sample with all but the first two settings fixed. The second falls until it gives too
 * many spots. */
static void
search_rows (G_GNUC_UNUSED uint32_t worker, void *data)
{
  Tuner *self = data;
  g_autoptr (ScRunner) own = self->is_threaded ? sc_runner_new (1) : NULL;
  const uint32_t sizes = self->axes[0].values->len, steps = self->axes[1].values->len;
  const uint32_t rows = self->n_trials / sizes / steps;

  for (uint32_t row = self->next_row++; row < rows * self->n_samples; row = self->next_row++)
    {
      const Sample *sample = &self->samples[row / rows];

      for (uint32_t step = steps;
           step-- > 0 && !g_cancellable_is_cancelled (self->run->cancellable);)
        {
          const uint32_t trial = (row % rows * steps + step) * sizes;
          const ScSide side = trial_side (self, trial);
          g_autoptr (ScResult) result =
              sc_runner_find (own != NULL ? own : self->runner, &side, sample->frame, NULL);

          if (result == NULL || !count_sizes (self, sample, result, sample->yields + trial))
            break;
        }
      if (self->run->report != NULL)
        self->run->report (++self->finished / (rows * (self->n_samples + 0.5)), self->run->data);
    }
}

static void
search (Tuner *self)
{
  for (Sample *sample = self->samples; sample < self->samples + self->n_samples; sample++)
    {
      sample->yields = g_new (ScYield, self->n_trials);
      for (uint32_t trial = 0; trial < self->n_trials; trial++)
        sample->yields[trial] = (ScYield){ NAN, NAN, NAN };
    }
  self->is_threaded =
      self->run->side.engine == &sc_cpu_engine || self->run->side.engine == &sc_reference_engine;
  sc_parallel_for (self->is_threaded ? sc_thread_count (SC_ALL_THREADS) : 1, SC_ALL_THREADS,
                   search_rows, self);
}

/* Trial @n_trials is the baseline. */
static ScYield
yield_on (const Tuner *self, const Sample *sample, uint32_t trial)
{
  return trial < self->n_trials ? sample->yields[trial] : sample->baseline;
}

/* @left_out may be NULL, here and below. */
static ScYield
total (const Tuner *self, uint32_t trial, const Sample *left_out)
{
  ScYield sum = { 0 };

  for (const Sample *sample = self->samples; sample < self->samples + self->n_samples; sample++)
    if (sample != left_out)
      sum = add_yields (sum, yield_on (self, sample, trial));
  return sum;
}

static double
merit (ScYield yield)
{
  return sc_lattice_merit (yield.spots, yield.real);
}

static uint32_t
best_trial (const Tuner *self, const Sample *left_out)
{
  uint32_t best = self->n_trials;

  for (uint32_t trial = 0; trial < self->n_trials; trial++)
    if (merit (total (self, trial, left_out)) > merit (total (self, best, left_out)))
      best = trial;
  return best;
}

static int
compare_others (const void *a, const void *b)
{
  const ScYield *p = &((const ScTrial *) a)->yield, *q = &((const ScTrial *) b)->yield;
  const double more = p->spots - p->real - (q->spots - q->real);

  return more != 0 ? (more > 0) - (more < 0) : (p->real < q->real) - (p->real > q->real);
}

static GArray *
make_front (const Tuner *self)
{
  g_autoptr (GArray) all = g_array_new (FALSE, FALSE, sizeof (ScTrial));
  GArray *front = g_array_new (FALSE, FALSE, sizeof (ScTrial));
  double most = 0;

  for (uint32_t trial = 0; trial < self->n_trials; trial++)
    if (!isnan (total (self, trial, NULL).spots))
      g_array_append_vals (
          all, &(ScTrial){ trial_side (self, trial).settings, total (self, trial, NULL) }, 1);
  g_array_sort (all, compare_others);
  for (guint i = 0; i < all->len; i++)
    if (g_array_index (all, ScTrial, i).yield.real > most)
      {
        most = g_array_index (all, ScTrial, i).yield.real;
        g_array_append_vals (front, &g_array_index (all, ScTrial, i), 1);
      }
  return front;
}

/* Adds what @side really finds on one sample. */
static bool
try_side (Tuner *self, const ScSide *side, const Sample *sample, ScYield *sum, GError **error)
{
  g_autoptr (ScResult) result =
      !g_cancellable_set_error_if_cancelled (self->run->cancellable, error)
          ? sc_runner_find (self->runner, side, sample->frame, error)
          : NULL;

  if (result != NULL)
    *sum = add_yields (*sum, yield_of (sample, result));
  return result != NULL;
}

static ScSide
best_side (const Tuner *self, const Sample *left_out)
{
  const uint32_t best = best_trial (self, left_out);

  return best < self->n_trials ? trial_side (self, best) : self->run->side;
}

static bool
conclude (Tuner *self, ScTuning *tuning, GError **error)
{
  const ScSide best = best_side (self, NULL);

  tuning->frames = self->n_samples;
  tuning->blanks = self->n_blanks;
  tuning->front = make_front (self);
  tuning->baseline = (ScTrial){ sc_side_resolve (&self->run->side, self->samples[0].frame),
                                total (self, self->n_trials, NULL) };
  tuning->best.settings = sc_side_resolve (&best, self->samples[0].frame);
  for (size_t i = 0; i < best.settings.table->count; i++)
    if (best.settings.table->specs[i].tries == NULL)
      tuning->best.settings.values[i] = tuning->baseline.settings.values[i] =
          best.settings.values[i];
  tuning->is_cross_check = self->n_samples - self->n_blanks > 1;
  for (const Sample *sample = self->samples; sample < self->samples + self->n_samples; sample++)
    {
      const ScSide for_the_rest = best_side (self, sample);

      if (!try_side (self, &best, sample, &tuning->best.yield, error)
          || (tuning->is_cross_check
              && !try_side (self, &for_the_rest, sample, &tuning->checked_best, error)))
        return false;
    }
  tuning->checked_frames = tuning->is_cross_check ? self->n_samples : 0;
  tuning->checked_baseline = tuning->baseline.yield;

  drop_samples (self);
  if (!take_samples (self, true, error))
    return false;
  if (self->n_samples == self->n_blanks)
    return true;
  tuning->is_cross_check = false;
  tuning->checked_frames = self->n_samples;
  tuning->checked_baseline = total (self, self->n_trials, NULL);
  tuning->checked_best = (ScYield){ 0 };
  for (uint32_t i = 0; i < self->n_samples; i++)
    if (!try_side (self, &best, &self->samples[i], &tuning->checked_best, error))
      return false;
  return true;
}

ScTuning *
sc_tune (const ScTunerRun *run, GError **error)
{
  g_auto (Tuner)
      tuner = { run, sc_runner_new (SC_ALL_THREADS), .reason = _ ("no frame could be read") };
  g_autoptr (ScTuning) tuning = g_new0 (ScTuning, 1);

  if (!make_grid (&tuner, error) || !take_samples (&tuner, false, error))
    return NULL;
  if (tuner.n_samples == tuner.n_blanks)
    {
      sc_fail (error, SC_ERROR_ARGUMENT,
               _ ("tuning needs a frame that indexes with the starting settings, but %s"),
               tuner.reason);
      return NULL;
    }
  search (&tuner);
  return conclude (&tuner, tuning, error) ? g_steal_pointer (&tuning) : NULL;
}

void
sc_tuning_free (ScTuning *tuning)
{
  g_clear_pointer (&tuning->front, g_array_unref);
  g_free (tuning);
}
