#include "compare/cause/hypotheses.h"

#include "core/number.h"

#define NO_HALO 1000

typedef enum
{
  CLASSIC = 1,
  PLAIN = 2,
  EXTENDED = 4,
  DIALS = PLAIN | EXTENDED,
  ALL = CLASSIC | DIALS,
} Finders;

typedef struct
{
  const ScFindParams *params;
  Finders finder;
  GArray *all;
} Maker;

static const struct
{
  Finders finders;
  ScFamily family;
  ScKnob knob;
  int32_t value;
  const char *text;
} singles[] = {
  /* clang-format off */
  { ALL, SC_FAMILY_DECISION, SC_KNOB_TIES, SC_CONDITION_THRESHOLD, N_ ("You accept a pixel that equals the count threshold: the test is >, not ≥.") },
  { CLASSIC | PLAIN, SC_FAMILY_DECISION, SC_KNOB_TIES, SC_CONDITION_BRIGHT, N_ ("You accept a pixel exactly at the limit of significance: the test is >, not ≥.") },
  { EXTENDED, SC_FAMILY_DECISION, SC_KNOB_TIES, SC_CONDITION_BRIGHT, N_ ("You reject a pixel exactly at the limit of the last test: that one is ≥, not >.") },
  { DIALS, SC_FAMILY_DECISION, SC_KNOB_TIES, SC_CONDITION_DISPERSED, N_ ("You accept a window exactly at the limit of dispersion: the test is >, not ≥.") },
  { ALL, SC_FAMILY_DECISION, SC_KNOB_TIES, SC_CONDITION_COUNT, N_ ("You reject a window with exactly the least number of pixels: the test is ≥, not >.") },
  { ALL, SC_FAMILY_DECISION, SC_KNOB_LEFT_OUT, SC_CONDITION_THRESHOLD, N_ ("You leave out the count threshold.") },
  { CLASSIC | PLAIN, SC_FAMILY_DECISION, SC_KNOB_LEFT_OUT, SC_CONDITION_BRIGHT, N_ ("You leave out the test of how far a pixel lies above its background.") },
  { PLAIN, SC_FAMILY_DECISION, SC_KNOB_LEFT_OUT, SC_CONDITION_DISPERSED, N_ ("You leave out the test of the window’s dispersion.") },
  { ALL, SC_FAMILY_DECISION, SC_KNOB_LEFT_OUT, SC_CONDITION_COUNT, N_ ("You don’t require a least number of valid pixels in the window.") },
  { CLASSIC, SC_FAMILY_DECISION, SC_KNOB_LEFT_OUT, SC_CONDITION_SIGN, N_ ("You accept pixels far below their background too: squaring loses the sign.") },
  { CLASSIC, SC_FAMILY_DECISION, SC_KNOB_FORMULA, SC_FORMULA_OTHER_DIVISOR, N_ ("You divide the variance by n − 1; the definition has n.") },
  { DIALS, SC_FAMILY_DECISION, SC_KNOB_FORMULA, SC_FORMULA_OTHER_DIVISOR, N_ ("You divide the variance by n; the definition has n − 1.") },
  { DIALS, SC_FAMILY_DECISION, SC_KNOB_FORMULA, SC_FORMULA_N_THROUGHOUT, N_ ("Your dispersion test has n where the definition has n − 1.") },
  { DIALS, SC_FAMILY_DECISION, SC_KNOB_FORMULA, SC_FORMULA_N_IN_ROOT, N_ ("Your dispersion limit has √(2n) where the definition has √(2(n − 1)).") },
  { CLASSIC | PLAIN, SC_FAMILY_DECISION, SC_KNOB_FORMULA, SC_FORMULA_EITHER, N_ ("You accept a pixel that passes either test; it must pass both.") },
  { CLASSIC, SC_FAMILY_DECISION, SC_KNOB_FORMULA, SC_FORMULA_POISSON, N_ ("You take the window’s mean for its variance.") },
  { PLAIN, SC_FAMILY_DECISION, SC_KNOB_FORMULA, SC_FORMULA_POISSON, N_ ("You test a pixel against the window’s variance; the definition takes its mean.") },
  { ALL, SC_FAMILY_DECISION, SC_KNOB_FORMULA, SC_FORMULA_NO_ROOT, N_ ("You take the variance for the standard deviation: a square root is missing.") },
  { ALL, SC_FAMILY_DECISION, SC_KNOB_FORMULA, SC_FORMULA_NO_MEAN, N_ ("You don’t subtract the background’s mean from the pixel.") },
  { ALL, SC_FAMILY_DECISION, SC_KNOB_FORMULA, SC_FORMULA_MEAN_SQUARE, N_ ("Your variance lacks the square of the mean.") },
  { ALL, SC_FAMILY_DECISION, SC_KNOB_FORMULA, SC_FORMULA_ABOVE_MEAN, N_ ("You apply the count threshold after subtracting the background.") },
  { ALL, SC_FAMILY_DECISION, SC_KNOB_COUNT, 1, N_ ("Your count of the window’s pixels is one too high.") },
  { ALL, SC_FAMILY_DECISION, SC_KNOB_COUNT, -1, N_ ("Your count of the window’s pixels is one too low.") },

  { CLASSIC, SC_FAMILY_WINDOW, SC_KNOB_CENTRE, 7, N_ ("Your window includes the pixel itself; the definition leaves it out.") },
  { DIALS, SC_FAMILY_WINDOW, SC_KNOB_CENTRE, 7, N_ ("Your window leaves out the pixel itself; the definition includes it.") },
  { ALL, SC_FAMILY_WINDOW, SC_KNOB_CENTRE, 2, N_ ("Only your sum S treats the window’s centre wrongly.") },
  { ALL, SC_FAMILY_WINDOW, SC_KNOB_CENTRE, 4, N_ ("Only your sum of squares Q treats the window’s centre wrongly.") },
  { ALL, SC_FAMILY_WINDOW, SC_KNOB_CENTRE, 6, N_ ("Your sums S and Q treat the window’s centre otherwise than your count n.") },
  { EXTENDED, SC_FAMILY_WINDOW, SC_KNOB_EROSION_SHAPE, 1, N_ ("You erode with a diamond; the definition has a square.") },
  { EXTENDED, SC_FAMILY_WINDOW, SC_KNOB_EROSION_SHAPE, 2, N_ ("You erode with a cross; the definition has a square.") },
  { EXTENDED, SC_FAMILY_WINDOW, SC_KNOB_EROSION_SHAPE, 3, N_ ("You erode with a disc; the definition has a square.") },

  { CLASSIC, SC_FAMILY_STAGES, SC_KNOB_FLOW, SC_FLOW_ONE_PASS, N_ ("Your second pass is missing, or doesn’t leave out what the first found.") },
  { CLASSIC, SC_FAMILY_STAGES, SC_KNOB_FLOW, SC_FLOW_THREE_PASSES, N_ ("You run three passes; the definition has two.") },
  { CLASSIC, SC_FAMILY_STAGES, SC_KNOB_FLOW, SC_FLOW_RETESTED, N_ ("Your second pass tests the first one’s pixels again; they stay strong.") },
  { CLASSIC | EXTENDED, SC_FAMILY_STAGES, SC_KNOB_FLOW, SC_FLOW_FIRST_ZERO, N_ ("Your last stage counts the pixels found before as zeros; it must leave them out.") },
  { CLASSIC, SC_FAMILY_STAGES, SC_KNOB_FLOW, SC_FLOW_FIRST_LOST, N_ ("Your result lacks the first pass’s pixels.") },
  { PLAIN, SC_FAMILY_STAGES, SC_KNOB_FLOW, SC_FLOW_SIBLING, N_ ("You run dispersion-extended, but dispersion was asked for.") },
  { EXTENDED, SC_FAMILY_STAGES, SC_KNOB_FLOW, SC_FLOW_SIBLING, N_ ("You run dispersion, but dispersion-extended was asked for.") },
  { EXTENDED, SC_FAMILY_STAGES, SC_KNOB_FLOW, SC_FLOW_NO_EROSION, N_ ("You leave out the erosion.") },
  { EXTENDED, SC_FAMILY_STAGES, SC_KNOB_FLOW, SC_FLOW_ERODED_TWICE, N_ ("You erode twice.") },
  { EXTENDED, SC_FAMILY_STAGES, SC_KNOB_FLOW, SC_FLOW_DILATED, N_ ("You dilate the dispersed pixels instead of eroding them.") },
  { EXTENDED, SC_FAMILY_STAGES, SC_KNOB_FLOW, SC_FLOW_GIVES_CORE, N_ ("You stop after the erosion: the last test is missing.") },
  { EXTENDED, SC_FAMILY_STAGES, SC_KNOB_FLOW, SC_FLOW_GIVES_DISPERSED, N_ ("You stop after the dispersion test.") },
  { EXTENDED, SC_FAMILY_STAGES, SC_KNOB_FLOW, SC_FLOW_BACKGROUND_OF_ALL, N_ ("Your last background includes the core pixels.") },
  { EXTENDED, SC_FAMILY_STAGES, SC_KNOB_FLOW, SC_FLOW_BACKGROUND_OF_QUIET, N_ ("Your last background leaves out the mask from before the erosion, not after it.") },
  { EXTENDED, SC_FAMILY_STAGES, SC_KNOB_FLOW, SC_FLOW_BACKGROUND_OF_CORE, N_ ("Your last background is of the core pixels instead of the others.") },
  { EXTENDED, SC_FAMILY_STAGES, SC_KNOB_FLOW, SC_FLOW_TESTS_DISPERSED, N_ ("Your last test takes every dispersed pixel, not only the eroded core.") },
  { EXTENDED, SC_FAMILY_STAGES, SC_KNOB_FLOW, SC_FLOW_TESTS_ALL, N_ ("Your last test takes every pixel, not only the core.") },
  { EXTENDED, SC_FAMILY_STAGES, SC_KNOB_FLOW, SC_FLOW_FIRST_MEAN, N_ ("Your last test reuses the first stage’s mean.") },
  { EXTENDED, SC_FAMILY_STAGES, SC_KNOB_FLOW, SC_FLOW_STARTS_STRONG, N_ ("Your first stage also tests the pixel’s brightness; it tests dispersion alone.") },

  { ALL, SC_FAMILY_MASKING, SC_KNOB_BORDER, SC_BORDER_ZERO, N_ ("You pad the frame with zeros that count; windows are cut off at its edges.") },
  { ALL, SC_FAMILY_MASKING, SC_KNOB_BORDER, SC_BORDER_REPEAT, N_ ("You repeat the frame’s outermost pixels; windows are cut off at its edges.") },
  { ALL, SC_FAMILY_MASKING, SC_KNOB_BORDER, SC_BORDER_MIRROR, N_ ("You mirror the frame at its edges; windows are cut off there.") },
  { ALL, SC_FAMILY_MASKING, SC_KNOB_BORDER, SC_BORDER_REFLECT, N_ ("You mirror the frame about its outermost pixels; windows are cut off at its edges.") },
  { ALL, SC_FAMILY_MASKING, SC_KNOB_BORDER, SC_BORDER_WRAP, N_ ("Your windows wrap round to the opposite edge; they are cut off.") },
  { ALL, SC_FAMILY_MASKING, SC_KNOB_BORDER, SC_BORDER_NEXT_ROW, N_ ("Your windows run on into the next row: x is not checked against the width.") },
  { EXTENDED, SC_FAMILY_MASKING, SC_KNOB_ERODED_BY, 1, N_ ("Masked pixels erode your mask; only valid ones should.") },
  { EXTENDED, SC_FAMILY_MASKING, SC_KNOB_ERODED_BY, 2, N_ ("The frame’s edge erodes your mask; only valid pixels should.") },
  { EXTENDED, SC_FAMILY_MASKING, SC_KNOB_ERODED_BY, 3, N_ ("Masked pixels and the frame’s edge erode your mask; only valid pixels should.") },
  { ALL, SC_FAMILY_MASKING, SC_KNOB_NEEDS_WHOLE, 1, N_ ("You reject every pixel whose window holds a masked one.") },
  { ALL, SC_FAMILY_COVERAGE, SC_KNOB_NEEDS_WHOLE, 2, N_ ("You skip the pixels whose window the frame’s edge cuts.") },

  { ALL, SC_FAMILY_ARITHMETIC, SC_KNOB_WHOLE_DIVISION, 1, N_ ("You find the mean by integer division.") },
  { ALL, SC_FAMILY_ARITHMETIC, SC_KNOB_WHOLE_DIVISION, 8, N_ ("The mean that you test a pixel against comes from an integer division.") },
  { ALL, SC_FAMILY_ARITHMETIC, SC_KNOB_WHOLE_DIVISION, 2, N_ ("You find the variance by integer division.") },
  { ALL, SC_FAMILY_ARITHMETIC, SC_KNOB_WHOLE_DIVISION, 3, N_ ("You find the mean and the variance by integer division.") },
  { ALL, SC_FAMILY_ARITHMETIC, SC_KNOB_WHOLE_DIVISION, 4, N_ ("You round a square root down to a whole number.") },
  { ALL, SC_FAMILY_ARITHMETIC, SC_KNOB_WHOLE_DIVISION, 7, N_ ("You find the mean, the variance and its root in whole numbers.") },
  /* clang-format on */
};

