/* Looks for the change to the definition that gives the suspect's mask. Hypotheses are screened on
 * patches about wrong pixels, and the best are verified on whole frames. */
#include "compare/cause/hypotheses.h"
#include "compare/cause/suspect.h"
#include "core/number.h"
#include "core/parallel.h"

#include <stdatomic.h>

#define PATCHES 12U
#define PATCH_WIDTH 48U
#define PATCH_HEIGHT 32U
#define PART_WIDTH 384U
#define PART_HEIGHT 256U
#define MOST_VERIFIED 10U
#define MOST_CHECKED 40U
#define MOST_LISTED 12U
#define BISECTIONS 14U
/* Fewer wrong pixels than this are matched by too many things. */
#define TELLING_PIXELS 20U
#define TELLING_CLUSTERS 5U

typedef struct
{
  const ScSuspect *suspect;
  const ScExhibit *exhibit, *check;
  ScRegion patches[PATCHES];
  uint32_t n_patches, patch_wrong;
  GArray *hypotheses;
} Refit;

typedef struct
{
  uint32_t wrong;
  int64_t surplus; /* of the model's strong pixels */
} Misfit;

static void
add_misfit (const ScSuspect *suspect, const ScKnobs *knobs, const ScExhibit *exhibit,
            ScRegion region, Misfit *misfit)
{
  g_autofree uint8_t *strong = g_malloc_n (region.right - region.left, region.bottom - region.top);
  const uint8_t *next = strong;

  ScKnobs own = *knobs;

  /* A side that states a number of waves has other bands on a frame of another height. */
  if (own.at[SC_KNOB_PERIOD + 1] == suspect->own->wave_rows && suspect->own->wave_rows > 0)
    own.at[SC_KNOB_PERIOD + 1] = exhibit->wave_rows;
  sc_model_run (&suspect->params, &own, exhibit->frame, region, strong, NULL);
  for (uint32_t y = region.top; y < region.bottom; y++)
    for (uint32_t x = region.left; x < region.right; x++)
      {
        const int32_t surplus = *next++ - sc_mask_get (exhibit->given, x, y);

        misfit->wrong += surplus != 0;
        misfit->surplus += surplus;
      }
}

/* It stops once there are @most wrong pixels. */
static Misfit
screen (const Refit *refit, const ScKnobs *knobs, uint32_t most)
{
  Misfit misfit = { 0, 0 };

  for (uint32_t i = 0; i < refit->n_patches && misfit.wrong < most; i++)
    add_misfit (refit->suspect, knobs, refit->exhibit, refit->patches[i], &misfit);
  return misfit;
}

static void
choose_patches (Refit *refit)
{
  const ScMask *wrong = refit->exhibit->wrong;
  g_autoptr (GArray) sample = sc_sample_pixels (wrong, NULL, 4 * PATCHES);

  for (guint turn = 0; turn < 4 * PATCHES && refit->n_patches < PATCHES; turn++)
    {
      const ScPixel pixel =
          g_array_index (sample, ScPixel,
                         (turn * 4 + turn / PATCHES) % (4 * PATCHES) * sample->len / (4 * PATCHES));
      const uint32_t left = pixel.x / PATCH_WIDTH * PATCH_WIDTH,
                     top = pixel.y / PATCH_HEIGHT * PATCH_HEIGHT;
      bool is_new = true;

      for (uint32_t i = 0; i < refit->n_patches; i++)
        is_new = is_new && (refit->patches[i].left != left || refit->patches[i].top != top);
      if (is_new)
        refit->patches[refit->n_patches++] =
            (ScRegion){ left, MIN (left + PATCH_WIDTH, wrong->width), top,
                        MIN (top + PATCH_HEIGHT, wrong->height) };
    }
}

/* Bisects until the count of strong pixels is the suspect's, and takes the value of fewest digits
 * that leaves fewest wrong. */
