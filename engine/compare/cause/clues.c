/* What the wrong pixels have in common. Mistakes gather where decisions are close, so chance is a
 * property's share among pixels whose margins are spread as the wrong ones' are. */
#include "compare/cause/model.h"
#include "compare/cause/seams.h"
#include "core/number.h"
#include "core/parallel.h"
#include "core/random.h"

#define SAMPLE 2000U
#define CONTROLS 4000U
#define MARGIN_BINS 24U
#define BAND_ROWS 128U
#define LEAST_SHARE 0.8
#define MOST_REPORTED 2U

typedef enum
{
  IS_MASKED,
  IS_SATURATED,
  SEES_SATURATED,
  SEES_NEGATIVE,
  SEES_BORDER,
  SEES_MASKED,
  SEES_ABOVE_16_BITS,
  SEES_BRIGHT,
  SEES_ABOVE_15_BITS,
  IS_CLOSE,
  AT_THRESHOLD,
  IS_OF_SECOND_PASS,
  SEES_FIRST_PASS,
  /* Only for a side that states its partition. */
  IN_PRIMING,
  IN_MAIN_READ,
  IN_MAIN,
  IN_DRAIN,
  AT_WAVE_EDGE,
  AT_BLOCK_EDGE,
  N_TRAITS,
} Trait;

static const struct
{
  const char *kind, *text;
  ScFamily family;
} traits[N_TRAITS] = {
  { "is-masked", N_ ("are masked pixels"), SC_FAMILY_MASKING },
  { "is-saturated", N_ ("are saturated pixels"), SC_FAMILY_MASKING },
  { "saturated", N_ ("have a saturated pixel in their window"), SC_FAMILY_MASKING },
  { "negative", N_ ("have a negative pixel in their window"), SC_FAMILY_MASKING },
  { "border", N_ ("have a window that the frame’s border cuts"), SC_FAMILY_MASKING },
  { "masked", N_ ("have a masked pixel in their window"), SC_FAMILY_MASKING },
  { "above-65535", N_ ("have a count above 65535 in their window"), SC_FAMILY_ARITHMETIC },
  { "bright", N_ ("have a count above 46340 in their window, whose square needs over 31 bits"),
    SC_FAMILY_ARITHMETIC },
  { "above-32767", N_ ("have a count above 32767 in their window"), SC_FAMILY_ARITHMETIC },
  { "tie", N_ ("are within a thousandth of their limit, where rounding decides"),
    SC_FAMILY_ARITHMETIC },
  { "count-tie", N_ ("equal the count threshold"), SC_FAMILY_DECISION },
  { "second-pass", N_ ("are strong only from the second pass on"), SC_FAMILY_STAGES },
  { "near-first-pass", N_ ("have a pixel of the first pass in their window"), SC_FAMILY_STAGES },
  { "priming", N_ ("are in rows that their wave reads while priming"), SC_FAMILY_PARTITION },
  { "main-read", N_ ("are in rows that their wave reads in the main loop"), SC_FAMILY_PARTITION },
  { "main", N_ ("are in rows that the main loop decides"), SC_FAMILY_PARTITION },
  { "drain", N_ ("are in rows that the drain decides"), SC_FAMILY_PARTITION },
  { "wave-edge", N_ ("are in the first or last row of a wave"), SC_FAMILY_PARTITION },
  { "block-edge", N_ ("are in the first or last column of a block"), SC_FAMILY_PARTITION },
};

typedef struct
{
  const ScSuspect *suspect;
  const ScExhibit *exhibit;
  float *margins; /* NULL without a model */
} Scene;

static void
measure_band (uint32_t band, void *data)
{
  const Scene *scene = data;
  const ScFrame *frame = scene->exhibit->frame;
  const ScRegion region = { 0, frame->width, band * BAND_ROWS,
                            MIN ((band + 1) * BAND_ROWS, frame->height) };
  g_autofree uint8_t *strong = g_malloc_n (frame->width, BAND_ROWS);

  sc_model_run (&scene->suspect->params, &(ScKnobs){ 0 }, frame, region, strong,
                scene->margins + (size_t) region.top * frame->width);
}

