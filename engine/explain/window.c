#include "explain/window.h"

static const char *const texts[][2] = {
  { "strong", N_ ("strong") },
  { "saturated", N_ ("strong: it is saturated") },
  { "first-pass", N_ ("strong: the first pass found it") },
  { "masked", N_ ("not strong: it is masked") },
  { "count_threshold", N_ ("not strong: it is not above count_threshold") },
  { "neighbours", N_ ("not strong: it has fewer than 100 valid neighbours") },
  { "mean", N_ ("not strong: it is not above the mean") },
  { "snr", N_ ("not strong: its SNR is not above snr") },
};

const char *
sc_outcome_name (ScOutcome outcome)
{
  return texts[outcome][0];
}

const char *
sc_outcome_label (ScOutcome outcome)
{
  return _ (texts[outcome][1]);
}

ScPixelTest
sc_test_sums (int32_t value, ScMoments around, ScClassicParams params)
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

ScPixelTest
sc_test_pixel (const ScFrame *frame, const ScMask *first, ScClassicParams params, uint32_t x,
               uint32_t y)
{
  ScMoments around = { 0, 0, 0 };
  bool sees_masked = false;
  bool sees_bright = false;

  for (uint32_t row = y - MIN (y, SC_CLASSIC_HALO);
       row <= y + SC_CLASSIC_HALO && row < frame->height; row++)
    for (uint32_t column = x - MIN (x, SC_CLASSIC_HALO);
         column <= x + SC_CLASSIC_HALO && column < frame->width; column++)
      {
        const int64_t value = sc_frame_row (frame, row)[column];

        sees_masked = sees_masked || value <= -SC_CLASSIC_LIMIT;
        sees_bright = sees_bright || value > SC_LARGEST_32_BIT_ROOT;
        if (!sc_classic_valid ((int32_t) value) || (row == y && column == x)
            || (first != NULL && sc_mask_get (first, column, row)))
          continue;
        around = (ScMoments){ around.n + 1, around.sum + value, around.squares + value * value };
      }

  ScPixelTest test = sc_test_sums (sc_frame_row (frame, y)[x], around, params);
  test.sees_masked = sees_masked;
  test.sees_bright = sees_bright;
  if (first != NULL && sc_mask_get (first, x, y) && test.outcome != SC_TEST_SATURATED)
    test.outcome = SC_TEST_ALREADY_STRONG;
  return test;
}
