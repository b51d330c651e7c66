/* peakfinder8 and the adaptive finder. */
#include "support/support.h"

static ScFrame *
poisson_frame (uint32_t side, double mean)
{
  ScFrame *frame = flat_frame (side, side, 0);
  ScRandom random = sc_random_new (7, 0);

  for (size_t i = 0; i < sc_frame_size (frame); i++)
    frame->pixels[i] = sc_random_poisson (&random, mean);
  frame->geometry.beam_x_px = frame->geometry.beam_y_px = side / 2.0;
  return frame;
}

/* Against the tail summed directly. */
static void
test_poisson_threshold (void)
{
  static const double means[] = { 1e-4, 0.3, 1, 3, 29.5, 300, 5e4, 0.99e6, 1.01e6 };
  static const ScTail tails[] = { { 0.3, 0.5244005127 },
                                  { 1e-5, 4.264890794 },
                                  { 1e-12, 7.034483825 } };

  for (size_t i = 0; i < G_N_ELEMENTS (means) * G_N_ELEMENTS (tails); i++)
    {
      const double mean = means[i / 3];
      const int k = (int) sc_poisson_threshold (mean, tails[i % 3]);
      double beyond = 0;

      for (int j = k + 20000; j >= k; j--)
        beyond += exp (j * log (mean) - mean - lgamma (j + 1));
      g_assert_cmpfloat (beyond, <=, tails[i % 3].p);
      g_assert_cmpfloat (beyond + exp ((k - 1) * log (mean) - mean - lgamma (k)), >,
                         tails[i % 3].p);
    }
}

static void
test_false_pixels (const void *engine)
{
  static const double means[] = { 0.3, 3, 25 };

  for (size_t i = 0; engine_is_usable (engine) && i < G_N_ELEMENTS (means); i++)
    {
      g_autoptr (ScFrame) frame = poisson_frame (700, means[i]);
      g_autoptr (ScResult) result =
          find (frame, format ("%s,algorithm=adaptive,false_pixels=400", (char *) engine));

      g_assert_cmpuint (result->strong_pixels, >, 40);
      g_assert_cmpuint (result->strong_pixels, <, 450);
    }
}

static void
test_peaks (const void *engine)
{
  g_autoptr (ScFrame) frame = flat_frame (200, 150, 0);
  const char *side =
      format ("%s,algorithm=peakfinder8,beam_x=90,beam_y=70,threshold=20", (char *) engine);

  if (!engine_is_usable (engine))
    return;
  PIXEL (frame, 30, 30) = 100;
  PIXEL (frame, 31, 31) = 300;
  PIXEL (frame, 150, 100) = PIXEL (frame, 151, 100) = 50;
  PIXEL (frame, 60, 0) = PIXEL (frame, 61, 0) = 400;

  /* Without any deviation, a ring's range empties itself and leaves no candidate. */
  g_autoptr (ScResult) flat = find (frame, side);
  g_assert_cmpuint (flat->strong_pixels, ==, 0);
  g_assert_cmpuint (flat->list.n_spots, ==, 0);

  for (size_t i = 0; i < sc_frame_size (frame); i++)
    frame->pixels[i] = frame->pixels[i] > 0 ? frame->pixels[i] : 2 * (int) (i % 2);

  /* The pair in the first row has no seed. */
  g_autoptr (ScResult) found = find (frame, side);
  g_assert_cmpuint (found->strong_pixels, ==, 6);
  g_assert_cmpuint (found->list.n_spots, ==, 2);
  g_assert_cmpfloat (found->list.spots[0].x, ==, 30.75);
  g_assert_cmpfloat_with_epsilon (found->list.spots[0].intensity, 398, 0.2);

  g_autoptr (ScResult) first = find (frame, format ("%s,max_peaks=1", side));
  g_assert_cmpuint (first->list.n_spots, ==, 1);
  g_assert_cmpfloat (first->list.spots[0].y, ==, 30.75);
}