static void
fit_threshold (const Refit *refit, ScHypothesis *hypothesis)
{
  const bool is_too_lax = screen (refit, &hypothesis->knobs, UINT32_MAX).surplus > 0;
  double near = hypothesis->usual, far = is_too_lax ? 8 * near + 50 : 0;
  double best = near;

  hypothesis->wrong = refit->patch_wrong;
  for (uint32_t round = 0; round <= BISECTIONS; round++)
    {
      const double middle = round == 0 ? far : (near + far) / 2;

      sc_hypothesis_settle (hypothesis, middle);

      const int64_t surplus = screen (refit, &hypothesis->knobs, UINT32_MAX).surplus;

      if (is_too_lax ? surplus <= 0 : surplus >= 0)
        far = middle;
      else if (round == 0)
        return;
      else
        near = middle;
    }
  for (int32_t turn = 0; turn < 8 && hypothesis->wrong > 0; turn++)
    {
      const double unit = pow (10, -floor (turn / 2.0));
      const double value = sc_round_to_digits (
          unit * (turn % 2 == is_too_lax ? floor (far / unit) : ceil (far / unit)), 10);

      sc_hypothesis_settle (hypothesis, value);

      const uint32_t wrong = screen (refit, &hypothesis->knobs, hypothesis->wrong).wrong;

      best = wrong < hypothesis->wrong ? value : best;
      hypothesis->wrong = MIN (wrong, hypothesis->wrong);
    }
  sc_hypothesis_settle (hypothesis, best);
}

static void
screen_one (uint32_t index, void *data)
{
  const Refit *refit = data;
  ScHypothesis *hypothesis = &g_array_index (refit->hypotheses, ScHypothesis, index);

  if (g_cancellable_is_cancelled (refit->suspect->cancellable))
    hypothesis->wrong = UINT32_MAX;
  else if (hypothesis->setting != NULL)
    fit_threshold (refit, hypothesis);
  else
    hypothesis->wrong = screen (refit, &hypothesis->knobs, refit->patch_wrong).wrong;
}

typedef struct
{
  const ScSuspect *suspect;
  const ScKnobs *knobs;
  const ScExhibit *exhibit;
  uint32_t across, count, most;
  atomic_uint wrong;
} Verifying;

/* From the middle on, where most spots are. */
static void
verify_part (uint32_t turn, void *data)
{
  Verifying *job = data;
  const ScFrame *frame = job->exhibit->frame;
  const uint32_t index = (turn + job->count / 2) % job->count;
  const uint32_t left = index % job->across * PART_WIDTH, top = index / job->across * PART_HEIGHT;
  Misfit misfit = { 0, 0 };

  if (job->wrong > job->most)
    return;
  add_misfit (job->suspect, job->knobs, job->exhibit,
              (ScRegion){ left, MIN (left + PART_WIDTH, frame->width), top,
                          MIN (top + PART_HEIGHT, frame->height) },
              &misfit);
  job->wrong +=
      g_cancellable_is_cancelled (job->suspect->cancellable) ? job->most + 1 : misfit.wrong;
}

/* The pixels that stay wrong, or UINT32_MAX if those are over @most. */
static uint32_t
verify (const ScSuspect *suspect, const ScHypothesis *hypothesis, const ScExhibit *exhibit,
        uint32_t most)
{
  const uint32_t across = (exhibit->frame->width + PART_WIDTH - 1) / PART_WIDTH;
  Verifying job = { suspect,
                    &hypothesis->knobs,
                    exhibit,
                    across,
                    across * ((exhibit->frame->height + PART_HEIGHT - 1) / PART_HEIGHT),
                    .most = most };

  sc_parallel_for (job.count, SC_ALL_THREADS, verify_part, &job);
  return job.wrong <= most ? job.wrong : UINT32_MAX;
}

static int
fewest_wrong_first (const void *a, const void *b)
{
  const ScHypothesis *p = a, *q = b;

  return (p->wrong > q->wrong) - (p->wrong < q->wrong);
}

/* Leaves only those that remove at least 15% of the patches' wrong pixels, the best first. */
static void
screen_all (Refit *refit, const ScKnobs *base)
{
  GArray *all = refit->hypotheses;
  guint kept = 0;

  refit->patch_wrong = screen (refit, base, UINT32_MAX).wrong;
  sc_parallel_for (all->len, SC_ALL_THREADS, screen_one, refit);
  g_array_sort (all, fewest_wrong_first);
  while (kept < all->len
         && g_array_index (all, ScHypothesis, kept).wrong < 0.85 * refit->patch_wrong)
    kept++;
  g_array_set_size (all, kept);
}

