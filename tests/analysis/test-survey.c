#include "analysis/survey/survey.h"
#include "support/support.h"

/* Noise on a flat background, with @ring counts more at 3.67 Å. */
static ScFrame *
frame_with_ring (int ring)
{
  ScFrame *frame = flat_frame (900, 900, 0);
  ScRandom random = sc_random_new (3, 0);

  frame->geometry.wavelength_a = 1;
  frame->geometry.pixel_x_mm = frame->geometry.pixel_y_mm = 0.2;
  frame->geometry.distance_mm = 200;
  frame->geometry.beam_x_px = frame->geometry.beam_y_px = 450;
  for (uint32_t y = 0; y < 900; y++)
    for (uint32_t x = 0; x < 900; x++)
      PIXEL (frame, x, y) = sc_random_poisson (
          &random,
          10 + (fabs (sc_geometry_resolution (&frame->geometry, x, y) - 3.669) < 0.02) * ring);
  return frame;
}

static void
add_spots (ScFrame *frame, double d, int count)
{
  ScSurface surface;

  sc_geometry_surface (&frame->geometry, &surface);
  for (int i = 0; i < count; i++)
    {
      double x = 0, y = 0;

      g_assert_true (sc_surface_ring_point (&surface, 1 / (d * d), 2 * G_PI * i / count, &x, &y));
      g_assert_cmpfloat_with_epsilon (sc_geometry_resolution (&frame->geometry, x, y), d, 1e-9);
      PIXEL (frame, lround (x), lround (y)) = 900;
    }
}

static ScSurvey *
survey_of (const ScFrame *frame, const char *settings)
{
  g_autoptr (ScResult) result =
      find (frame, format ("cpu,count_threshold=100,min_pixels=1%s", settings));

  return sc_survey_new (result);
}

static void
test_ice_and_resolution (void)
{
  g_autoptr (ScFrame) clean = frame_with_ring (0);
  g_autoptr (ScFrame) icy = frame_with_ring (3);

  for (int shell = 0; shell < 10; shell++)
    {
      add_spots (clean, 5 + 0.7 * shell, 3);
      add_spots (icy, 5 + 0.7 * shell, 3);
    }
  add_spots (icy, 2.669, 40);

  g_autoptr (ScSurvey) none = survey_of (clean, "");
  g_autoptr (ScSurvey) some = survey_of (icy, "");
  g_autoptr (ScSurvey) excluded = survey_of (icy, ",exclude_ice=on");
  g_assert_cmpuint (none->ice.count, ==, 0);
  g_assert_cmpuint (some->ice.count, ==, 2);
  g_assert_cmpfloat_with_epsilon (1 / sqrt (some->ice.rings[0].inverse_d_squared), 3.669, 0.001);
  g_assert_cmpuint (some->ice.rings[1].spots, ==, 40);
  g_assert_cmpfloat_with_epsilon (some->resolution, 5, 0.03);
  g_assert_cmpuint (excluded->result->list.n_spots, ==, 30);
  g_assert_cmpuint (excluded->funnel->within_limits, ==, 30);
  for (ScHistogramKind kind = 0; kind < SC_N_HISTOGRAMS; kind++)
    {
      uint32_t total = 0;

      for (uint32_t i = 0; i < some->histograms[kind].n_bins; i++)
        total += some->histograms[kind].counts[i];
      g_assert_cmpuint (total, ==, 70);
    }
}

/* The counts that dials.find_spots 3.26 logs for this frame with its defaults. */
static void
test_funnel_as_dials (void)
{
  const char *path = data_file ("thau_3_2_0003.cbf.bz2");
  g_autoptr (JsonObject) stats =
      path != NULL
          ? cli_json (0, format ("stats %s --algorithm dispersion-extended --rejected", path))
          : NULL;

  if (stats == NULL)
    return;
  g_assert_cmpint (json_object_get_int_member (stats, "components"), ==, 1599);
  g_assert_cmpint (
      json_object_get_int_member (json_object_get_object_member (stats, "removed"), "too-small"),
      ==, 169);
  g_assert_cmpint (
      json_object_get_int_member (json_object_get_object_member (stats, "removed"), "off-centre"),
      ==, 71);
  g_assert_cmpuint (json_array_get_length (json_object_get_array_member (stats, "rejected")), ==,
                    240);
}