G_GNUC_PRINTF (3, 4)
static ScHypothesis *
add (const Maker *maker, ScFamily family, const char *format, ...)
{
  ScHypothesis hypothesis = { .family = family };
  va_list args;

  va_start (args, format);
  g_vsnprintf (hypothesis.text, sizeof hypothesis.text, format, args);
  va_end (args);
  g_array_append_val (maker->all, hypothesis);
  return &g_array_index (maker->all, ScHypothesis, maker->all->len - 1);
}

static void
add_free (const Maker *maker, Finders finders, ScKnob knob, const char *setting, double usual)
{
  if (!(maker->finder & finders))
    return;

  ScHypothesis *hypothesis = add (maker, SC_FAMILY_DECISION, "%s", setting);

  hypothesis->free_knob = knob;
  hypothesis->setting = setting;
  hypothesis->usual = usual;
}

void
sc_hypothesis_settle (ScHypothesis *hypothesis, double value)
{
  hypothesis->knobs.at[hypothesis->free_knob] = value - hypothesis->usual;
  g_snprintf (hypothesis->text, sizeof hypothesis->text, _ ("You work as if %s were %s; it is %s."),
              hypothesis->setting, sc_format_exact (value).text,
              sc_format_exact (hypothesis->usual).text);
}

static void
add_thresholds (const Maker *maker)
{
  const ScDispersionParams *own = &maker->params->dispersion;

  add_free (maker, CLASSIC, SC_KNOB_SIGMA, "snr", maker->params->classic.snr_milli / 1000.0);
  add_free (maker, CLASSIC, SC_KNOB_THRESHOLD, "count_threshold",
            maker->params->classic.count_threshold);
  add_free (maker, CLASSIC, SC_KNOB_LEAST_COUNT, _ ("the least number of background pixels"),
            SC_CLASSIC_MIN_BACKGROUND);
  add_free (maker, DIALS, SC_KNOB_SIGMA, "sigma_strong", own->sigma_strong);
  add_free (maker, DIALS, SC_KNOB_SIGMA_BACKGROUND, "sigma_background", own->sigma_background);
  add_free (maker, DIALS, SC_KNOB_THRESHOLD, "global_threshold", own->threshold);
  add_free (maker, DIALS, SC_KNOB_GAIN, "gain", own->gain);
  add_free (maker, DIALS, SC_KNOB_LEAST_COUNT, "min_local", own->min_local);
  if (maker->finder == CLASSIC)
    return;

  ScKnobs *swapped =
      &add (maker, SC_FAMILY_DECISION, _ ("You have sigma_strong and sigma_background swapped."))
           ->knobs;

  swapped->at[SC_KNOB_SIGMA] = own->sigma_background - own->sigma_strong;
  swapped->at[SC_KNOB_SIGMA_BACKGROUND] = own->sigma_strong - own->sigma_background;
  add (maker, SC_FAMILY_DECISION,
       _ ("Your dispersion limit has √(n − 1) where the definition has √(2(n − 1))."))
      ->knobs.at[SC_KNOB_SIGMA_BACKGROUND] = own->sigma_background * (1 / G_SQRT2 - 1);
}

