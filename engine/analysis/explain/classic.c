#include "analysis/explain/classic.h"

#include "algorithms/spots/classic/classic.h"
#include "analysis/explain/explainer.h"

static const char *const texts[][2] = {
  { "strong", N_ ("strong") },
  { "saturated", N_ ("strong: it is saturated") },
  { "first-pass", N_ ("strong: the first pass found it") },
  { "masked", N_ ("not strong: it is masked") },
  { "count_threshold", N_ ("not strong: it is not above count_threshold") },
  { "neighbours", N_ ("not strong: it has fewer than 100 valid neighbours") },
  { "mean", N_ ("not strong: it is not above the mean") },
  { "snr", N_ ("not strong: its SNR is not above the threshold (snr)") },
};

static ScPixelTest
test_sums (int32_t value, ScMoments around, ScClassicParams params)
{
  const double n = around.n > 0 ? (double) around.n : NAN;
  ScPixelTest test = { .value = value, .around = around, .mean = (double) around.sum / n };

  test.deviation =
      sqrt ((double) ((ScInt128) around.n * around.squares - (ScInt128) around.sum * around.sum))
      / n;
  test.snr = sc_classic_valid (value) ? (value - test.mean) / test.deviation : NAN;
  test.margin = test.snr - params.snr_milli / 1000.0;
  if (!sc_classic_valid (value))
    test.outcome = value > 0 ? SC_TEST_SATURATED : SC_TEST_MASKED;
  else if (value <= params.count_threshold)
    test.outcome = SC_TEST_COUNT;
  else if (sc_classic_stands_out (value, around, params.snr_milli))
    test.outcome = SC_TEST_STRONG;
  else
    test.outcome = around.n < SC_CLASSIC_MIN_BACKGROUND ? SC_TEST_FEW_NEIGHBOURS
                   : value * around.n <= around.sum     ? SC_TEST_BELOW_MEAN
                                                        : SC_TEST_SNR;
  return test;
}

static ScBox
box_without (const ScFrame *frame, const ScMask *first)
{
  return (ScBox){ frame, SC_CLASSIC_HALO, 1 - SC_CLASSIC_LIMIT, SC_CLASSIC_LIMIT - 1, first };
}

/* @window is the box's, and so may hold the pixel itself. */
static ScPixelTest
test_window (const ScBox *box, ScMoments window, ScClassicParams params, uint32_t x, uint32_t y)
{
  const int64_t value = sc_frame_row (box->frame, y)[x];

  if (sc_box_counts (box, x, y))
    window = (ScMoments){ window.n - 1, window.sum - value, window.squares - value * value };
  return test_sums ((int32_t) value, window, params);
}

ScPixelTest
sc_test_pixel (const ScFrame *frame, const ScMask *first, ScClassicParams params, uint32_t x,
               uint32_t y)
{
  const ScBox box = box_without (frame, first);
  ScPixelTest test = test_window (&box, sc_box_sum (&box, x, y), params, x, y);
  if (first != NULL && sc_mask_get (first, x, y) && test.outcome != SC_TEST_SATURATED)
    test.outcome = SC_TEST_ALREADY_STRONG;
  return test;
}

static ScStep
step_of (ScPixelTest test, uint32_t pass)
{
  return (ScStep){
    .title = pass == 0 ? N_ ("Pass 1") : N_ ("Pass 2"),
    .halo = SC_CLASSIC_HALO,
    .n_sums = 3,
    .around = test.around,
    .figures = { { "mean", N_ ("mean"), test.mean },
                 { "deviation", N_ ("deviation"), test.deviation },
                 { "snr", N_ ("SNR"), test.snr },
                 { "margin", N_ ("margin"), test.margin } },
    .strong = sc_outcome_is_strong (test.outcome),
    .outcome = texts[test.outcome][0],
    .outcome_label = texts[test.outcome][1],
  };
}

/* The second pass needs the first over the whole window, which in turn needs a halo. */
static bool
explain (ScExplanation *self, GError **error)
{
  const ScClassicParams params = self->result->task.params.classic;
  uint32_t x = 0, y = 0;
  g_autoptr (ScFrame) near = sc_explanation_crop (self, 2 * SC_CLASSIC_HALO, &x, &y, error);

  if (near == NULL)
    return false;

  g_autoptr (ScMask) first = sc_classic_pass (near, NULL, params);
  const ScBox box = box_without (near, first);
  self->n_passes = 2;
  self->reference[0] = step_of (sc_test_pixel (near, NULL, params, x, y), 0);
  self->reference[1] = step_of (sc_test_pixel (near, first, params, x, y), 1);
  sc_explanation_set_cells (self, &box, x, y);
  return true;
}

static ScStep
retell (const ScExplanation *self, uint32_t pass, ScMoments sums)
{
  return step_of (test_sums (self->value, sums, self->result->task.params.classic), pass);
}

static ScBox
box (const ScResult *reference, G_GNUC_UNUSED ScMap map, G_GNUC_UNUSED ScMask **owned)
{
  return box_without (reference->task.frame, reference->first);
}

static ScLocal
local (const ScResult *reference, G_GNUC_UNUSED ScMap map, uint32_t x, uint32_t y, ScMoments window)
{
  const ScClassicParams params = reference->task.params.classic;
  const ScBox around = box_without (reference->task.frame, reference->first);
  const ScPixelTest test = test_window (&around, window, params, x, y);
  return (ScLocal){
    test.mean, test.deviation, test.snr, test.deviation * test.deviation / test.mean,
    params.snr_milli == 0
        ? params.count_threshold
        : fmax (test.mean + test.deviation * (params.snr_milli / 1000.0), params.count_threshold)
  };
}

const ScExplainer sc_classic_explainer = { N_ ("First pass"), explain, retell, box, local, NULL };
