/* Every engine against the reference, on seeded frames sized to the partitions. */
#include "support/support.h"

static void
test_widths (const void *engine)
{
  static const int widths[] = { 1,   2,   7,   15,  16,  17,  30,  31,   33,   63,   64,   65,
                                223, 224, 225, 239, 241, 447, 449, 1023, 1024, 1025, 1041, 2111 };

  for (size_t i = 0; engine_is_usable (engine) && i < G_N_ELEMENTS (widths); i++)
    {
      g_autoptr (ScFrame) frame = noisy_frame (widths[i], 130, 4, i);

      PIXEL (frame, widths[i] - 1, 129) = SC_SATURATED;
      g_assert_cmpuint (
          check_parity (frame, engine, "snr=2.5,count_threshold=0,min_pixels=1,waves=3"), >,
          widths[i] < 4 ? 0 : widths[i]);
    }
}

/* With 3 waves, these give every band height from 1 to 50, and every short last band. */
static void
test_heights (const void *engine)
{
  for (int height = 1; engine_is_usable (engine) && height <= 150; height++)
    {
      g_autoptr (ScFrame) frame = noisy_frame (235, height, 3, height);

      PIXEL (frame, 0, 0) = SC_SATURATED;
      g_assert_cmpuint (check_parity (frame, engine, "snr=2,count_threshold=1,waves=3"), >=,
                        height < 4 ? 1 : height);
    }
}

static void
test_wave_counts (const void *engine)
{
  static const char *const counts[] = { "1",  "2",  "5",   "31",   "32",   "33",   "34",
                                        "37", "96", "551", "1100", "1101", "4096", "auto" };
  g_autoptr (ScFrame) frame = noisy_frame (250, 1100, 6, 1);

  for (size_t i = 0; engine_is_usable (engine) && i < G_N_ELEMENTS (counts); i++)
    g_assert_cmpuint (check_parity (frame, engine, format ("waves=%s", counts[i])), >, 1000);
}

static void
test_degenerate (const void *engine)
{
  g_autoptr (ScFrame) single = flat_frame (1, 1, 50);
  g_autoptr (ScFrame) masked = flat_frame (300, 200, SC_MASKED);
  g_autoptr (ScFrame) flat = flat_frame (300, 200, 77);
  g_autoptr (ScFrame) wide = flat_frame (65535, 2, SC_SATURATED);
  g_autoptr (ScFrame) tall = flat_frame (2, 65535, SC_SATURATED);

  if (!engine_is_usable (engine))
    return;
  g_assert_cmpuint (check_parity (single, engine, "snr=4"), ==, 0);
  g_assert_cmpuint (check_parity (single, engine, "snr=0,min_pixels=1"), ==, 1);
  g_assert_cmpuint (check_parity (masked, engine, "snr=0"), ==, 0);
  g_assert_cmpuint (check_parity (flat, engine, "snr=0.001"), ==, 0);
  g_assert_cmpuint (check_parity (wide, engine, "max_pixels=200000"), ==, 131070);
  g_assert_cmpuint (check_parity (tall, engine, "max_pixels=200000"), ==, 131070);
}

/* Its weighted sums pass 2^64. */
static void
test_one_huge_spot (const void *engine)
{
  g_autoptr (ScFrame) frame = flat_frame (8001, 700, SC_SATURATED);

  if (!engine_is_usable (engine))
    return;
  frame->saturation_value = INT32_MAX;

  g_autoptr (ScResult) result = find (frame, format ("%s,max_pixels=10000000", (char *) engine));
  g_assert_cmpuint (result->list.n_spots, ==, 1);
  g_assert_cmpuint (result->list.spots[0].pixels, ==, 8001 * 700);
  g_assert_cmpfloat_with_epsilon (result->list.spots[0].x, 4000, 1e-9);
  g_assert_cmpfloat_with_epsilon (result->list.spots[0].y, 349.5, 1e-9);
}

static void
test_most_spots (const void *engine)
{
  g_autoptr (ScFrame) frame = flat_frame (1001, 1001, 0);

  if (!engine_is_usable (engine))
    return;
  for (int y = 0; y < 1001; y += 2)
    for (int x = 0; x < 1001; x += 2)
      PIXEL (frame, x, y) = 20;

  g_autoptr (ScResult) result = find (frame, format ("%s,snr=0,min_pixels=1", (char *) engine));
  g_assert_cmpuint (result->list.n_spots, ==, 501 * 501);
  check_parity (frame, engine, "snr=0,min_pixels=1");
}

/* Around 40% strong, components are at their most tangled. */
static void
test_tangles (const void *engine)
{
  g_autoptr (ScFrame) frame = flat_frame (700, 500, 0);
  ScRandom random = sc_random_new (5, 0);

  for (size_t i = 0; i < sc_frame_size (frame); i++)
    frame->pixels[i] = sc_random_below (&random, 100);
  for (int threshold = 30; engine_is_usable (engine) && threshold < 90; threshold += 9)
    g_assert_cmpuint (check_parity (frame, engine,
                                    format ("snr=0,count_threshold=%d,min_pixels=3,max_pixels=%d",
                                            threshold, threshold % 2 ? 40 : 1000000)),
                      >, 10000);
}

