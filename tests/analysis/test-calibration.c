#include "analysis/calibrate/centre.h"
#include "analysis/calibrate/drift.h"
#include "support/files.h"
#include "support/volumes.h"

static ScCentre
centre_of (ScRunner *op, const ScFrame *frame, ScCentreQuery query)
{
  g_autoptr (GError) error = NULL;
  ScCentre centre;

  query.spacing_a = NAN;
  if (query.near_x == 0)
    query.near_x = query.near_y = NAN;
  sc_find_centre (op, frame, &query, &centre, &error);
  g_assert_no_error (error);
  return centre;
}

static void
test_powder (const void *engine)
{
  g_autoptr (ScRunner) op = runner_of (engine);
  g_autoptr (ScFrame) frame = load ("demo:powder", 0);

  if (op == NULL)
    return;

  const ScCentre centres[] = {
    centre_of (op, frame, (ScCentreQuery){ .calibrant = sc_calibrants }),
    centre_of (op, frame,
               (ScCentreQuery){ .near_x = 407 + 223, .near_y = 388, .calibrant = sc_calibrants }),
    centre_of (op, frame, (ScCentreQuery){ .method = SC_CENTRE_SYMMETRY })
  };

  for (size_t i = 0; i < G_N_ELEMENTS (centres); i++)
    {
      g_assert_cmpfloat_with_epsilon (centres[i].beam_x_px, 407.25, 0.1);
      g_assert_cmpfloat_with_epsilon (centres[i].beam_y_px, 388.5, 0.1);
      g_assert_cmpfloat (centres[i].header_x_px, ==, 400);
    }
  g_assert_cmpfloat_with_epsilon (centres[0].spacing_a, 5.41165 / sqrt (3), 1e-6);
  g_assert_cmpfloat_with_epsilon (centres[1].spacing_a, 5.41165 / sqrt (8), 1e-6);
  g_assert_cmpfloat_with_epsilon (centres[1].distance_mm, 100, 0.1);
  assert_contains (sc_centre_caveat (&centres[2]), "beamstop");
}

static void
test_symmetry_cases (const void *engine)
{
  g_autoptr (ScRunner) op = runner_of (engine);

  FOR_EACH_OBJECT (entry, op != NULL ? shared_json ("image-ops", "peak.json") : NULL, "beam_centre")
    {
      g_autoptr (ScFrame) frame = shared_frame (sc_json_text (entry, "input"));
      const ScCentre centre = centre_of (
          op, frame,
          (ScCentreQuery){ .method = SC_CENTRE_SYMMETRY, .capping = SC_CAP_OFF, .factor = 1 });
      double right[2];

      json_numbers (entry, "centre", right);
      g_assert_cmpfloat_with_epsilon (centre.beam_x_px * sc_json_member (entry, "bin") - 0.5,
                                      right[0], sc_json_member (entry, "tol"));
      g_assert_cmpfloat_with_epsilon (centre.beam_y_px * sc_json_member (entry, "bin") - 0.5,
                                      right[1], sc_json_member (entry, "tol"));
      g_assert_cmpfloat_with_epsilon (centre.score, sc_json_member (entry, "reference_score"),
                                      1e-3);
    }
}

static void
test_real_frames (const void *engine)
{
  const char *ceria = engine_is_usable (engine) ? data_file ("CeO2_Pilatus1M.tif.bz2") : NULL;

  if (ceria == NULL)
    return;

  JsonObject *ring =
      cli_json (0, format ("centre %s --method ring --engine %s --b reference --json", ceria,
                           (const char *) engine));
  JsonObject *turn =
      cli_json (0, format ("centre %s --method symmetry --engine %s --json",
                           data_file ("TIMEPIX_SU_516-stdgoni_0001.img"), (const char *) engine));

  g_assert_cmpfloat (hypot (sc_json_member (ring, "beam_x_px") - 487.26,
                            sc_json_member (ring, "beam_y_px") - 530.45),
                     <, 1.5);
  /* That header has the first pixel's centre at 0. */
  g_assert_cmpfloat (
      hypot (sc_json_member (turn, "beam_x_px") - 0.5 - sc_json_member (turn, "header_beam_x_px"),
             sc_json_member (turn, "beam_y_px") - 0.5 - sc_json_member (turn, "header_beam_y_px")),
      <, 0.1);
}

static double
shift_of (JsonObject *drift, guint index, const char *key)
{
  return sc_json_member (json_array_get_object_element (sc_json_array (drift, "frames"), index),
                         key);
}