/* @stages are bits. */
static const char *
window_name (const Maker *maker, uint32_t stages)
{
  if (maker->finder == CLASSIC)
    return (const char *[]){ _ ("first pass’s window"), _ ("second pass’s window"),
                             _ ("window") }[stages - 1];
  if (maker->finder == PLAIN || (stages & 1) != 0)
    return stages == 1 && maker->finder != PLAIN ? _ ("dispersion window") : _ ("window");
  return stages == 2 ? _ ("erosion") : _ ("background window");
}

static void
add_window (const Maker *maker, uint32_t stages, const int32_t *more)
{
  const int32_t reach = sc_model_reach (maker->params, (uint32_t) __builtin_ctz (stages));
  const bool is_even = more[0] == more[1] && more[1] == more[2] && more[2] == more[3];
  ScHypothesis *hypothesis =
      is_even
          ? add (maker, SC_FAMILY_WINDOW, _ ("Your %s is %d × %d pixels; it should be %d × %d."),
                 window_name (maker, stages), 2 * (reach + more[0]) + 1, 2 * (reach + more[0]) + 1,
                 2 * reach + 1, 2 * reach + 1)
          : add (maker, SC_FAMILY_WINDOW,
                 _ ("Your %s reaches %d left, %d right, %d up and %d down; it should reach %d each "
                    "way."),
                 window_name (maker, stages), reach + more[0], reach + more[1], reach + more[2],
                 reach + more[3], reach);

  for (uint32_t i = 0; i < 4 * SC_MODEL_STAGES; i++)
    hypothesis->knobs.at[SC_KNOB_REACH + i] = (stages >> i / 4 & 1) != 0 ? more[i % 4] : 0;
}

