#include "algorithms/spots/limits.h"
#include "core/ice.h"
#include "support/support.h"

static ScGeometry
square (void)
{
  ScGeometry geometry = sc_geometry_unknown ();

  geometry.wavelength_a = 1;
  geometry.distance_mm = 100;
  geometry.pixel_x_mm = geometry.pixel_y_mm = 0.1;
  geometry.beam_x_px = geometry.beam_y_px = 200.5;
  return geometry;
}

static double
bragg (double two_theta)
{
  return 1 / (2 * sin (two_theta / 2));
}

static void
test_resolution (void)
{
  ScGeometry geometry = square ();

  g_assert_true (isinf (sc_geometry_resolution (&geometry, 200, 200)));
  g_assert_cmpfloat_with_epsilon (sc_geometry_resolution (&geometry, 1200, 200), bragg (G_PI / 4),
                                  1e-12);
  sc_geometry_swing (&geometry, geometry.fast, 2);
  g_assert_cmpfloat_with_epsilon (sc_geometry_resolution (&geometry, 200, 200), bragg (2), 1e-12);
  g_assert_cmpfloat_with_epsilon (sc_geometry_resolution (&geometry, 200, 1200),
                                  bragg (2 - G_PI / 4), 1e-12);
  geometry.wavelength_a = 0;
  sc_geometry_drop_placeholders (&geometry);
  g_assert_true (isnan (sc_geometry_resolution (&geometry, 0, 0)));
}

/* The mask decides whole words at once where it can. */
static void
test_mask_matches_readout (void)
{
  g_autoptr (ScFrame) frame = noisy_frame (1500, 420, 0, 0);
  ScLimits cache = { 0 };
  ScSide side = side_of ("cpu,d_min=1.5,d_max=30");
  uint32_t n_rings = 0;
  const double *rings = sc_ice_rings (&n_rings);

  for (int swing = 0; swing < 2; swing++)
    {
      sc_side_set (&side, "exclude_ice", swing);
      frame->geometry = square ();
      sc_geometry_swing (&frame->geometry, frame->geometry.fast, 0.1 * swing);
      g_assert_true (sc_limits_update (&cache, frame, &side.settings, 2, NULL));
      g_assert_cmpuint (sc_mask_count_rows (cache.allowed, 0, 420), >, 100000);
      for (uint32_t i = 0; i < 1500 * 420; i++)
        {
          const div_t at = div (i, 1500);
          const double d = sc_geometry_resolution (&frame->geometry, at.rem, at.quot);

          bool on_ice = false;

          for (uint32_t ring = 0; swing && ring < n_rings; ring++)
            on_ice = on_ice || fabs (rings[ring] - 1 / (d * d)) <= 0.001;
          g_assert_cmpint (sc_mask_get (cache.allowed, at.rem, at.quot), ==,
                           d >= 1.5 && d <= 30 && !on_ice);
        }
    }
  frame->geometry = sc_geometry_unknown ();
  g_assert_false (sc_limits_update (&cache, frame, &side.settings, 2, NULL));
  sc_limits_clear (&cache);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/geometry/resolution", test_resolution);
  g_test_add_func ("/geometry/mask-matches-readout", test_mask_matches_readout);
  return g_test_run ();
}
