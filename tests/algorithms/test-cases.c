/* Frames with known answers, on every engine, and each fault on the kernels. */
#include "io/demo/demo.h"
#include "support/support.h"

static ScResult *
run (const ScFrame *frame, const char *engine, const char *extra)
{
  return find (frame, format ("%s,min_pixels=1,max_pixels=1000,waves=32,snr=3,count_threshold=0%s",
                              engine, extra));
}

static ScResult *
run_demo (const char *name, const char *engine, const char *extra)
{
  g_autoptr (ScFrame) frame = load (name, 0);

  return run (frame, engine, extra);
}

/* Takes @result. */
static void
assert_rows (ScResult *result, const char *expected)
{
  g_autoptr (GString) rows = g_string_new (NULL);

  for (uint32_t i = 0; i < result->list.n_spots; i++)
    g_string_append_printf (rows, "%g:%u ", result->list.spots[i].y, result->list.spots[i].pixels);
  g_assert_cmpstr (g_strchomp (rows->str), ==, expected);
  sc_result_unref (result);
}

static void
test_three (const void *engine)
{
  if (!engine_is_usable (engine))
    return;
  assert_rows (run_demo ("demo:three", engine, ""), "25:1 50:1");
  assert_rows (run_demo ("demo:three", engine, ",snr=0,count_threshold=11"), "25:1 50:1 75:1");
  assert_rows (run_demo ("demo:three", engine, ",snr=0,count_threshold=12"), "25:1 50:1");

  g_autoptr (ScFrame) large = sc_demo_background (4500, 4500, 5, NULL);
  PIXEL (large, 50, 50) = 20;
  PIXEL (large, 26, 25) = 16;
  PIXEL (large, 25, 75) = 12;
  assert_rows (run (large, engine, ""), "25:1 50:1");
}

static void
test_blobs (const void *engine)
{
  if (!engine_is_usable (engine))
    return;

  ScResult *tall = run_demo ("demo:tall", engine, "");
  g_assert_cmpfloat (tall->list.spots[0].intensity, ==, 8100);
  g_assert_cmpfloat (tall->list.spots[1].intensity, ==, 2500600);
  g_assert_cmpfloat (tall->list.spots[1].x, ==, 64);
  g_assert_cmpint (tall->list.spots[1].max, ==, 100000);
  assert_rows (tall, "80:49 400:49 720:49");
  assert_rows (run_demo ("demo:short", engine, ""), "50:49 74:49");
  assert_rows (run_demo ("demo:plateau", engine, ""), "400:1");
}

/* 50 zeros and 50 twos have mean 1 and deviation 1, so a 5 lies exactly 4 deviations out. */
static void
test_ties (const void *engine)
{
  g_autoptr (ScFrame) frame = sc_demo_background (31, 31, 0, NULL);

  if (!engine_is_usable (engine))
    return;
  for (int i = 0; i < 31 * 31; i++)
    frame->pixels[i] = i < 100 ? 2 * (i % 2) : SC_MASKED;
  PIXEL (frame, 15, 15) = 5;
  assert_rows (run (frame, engine, ",snr=4"), "");
  assert_rows (run (frame, engine, ",snr=3.999"), "15:1");
  frame->pixels[0] = SC_MASKED;
  assert_rows (run (frame, engine, ",snr=2"), "");
}

static void
test_saturation (const void *engine)
{
  g_autoptr (ScFrame) frame = sc_demo_background (40, 40, 5, NULL);

  if (!engine_is_usable (engine))
    return;
  PIXEL (frame, 10, 10) = SC_SATURATED;
  PIXEL (frame, 11, 11) = 1 << 26;
  PIXEL (frame, 12, 12) = -(1 << 26);

  g_autoptr (ScResult) unknown = run (frame, engine, ",count_threshold=67108864");
  g_assert_cmpuint (unknown->list.n_spots, ==, 1);
  g_assert_cmpfloat (unknown->list.spots[0].intensity, ==, 1 << 27);
  frame->saturation_value = 1000;

  g_autoptr (ScResult) known = run (frame, engine, "");
  g_assert_cmpfloat (known->list.spots[0].intensity, ==, 2000);
  frame->saturation_value = 0;

  g_autoptr (ScResult) weightless = run (frame, engine, "");
  g_assert_cmpfloat (weightless->list.spots[0].x, ==, 10.5);
}

