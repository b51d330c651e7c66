/* Where wrong pixels gather. For a place in the frame, chance is its share of the area. For what a
 * pixel holds or sees, it is the share among the reference's strong pixels, since mistakes can only
 * be made where there is something to find. */
#include "analysis/explain/classic.h"
#include "compare/diagnosis.h"
#include "core/random.h"

#define SAMPLE 3000
#define MIN_STRONG_SAMPLE 30
#define NEAR_TIE 0.01

/* A finding needs this share, and this much evidence: the logarithm of the odds against chance. */
#define MIN_SHARE 0.2
#define MIN_EVIDENCE 7

typedef enum
{
  PRIMING,
  MAIN_READ,
  MAIN,
  DRAIN,
  WAVE_EDGE,
  BLOCK_EDGE,
  BORDER,
  MASKED,
  BRIGHT,
  TIE,
  AT_COUNT,
  SECOND_PASS,
  N_TRAITS,
  FIRST_OF_CONTENT = MASKED
} Trait;

static const char *const texts[N_TRAITS][2] = {
  { "priming", N_ ("are in rows that their wave reads while priming") },
  { "main-read", N_ ("are in rows that their wave reads in the main loop") },
  { "main", N_ ("are in rows that the main loop decides") },
  { "drain", N_ ("are in rows that the drain decides") },
  { "wave-edge", N_ ("are in the first or last row of a wave") },
  { "block-edge", N_ ("are in the first or last column of a block") },
  { "border", N_ ("have a window that the frame’s border cuts") },
  { "masked", N_ ("have a masked pixel in their window") },
  { "bright", N_ ("have a value above 46340 in their window") },
  { "tie", /* xgettext:no-c-format */
    N_ ("are within 1% of the SNR limit") },
  { "count-tie", N_ ("equal count_threshold") },
  { "second-pass", N_ ("are strong only from the second pass on") },
};

typedef struct
{
  double pixels;
  double with[N_TRAITS];
  double in_first_row; /* of a wave that has more */
} Tally;

static void
note_window (const ScFrame *frame, uint32_t halo, uint32_t x, uint32_t y, bool *traits)
{
  for (uint32_t row = y - MIN (y, halo); row <= y + halo && row < frame->height; row++)
    for (uint32_t column = x - MIN (x, halo); column <= x + halo && column < frame->width; column++)
      {
        traits[MASKED] |= sc_frame_row (frame, row)[column] == SC_MASKED;
        traits[BRIGHT] |= sc_frame_row (frame, row)[column] > SC_LARGEST_32_BIT_ROOT;
      }
}

static void
note_classic (const ScResult *right, uint32_t x, uint32_t y, bool *traits)
{
  const ScClassicParams params = right->task.params.classic;
  const ScPixelTest first = sc_test_pixel (right->task.frame, NULL, params, x, y);
  const ScPixelTest second = sc_test_pixel (right->task.frame, right->first, params, x, y);

  traits[TIE] =
      fmin (fabs (first.margin), fabs (second.margin)) < NEAR_TIE * params.snr_milli / 1000;
  traits[AT_COUNT] = first.value == params.count_threshold;
  traits[SECOND_PASS] = second.outcome == SC_TEST_STRONG;
}

static void
tally_pixel (const ScSuspect *suspect, uint32_t x, uint32_t y, Tally *tally)
{
  const ScPartition partition = suspect->partition;
  const ScWave wave = sc_partition_wave (partition, y / sc_partition_rows (partition));
  const int32_t row = (int32_t) y;
  bool traits[N_TRAITS] = {
    [PRIMING] = sc_rows_contain (wave.reads[SC_STAGE_PRIMING], row),
    [MAIN_READ] = sc_rows_contain (wave.reads[SC_STAGE_MAIN], row),
    [MAIN] = sc_rows_contain (wave.decides[SC_STAGE_MAIN], row),
    [DRAIN] = sc_rows_contain (wave.decides[SC_STAGE_DRAIN], row),
    [WAVE_EDGE] = row == wave.owns.begin || row + 1 == wave.owns.end,
    [BLOCK_EDGE] = x % partition.block == 0 || (x + 1) % partition.block == 0,
    [BORDER] = MIN (x, y) < partition.halo || x + partition.halo >= partition.width
               || y + partition.halo >= partition.height,
  };

  note_window (suspect->right->task.frame, partition.halo, x, y, traits);
  if (suspect->right->task.params.method == SC_METHOD_CLASSIC)
    note_classic (suspect->right, x, y, traits);

  tally->pixels++;
  tally->in_first_row += row == wave.owns.begin && row + 1 < wave.owns.end;
  for (size_t i = 0; i < N_TRAITS; i++)
    tally->with[i] += traits[i];
}

