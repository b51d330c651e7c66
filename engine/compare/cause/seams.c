#include "compare/cause/seams.h"

#define LONGEST_PHASED 256U
#define PHASE_PENALTY 7

/* The pixels from @before each seam to @after it. */
typedef struct
{
  uint32_t period, phase, before, after;
  double share, chance, odds;
} Seams;

/* Along one axis, how many of each sample lie before each place. */
typedef struct
{
  uint32_t size;
  uint32_t *wrong, *controls;
} Profile;

double
sc_log_odds (const ScExhibit *exhibit, double share, double chance)
{
  if (share <= chance)
    return 0;
  return MIN (exhibit->clusters, 500)
         * (share * log (share / chance)
            + (share < 1 ? (1 - share) * log ((1 - share) / (1 - chance)) : 0));
}

static uint32_t *
accumulate (const GArray *pixels, uint32_t axis, uint32_t size)
{
  uint32_t *before = g_new0 (uint32_t, size + 1);

  for (guint i = 0; i < pixels->len; i++)
    before[1
           + (axis == 0 ? g_array_index (pixels, ScPixel, i).x
                        : g_array_index (pixels, ScPixel, i).y)]++;
  for (uint32_t at = 0; at < size; at++)
    before[at + 1] += before[at];
  return before;
}

static void
weigh (const ScExhibit *exhibit, const Profile *profile, Seams seams, Seams *best)
{
  uint32_t wrong = 0, controls = 0, count = 0, used = 0;

  for (uint32_t at = seams.phase > 0 ? seams.phase : seams.period; at <= profile->size;
       at += seams.period)
    {
      const uint32_t from = at - MIN (at, seams.before), to = MIN (at + seams.after, profile->size);

      wrong += profile->wrong[to] - profile->wrong[from];
      controls += profile->controls[to] - profile->controls[from];
      used += profile->wrong[to] > profile->wrong[from];
      count++;
    }
  seams.share = (double) wrong / profile->wrong[profile->size];
  seams.chance = (controls + 0.5) / (profile->controls[profile->size] + 1);
  if (seams.share < 0.25 || seams.share < seams.chance || used < MIN (count, 3))
    return;
  seams.odds = sc_log_odds (exhibit, seams.share, seams.chance) - log (8.0 * profile->size)
               - (seams.phase > 0 ? PHASE_PENALTY + log (seams.period) : 0);
  if (seams.odds > best->odds)
    *best = seams;
}

static Seams
search_axis (const ScSuspect *suspect, const ScExhibit *exhibit, const Profile *profile)
{
  const uint32_t halo = MAX (suspect->params.partition.halo, 1);
  const uint32_t depths[] = { 1,    2,        halo / 2 + 1,
                              halo, halo + 2, MAX (sc_suspect_reach (suspect), 4) };
  Seams best = { .odds = -3 };

  for (uint32_t period = 2; period <= (profile->size + 1) / 2; period++)
    for (uint32_t phase = 0; phase < (period <= LONGEST_PHASED ? period : 1); phase++)
      for (size_t i = 0; i < 3 * G_N_ELEMENTS (depths); i++)
        {
          const Seams seams = { period, phase, i % 3 != 1 ? depths[i / 3] : 0,
                                .after = i % 3 != 2 ? depths[i / 3] : 0 };

          if (seams.before + seams.after < period && (phase == 0 || i % 3 != 2))
            weigh (exhibit, profile, seams, &best);
        }
  return best;
}

static bool
is_near (const Seams *seams, uint32_t at)
{
  return seams->period > 0
         && at + seams->before >= (seams->phase > 0 ? seams->phase : seams->period)
         && (at + seams->before - seams->phase) % seams->period < seams->before + seams->after;
}

static double
share_near (const Seams *both, const GArray *pixels)
{
  double count = 0;

  for (guint i = 0; i < pixels->len; i++)
    count += is_near (&both[0], g_array_index (pixels, ScPixel, i).x)
             || is_near (&both[1], g_array_index (pixels, ScPixel, i).y);
  return count / MAX (pixels->len, 1);
}

static ScClue
make_clue (const ScExhibit *exhibit, const Seams *both, const GArray *wrong, const GArray *controls)
{
  g_autoptr (GArray) given = sc_sample_pixels (exhibit->given, NULL, 4000);
  const Seams *one = &both[both[0].period == 0];
  ScClue clue = { "seams", share_near (both, wrong), share_near (both, controls),
                  both[0].odds + both[1].odds, .cause = { 0 } };
  g_autofree char *where =
      both[0].period > 0 && both[1].period > 0
          ? g_strdup_printf (_ ("at the seams of tiles of %u × %u"), both[0].period, both[1].period)
          : g_strdup_printf (one == both ? _ ("at seams every %u columns")
                                         : _ ("at seams every %u rows"),
                             one->period);

  if (one->before + one->after == 1 && (both[0].period == 0 || both[1].period == 0))
    {
      g_free (where);
      where = g_strdup_printf (one == both ? _ ("in column %u of every %u")
                                           : _ ("in row %u of every %u"),
                               (one->phase + one->period - one->before) % one->period, one->period);
      clue.kind = "lanes";
    }
  if (exhibit->n_added == 0 && share_near (both, given) == 0)
    clue.cause =
        sc_cause (SC_FAMILY_COVERAGE, SC_LEVEL_EVIDENCE, _ ("Nothing is ever written %s."), where);
  else
    clue.cause = sc_cause (SC_FAMILY_PARTITION, SC_LEVEL_EVIDENCE,
                           _ ("%.0f%% of the wrong pixels lie %s; chance would give %.0f%%. Check "
                              "the halo, and what the tiles pass each other."),
                           100 * clue.share, where, 100 * clue.chance);
  return clue;
}

ScSketch
sc_find_seams (const ScSuspect *suspect, const ScExhibit *exhibit, const GArray *wrong,
               const GArray *controls, GArray *clues)
{
  ScSketch likeliest = { 0 };
  Seams both[2];

  for (uint32_t axis = 0; axis < 2; axis++)
    {
      const uint32_t size = axis == 0 ? exhibit->frame->width : exhibit->frame->height;
      g_autofree uint32_t *of_wrong = accumulate (wrong, axis, size);
      g_autofree uint32_t *of_controls = accumulate (controls, axis, size);

      both[axis] = search_axis (suspect, exhibit, &(Profile){ size, of_wrong, of_controls });
      likeliest.periods[axis] = both[axis].period;
      likeliest.phases[axis] = both[axis].phase;
      if (both[axis].odds < SC_LEAST_LOG_ODDS / 2.0)
        both[axis] = (Seams){ 0 };
    }
  if (both[0].period == 0 && both[1].period == 0)
    return likeliest;

  ScClue clue = make_clue (exhibit, both, wrong, controls);

  clue.cause.sketch =
      (ScSketch){ { both[0].period, both[1].period }, .phases = { both[0].phase, both[1].phase } };
  if (clue.share >= 0.5)
    g_array_append_val (clues, clue);
  return likeliest;
}