/* The second frame weeds out the many that fit a few patches. Those that it bears out come first.
 */
static uint32_t
weed (const Refit *refit)
{
  GArray *all = refit->hypotheses;
  ScHypothesis *list = (ScHypothesis *) all->data;
  uint32_t borne_out = 0;

  for (guint i = 0; i < MIN (all->len, MOST_CHECKED) && list[i].wrong == 0; i++)
    if (verify (refit->suspect, &list[i], refit->check, 0) == 0)
      {
        const ScHypothesis held = list[i];

        memmove (list + borne_out + 1, list + borne_out, (i - borne_out) * sizeof *list);
        list[borne_out++] = held;
      }
  return borne_out;
}

static ScCause
cause_of (const Refit *refit, const ScHypothesis *hypothesis, ScCertainty level)
{
  g_autoptr (GArray) sample = sc_sample_pixels (refit->suspect->own->wrong, NULL, 3);
  const ScPixel pixel = g_array_index (sample, ScPixel, sample->len / 2);
  ScCause cause = sc_cause (hypothesis->family, level, "%s", hypothesis->text);

  cause.sketch =
      sc_hypothesis_sketch (hypothesis, &refit->suspect->params, (ScPoint){ pixel.x, pixel.y });
  return cause;
}

/* The first @count hypotheses are exact; if they are @borne_out, then on the second frame too. */
static ScCause
conclude_exact (const Refit *refit, uint32_t count, bool borne_out)
{
  const ScHypothesis *list = (const ScHypothesis *) refit->hypotheses->data;
  const ScExhibit *exhibit = refit->exhibit, *check = refit->check;
  const uint32_t clusters = exhibit->clusters + (borne_out ? check->clusters : 0);
  ScCause cause =
      cause_of (refit, list, borne_out && check->n_wrong > 0 ? SC_LEVEL_CONFIRMED : SC_LEVEL_EXACT);
  bool is_of_one_family = true;

  for (uint32_t i = 1; i < count; i++)
    {
      is_of_one_family = is_of_one_family && list[i].family == list->family;
      if (i <= MOST_LISTED && !g_str_equal (list[i].text, list[i - 1].text))
        sc_suspect_note (refit->suspect, "equally-exact", NAN, NAN, _ ("Equally exact: %s"),
                         list[i].text);
    }
  if (!is_of_one_family || clusters < TELLING_CLUSTERS)
    {
      cause.level =
          is_of_one_family || clusters >= TELLING_CLUSTERS ? SC_LEVEL_PARTIAL : SC_LEVEL_EVIDENCE;
      sc_cause_append (&cause, is_of_one_family
                                   ? _ ("That fits, but there are few wrong pixels to go by.")
                                   : _ ("That fits, but so do changes of another kind."));
    }
  if (check == NULL || borne_out)
    return cause;

  /* It may be right but for a corner that only the generated frame has. */
  const bool nearly = verify (refit->suspect, list, check, check->n_wrong / 5) != UINT32_MAX;

  cause.level = nearly ? SC_LEVEL_PARTIAL : SC_LEVEL_EVIDENCE;
  sc_cause_append (&cause, _ ("That is exact on one frame only, and not on a second."));
  return cause;
}

/* Verifies the screened hypotheses. Returns how many are exact, which then come first; and if none
 * is, the best does. */
static uint32_t
verify_best (const Refit *refit, bool *borne_out)
{
  GArray *all = refit->hypotheses;
  ScHypothesis *list = (ScHypothesis *) all->data;
  uint32_t favourites = 0, exact = 0;
  uint32_t most = refit->exhibit->n_wrong * 3 / 4;

  if (refit->check != NULL)
    favourites = weed (refit);
  for (guint i = 0; i < MIN (all->len, MOST_VERIFIED + favourites); i++)
    {
      if (exact > 0 && (list[i].wrong > 0 || (i >= favourites && *borne_out)))
        break;
      list[i].wrong = verify (refit->suspect, &list[i], refit->exhibit, most);
      if (list[i].wrong == UINT32_MAX)
        continue;
      most = list[i].wrong - (list[i].wrong > 0);
      *borne_out = list[i].wrong == 0 && i < favourites;
      list[exact] = list[i];
      exact += list[i].wrong == 0;
    }
  if (exact == 0 && most == refit->exhibit->n_wrong * 3 / 4)
    g_array_set_size (all, 0);
  return exact;
}

