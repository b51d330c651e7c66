/* DIALS's finders: answers worked out by hand, and every engine against the reference. */
#include "support/support.h"

static const char *const algorithms[] = { "algorithm=dispersion", "algorithm=dispersion-extended" };

static ScResult *
run (const ScFrame *frame, const char *engine, const char *settings)
{
  return find (frame, format ("%s,algorithm=dispersion,%s", engine, settings));
}

static void
test_spots (const void *engine)
{
  g_autoptr (ScFrame) frame = flat_frame (300, 120, 1);

  if (!engine_is_usable (engine))
    return;
  /* Two that touch by a corner; one with an overloaded hole; and a streak that peaks at one end. */
  PIXEL (frame, 20, 20) = PIXEL (frame, 21, 21) = 100;
  for (int i = 0; i < 9; i++)
    PIXEL (frame, 239 + i % 3, 50 + i / 3) = i == 4 ? SC_SATURATED : 200;
  for (int x = 100; x < 107; x++)
    PIXEL (frame, x, 90) = 500;

  g_autoptr (ScResult) strict = run (frame, engine, "min_spot_size=1");
  g_assert_cmpuint (strict->strong_pixels, ==, 2 + 8 + 7);
  g_assert_cmpuint (strict->list.n_spots, ==, 3);
  g_assert_cmpfloat (strict->list.spots[2].intensity, ==, 1600);
  g_assert_cmpfloat (strict->list.spots[2].x, ==, 240);

  /* The first of equal peaks counts, and exactly the limit passes. */
  g_autoptr (ScResult) tied = run (frame, engine, "min_spot_size=3,max_separation=3");
  g_assert_cmpuint (tied->list.n_spots, ==, 2);
  g_assert_cmpfloat (tied->list.spots[1].x, ==, 103);

  g_autoptr (ScResult) plain = run (frame, engine, "max_separation=9,max_spot_size=7");
  g_assert_cmpuint (plain->task.params.spot_rule.min_pixels, ==, 6);
  sc_header_add (frame->header, "Detector", "PILATUS 6M");
  g_autoptr (ScResult) array = run (frame, engine, "max_spot_size=7");
  g_assert_cmpuint (array->task.params.spot_rule.min_pixels, ==, 3);
  g_assert_cmpuint (plain->list.n_spots, ==, 1);
}

static void
test_sizes (const void *engine)
{
  static const int sizes[][2] = { { 1, 90 },    { 7, 33 },    { 63, 2 },    { 64, 40 },
                                  { 65, 41 },   { 239, 13 },  { 240, 12 },  { 241, 25 },
                                  { 481, 130 }, { 1024, 35 }, { 1031, 70 }, { 2111, 9 } };

  for (size_t i = 0; engine_is_usable (engine) && i < 2 * G_N_ELEMENTS (sizes); i++)
    {
      g_autoptr (ScFrame) frame = noisy_frame (sizes[i / 2][0], sizes[i / 2][1], 4, i);

      g_assert_cmpuint (
          check_parity (
              frame, engine,
              format ("%s,gain=0.5,sigma_background=1,sigma_strong=1,min_spot_size=1,waves=%zu",
                      algorithms[i % 2], 1 + i % 5)),
          >, 0);
    }
}

/* On both sides of each change of block width, and of the change to 64-bit sums. */
static void
test_kernel_sizes (const void *engine)
{
  static const int sizes[] = { 1, 2, 4, 5, 6, 7, 8, 13, 14, 15, 16, 50 };

  for (size_t i = 0; engine_is_usable (engine) && i < 2 * G_N_ELEMENTS (sizes); i++)
    {
      g_autoptr (ScFrame) frame =
          noisy_frame (sizes[i / 2] < 50 ? 500 : 170, sizes[i / 2] < 50 ? 130 : 60, 6, i);

      g_assert_cmpuint (
          check_parity (frame, engine,
                        format ("%s,kernel_size=%d,gain=0.8,sigma_background=2,waves=2",
                                algorithms[i % 2], sizes[i / 2])),
          >, 10);
    }
}

/* Gaps, negative pixels, and values around the narrow sums' cap and 2^24. */
static void
test_patchwork (const void *engine)
{
  static const int scales[] = { 0, 1, 10, 950, 6620, 46340, 1 << 24, INT32_MAX - 1 };
  static const char *const settings[] = { "sigma_background=0,sigma_strong=0", "min_local=0",
                                          "gain=2.5,global_threshold=3.5",
                                          "kernel_size=1,min_local=5",
                                          "kernel_size=7,sigma_strong=4.9" };

  for (int seed = 0; engine_is_usable (engine) && seed < 30; seed++)
    {
      g_autoptr (ScFrame) frame = noisy_frame (300, 110, 2, seed);
      ScRandom random = sc_random_new (seed, 1);

      for (int patch = 0; patch < 20; patch++)
        {
          const uint32_t left = sc_random_below (&random, 300);
          const uint32_t top = sc_random_below (&random, 110);
          const uint32_t right = left + 1 + sc_random_below (&random, 40);
          const int level = scales[sc_random_below (&random, 8)];
          const int spread = scales[sc_random_below (&random, 7)];

          for (uint32_t y = top; y < MIN (top + 25, 110); y++)
            for (uint32_t x = left; x < MIN (right, 300); x++)
              PIXEL (frame, x, y) =
                  patch % 7 == 0 ? SC_MASKED : level - (int) sc_random_below (&random, spread + 1);
        }
      PIXEL (frame, 150, 55) = SC_SATURATED;
      g_assert_cmpuint (
          check_parity (frame, engine,
                        format ("%s,%s,waves=3", algorithms[seed % 2], settings[seed % 5])),
          >, 50);
    }
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  add_for_engines ("/dispersion/spots", FROM_REFERENCE, test_spots);
  add_for_engines ("/dispersion/sizes", FROM_CPU, test_sizes);
  add_for_engines ("/dispersion/kernel-sizes", FROM_CPU, test_kernel_sizes);
  add_for_engines ("/dispersion/patchwork", FROM_CPU, test_patchwork);
  return g_test_run ();
}