static float
margin_at (const Scene *scene, ScPixel pixel)
{
  if (scene->margins == NULL)
    return sc_mask_get (scene->exhibit->right, pixel.x, pixel.y) ? 9 : -9;
  return scene->margins[(size_t) pixel.y * scene->exhibit->frame->width + pixel.x];
}

/* Halving towards the limit, on each side of it. */
static uint32_t
bin_of (float margin)
{
  uint32_t bits = 0;

  memcpy (&bits, &margin, sizeof bits);

  const int32_t exponent = (int32_t) (bits >> 23 & 0xff) - 127;

  return (uint32_t) CLAMP (exponent + 8, 0, (int32_t) MARGIN_BINS / 2 - 1)
         + (margin > 0 ? MARGIN_BINS / 2 : 0);
}

static GArray *
draw_controls (const Scene *scene, const GArray *wrong)
{
  const ScFrame *frame = scene->exhibit->frame;
  GArray *controls = g_array_new (FALSE, FALSE, sizeof (ScPixel));
  ScRandom random = sc_random_new (1, 0);
  double wanted[MARGIN_BINS] = { 0 }, present[MARGIN_BINS] = { 0 }, due[MARGIN_BINS] = { 0 };

  for (guint i = 0; i < wrong->len; i++)
    wanted[bin_of (margin_at (scene, g_array_index (wrong, ScPixel, i)))] +=
        (double) CONTROLS / wrong->len;
  for (uint32_t round = 0; round < 2; round++)
    for (uint32_t y = 0; y < frame->height; y++)
      for (uint32_t x = 0; x < frame->width; x++)
        {
          const uint32_t bin = bin_of (margin_at (scene, (ScPixel){ x, y }));

          if (round == 0)
            present[bin]++;
          else if (wanted[bin] > 0)
            for (due[bin]--; due[bin] < 0;
                 due[bin] += (0.5 + sc_random_uniform (&random)) * present[bin] / wanted[bin])
              g_array_append_vals (controls, &(ScPixel){ x, y }, 1);
        }
  return controls;
}

static uint32_t
traits_of_window (const Scene *scene, ScPixel pixel, uint32_t reach)
{
  const ScFrame *frame = scene->exhibit->frame;
  const ScMask *first =
      scene->suspect->params.method == SC_METHOD_CLASSIC ? scene->exhibit->right_first : NULL;
  uint32_t bits = (uint32_t) (MIN (pixel.x, pixel.y) < reach || pixel.x + reach >= frame->width
                              || pixel.y + reach >= frame->height)
                  << SEES_BORDER;
  int32_t most = 0;

  for (uint32_t y = pixel.y - MIN (pixel.y, reach); y <= pixel.y + reach && y < frame->height; y++)
    for (uint32_t x = pixel.x - MIN (pixel.x, reach); x <= pixel.x + reach && x < frame->width; x++)
      {
        const int32_t value = sc_frame_row (frame, y)[x];

        if (value == SC_SATURATED)
          bits |= 1U << SEES_SATURATED;
        else if (value < 0)
          bits |= 1U << (value == SC_MASKED ? SEES_MASKED : SEES_NEGATIVE);
        else
          most = MAX (most, value);
        if (first != NULL && sc_mask_get (first, x, y))
          bits |= 1U << SEES_FIRST_PASS;
      }
  return bits | (uint32_t) (most > 65535) << SEES_ABOVE_16_BITS
         | (uint32_t) (most > 46340) << SEES_BRIGHT
         | (uint32_t) (most > 32767) << SEES_ABOVE_15_BITS;
}