static void
test_parity (const void *engine)
{
  static const int sizes[][2] = { { 9, 300 }, { 64, 32 }, { 65, 33 }, { 513, 71 }, { 700, 410 } };
  static const int levels[] = {
    0, -6, 250, 505, 70000, 1 << 24, 1000000000 - 9, INT32_MAX - 20000000
  };
  static const char *const beams[] = { "beam_x=30.5,beam_y=20.25", "beam_x=-4000.7,beam_y=3000.1",
                                       "beam_x=9,beam_y=32" };

  for (size_t i = 0; engine_is_usable (engine) && i < G_N_ELEMENTS (sizes) * G_N_ELEMENTS (levels);
       i++)
    {
      g_autoptr (ScFrame) frame = noisy_frame (sizes[i % 5][0], sizes[i % 5][1], 8, i);

      for (size_t p = 0; p < sc_frame_size (frame); p++)
        if (frame->pixels[p] != SC_MASKED)
          frame->pixels[p] += levels[i % 8];
      PIXEL (frame, 5, 5) = SC_SATURATED;
      PIXEL (frame, 6, 25) = INT32_MAX - 1;
      g_assert_cmpuint (
          check_parity (frame, engine,
                        format ("algorithm=adaptive,false_pixels=40,%s", beams[i % 3])),
          >, 0);

      const uint32_t candidates = check_parity (
          frame, engine,
          format ("algorithm=peakfinder8,threshold=0,min_snr=2,min_pix_count=1,min_res=%zu,%s",
                  i % 4, beams[i % 3]));
      g_assert_true (candidates > 0 || levels[i % 8] > 100000);
    }
}

/* One finder, through changes of beam, radius, filter and algorithm. */
static void
test_reuse (const void *engine)
{
  static const char *const steps[] = {
    "algorithm=peakfinder8,threshold=0,min_snr=2",
    "algorithm=peakfinder8,threshold=0,min_snr=2,min_pix_count=4",
    "algorithm=peakfinder8,threshold=0,min_snr=2,local_bg_radius=1",
    "algorithm=peakfinder8,threshold=0,min_snr=2,max_res=150",
    "algorithm=adaptive,false_pixels=9000",
    "algorithm=adaptive,false_pixels=9000,beam_x=3",
    "algorithm=dispersion-extended,gain=0.3",
    "algorithm=dispersion-extended,gain=0.3,max_separation=0.5",
    "snr=1,count_threshold=0",
    "snr=1,count_threshold=0,min_pixels=3",
  };
  g_autoptr (ScFrame) frame = poisson_frame (500, 5);
  g_autoptr (ScRunner) runner = sc_runner_new (3);
  g_autoptr (ScResult) last = NULL;

  sc_runner_reuse_masks (runner);
  for (size_t i = 0; engine_is_usable (engine) && i < G_N_ELEMENTS (steps); i++)
    {
      const ScSide side = side_of (format ("%s,%s", (char *) engine, steps[i]));
      g_autoptr (ScResult) expected = find (frame, format ("reference,%s", steps[i]));
      g_autoptr (ScResult) earlier = g_steal_pointer (&last);

      last = sc_runner_find (runner, &side, frame, NULL);
      assert_same_result (expected, last, steps[i]);
      g_assert_cmpuint (last->list.n_spots, >, 0);
      g_assert_cmpint (earlier != NULL && earlier->strong == last->strong, ==,
                       i == 1 || i == 2 || i == 7 || i == 9);
    }
}

static void
test_needs_beam (void)
{
  assert_contains (cli (2, "find demo:three --algorithm adaptive"), "beam_x");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/rings/poisson-threshold", test_poisson_threshold);
  g_test_add_func ("/rings/needs-beam", test_needs_beam);
  add_for_engines ("/rings/false-pixels", FROM_REFERENCE, test_false_pixels);
  add_for_engines ("/rings/peaks", FROM_REFERENCE, test_peaks);
  add_for_engines ("/rings/parity", FROM_CPU, test_parity);
  add_for_engines ("/rings/reuse", FROM_CPU, test_reuse);
  return g_test_run ();
}