static Tally
tally_mask (const ScSuspect *suspect, const ScMask *mask)
{
  const uint32_t count = sc_mask_count_rows (mask, 0, mask->height);
  ScRandom random = sc_random_new (0, 0);
  Tally tally = { 0 };

  for (uint32_t y = 0; y < mask->height; y++)
    for (uint32_t w = 0; w < mask->stride; w++)
      for (uint64_t bits = sc_mask_row (mask, y)[w]; bits != 0;)
        {
          const uint32_t x = w * 64 + sc_take_lowest_bit (&bits);

          if (sc_random_below (&random, count) < SAMPLE)
            tally_pixel (suspect, x, y, &tally);
        }
  return tally;
}

static Tally
tally_area (const ScSuspect *suspect)
{
  ScRandom random = sc_random_new (1, 0);
  Tally tally = { 0 };

  for (uint32_t i = 0; i < SAMPLE; i++)
    {
      const uint32_t x = sc_random_below (&random, suspect->right->task.frame->width);

      tally_pixel (suspect, x, sc_random_below (&random, suspect->right->task.frame->height),
                   &tally);
    }
  return tally;
}

static void
note_extent (const ScMask *wrong, ScDiagnosis *diagnosis)
{
  uint32_t left = UINT32_MAX, right = 0, top = UINT32_MAX, bottom = 0, first_x = 0;

  for (uint32_t y = 0; y < wrong->height; y++)
    for (uint32_t w = 0; w < wrong->stride; w++)
      for (uint64_t bits = sc_mask_row (wrong, y)[w]; bits != 0;)
        {
          const uint32_t x = w * 64 + sc_take_lowest_bit (&bits);

          first_x = top == UINT32_MAX ? x : first_x;
          left = MIN (left, x);
          right = MAX (right, x);
          top = MIN (top, y);
          bottom = y;
        }
  sc_diagnosis_add (
      diagnosis, "extent", NAN, NAN,
      _ ("The wrong pixels lie in columns %u–%u and rows %u–%u; the first is at x %u, y %u."), left,
      right, top, bottom, first_x, top);
}

void
sc_find_concentrations (const ScSuspect *suspect, ScDiagnosis *diagnosis)
{
  note_extent (suspect->wrong, diagnosis);
  if (suspect->partition.block == 0)
    return;

  const Tally wrong = tally_mask (suspect, suspect->wrong);
  const Tally strong = tally_mask (suspect, suspect->right->strong);
  const Tally area = tally_area (suspect);
  for (size_t i = 0; i < N_TRAITS; i++)
    {
      const Tally *usual =
          i >= FIRST_OF_CONTENT && strong.pixels >= MIN_STRONG_SAMPLE ? &strong : &area;
      const double share = wrong.with[i] / wrong.pixels;
      const double chance = (usual->with[i] + 0.5) / (usual->pixels + 1);
      const double divergence = share * log (share / chance)
                                + (share < 1 ? (1 - share) * log ((1 - share) / (1 - chance)) : 0);

      /* With thousands of pixels any excess is significant, so it must also be large. */
      if (!(share >= MIN_SHARE && share > chance && wrong.pixels * divergence >= MIN_EVIDENCE
            && (share > 1.5 * chance || 1 - share < (1 - chance) / 2)))
        continue;

      g_autofree char *trait =
          i == WAVE_EDGE ? g_strdup_printf (_ ("%s (%.0f%% in the first)"), _ (texts[i][1]),
                                            100 * wrong.in_first_row / wrong.pixels)
                         : g_strdup (_ (texts[i][1]));
      sc_diagnosis_add (diagnosis, texts[i][0], share, chance,
                        _ ("%.0f%% of them %s; chance would give %.*f%%."), 100 * share, trait,
                        chance < 0.1, 100 * chance);
    }
}