static uint32_t
traits_of (const Scene *scene, ScPixel pixel)
{
  const ScExhibit *exhibit = scene->exhibit;
  const ScFindParams *params = &scene->suspect->params;
  const ScPartition stated = scene->suspect->result->partition;
  const bool is_classic = params->method == SC_METHOD_CLASSIC;
  const int32_t value = sc_frame_row (exhibit->frame, pixel.y)[pixel.x], row = (int32_t) pixel.y;
  bool has[N_TRAITS] = {
    [IS_MASKED] = value == SC_MASKED,
    [IS_SATURATED] = value == SC_SATURATED,
    [AT_THRESHOLD] = is_classic && value == params->classic.count_threshold,
    [IS_OF_SECOND_PASS] = is_classic && sc_mask_get (exhibit->right, pixel.x, pixel.y)
                          && !sc_mask_get (exhibit->right_first, pixel.x, pixel.y),
    [AT_BLOCK_EDGE] = stated.block > 0 && (pixel.x + 1) % stated.block < 2,
  };
  uint32_t bits = traits_of_window (scene, pixel,
                                    is_classic ? params->partition.halo
                                               : MIN (sc_suspect_reach (scene->suspect), 20));

  has[IS_CLOSE] = fabsf (margin_at (scene, pixel)) < 1e-3F && !has[AT_THRESHOLD];
  if (stated.waves > 0 && stated.tile_height == 0 && exhibit == scene->suspect->own)
    {
      const ScWave wave = sc_partition_wave (stated, pixel.y / sc_partition_rows (stated));

      has[IN_PRIMING] = sc_rows_contain (wave.reads[SC_STAGE_PRIMING], row);
      has[IN_MAIN_READ] = sc_rows_contain (wave.reads[SC_STAGE_MAIN], row);
      has[IN_MAIN] = sc_rows_contain (wave.decides[SC_STAGE_MAIN], row);
      has[IN_DRAIN] = sc_rows_contain (wave.decides[SC_STAGE_DRAIN], row);
      has[AT_WAVE_EDGE] = row == wave.owns.begin || row + 1 == wave.owns.end;
    }
  for (uint32_t trait = 0; trait < N_TRAITS; trait++)
    bits |= (uint32_t) has[trait] << trait;
  return bits;
}

static void
count_traits (const Scene *scene, const GArray *pixels, double *counts)
{
  for (guint i = 0; i < pixels->len; i++)
    {
      const uint32_t bits = traits_of (scene, g_array_index (pixels, ScPixel, i));

      for (uint32_t trait = 0; trait < N_TRAITS; trait++)
        counts[trait] += bits >> trait & 1;
    }
}

static void
add_traits (const Scene *scene, const GArray *wrong, const GArray *controls, GArray *clues)
{
  g_autoptr (GArray) strong = sc_sample_pixels (scene->exhibit->right, NULL, SAMPLE);
  double with[N_TRAITS] = { 0 }, by_chance[N_TRAITS] = { 0 }, among_strong[N_TRAITS] = { 0 };

  count_traits (scene, wrong, with);
  count_traits (scene, controls, by_chance);
  count_traits (scene, strong, among_strong);
  for (Trait trait = 0; trait < N_TRAITS; trait++)
    {
      /* These define a margin of their own, so the controls have them too. */
      const bool is_of_margin =
          trait <= IS_SATURATED || (trait >= IS_CLOSE && trait <= IS_OF_SECOND_PASS);
      const double share = with[trait] / wrong->len;
      const double chance = is_of_margin ? (among_strong[trait] + 0.5) / (strong->len + 1)
                                         : (by_chance[trait] + 0.5) / (controls->len + 1);
      ScClue clue = { traits[trait].kind, share, chance,
                      sc_log_odds (scene->exhibit, share, chance) - log (N_TRAITS),
                      .cause = { 0 } };

      if (share < LEAST_SHARE && !(trait >= AT_WAVE_EDGE && share >= 0.5))
        continue;
      clue.cause = sc_cause (traits[trait].family, SC_LEVEL_EVIDENCE,
                             _ ("%.0f%% of the wrong pixels %s; chance would give %.*f%%."),
                             100 * share, _ (traits[trait].text), chance < 0.1, 100 * chance);
      clue.is_aside = trait >= IS_OF_SECOND_PASS;
      g_array_append_val (clues, clue);
    }
}