static GArray *
make_hypotheses (const Refit *refit, const ScClues *clues)
{
  const ScPartition stated = refit->suspect->result->partition;
  const ScSketch seams[] = {
    clues->seams, { .periods = { stated.block, stated.waves > 0 ? sc_partition_rows (stated) : 0 } }
  };

  return sc_hypotheses_new (&refit->suspect->params, refit->suspect->result->task.frame, seams,
                            G_N_ELEMENTS (seams));
}

/* Keeps @first, and searches once more. */
static ScCause
try_pairs (Refit *refit, const ScHypothesis *first, const ScClues *clues)
{
  g_autoptr (GArray) pairs = refit->hypotheses = make_hypotheses (refit, clues);
  bool borne_out = false;

  for (guint i = 0; i < pairs->len; i++)
    for (size_t knob = 0; knob < SC_N_KNOBS; knob++)
      {
        double *own = &g_array_index (pairs, ScHypothesis, i).knobs.at[knob];

        *own = *own == 0 ? first->knobs.at[knob] : *own;
      }
  screen_all (refit, &first->knobs);
  while (pairs->len > 0
         && (pairs->len > 3 || g_array_index (pairs, ScHypothesis, pairs->len - 1).wrong > 0))
    g_array_set_size (pairs, pairs->len - 1);
  if (verify_best (refit, &borne_out) == 0)
    return (ScCause){ 0 };

  ScHypothesis *second = (ScHypothesis *) pairs->data;
  g_autofree char *text = g_strjoin (" ", first->text, second->text, NULL);
  const bool is_of_one_family = first->family == second->family;

  g_strlcpy (second->text, text, sizeof second->text);
  second->family = first->family;

  ScCause cause = conclude_exact (refit, 1, borne_out);

  /* Two changes together may mimic a third. */
  if (!is_of_one_family && !borne_out)
    cause.level = MIN (cause.level, SC_LEVEL_PARTIAL);
  return cause;
}

ScCause
sc_try_refit (const ScSuspect *suspect, const ScExhibit *exhibit, const ScExhibit *check,
              const ScClues *clues)
{
  Refit refit = { suspect, exhibit, .check = check };
  bool borne_out = false;

  if (!sc_model_serves (&suspect->params))
    return (ScCause){ 0 };

  g_autoptr (GArray) singles = refit.hypotheses = make_hypotheses (&refit, clues);

  choose_patches (&refit);
  screen_all (&refit, &(ScKnobs){ 0 });

  const uint32_t exact = verify_best (&refit, &borne_out);

  if (exact > 0)
    return conclude_exact (&refit, exact, borne_out);
  sc_suspect_rule_out (suspect, _ ("any one change to the definition’s thresholds, windows, "
                                   "stages, types, masking or halos"));
  if (singles->len == 0 || exhibit->n_wrong < TELLING_PIXELS)
    return (ScCause){ 0 };

  const ScHypothesis *best = (const ScHypothesis *) singles->data;
  ScCause cause = try_pairs (&refit, best, clues);

  if (cause.level >= SC_LEVEL_PARTIAL)
    return cause;
  cause = cause_of (&refit, best,
                    best->wrong <= exhibit->n_wrong / 10 ? SC_LEVEL_PARTIAL : SC_LEVEL_EVIDENCE);
  sc_cause_append (&cause, _ ("That leaves %s of %s wrong pixels."),
                   sc_format_count (best->wrong).text, sc_format_count (exhibit->n_wrong).text);
  if (best->wrong > exhibit->n_wrong / 2)
    {
      sc_suspect_note (suspect, "nearest-fit", NAN, NAN, _ ("The nearest fit is a poor one: %s"),
                       cause.text);
      cause.level = SC_LEVEL_NONE;
    }
  return cause;
}