static void
add_windows (const Maker *maker, uint32_t stages)
{
  static const int32_t sides[][4] = { { 1, 1, 1, 1 },  { 1, 0, 1, 0 },  { 0, 1, 0, 1 },
                                      { 1, 1, 0, 0 },  { 0, 0, 1, 1 },  { 1, 0, 0, 0 },
                                      { 0, 1, 0, 0 },  { 0, 0, 1, 0 },  { 0, 0, 0, 1 },
                                      { 1, -1, 0, 0 }, { 0, 0, 1, -1 }, { 1, -1, 1, -1 } };
  const int32_t reach = sc_model_reach (maker->params, (uint32_t) __builtin_ctz (stages));

  for (size_t i = 0; i < 2 * G_N_ELEMENTS (sides); i++)
    {
      const int32_t *side = sides[i / 2], sign = i % 2 == 0 ? -1 : 1;

      add_window (maker, stages,
                  (int32_t[]){ sign * side[0], sign * side[1], sign * side[2], sign * side[3] });
    }
  for (int32_t more = 1 - reach; more <= reach + 1; more++)
    if (ABS (more) > 1
        && (ABS (more) < 4 || more >= reach || ABS (2 * more + reach) < 2 || reach + more == 3
            || reach + more == 5))
      add_window (maker, stages, (int32_t[]){ more, more, more, more });
  add_window (maker, stages, (int32_t[]){ 0, 0, -reach, -reach });
  add_window (maker, stages, (int32_t[]){ -reach, -reach, 0, 0 });
  for (int32_t shift = -reach; shift <= reach && reach > 1; shift += 2 * reach)
    for (int32_t axes = 1; axes < 4; axes++)
      add_window (maker, stages,
                  (int32_t[]){ shift * (axes % 2), -shift * (axes % 2), shift * (axes / 2),
                               -shift * (axes / 2) });
}

