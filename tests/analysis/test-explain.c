#include "analysis/explain/classic.h"
#include "analysis/explain/explain.h"
#include "analysis/explain/maps.h"
#include "support/support.h"

static ScExplanation *
explain (const ScFrame *frame, const char *side, uint32_t x, uint32_t y)
{
  g_autoptr (ScResult) result = find (frame, side);

  return sc_explain (result, x, y, NULL);
}

static void
test_kernel_sums (const void *engine)
{
  static const uint32_t places[][2] = { { 0, 0 },     { 223, 49 },  { 224, 50 },
                                        { 459, 199 }, { 100, 100 }, { 101, 100 } };
  g_autoptr (ScFrame) frame = noisy_frame (460, 200, 5, 4);

  PIXEL (frame, 100, 100) = SC_MASKED;
  PIXEL (frame, 101, 100) = 9000;
  for (size_t i = 0; engine_is_usable (engine) && i < G_N_ELEMENTS (places); i++)
    {
      g_autoptr (ScExplanation) why =
          explain (frame, format ("%s,waves=4", (char *) engine), places[i][0], places[i][1]);

      g_assert_true (why->reached[0] && why->reached[1]);
      g_assert_cmpint (why->kernel[1].around.n, >, 200);
      g_assert_cmpint (why->differing_pass, ==, -1);
      g_assert_cmpint (why->reference[1].strong, ==,
                       sc_mask_get (why->result->strong, why->x, why->y));
    }
}

static void
test_first_difference (const void *engine)
{
  g_autoptr (ScFrame) frame = load ("demo:tall", 0);

  if (!engine_is_usable (engine))
    return;

  g_autoptr (ScExplanation) raw =
      explain (frame, format ("%s,snr=3,fault=raw-main-loop", (char *) engine), 61, 80);
  g_autoptr (ScExplanation) wrapped =
      explain (frame, format ("%s,fault=square-32", (char *) engine), 61, 400);
  g_autoptr (ScExplanation) once =
      explain (frame, format ("%s,fault=single-pass", (char *) engine), 61, 80);
  g_assert_cmpint (raw->reference[0].around.n, ==, 960);
  g_assert_cmpint (raw->reference[1].around.n, ==, 935);
  g_assert_cmpint (raw->kernel[1].around.n, ==, 950);
  g_assert_cmpint (raw->differing_pass, ==, 1);
  g_assert_cmpstr (raw->cells[15], ==, "...............@11111..........");
  g_assert_cmpint (wrapped->differing_pass, ==, 0);
  g_assert_cmpstr (wrapped->differing_sum, ==, "Q");
  g_assert_false (once->reached[1]);
}

static void
test_reasons (void)
{
  g_autoptr (ScFrame) frame = load ("demo:three", 0);
  g_autoptr (ScExplanation) small = explain (frame, "cpu", 50, 50);
  g_autoptr (ScExplanation) weak = explain (frame, "cpu", 25, 75);
  g_autoptr (ScExplanation) low = explain (frame, "cpu", 3, 3);

  g_assert_cmpstr (small->filter, ==, "min_pixels");
  g_assert_cmpstr (weak->reference[1].outcome, ==, "snr");
  g_assert_cmpfloat_with_epsilon (weak->reference[0].figures[3].value, 1.8 - 4, 0.05);
  g_assert_cmpstr (low->reference[0].outcome, ==, "count_threshold");
}

static void
test_maps (void)
{
  g_autoptr (ScFrame) frame = noisy_frame (70, 300, 5, 9);
  g_autoptr (ScResult) result = find (frame, "emulated");

  for (ScMap map = SC_MAP_FIRST_PASS; map < SC_MAP_RESPONSE; map++)
    {
      g_autofree char *title = NULL;
      g_autoptr (ScFrame) image = sc_map_new (result, map, &title, NULL);

      for (uint32_t i = 0; i < 70 * 300; i += 13)
        {
          const ScPixelTest test =
              sc_test_pixel (frame, result->first, result->task.params.classic, i % 70, i / 70);
          const double expected[] = { 0,
                                      test.outcome == SC_TEST_ALREADY_STRONG,
                                      sc_outcome_is_strong (test.outcome),
                                      test.mean,
                                      test.deviation,
                                      test.snr,
                                      test.deviation * test.deviation / test.mean,
                                      fmax (test.mean + 4 * test.deviation, 10) };

          if (frame->pixels[i] != SC_MASKED)
            g_assert_cmpfloat (sc_frame_value (image, i), ==, expected[map]);
        }
    }
}

static void
test_timeline (const void *engine)
{
  g_autoptr (ScFrame) frame = load ("demo:crystal", 0);
  g_autoptr (ScResult) result =
      engine_is_usable (engine) ? find (frame, format ("%s,waves=32", (char *) engine)) : NULL;
  ScInstruments instruments;

  if (!engine_is_usable (engine))
    return;
  g_assert_true (sc_instrument (result, 0, 0, &instruments, NULL));
  g_assert_cmpint (instruments.times != NULL, ==, g_str_equal (engine, "cuda"));
  for (int i = 0; instruments.times != NULL && i < 32 * 7; i++)
    {
      g_assert_cmpuint (instruments.times[i].end_ns, >, instruments.times[i].start_ns);
      g_assert_cmpuint (instruments.times[32 * 7 + i].start_ns, >=, instruments.times[i].end_ns);
    }
  g_free (instruments.times);
}

static void
test_commands (void)
{
  g_autoptr (JsonObject) why = cli_json (0, "explain demo:tall --pixel 61,80 --b emulated");
  g_autoptr (JsonObject) waves = cli_json (0, "waves --height 4362 --waves 32");

  g_assert_cmpstr (
      json_object_get_string_member (json_object_get_object_member (why, "b"), "stage"), ==,
      "drain");
  g_assert_cmpint (json_object_get_int_member (waves, "rows_per_wave"), ==, 137);
  assert_contains (cli (0, "waves --height 100 --waves 32"),
                   "At 100 rows and 32 waves the main loop never runs");
  assert_contains (cli (2, "explain demo:tall --pixel 128,0"), "outside");
  assert_contains (cli (2, "waves"), "--height");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  add_for_engines ("/explain/kernel-sums", KERNELS_ONLY, test_kernel_sums);
  add_for_engines ("/explain/first-difference", KERNELS_ONLY, test_first_difference);
  add_for_engines ("/explain/timeline", KERNELS_ONLY, test_timeline);
  g_test_add_func ("/explain/reasons", test_reasons);
  g_test_add_func ("/explain/maps", test_maps);
  g_test_add_func ("/explain/commands", test_commands);
  return g_test_run ();
}