/* Whole neighbourhoods are missed, however clear their spots. */
static void
add_holes (const Scene *scene, const GArray *wrong, double margin, GArray *clues)
{
  const ScExhibit *exhibit = scene->exhibit;
  const double chance = (exhibit->n_missed + 0.5) / (exhibit->n_right + 1);
  double near = 0, missed = 0;

  for (guint i = 0; i < wrong->len && exhibit->n_added == 0 && margin > 0.5; i++)
    {
      const ScPixel pixel = g_array_index (wrong, ScPixel, i);

      for (uint32_t y = pixel.y - MIN (pixel.y, 24);
           y <= pixel.y + 24 && y < exhibit->right->height; y++)
        for (uint32_t x = pixel.x - MIN (pixel.x, 24);
             x <= pixel.x + 24 && x < exhibit->right->width; x++)
          if (sc_mask_get (exhibit->right, x, y)
              && (ABS ((int64_t) x - pixel.x) > 6 || ABS ((int64_t) y - pixel.y) > 6))
            {
              near++;
              missed += sc_mask_get (exhibit->wrong, x, y);
            }
    }
  if (missed >= 0.6 * near && near > 0)
    g_array_append_vals (clues,
                         &(ScClue){ "holes", missed / near, chance,
                                    sc_log_odds (exhibit, missed / near, chance),
                                    sc_cause (SC_FAMILY_COVERAGE, SC_LEVEL_EVIDENCE,
                                              _ ("Whole patches of your mask are empty, however "
                                                 "clear their spots: some tiles are never done.")),
                                    true },
                         1);
}

static int
strongest_first (const void *a, const void *b)
{
  const ScClue *p = a, *q = b;

  if (p->is_aside != q->is_aside)
    return p->is_aside - q->is_aside;
  return (p->odds < q->odds) - (p->odds > q->odds);
}

static double
median_margin (const Scene *scene, const GArray *wrong)
{
  g_autofree double *margins = g_new (double, wrong->len);

  for (guint i = 0; i < wrong->len; i++)
    margins[i] = fabsf (margin_at (scene, g_array_index (wrong, ScPixel, i)));
  return scene->margins != NULL ? sc_median (margins, wrong->len) : NAN;
}

ScClues
sc_gather_clues (const ScSuspect *suspect, const ScExhibit *exhibit)
{
  g_autofree float *margins =
      sc_model_serves (&suspect->params) ? g_try_new (float, sc_frame_size (exhibit->frame)) : NULL;
  Scene scene = { suspect, exhibit, margins };

  if (margins != NULL)
    sc_parallel_for ((exhibit->frame->height + BAND_ROWS - 1) / BAND_ROWS, SC_ALL_THREADS,
                     measure_band, &scene);

  g_autoptr (GArray) wrong = sc_sample_pixels (exhibit->wrong, NULL, SAMPLE);
  g_autoptr (GArray) controls = draw_controls (&scene, wrong);
  g_autoptr (GArray) all = g_array_new (FALSE, FALSE, sizeof (ScClue));
  ScClues clues = { .margin = median_margin (&scene, wrong) };
  uint32_t reported = 0;

  add_traits (&scene, wrong, controls, all);
  add_holes (&scene, wrong, clues.margin, all);
  clues.seams = sc_find_seams (suspect, exhibit, wrong, controls, all);
  g_array_sort (all, strongest_first);
  for (guint i = 0; i < all->len; i++)
    {
      const ScClue *clue = &g_array_index (all, ScClue, i);

      if (clue->odds < SC_LEAST_LOG_ODDS || (!clue->is_aside && reported++ >= MOST_REPORTED))
        continue;
      if (clues.cause.level == SC_LEVEL_NONE)
        clues.cause = clue->cause;
      if (exhibit == suspect->own)
        sc_suspect_note (suspect, clue->kind, clue->share, clue->chance, "%s", clue->cause.text);
    }
  if (exhibit == suspect->own && clues.margin < 9)
    sc_suspect_note (suspect, "margin", NAN, NAN,
                     _ ("Their median distance from the limit is %s%% of it."),
                     sc_format_rounded (100 * clues.margin).text);
  return clues;
}