static void
test_resolution_limits (const void *engine)
{
  g_autoptr (ScFrame) frame = load ("demo:crystal", 0);

  if (!engine_is_usable (engine))
    return;

  g_autoptr (ScResult) all = find (frame, engine);
  g_autoptr (ScResult) some =
      find (frame, format ("%s,d_min=3,d_max=8,min_pixels=1", (char *) engine));
  uint32_t expected = 0;
  uint32_t kept = 0;

  g_assert_cmpuint (all->list.n_spots, >, 300);
  g_assert_cmpuint (some->strong_pixels, ==, all->strong_pixels);
  for (uint32_t y = 0; y < frame->height; y++)
    for (uint32_t x = 0; x < frame->width; x++)
      if (sc_mask_get (all->strong, x, y))
        {
          const double radius = 0.172 * hypot (x + 0.5 - 741.3, y + 0.5 - 902.6);
          const double d = 0.9795 / (2 * sin (atan (radius / 230) / 2));

          expected += d >= 3 && d <= 8;
        }
  for (uint32_t i = 0; i < some->list.n_spots; i++)
    kept += some->list.spots[i].pixels;
  g_assert_cmpuint (kept, ==, expected);
  g_assert_cmpuint (kept, >, 500);
}

static void
test_loop_faults (const void *engine)
{
  if (!engine_is_usable (engine))
    return;
  assert_rows (run_demo ("demo:short", engine, ",fault=single-pass"), "50:25 74:25");
  assert_rows (run_demo ("demo:short", engine, ",fault=raw-main-loop"), "50:49 74:49");
  assert_rows (run_demo ("demo:tall", engine, ",fault=raw-main-loop"), "80:25 400:25 720:25");
  assert_rows (run_demo ("demo:three", engine, ",snr=0,count_threshold=12,fault=inclusive-count"),
               "25:1 50:1 75:1");
}

static void
test_arithmetic_faults (const void *engine)
{
  if (!engine_is_usable (engine))
    return;
  assert_rows (run_demo ("demo:tall", engine, ",fault=square-32"), "80:49 400:49 720:49");

  g_autoptr (ScResult) wrapped = run_demo ("demo:plateau", engine, ",fault=square-32");
  g_autoptr (ScResult) rounded = run_demo ("demo:plateau", engine, ",fault=float-variance");
  g_assert_cmpfloat_with_epsilon (wrapped->strong_pixels / (128.0 * 1024), 0.5, 0.06);
  g_assert_cmpfloat_with_epsilon (rounded->strong_pixels / (128.0 * 1024), 0.2, 0.06);
  assert_contains (wrapped->label, "square-32");
}

/* The pit at the window's rim hides the pixel, unless the window falls short. */
static void
test_window_faults (const void *engine)
{
  g_autoptr (ScFrame) frame = sc_demo_background (512, 1024, 5, NULL);

  if (!engine_is_usable (engine))
    return;
  PIXEL (frame, 100, 64) = PIXEL (frame, 224, 300) = PIXEL (frame, 447, 500) = 20;
  PIXEL (frame, 100, 49) = PIXEL (frame, 209, 300) = PIXEL (frame, 462, 500) = -1000;
  assert_rows (run (frame, engine, ""), "");
  assert_rows (run (frame, engine, ",fault=short-priming"), "64:1");
  assert_rows (run (frame, engine, ",fault=short-halo"), "300:1 500:1");
  assert_rows (run (frame, engine, ",fault=short-halo+short-priming"), "64:1 300:1 500:1");
}

/* Where the CPU's sliding goes over from its quick sums to its general ones. */
static void
test_edges_of_small_counts (void)
{
  const double means[] = { 3950, 16100, 32500 };

  for (size_t i = 0; i < G_N_ELEMENTS (means); i++)
    {
      g_autoptr (ScFrame) frame = noisy_frame (300, 90, means[i], i);

      g_assert_cmpuint (check_parity (frame, "cpu", "snr=2"), >, 0);
      g_assert_cmpuint (
          check_parity (frame, "cpu", "algorithm=dispersion,sigma_background=1,sigma_strong=1"), >,
          0);
    }
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  add_for_engines ("/cases/three", FROM_REFERENCE, test_three);
  add_for_engines ("/cases/blobs", FROM_REFERENCE, test_blobs);
  add_for_engines ("/cases/ties", FROM_REFERENCE, test_ties);
  add_for_engines ("/cases/saturation", FROM_REFERENCE, test_saturation);
  add_for_engines ("/cases/resolution-limits", FROM_REFERENCE, test_resolution_limits);
  g_test_add_func ("/cases/edges-of-small-counts", test_edges_of_small_counts);
  add_for_engines ("/faults/loops", KERNELS_ONLY, test_loop_faults);
  add_for_engines ("/faults/arithmetic", KERNELS_ONLY, test_arithmetic_faults);
  add_for_engines ("/faults/window", KERNELS_ONLY, test_window_faults);
  return g_test_run ();
}