static void
add_readings (const Maker *maker, ScKnob knob, const char *class, const double *numbers)
{
  if (knob != SC_KNOB_MASKED && (knob != SC_KNOB_SATURATED || maker->finder == CLASSIC))
    add (maker, SC_FAMILY_MASKING, _ ("You treat %s as masked."), class)->knobs.at[knob] =
        SC_READ_AS_MASKED;
  if (knob != SC_KNOB_ZERO && (knob != SC_KNOB_SATURATED || maker->finder != CLASSIC))
    add (maker, SC_FAMILY_MASKING, _ ("You mark %s as strong."), class)->knobs.at[knob] =
        SC_READ_AS_STRONG;
  /* NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): the list ends in NAN. */
  for (; !isnan (*numbers); numbers++)
    for (int32_t in_windows = 0; in_windows < 2; in_windows++)
      {
        ScKnobs *knobs = &add (maker, SC_FAMILY_MASKING,
                               in_windows ? _ ("Your windows count %s, with the value %.0f.")
                                          : _ ("You read %s as the number %.0f."),
                               class, *numbers)
                              ->knobs;

        knobs->at[knob] = SC_READ_AS_NUMBER;
        knobs->at[SC_KNOB_AS_NUMBER] = *numbers;
        knobs->at[SC_KNOB_WINDOW_ONLY] = in_windows;
      }
}

