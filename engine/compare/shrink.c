/* Cropping moves the waves' seams, so a disagreement comes and goes with the crop. Shrinking first
 * narrows the frame about one difference, then tries ever taller crops with that difference at each
 * place in a wave, and last trims the edges. */
#include "compare/case.h"
#include "compare/diagnosis.h"
#include "run/runner-pair.h"

#define MAX_ANCHORS 6
#define MAX_SHIFTS 48
#define MAX_TRIMS 400

typedef struct
{
  int64_t x, y, width, height;
} Crop;

typedef struct
{
  ScFrame *frame;
  ScSide sides[SC_N_SIDES];
  ScRunnerPair *pair;
  GCancellable *cancellable;
  GError *error;          /* ends the search */
  bool blames_first_pass; /* for a fair share of the frame's differences */
  Crop best;
  ScComparison *comparison; /* on that */
} Shrinker;

static uint32_t
first_pass_differences (const ScComparison *comparison)
{
  const ScMask *a = comparison->results[SC_SIDE_A]->first;
  const ScMask *b = comparison->results[SC_SIDE_B]->first;
  g_autoptr (ScMask) differing = a != NULL && b != NULL ? sc_mask_xor (a, b) : NULL;

  return differing != NULL ? sc_mask_count_rows (differing, 0, differing->height) : 0;
}

/* Keeps @crop, moved into the frame, if it is no larger and the sides still disagree on it. */
static bool
try_crop (Shrinker *self, Crop crop)
{
  ScResult *results[SC_N_SIDES] = { NULL, NULL };

  crop.width = MIN (crop.width, self->frame->width);
  crop.height = MIN (crop.height, self->frame->height);
  crop.x = CLAMP (crop.x, 0, self->frame->width - crop.width);
  crop.y = CLAMP (crop.y, 0, self->frame->height - crop.height);
  if (self->error != NULL || crop.width < 1 || crop.height < 1
      || crop.width * crop.height > self->best.width * self->best.height
      || g_cancellable_set_error_if_cancelled (self->cancellable, &self->error))
    return false;

  g_autoptr (ScFrame) part =
      sc_frame_crop (self->frame, (uint32_t) crop.x, (uint32_t) crop.y, (uint32_t) crop.width,
                     (uint32_t) crop.height, &self->error);
  for (size_t id = 0; id < SC_N_SIDES; id++)
    {
      ScSide *side = &self->pair->sides[id];

      *side = self->sides[id];
      sc_side_set (side, "beam_x", sc_settings_get (&side->settings, "beam_x") - (double) crop.x);
      sc_side_set (side, "beam_y", sc_settings_get (&side->settings, "beam_y") - (double) crop.y);
    }
  sc_runner_pair_find (self->pair, part, results, &self->error);

  g_autoptr (ScResult) a = results[SC_SIDE_A];
  g_autoptr (ScResult) b = results[SC_SIDE_B];
  g_autoptr (ScComparison) comparison = b != NULL ? sc_compare (a, b) : NULL;
  /* A plugin that fails on a small frame has another bug, which isn't the one being shrunk. */
  if (self->comparison != NULL && g_error_matches (self->error, SC_ERROR, SC_ERROR_PLUGIN))
    g_clear_error (&self->error);
  if (comparison == NULL || comparison->agree)
    return false;
  /* Otherwise the case's diagnosis would blame the second pass for the first one's bug. */
  if (self->blames_first_pass && first_pass_differences (comparison) == 0)
    return false;
  g_clear_pointer (&self->comparison, sc_comparison_unref);
  self->comparison = g_steal_pointer (&comparison);
  self->best = crop;
  return true;
}

/* The place in the whole frame of one of the best crop's differences. */
static Crop
anchor (const Shrinker *self, uint32_t which)
{
  const ScComparison *comparison = self->comparison;

  if (comparison->n_differences == 0)
    return self->best;

  const ScDifference *difference = &comparison->differences[(uint64_t) comparison->n_differences
                                                            * (2 * which + 1) / (2 * MAX_ANCHORS)];
  return (Crop){ self->best.x + lround (difference->x), self->best.y + lround (difference->y), 0,
                 0 };
}

/* A crop that starts on a block's edge keeps the seams between blocks where they were. */
static void
narrow (Shrinker *self, int64_t block)
{
  for (int64_t reach = 32; reach < self->best.width; reach *= 4)
    for (uint32_t which = 0; which < MAX_ANCHORS; which++)
      {
        const int64_t x = anchor (self, which).x;
        const int64_t aligned = MAX (x - reach, 0) / block * block;

        if (try_crop (self, (Crop){ x - reach, 0, 2 * reach, self->best.height })
            || try_crop (self, (Crop){ aligned, 0, x + reach - aligned, self->best.height }))
          return;
      }
}

