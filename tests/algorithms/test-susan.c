#include "support/files.h"
#include "support/volumes.h"

static ScResult *
corners_of (const ScFrame *frame, const char *engine, const char *settings)
{
  return find (frame, format ("%s,algorithm=susan%s", engine, settings));
}

static void
test_cases (const void *engine)
{
  FOR_EACH_OBJECT (
      entry, engine_is_usable (engine) ? shared_json ("image-ops", "susan.json") : NULL, "cases")
    {
      static double corners[2000][3];
      JsonObject *s = sc_json_object (entry, "settings");
      g_autoptr (ScFrame) frame = shared_frame (sc_json_text (entry, "input"));
      g_autoptr (ScResult) result = corners_of (
          frame, engine,
          format (",edge=%g,radius=%g,t=%g,g=%g,feature_ratio=%g", sc_json_member (s, "edge"),
                  sc_json_member (s, "radius"), sc_json_member (s, "t"), sc_json_member (s, "g"),
                  sc_json_member (s, "feature_ratio")));
      g_autofree ScSpot *spots = sc_reported_spots (result);

      g_assert_cmpuint (json_numbers (entry, "corners", (double *) corners), ==,
                        3 * (size_t) result->list.n_spots);
      g_assert_cmpfloat (result->strong_pixels, ==, sc_json_member (entry, "found"));
      for (size_t i = 0; i < result->list.n_spots; i++)
        {
          const ScRun *run = sc_spot_list_run_at (&result->list, corners[i][0], corners[i][1]);

          g_assert_nonnull (run);
          g_assert_cmpfloat_with_epsilon (result->list.spots[run->spot].intensity, corners[i][2],
                                          sc_json_member (entry, "score_tol"));
          g_assert_true (i == 0 || spots[i].intensity <= spots[i - 1].intensity);
        }
    }
}

static void
test_target (const void *engine)
{
  g_autoptr (ScFrame) frame = load ("demo:target", 0);
  g_autoptr (ScResult) result = engine_is_usable (engine) ? corners_of (frame, engine, "") : NULL;

  if (result == NULL)
    return;
  g_assert_cmpuint (result->list.n_spots, ==, 144);
  for (uint32_t i = 0; i < 144; i++)
    {
      g_assert_cmpint ((int) result->list.spots[i].x % 80 % 39, ==, 1);
      g_assert_cmpint ((int) result->list.spots[i].y % 80 % 39, ==, 1);
    }
}

/* Nothing is read outside the frame, which the sanitizers watch for: sizes end just past a block,
 * and hot pixels lie on the last place that can be a corner and just beyond it. */
static void
test_bounds (const void *engine)
{
  for (uint32_t radius = 2; engine_is_usable (engine) && radius <= 9; radius += 7)
    for (uint32_t width = 63; width <= 65; width++)
      {
        g_autoptr (ScFrame) frame = flat_frame (width, 33, 5);

        PIXEL (frame, width - radius - 2, 33 - radius - 2) = PIXEL (frame, radius + 1, radius + 1) =
            900;
        PIXEL (frame, width / 2, radius) = PIXEL (frame, width - 1, 0) = 900;

        g_autoptr (ScResult) result =
            corners_of (frame, engine, format (",edge=%u,radius=%u,g=5", radius, radius));

        g_assert_cmpuint (result->list.n_spots, ==, 2);
        g_assert_cmpfloat (result->list.spots[1].intensity, ==, 4);
      }
}

/* A response of the image's own type would lose the fraction. */
static void
test_response_keeps_fractions (const void *engine)
{
  g_autoptr (ScFrame) frame = flat_frame (21, 21, 5);

  PIXEL (frame, 10, 10) = 5 + 35;

  g_autoptr (ScResult) result = engine_is_usable (engine) ? corners_of (frame, engine, "") : NULL;

  if (result == NULL)
    return;
  g_assert_cmpuint (result->list.n_spots, ==, 1);
  g_assert_cmpfloat_with_epsilon (result->list.spots[0].intensity,
                                  9 - 24 * exp (-pow (35.0 / 32, 6)), 1e-5);
}

/* The strongest are last in the frame, and ties go by y and then x, on every run. */
static void
test_cap_and_order (const void *engine)
{
  g_autoptr (ScFrame) frame = flat_frame (1000, 200, 5);

  for (uint32_t y = 10; y < 200; y += 10)
    for (uint32_t x = 10; x < 1000; x += 10)
      PIXEL (frame, x, y) = y == 190 && x > 960 ? 900 : 42;
  for (int run = 0; engine_is_usable (engine) && run < 3; run++)
    {
      g_autoptr (ScResult) result = corners_of (frame, engine, ",feature_ratio=0.0000251");
      g_autofree ScSpot *spots = sc_reported_spots (result);

      g_assert_cmpuint (result->strong_pixels, ==, 99 * 19);
      g_assert_cmpuint (result->list.n_spots, ==, 5);
      for (int i = 0; i < 5; i++)
        {
          g_assert_cmpfloat (spots[i].x, ==, i < 3 ? 970 + 10 * i : 10 * i - 20);
          g_assert_cmpfloat (spots[i].y, ==, i < 3 ? 190 : 10);
        }
    }
}

/* No corners is a success, which leaks nothing; the sanitizer build checks that. */
static void
test_empty (const void *engine)
{
  g_autoptr (ScFrame) board = flat_frame (96, 96, 5);
  g_autoptr (ScFrame) target = load ("demo:target", 0);

  if (!engine_is_usable (engine))
    return;
  for (uint32_t i = 0; i < 96 * 96; i++)
    board->pixels[i] = (i % 96 / 16 + i / 96 / 16) % 2 * 200;

  g_autoptr (ScResult) none = corners_of (board, engine, "");
  g_autoptr (ScResult) narrow = corners_of (target, engine, ",radius=1");

  g_assert_cmpuint (none->list.n_spots + narrow->list.n_spots, ==, 0);
}

static void
test_refusals (void)
{
  static const char *const bad[][2] = { { "radius=0", "radius" },
                                        { "radius=10 --set edge=10", "radius" },
                                        { "radius=4 --set edge=3", "edge" },
                                        { "t=-32", "t cannot" },
                                        { "t=0", "t cannot" },
                                        { "g=0", "g cannot" },
                                        { "feature_ratio=0", "feature_ratio" },
                                        { "feature_ratio=1.3", "feature_ratio" },
                                        { "edge=129", "edge" } };
  g_autoptr (ScFrame) line = flat_frame (256, 1, 5);

  for (size_t i = 0; i < G_N_ELEMENTS (bad); i++)
    assert_contains (cli (2, format ("find demo:three --algorithm susan --set %s", bad[i][0])),
                     bad[i][1]);
  assert_contains (cli (2, format ("find %s --algorithm susan", write_cbf ("line.cbf", line, ""))),
                   "height");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  add_for_engines ("/susan/cases", FROM_REFERENCE, test_cases);
  add_for_engines ("/susan/target", FROM_REFERENCE, test_target);
  add_for_engines ("/susan/bounds", FROM_REFERENCE, test_bounds);
  add_for_engines ("/susan/response-keeps-fractions", FROM_REFERENCE,
                   test_response_keeps_fractions);
  add_for_engines ("/susan/cap-and-order", FROM_REFERENCE, test_cap_and_order);
  add_for_engines ("/susan/empty", FROM_REFERENCE, test_empty);
  g_test_add_func ("/susan/refusals", test_refusals);
  return g_test_run ();
}