static void
test_funnel_adds_up (void)
{
  g_autoptr (ScFrame) frame = load ("demo:crystal", 0);

  for (size_t i = 0; sc_algorithms[i] != NULL; i++)
    {
      const ScSide side = { &sc_cpu_engine, NULL, sc_algorithms[i],
                            sc_algorithm_starter (sc_algorithms[i]) };
      g_autoptr (ScResult) result = sc_find (&side, frame, NULL);
      g_autoptr (ScSurvey) survey = sc_survey_new (result);

      g_assert_cmpuint (survey->funnel->counts[SC_FATE_KEPT], ==, result->list.n_spots);
      g_assert_cmpuint (survey->funnel->within_limits, ==, result->strong_pixels);
      g_assert_cmpuint (result->list.n_spots, >, 0);
      g_assert_true (sc_algorithms[i]->gives_scores
                     || (survey->funnel->n_rejected > 0 && survey->overloaded > 0));
    }
}

static void
test_sweep (void)
{
  g_autoptr (JsonObject) sweep =
      cli_json (0, "sweep demo:three --vary min_pixels=1,2,300 --vary snr=0:9:3");
  JsonArray *points = json_object_get_array_member (sweep, "points");

  g_assert_cmpuint (json_array_get_length (points), ==, 12);
  for (guint i = 0; i < 8; i++)
    {
      JsonObject *point = json_array_get_object_element (points, i);

      g_assert_cmpint (json_object_get_int_member (point, "snr"), ==, 3 * (i % 4));
      g_assert_cmpint (json_object_get_int_member (point, "spots"), ==,
                       i == 0   ? 3
                       : i == 1 ? 2
                                : 0);
    }
  g_assert_true (json_object_get_null_member (json_array_get_object_element (points, 8), "spots"));
  assert_contains (cli (0, "sweep demo:three --vary snr=2:8:0.1"), "\n7.9 ");
  assert_contains (cli (2, "sweep demo:three --vary snr=2:800:1"), "0 to 100");
  assert_contains (cli (2, "sweep demo:three --vary sn=2:8"), "did you mean snr?");
}

/* The powder's header is 14 pixels off. */
static void
test_sharp_rings (void)
{
  g_autoptr (ScFrame) rings = load ("demo:powder", 0);
  g_autoptr (ScFrame) lattice = load ("demo:crystal", 0);
  g_autoptr (ScSurvey) powder = survey_of (rings, ",count_threshold=10,min_pixels=2,snr=4");
  g_autoptr (ScSurvey) crystal = survey_of (lattice, ",count_threshold=10,min_pixels=2,snr=4");

  g_assert_cmpuint (powder->rings.count, >=, 4);
  g_assert_cmpfloat_with_epsilon (powder->rings.x, 406.75, 2);
  g_assert_cmpstr (sc_survey_rings_word (powder), ==, "sharp rings");
  g_assert_cmpuint (crystal->rings.count, ==, 0);
  g_assert_cmpstr (sc_survey_rings_word (crystal), ==, "no ice");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/survey/ice-and-resolution", test_ice_and_resolution);
  g_test_add_func ("/survey/funnel-as-dials", test_funnel_as_dials);
  g_test_add_func ("/survey/funnel-adds-up", test_funnel_adds_up);
  g_test_add_func ("/survey/sweep", test_sweep);
  g_test_add_func ("/survey/sharp-rings", test_sharp_rings);
  return g_test_run ();
}