static void
test_drift (const void *engine)
{
  if (!engine_is_usable (engine))
    return;

  JsonObject *whole =
      cli_json (0, format ("drift demo:powder --frames 1:4 --engine %s --b reference --json",
                           (const char *) engine));
  JsonObject *steps =
      cli_json (0, "drift demo:powder --frames 1:3 --against previous --bin 2x2 --json");

  g_assert_cmpfloat_with_epsilon (shift_of (whole, 3, "shift_x_px"), 0.9, 0.03);
  g_assert_cmpfloat_with_epsilon (shift_of (whole, 3, "shift_y_px"), -0.6, 0.03);
  g_assert_cmpfloat_with_epsilon (shift_of (steps, 2, "shift_x_px"), 0.3, 0.05);
}

static void
test_drift_case (const void *engine)
{
  const char *path =
      engine_is_usable (engine) ? shared_file ("image-ops", "susan_portrait.tif") : NULL;
  g_autoptr (ScFrame) portrait = path != NULL ? load (path, 0) : NULL;

  if (portrait == NULL)
    return;
  for (int i = 0; i < 2; i++)
    {
      g_autoptr (ScFrame) part =
          sc_frame_crop (portrait, i ? 35 : 40, i ? 109 : 100, 384, 384, NULL);

      write_cbf (format ("moved_%d.cbf", i + 1), part, "");
    }

  JsonObject *drift = cli_json (0, format ("drift %s --factor 4 --engine %s --json",
                                           scratch ("moved_#.cbf"), (const char *) engine));

  g_assert_cmpfloat_with_epsilon (shift_of (drift, 1, "shift_x_px") / 4, 1.1973, 0.01);
  g_assert_cmpfloat_with_epsilon (shift_of (drift, 1, "shift_y_px") / 4, -2.1973, 0.01);
}

static void
test_refusals (void)
{
  g_autoptr (ScFrame) flat = flat_frame (200, 200, 7);
  const char *path = write_cbf ("flat.cbf", flat, "");

  assert_contains (cli (2, format ("centre %s", path)), "flat.cbf");
  assert_contains (cli (2, format ("centre %s --method symmetry", path)), "flat.cbf");
  assert_contains (cli (2, "centre demo:three --method guess"), "--method");
  assert_contains (cli (2, "centre demo:three --calibrant salt"), "LaB6");
  assert_contains (cli (2, "centre demo:three --spacing -1"), "--spacing");
  assert_contains (cli (2, "drift demo:three --engine file:x"), "no image operations");
}

/* A crystal's shells of spots and its beamstop make peaks in the radial mean, but no ring. */
static void
test_no_ring (void)
{
  assert_contains (cli (2, "centre demo:crystal --calibrant ice"), "no clear powder ring");
}

/* The saved frame keeps its mask and geometry, and a crop is in the detector's pixels. */
static void
test_binned_outputs (void)
{
  const double invalid = sc_json_member (
      cli_json (0, format ("bin demo:crystal --frame 1 --op sum -o %s", scratch ("binned.h5"))),
      "invalid");
  JsonObject *saved = cli_json (0, format ("info %s", scratch ("binned.h5")));
  JsonObject *original = cli_json (0, "info demo:crystal");
  const char *project = "project demo:powder --frames 1:3 --crop 100,200,139,259 --angles 0,0,0";

  g_assert_cmpfloat (invalid, >, 1000);
  g_assert_cmpfloat (sc_json_member (saved, "masked"), ==, invalid);
  g_assert_cmpfloat (sc_json_member (saved, "pixel_mm"), ==,
                     2 * sc_json_member (original, "pixel_mm"));

  const double sum = sc_json_member (cli_json (0, project), "sum");

  g_assert_cmpfloat (sum, >, 1000);
  g_assert_cmpfloat_with_epsilon (
      sc_json_member (cli_json (0, format ("%s --bin 2x2x2", project)), "sum"), sum, sum * 1e-4);
  assert_contains (
      cli (2, format ("%s -o %s --weight %s", project, scratch ("a.tif"), scratch ("./a.tif"))),
      "two outputs");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  add_for_engines ("/calibration/powder", FROM_REFERENCE, test_powder);
  add_for_engines ("/calibration/symmetry-cases", FROM_REFERENCE, test_symmetry_cases);
  add_for_engines ("/calibration/real-frames", FROM_CPU, test_real_frames);
  add_for_engines ("/calibration/drift", FROM_CPU, test_drift);
  add_for_engines ("/calibration/drift-case", FROM_REFERENCE, test_drift_case);
  g_test_add_func ("/calibration/refusals", test_refusals);
  g_test_add_func ("/calibration/no-ring", test_no_ring);
  g_test_add_func ("/calibration/binned-outputs", test_binned_outputs);
  return g_test_run ();
}