static void
add_masking (const Maker *maker, const ScFrame *frame)
{
  ScKnobs *full = &add (maker, SC_FAMILY_MASKING,
                        _ ("You take n to be the whole window, though pixels in it are masked or "
                           "off the frame."))
                       ->knobs;

  full->at[SC_KNOB_MASKED] = SC_READ_AS_NUMBER;
  full->at[SC_KNOB_WINDOW_ONLY] = 1;
  full->at[SC_KNOB_BORDER] = SC_BORDER_ZERO;
  add_readings (maker, SC_KNOB_MASKED, _ ("masked pixels"), (double[]){ 0, -1, SC_MASKED, NAN });
  add_readings (maker, SC_KNOB_SATURATED, _ ("saturated pixels"),
                (double[]){ 0, 65535, SC_SATURATED, SC_CLASSIC_LIMIT,
                            fmin (frame->saturation_value, SC_DISPERSION_LIMIT - 1), NAN });
  add_readings (maker, SC_KNOB_NEGATIVE, _ ("negative pixels"), (double[]){ 0, NAN });
  add_readings (maker, SC_KNOB_ZERO, _ ("pixels of value 0"), (double[]){ NAN });
}

static void
add_types (const Maker *maker, ScKnob knob, const char *what, ScNarrowType from, ScNarrowType to)
{
  static const char *const names[] = { "int8", "uint8", "int16", "uint16", "int32", "uint32" };

  for (ScNarrowType type = from; type <= to; type++)
    {
      add (maker, SC_FAMILY_ARITHMETIC, _ ("You hold %s in %s, which overflows."), what,
           names[type - 1])
          ->knobs.at[knob] = type;
      if (knob != SC_KNOB_PRODUCTS)
        add (maker, SC_FAMILY_ARITHMETIC, _ ("You clamp %s to %s."), what, names[type - 1])
            ->knobs.at[knob] = type + SC_TYPE_CLAMPED;
    }
  if (to == SC_TYPE_UINT32)
    add (maker, SC_FAMILY_ARITHMETIC, _ ("You hold %s in %s, which rounds."), what, "float32")
        ->knobs.at[knob] = SC_TYPE_FLOAT;
}

