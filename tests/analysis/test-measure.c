#include "analysis/measure/area.h"
#include "analysis/measure/profile.h"
#include "support/support.h"

static ScFrame *
frame_with_geometry (void)
{
  ScFrame *frame = flat_frame (900, 500, 0);
  ScRandom random = sc_random_new (1, 0);

  for (size_t i = 0; i < sc_frame_size (frame); i++)
    frame->pixels[i] = sc_random_poisson (&random, 8);
  frame->geometry.wavelength_a = 1;
  frame->geometry.distance_mm = 120;
  frame->geometry.pixel_x_mm = frame->geometry.pixel_y_mm = 0.172;
  frame->geometry.beam_x_px = frame->geometry.beam_y_px = 50.5;
  return frame;
}

/* Points 1/60 Å⁻¹ apart on the Ewald sphere, far enough out for their gaps to widen, with some
 * absent. */
static void
test_lattice_spacing (void)
{
  g_autoptr (ScFrame) frame = frame_with_geometry ();

  for (int order = 3; order < 30; order++)
    {
      const double radius = 120 / 0.172 * tan (order * 2 * asin (1 / 120.0));
      const double x = 50 + 0.8 * radius;
      const double y = 50 + 0.6 * radius;

      for (int i = 0; order % 4 != 1 && i < 49; i++)
        {
          const int column = (int) x - 3 + i % 7;
          const int row = (int) y - 3 + i / 7;

          PIXEL (frame, column, row) +=
              (int32_t) (400 * exp (-(pow (column - x, 2) + pow (row - y, 2)) / 2));
        }
    }

  g_auto (ScProfile) along = sc_line_profile (frame, (double[]){ 50, 50, 450, 350 }, 3);
  g_auto (ScProfile) beside = sc_line_profile (frame, (double[]){ 50, 400, 850, 450 }, 3);

  g_assert_cmpuint (along.count, ==, 501);
  g_assert_cmpuint (along.n_peaks, ==, 20);
  g_assert_cmpfloat_with_epsilon (along.spacing_a, 60, 0.2);
  g_assert_cmpfloat (along.spacing_error_a, <, 0.5);
  g_assert_cmpuint (beside.n_peaks, ==, 0);
  g_assert_true (isnan (beside.spacing_a));
}

static void
test_radial_profile (void)
{
  g_autoptr (ScFrame) frame = frame_with_geometry ();
  uint32_t top = 0;

  for (uint32_t y = 0; y < frame->height; y++)
    for (uint32_t x = 0; x < frame->width; x++)
      PIXEL (frame, x, y) = x % 5 == 0 ? SC_MASKED
                            : fabs (sc_geometry_resolution (&frame->geometry, x, y) - 3) < 0.01
                                ? 100
                                : 8;

  g_auto (ScProfile) profile = sc_radial_profile (frame);

  for (uint32_t i = 1; i < profile.count; i++)
    top = profile.values[i] > profile.values[MAX (top, 10)] ? i : top;
  g_assert_cmpfloat_with_epsilon (1 / (top * profile.step), 3, 0.01);
  g_assert_cmpfloat (profile.values[top / 2], ==, 8);
}

static void
test_area (void)
{
  static const double expected[SC_N_AREA_FACTS] = {
    4, 1, 1, 4000000012, 1000000003, 2, 4 / 1000000003.0, 1000000002, 1000000006
  };
  g_autoptr (ScFrame) frame = flat_frame (10, 10, 1000000002);
  ScFact facts[SC_N_AREA_FACTS];

  PIXEL (frame, 7, 8) = SC_MASKED;
  PIXEL (frame, 8, 8) = SC_SATURATED;
  PIXEL (frame, 9, 9) += 4;
  sc_area_facts (frame, (double[]){ 20, 20, 7, 8 }, facts);
  for (size_t i = 0; i < SC_N_AREA_FACTS; i++)
    g_assert_cmpfloat_with_epsilon (facts[i].value / expected[i], 1, 1e-9);
}

static void
test_command (void)
{
  g_assert_cmpint (json_object_get_int_member (
                       cli_json (0, "measure demo:three --rectangle 50,50,51,50 --json"), "sum"),
                   ==, 30);
  g_assert_cmpint (
      json_array_get_int_element (
          json_object_get_array_member (
              cli_json (0, "measure demo:three --line 48,50,52,50 --width 1 --json"), "values"),
          2),
      ==, 20);
  assert_contains (cli (0, "measure demo:three --radial"), "Position (px)");
  assert_contains (cli (0, "measure demo:three --line 500,500,500,500"), "Peaks: 0");
  assert_contains (cli (2, "measure demo:three --line 1,2,3"), "two pixels");
  assert_contains (cli (2, "measure demo:three"), "choose one");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/measure/lattice-spacing", test_lattice_spacing);
  g_test_add_func ("/measure/radial-profile", test_radial_profile);
  g_test_add_func ("/measure/area", test_area);
  g_test_add_func ("/measure/command", test_command);
  return g_test_run ();
}