static void
shorten (Shrinker *self, int64_t waves)
{
  for (int64_t height = 16; height < self->best.height; height += height / 6)
    for (uint32_t which = 0; which < MIN (self->comparison->n_differences, 2); which++)
      {
        const int64_t y = anchor (self, which * (MAX_ANCHORS - 1)).y;
        const int64_t rows = (height + waves - 1) / waves;

        for (int64_t shift = 0; shift < rows; shift += 1 + rows / MAX_SHIFTS)
          if (try_crop (self, (Crop){ self->best.x, y - height / 2 + rows / 2 - shift,
                                      self->best.width, height }))
            return;
      }
}

static void
trim (Shrinker *self)
{
  int64_t step = MAX (self->best.width, self->best.height) / 2;

  for (uint32_t round = 0; step > 0 && round < MAX_TRIMS; round++)
    {
      const Crop c = self->best;

      if (!try_crop (self, (Crop){ c.x, c.y, c.width - step, c.height })
          && !try_crop (self, (Crop){ c.x + step, c.y, c.width - step, c.height })
          && !try_crop (self, (Crop){ c.x, c.y, c.width, c.height - step })
          && !try_crop (self, (Crop){ c.x, c.y + step, c.width, c.height - step }))
        step /= 2;
    }
}

/* A case holds whole numbers and a detector square to the beam, so the sides must disagree on that.
 */
static bool
prepare (Shrinker *self, const ScComparison *comparison, GError **error)
{
  const ScResult *a = comparison->results[SC_SIDE_A];
  self->frame = sc_frame_crop (a->task.frame, 0, 0, a->frame->width, a->frame->height, error);
  if (self->frame == NULL)
    return false;

  const bool is_plain =
      sc_geometry_tilt (&self->frame->geometry) == 0 && self->frame->geometry.unmodelled == NULL;
  if (!is_plain)
    self->frame->geometry = sc_geometry_unknown ();
  for (size_t id = 0; id < SC_N_SIDES; id++)
    {
      const ScResult *result = comparison->results[id];

      self->sides[id] = result->side;
      self->sides[id].settings = sc_side_resolve (&result->side, result->frame);
      sc_side_set (&self->sides[id], "scale", 1);
      if (result->partition.waves > 0)
        sc_side_set (&self->sides[id], "waves", MIN (result->partition.waves, SC_MAX_WAVES));
      if (!is_plain)
        {
          sc_side_set (&self->sides[id], "d_min", NAN);
          sc_side_set (&self->sides[id], "d_max", NAN);
          sc_side_set (&self->sides[id], "exclude_ice", 0);
        }
    }
  self->best = (Crop){ 0, 0, self->frame->width, self->frame->height };
  return true;
}

/* In fresh processes, and then again in each. */
static bool
is_unsteady (const ScComparison *small)
{
  for (uint32_t run = 0; run < 2 * SC_N_SIDES; run++)
    {
      const ScResult *first = small->results[run % SC_N_SIDES];
      g_autoptr (ScResult) again =
          run < SC_N_SIDES ? sc_find (&first->side, first->frame, NULL) : sc_find_again (first);

      if (again == NULL || !sc_mask_equal (again->strong, first->strong))
        return true;
    }
  return false;
}

const char *
sc_unsteady_case_warning (void)
{
  return _ ("A side’s mask changes from run to run, as with a race or kept state, so this case may "
            "agree when it is run again.");
}

bool
sc_shrink (const ScComparison *comparison, ScCase *shrunk, GCancellable *cancellable,
           GError **error)
{
  const ScResult *a = comparison->results[SC_SIDE_A];
  const ScResult *b = comparison->results[SC_SIDE_B];
  const ScPartition partition = b->partition.waves > 0 ? b->partition : a->partition;
  g_autoptr (ScRunnerPair) pair =
      sc_runner_pair_new ((ScSide[]){ a->side, b->side }, SC_N_SIDES, SC_ALL_THREADS);
  Shrinker self = { .pair = pair, .cancellable = cancellable };

  if (a->side.engine->is_recorded || b->side.engine->is_recorded)
    return sc_fail (
        error, SC_ERROR_ARGUMENT,
        _ ("a file: side cannot be run again on a smaller frame, so it cannot be shrunk"));
  if (comparison->agree)
    return sc_fail (error, SC_ERROR_ARGUMENT, _ ("the sides agree, so there is nothing to shrink"));
  if (!prepare (&self, comparison, error))
    return false;

  G_GNUC_UNUSED g_autoptr (ScFrame) frame = self.frame;
  if (try_crop (&self, self.best))
    {
      self.blames_first_pass =
          first_pass_differences (self.comparison) > self.comparison->differing_pixels / 10;
      narrow (&self, partition.block > 0 ? partition.block : SC_BLOCK_COLUMNS);
      shorten (&self, MAX (partition.waves, 1));
      trim (&self);
    }
  else if (self.error == NULL)
    sc_fail (&self.error, SC_ERROR_ARGUMENT, _ ("the sides agree when they are run again"));
  *shrunk = (ScCase){ self.comparison, (uint32_t) self.best.x, (uint32_t) self.best.y,
                      self.error == NULL && is_unsteady (self.comparison) };
  if (self.error == NULL)
    return true;
  g_clear_pointer (&shrunk->comparison, sc_comparison_unref);
  g_propagate_error (error, self.error);
  return false;
}