static void
add_arithmetic (const Maker *maker)
{
  add_types (maker, SC_KNOB_INPUT, _ ("the pixels"), SC_TYPE_UINT8, SC_TYPE_UINT16);
  add (maker, SC_FAMILY_ARITHMETIC, _ ("You hold %s in %s, which rounds."), _ ("the pixels"),
       "float16")
      ->knobs.at[SC_KNOB_INPUT] = SC_TYPE_HALF;
  add_types (maker, SC_KNOB_SQUARE, _ ("a pixel’s square"), SC_TYPE_UINT16, SC_TYPE_UINT32);
  add_types (maker, SC_KNOB_COUNTS, _ ("the count n"), SC_TYPE_INT8, SC_TYPE_UINT8);
  add_types (maker, SC_KNOB_SUM, _ ("the sum S"), SC_TYPE_INT16, SC_TYPE_UINT16);
  add_types (maker, SC_KNOB_SQUARES, _ ("the sum of squares Q"), SC_TYPE_UINT16, SC_TYPE_UINT32);
  add_types (maker, SC_KNOB_PRODUCTS, _ ("the products n·Q and S²"), SC_TYPE_INT32, SC_TYPE_UINT32);
}

/* @lacking is by how much the halo is short before and after. @uncut has a bit for each stage. */
static void
add_tile (const Maker *maker, const ScSketch *seams, int32_t before, int32_t after, uint32_t uncut)
{
  const uint32_t *periods = seams->periods;
  const char *const sides[] = { _ (" above or to the left"), _ (" below or to the right"), "" };
  g_autofree char *tiles =
      periods[0] > 0 && periods[1] > 0
          ? g_strdup_printf (_ ("tiles of %u × %u"), periods[0], periods[1])
          : g_strdup_printf (periods[0] > 0 ? _ ("blocks of %u columns") : _ ("bands of %u rows"),
                             periods[0] + periods[1]);
  const char *side = sides[(before > 0) + 2 * (after > 0) - 1];
  const char *stage = uncut == 0 ? ""
                                 : (const char *[]){
                                     _ (" after the first stage"), _ (" in the first stage"),
                                     _ (" in the erosion"), _ (" in the last stage")
                                   }[(uncut > 1) + (uncut == 5) + 2 * (uncut == 3)];
  ScKnobs *knobs =
      MAX (before, after) == NO_HALO
          ? &add (maker, SC_FAMILY_PARTITION, _ ("Your %s read no halo%s%s."), tiles, side, stage)
                 ->knobs
          : &add (maker, SC_FAMILY_PARTITION, _ ("The halo of your %s is %d short%s%s."), tiles,
                  MAX (before, after), side, stage)
                 ->knobs;

  for (uint32_t axis = 0; axis < 2; axis++)
    {
      knobs->at[SC_KNOB_PERIOD + axis] = periods[axis];
      knobs->at[SC_KNOB_PHASE + axis] = seams->phases[axis];
      knobs->at[SC_KNOB_SHORT + 2 * axis] = before;
      knobs->at[SC_KNOB_SHORT + 2 * axis + 1] = after;
    }
  knobs->at[SC_KNOB_UNCUT_STAGES] = uncut;
}

static void
add_halos (const Maker *maker, const ScSketch *seams)
{
  const int32_t halo = (int32_t) maker->params->partition.halo;
  const int32_t lacks[] = { NO_HALO, 1, 2, halo / 2, halo - 1 };

  for (size_t i = 0; i < 3 * G_N_ELEMENTS (lacks); i++)
    if (i < 9 || (lacks[i / 3] > 2 && i % 3 == 0))
      add_tile (maker, seams, i % 3 != 1 ? lacks[i / 3] : 0, i % 3 != 2 ? lacks[i / 3] : 0, 0);
  for (const uint32_t *uncut = (const uint32_t[]){ 1, 6, maker->finder == EXTENDED ? 5 : 0, 3, 0 };
       maker->finder != PLAIN && *uncut != 0; uncut++)
    add_tile (maker, seams, NO_HALO, NO_HALO, *uncut);
}