static void
test_value_ranges (const void *engine)
{
  static const int levels[] = { -40,   -3,      2040,           46340 - 8,
                                65535, 1 << 24, (1 << 26) - 14, -(1 << 26) - 3 };

  for (size_t i = 0; engine_is_usable (engine) && i < G_N_ELEMENTS (levels); i++)
    {
      g_autoptr (ScFrame) frame = noisy_frame (470, 140, 8, i);

      for (size_t p = 0; p < sc_frame_size (frame); p++)
        if (frame->pixels[p] != SC_MASKED)
          frame->pixels[p] += levels[i];
      PIXEL (frame, 224, 70) = (1 << 26) - 1;
      g_assert_cmpuint (check_parity (frame, engine, "snr=3,count_threshold=0,waves=2"), >, 0);
    }
}

/* Steps, gaps and mixed scales are where the screen's bound is tightest. */
static void
test_patchwork (const void *engine)
{
  static const int scales[] = { 0, 1, 10, 3000, 46340, 1 << 22, 1 << 26 };
  static const char *const snrs[] = { "0.001", "0.6", "0.75", "1", "2.345", "4", "9", "30", "100" };

  for (int seed = 0; engine_is_usable (engine) && seed < 45; seed++)
    {
      g_autoptr (ScFrame) frame = noisy_frame (300, 110, 2, seed);
      ScRandom random = sc_random_new (seed, 1);

      for (int patch = 0; patch < 25; patch++)
        {
          const uint32_t left = sc_random_below (&random, 300);
          const uint32_t top = sc_random_below (&random, 110);
          const uint32_t right = left + 1 + sc_random_below (&random, 60);
          const int level = scales[sc_random_below (&random, 7)] * (patch % 4 == 0 ? -1 : 1);
          const int spread = scales[sc_random_below (&random, 7)];

          for (uint32_t y = top; y < MIN (top + 45, 110); y++)
            for (uint32_t x = left; x < MIN (right, 300); x++)
              PIXEL (frame, x, y) =
                  patch % 7 == 0 ? SC_MASKED : level - (int) sc_random_below (&random, spread + 1);
        }
      PIXEL (frame, 150, 55) = SC_SATURATED;
      g_assert_cmpuint (
          check_parity (frame, engine, format ("snr=%s,count_threshold=0,waves=2", snrs[seed % 9])),
          >, 0);
    }
}

/* A finder keeps buffers and the frame between runs; nothing stale may leak through. */
static void
test_reuse (const void *engine)
{
  static const int sizes[][2] = {
    { 500, 300 }, { 500, 300 }, { 449, 310 }, { 100, 40 }, { 700, 90 }
  };
  static const char *const settings[] = { "snr=1", "snr=6,d_min=3", "snr=6,d_min=2", "snr=3" };
  g_autoptr (ScRunner) runner = sc_runner_new (3);

  for (size_t i = 0; engine_is_usable (engine) && i < G_N_ELEMENTS (sizes); i++)
    {
      g_autoptr (ScFrame) frame = noisy_frame (sizes[i][0], sizes[i][1], 9, i);

      frame->geometry.wavelength_a = frame->geometry.pixel_x_mm = frame->geometry.pixel_y_mm = 1;
      frame->geometry.distance_mm = 400;
      frame->geometry.beam_x_px = frame->geometry.beam_y_px = 30;
      for (size_t s = 0; s < G_N_ELEMENTS (settings); s++)
        {
          const ScSide side = side_of (format ("%s,%s", (char *) engine, settings[(s + i) % 4]));
          g_autoptr (ScResult) expected =
              find (frame, format ("reference,%s", settings[(s + i) % 4]));
          g_autoptr (ScResult) result = sc_runner_find (runner, &side, frame, NULL);

          assert_same_result (expected, result, settings[(s + i) % 4]);
          g_assert_cmpuint (result->list.n_spots, >, 0);
        }
    }
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  add_for_engines ("/parity/widths", FROM_CPU, test_widths);
  add_for_engines ("/parity/heights", FROM_CPU, test_heights);
  add_for_engines ("/parity/wave-counts", FROM_CPU, test_wave_counts);
  add_for_engines ("/parity/degenerate", FROM_CPU, test_degenerate);
  add_for_engines ("/parity/one-huge-spot", FROM_REFERENCE, test_one_huge_spot);
  add_for_engines ("/parity/most-spots", FROM_CPU, test_most_spots);
  add_for_engines ("/parity/tangles", FROM_CPU, test_tangles);
  add_for_engines ("/parity/value-ranges", FROM_CPU, test_value_ranges);
  add_for_engines ("/parity/patchwork", FROM_CPU, test_patchwork);
  add_for_engines ("/parity/reuse", FROM_CPU, test_reuse);
  return g_test_run ();
}