/* Small tiles put every pixel near a seam, so they are tried unmeasured. */
static void
add_tiles (const Maker *maker, const ScSketch *seams, uint32_t n_seams)
{
  for (const ScSketch *own = seams; own < seams + n_seams; own++)
    for (uint32_t axes = 1; axes < 4; axes++)
      {
        const ScSketch part = { { own->periods[0] * (axes % 2), own->periods[1] * (axes / 2) },
                                .phases = { own->phases[0], own->phases[1] } };

        if ((part.periods[0] > 0) + 2U * (part.periods[1] > 0) == axes)
          add_halos (maker, &part);
      }
  for (uint32_t across = 0; across <= 256; across = MAX (2 * across, 8))
    for (uint32_t down = across == 0 ? 8 : 0; down <= 256; down = MAX (2 * down, 8))
      {
        const ScSketch tile = { .periods = { across, down } };

        if (across == down || across * down == 0)
          add_tile (maker, &tile, 1, 1, 0);
        if (down <= 2 * across || across == 0)
          add_tile (maker, &tile, NO_HALO, NO_HALO, 0);
      }
}

GArray *
sc_hypotheses_new (const ScFindParams *params, const ScFrame *frame, const ScSketch *seams,
                   uint32_t n_seams)
{
  const Finders dials = params->dispersion.is_extended ? EXTENDED : PLAIN;
  const Maker maker = { params, params->method == SC_METHOD_CLASSIC ? CLASSIC : dials,
                        g_array_new (FALSE, FALSE, sizeof (ScHypothesis)) };
  const uint32_t *stages = maker.finder == CLASSIC
                               ? (const uint32_t[]){ 3, 1, 2, 0 }
                               : (const uint32_t[]){ 1, maker.finder == PLAIN ? 0 : 7, 2, 4, 5, 0 };

  for (size_t i = 0; i < G_N_ELEMENTS (singles); i++)
    if (singles[i].finders & maker.finder)
      add (&maker, singles[i].family, "%s", _ (singles[i].text))->knobs.at[singles[i].knob] =
          singles[i].value;
  add_thresholds (&maker);
  for (; *stages != 0; stages++)
    add_windows (&maker, *stages);
  add_masking (&maker, frame);
  add_arithmetic (&maker);
  add_tiles (&maker, seams, n_seams);
  return maker.all;
}

ScSketch
sc_hypothesis_sketch (const ScHypothesis *hypothesis, const ScFindParams *params, ScPoint pixel)
{
  const double *at = hypothesis->knobs.at;
  ScSketch sketch = { { (uint32_t) at[SC_KNOB_PERIOD], (uint32_t) at[SC_KNOB_PERIOD + 1] },
                      { (uint32_t) at[SC_KNOB_PHASE], (uint32_t) at[SC_KNOB_PHASE + 1] },
                      .from = pixel };

  for (uint32_t stage = 0; stage < SC_MODEL_STAGES && sketch.right_reach == 0; stage++)
    {
      const double *more = at + SC_KNOB_REACH + 4 * (size_t) stage;
      const int32_t reach = sc_model_reach (params, stage);

      if (more[0] == 0 && more[1] == 0 && more[2] == 0 && more[3] == 0)
        continue;
      sketch.right_reach = (uint32_t) reach;
      for (int32_t y = -SC_SKETCH_REACH; y <= SC_SKETCH_REACH; y++)
        for (int32_t x = -SC_SKETCH_REACH; x <= SC_SKETCH_REACH; x++)
          if (-x <= reach + more[0] && x <= reach + more[1] && -y <= reach + more[2]
              && y <= reach + more[3])
            sketch.window[y + SC_SKETCH_REACH] |= UINT64_C (1) << (x + SC_SKETCH_REACH);
    }
  return sketch;
}
