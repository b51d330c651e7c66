#include "compare/conform.h"
#include "run/image/bin.h"
#include "run/image/deviation.h"
#include "run/image/peak.h"
#include "run/image/project.h"
#include "run/image/specimens.h"
#include "support/files.h"
#include "support/volumes.h"

/* The largest ramp is left to the fast engines. */
static ScVolume *
make_ramp (JsonObject *entry, const ScBinning *binning, const char *engine)
{
  double size[3] = { 1, 1, 1 };
  const bool is_slow = g_str_equal (engine, "reference") || g_str_equal (engine, "emulated");

  json_numbers (entry, "size_xyz", size);

  ScVolume *ramp = sc_volume_new (
      (uint64_t) size[0] * binning->factors[0], (uint64_t) size[1] * binning->factors[1],
      (uint64_t) MIN (size[2], is_slow ? 4 : size[2]) * binning->factors[2], SC_VOXEL_WHOLE, NULL);

  for (size_t i = 0; i < sc_volume_count (ramp); i++)
    ((int32_t *) ramp->voxels)[i] = (int32_t) (i & (binning->factors[0] - 1));
  return ramp;
}

static void
test_bin_cases (const void *engine)
{
  g_autoptr (ScRunner) op = runner_of (engine);

  FOR_EACH_OBJECT (entry, op != NULL ? shared_json ("image-ops", "bin.json") : NULL, "cases")
    {
      const char *name = sc_json_text (entry, "op");
      const bool is_ramp = sc_json_has (entry, "every_value");
      double factors[3] = { 1, 1, 1 };
      size_t invalid = 0;

      json_numbers (entry, "factors_xyz", factors);

      const ScBinning binning = { { factors[0], factors[1], factors[2] },
                                  *name == 's'     ? SC_BIN_SUM
                                  : name[1] == 'a' ? SC_BIN_MAX
                                                   : SC_BIN_MEAN,
                                  g_strcmp0 (sc_json_text (entry, "remainder"), "keep") == 0,
                                  is_ramp ? 1 : sc_json_member (entry, "min_valid") };
      g_autoptr (ScVolume) input = is_ramp ? make_ramp (entry, &binning, engine)
                                           : shared_volume (sc_json_text (entry, "input"));
      g_autoptr (ScVolume) counts = NULL;
      g_autoptr (ScVolume) binned = sc_bin (op, input, &binning, &counts, NULL);
      g_autoptr (ScVolume) expected =
          is_ramp ? NULL : shared_volume (format ("%s/value", sc_json_text (entry, "expected")));
      g_autoptr (ScVolume) valid =
          is_ramp ? NULL : shared_volume (format ("%s/count", sc_json_text (entry, "expected")));

      if (valid != NULL)
        g_assert_cmpmem (counts->voxels, 4 * sc_volume_count (counts), valid->voxels,
                         4 * sc_volume_count (valid));
      for (size_t i = 0; i < sc_volume_count (binned); i++)
        {
          const double value = sc_volume_get (binned, i);
          const double right =
              is_ramp ? sc_json_member (entry, "every_value") : sc_volume_get (expected, i);

          invalid += isnan (value) != 0;
          g_assert_true (sc_same_value (value, right)
                         || fabs (value - right)
                                <= sc_json_member (entry, "rel_tol") * fabs (right));
        }
      g_assert_cmpfloat (invalid, ==, is_ramp ? 0 : sc_json_member (entry, "invalid_outputs"));
    }
}

static void
test_bin_by_hand (const void *engine)
{
  static const int32_t values[] = { 1, 2, -1, 4, 9, 5, 6, 7, 8, -1 };
  g_autoptr (ScRunner) op = runner_of (engine);
  g_autoptr (ScVolume) input = sc_volume_new (5, 2, 1, SC_VOXEL_WHOLE, NULL);
  g_autoptr (ScVolume) counts = NULL;
  g_autoptr (GError) error = NULL;

  if (op == NULL)
    return;
  memcpy (input->voxels, values, sizeof values);

  g_autoptr (ScVolume) mean =
      sc_bin (op, input, &(ScBinning){ { 2, 2, 1 }, SC_BIN_MEAN, true, 2 }, &counts, NULL);
  g_autoptr (ScVolume) sum =
      sc_bin (op, input, &(ScBinning){ { 2, 2, 1 }, SC_BIN_SUM, false, 4 }, NULL, NULL);

  g_assert_cmpfloat (sc_volume_get (mean, 0), ==, 3.5);
  g_assert_cmpfloat (sc_volume_get (mean, 1), ==, 19.0 / 3);
  g_assert_true (isnan (sc_volume_get (mean, 2)));
  g_assert_cmpmem (counts->voxels, 12, ((int32_t[]){ 4, 3, 1 }), 12);
  g_assert_cmpfloat (sc_volume_get (sum, 0), ==, 14);
  g_assert_true (isnan (sc_volume_get (sum, 1)));
  g_assert_null (
      sc_bin (op, input, &(ScBinning){ { 2, 3, 1 }, SC_BIN_SUM, false, 1 }, NULL, &error));
  assert_contains (error->message, "factor along y");
}

static void
test_peak_cases (const void *engine)
{
  static const char *const modes[] = { "integer", "coarse", "fine" };
  g_autoptr (ScRunner) op = runner_of (engine);

  FOR_EACH_OBJECT (entry, op != NULL ? shared_json ("image-ops", "peak.json") : NULL, "cases")
    for (ScPeakMode mode = 0; mode < 3; mode++)
      {
        JsonObject *wanted = sc_json_object (sc_json_object (entry, "modes"), modes[mode]);
        g_autoptr (ScVolume) input = shared_volume (sc_json_text (entry, "input"));
        double truth[3];
        double reference[3];
        double off = 0;
        ScSummit summit;

        if (wanted == NULL)
          continue;

        const size_t axes = json_numbers (entry, "true_position", truth);

        json_numbers (wanted, "reference_position", reference);
        g_assert_true (sc_find_peak (
            op, input,
            (ScPeakSearch){ mode, g_str_equal (sc_json_text (entry, "kind"), "periodic"), false },
            &summit, NULL));
        for (size_t axis = 0; axis < axes; axis++)
          {
            off += fabs (summit.position[axis] - truth[axis]) / (double) axes;
            g_assert_cmpfloat_with_epsilon (summit.position[axis], reference[axis],
                                            1.01 * SC_PEAK_TOLERANCE);
          }
        g_assert_cmpfloat (off, <=, sc_json_member (wanted, "tol_to_true"));
        g_assert_cmpfloat_with_epsilon (summit.value / sc_json_member (wanted, "reference_value"),
                                        1, 1e-5);
      }
}

static void
test_peak_batch (const void *engine)
{
  g_autoptr (ScRunner) op = runner_of (engine);
  g_autoptr (ScVolume) input = sc_volume_new (41, 1, 3, SC_VOXEL_FLOAT, NULL);
  ScSummit summits[3];

  if (op == NULL)
    return;
  for (int i = 0; i < 3 * 41; i++)
    sc_volume_floats (input)[i] = i < 41   ? (float) exp (-pow (i - 17.3, 2) / 18)
                                  : i < 82 ? NAN
                                           : (float) i;
  g_assert_true (
      sc_find_peak (op, input, (ScPeakSearch){ SC_PEAK_FINE, false, true }, summits, NULL));
  g_assert_cmpfloat_with_epsilon (summits[0].position[0], 17.3, 0.004);
  g_assert_false (summits[1].exists);
  g_assert_cmpfloat (summits[2].position[0], ==, 40);
  g_assert_true (summits[2].is_unrefined);
}

static void
check_image (const ScVolume *image, JsonObject *entry, const char *key)
{
  g_autoptr (ScVolume) stored =
      sc_json_text (entry, key) != NULL ? shared_volume (sc_json_text (entry, key)) : NULL;
  double listed[64];
  const size_t count =
      stored != NULL ? sc_volume_count (stored) : json_numbers (entry, key, listed);
  double sum = 0;
  double worst = 0;

  for (size_t i = 0; i < count; i++)
    {
      const double off = fabs (sc_volume_get (image, count == 36 ? (i / 6 + 1) * 8 + i % 6 + 1 : i)
                               - (stored != NULL ? sc_volume_get (stored, i) : listed[i]));

      sum += off;
      worst = fmax (worst, off);
    }
  g_assert_true (isfinite (sum));
  g_assert_true (sum / (double) count <= sc_json_member (entry, "mean_abs_tol")
                 || worst <= sc_json_member (entry, "max_abs_tol"));
}

static void
test_project_cases (const void *engine)
{
  g_autoptr (ScRunner) op = runner_of (engine);
  JsonObject *root = op != NULL ? shared_json ("image-ops", "project.json") : NULL;

  for (int is_psf = 0; is_psf < 2; is_psf++)
    FOR_EACH_OBJECT (entry, root, is_psf ? "psf" : "cases")
      {
        const char *place = sc_json_text (entry, is_psf ? "weights" : "input");
        g_autoptr (ScVolume) volume =
            strchr (place, ':') != NULL ? shared_volume (place) : sc_cube_of_ones (8, NULL);
        ScProjection view = { .is_linear =
                                  g_strcmp0 (sc_json_text (entry, "interpolation"), "linear") == 0,
                              .width = volume->size[0],
                              .height = volume->size[1] };

        json_numbers (entry, "angles_deg", view.angles);
        sc_json_read_numbers (entry, "shift", view.shift, 2);

        g_autoptr (ScVolume) image =
            sc_project (op, volume, &view, is_psf ? SC_PROJECT_PSF : SC_PROJECT_SUM, NULL);
        g_autoptr (ScVolume) weight = sc_project (op, volume, &view, SC_PROJECT_WEIGHT, NULL);

        check_image (image, entry, "image");
        if (sc_json_has (entry, "weight"))
          check_image (weight, entry, "weight");
      }
}

/* Seen from the side, a spot is as long as the frames that it lasts. */
static void
test_project_from_side (const void *engine)
{
  g_autoptr (ScRunner) op = runner_of (engine);
  g_autoptr (ScVolume) stack = sc_volume_new (21, 15, 11, SC_VOXEL_FLOAT, NULL);
  ScProjection view = { .width = 21, .height = 15 };

  if (op == NULL)
    return;
  for (int i = 0; i < 21 * 15 * 11; i++)
    sc_volume_floats (stack)[i] =
        i % (21 * 15) == 4 * 21 + 3 && i / (21 * 15) >= 2 && i / (21 * 15) < 6 ? 100 : 0;
  sc_projection_turn (&view, 90, 0);
  g_assert_cmpfloat_with_epsilon (view.angles[1], 90, 1e-9);

  g_autoptr (ScVolume) image = sc_project (op, stack, &view, SC_PROJECT_SUM, NULL);

  for (int i = 0; i < 21 * 15; i++)
    g_assert_cmpfloat_with_epsilon (sc_volume_get (image, i),
                                    i / 21 == 4 && i % 21 >= 10 && i % 21 < 14 ? 100 : 0, 1e-3);
}

static void
test_ring_cases (const void *engine)
{
  g_autoptr (ScRunner) op = runner_of (engine);
  g_autoptr (GError) error = NULL;
  g_autofree ScRingPoint *exact = sc_specimen_arc (1000, 0.3, 0);
  ScCircle circle;

  if (op == NULL)
    return;
  g_assert_true (sc_fit_ring (op, exact, 1000, &circle, NULL));
  g_assert_cmpfloat_with_epsilon (circle.x, SC_SPECIMEN_RING.x, 1e-7);
  g_assert_cmpfloat_with_epsilon (circle.radius, SC_SPECIMEN_RING.radius, 1e-7);
  g_assert_false (sc_fit_ring (op, (ScRingPoint[]){ { 0, 0, 1 }, { 1, 1, 1 }, { 2, 2, 1 } }, 3,
                               &circle, &error));
  assert_contains (error->message, "line");
  FOR_EACH_OBJECT (entry, shared_json ("tracks", "fits.json"), "rings")
    {
      double points[3000];
      double par[3];
      double cov[3][3];

      g_assert_true (sc_fit_ring (op, (ScRingPoint *) points,
                                  json_numbers (entry, "points", points) / 3, &circle, NULL));
      json_numbers (entry, "par", par);
      json_numbers (entry, "cov_spec", cov[0]);
      g_assert_cmpfloat_with_epsilon (circle.x / par[0], 1, 1e-6);
      g_assert_cmpfloat_with_epsilon (circle.y / par[1], 1, 1e-6);
      g_assert_cmpfloat_with_epsilon (circle.radius / par[2], 1, 1e-6);
      g_assert_cmpfloat_with_epsilon (circle.chi2 / sc_json_member (entry, "chi2"), 1, 1e-6);
      for (int i = 0; i < 9; i++)
        g_assert_cmpfloat_with_epsilon (circle.covariance[i / 3][i % 3], cov[i / 3][i % 3],
                                        1e-6 * sqrt (cov[i / 3][i / 3] * cov[i % 3][i % 3]));
    }
}

static void
test_conform (const void *engine)
{
  const ScSide side = side_of (engine);
  g_autoptr (ScConformance) report = g_new0 (ScConformance, 1);

  report->trials = g_array_new (FALSE, FALSE, sizeof (ScTrial));
  if (!engine_is_usable (engine))
    return;
  g_assert_true (sc_conform_operations (report, &side, NULL, &(GError *){ NULL }));
  g_assert_cmpuint (report->trials->len, >, 20);
  for (guint i = 0; i < report->trials->len; i++)
    {
      g_assert_cmpstr (g_array_index (report->trials, ScTrial, i).failure, ==, NULL);
      g_free (g_array_index (report->trials, ScTrial, i).name);
    }
}

static void
test_deviation (void)
{
  const ScDeviation off =
      sc_deviation_of_numbers ((double[]){ 1, 2, NAN }, (double[]){ 1.5, 2, NAN }, 3, 0.4);
  const ScDeviation lone = sc_deviation_of_numbers ((double[]){ 1, NAN }, (double[]){ 1, 2 }, 2, 1);

  g_assert_cmpfloat (off.largest, ==, 0.5);
  g_assert_cmpfloat (off.mean, ==, 0.25);
  g_assert_false (sc_deviation_is_within (&off));
  g_assert_false (sc_deviation_is_within (&lone));
}

static void
test_commands (void)
{
  const char *series = write_spotted_series ("stack", 6);
  const double total =
      sc_json_member (cli_json (0, format ("bin %s --factors 1x1 --json", series)), "sum");

  for (const char *const *ending = (const char *[]){ "h5", "mrc", "tif", NULL }; *ending != NULL;
       ending++)
    {
      const char *path = scratch (format ("binned.%s", *ending));
      JsonObject *binned = cli_json (
          0, format ("bin %s --factors 4x2x3 --op sum --b emulated -o %s --json", series, path));

      g_assert_cmpfloat (sc_json_member (binned, "depth"), ==, 2);
      g_assert_cmpfloat (sc_json_member (binned, "largest_error"), ==, 0);
      g_assert_cmpfloat (
          sc_json_member (cli_json (0, format ("project %s --interpolation linear --json", path)),
                          "sum"),
          ==, total);
    }

  JsonObject *side = cli_json (
      0, format ("project %s --angles 0,90,0 -o %s --weight %s --psf %s --difference %s --json",
                 series, scratch ("side.tif"), scratch ("weight.h5"), scratch ("psf.mrc"),
                 scratch ("off.h5")));
  g_autoptr (ScFrame) weight = load (scratch ("weight.h5"), 0);

  g_assert_cmpfloat_with_epsilon (sc_json_member (side, "sum"), total, 1e-4 * total);
  g_assert_cmpfloat_with_epsilon (sc_frame_value (weight, 24 * 64 + 32), 64, 1e-3);
  assert_contains (cli (0, "project demo:powder --memory 16"), "binned");
  assert_contains (cli (2, "project demo:three --angles 1,2"), "--angles");
  assert_contains (cli (2, "project demo:three --interpolation quintic"), "--interpolation");
  assert_contains (cli (2, "project demo:three --crop 5,5,1,1"), "--crop");
  assert_contains (cli (2, "bin demo:three --factors 0x2"), "--factors");
  assert_contains (cli (2, "bin demo:three --op median"), "--op");
  assert_contains (cli (2, format ("bin %s -o %s", scratch ("binned.tif"), scratch ("binned.tif"))),
                   "input");
}

/* Spots keep their place, resolution and counts, and a mask keeps to the detector's pixels. */
static void
test_bin_before_finding (void)
{
  const char *series = write_spotted_series ("thin", 11);
  JsonArray *plain =
      sc_json_array (cli_json (0, "find demo:short --set count_threshold=100 --json"), "spots");
  const char *find_binned =
      "find demo:short --bin 2x3 --set count_threshold=200 --set snr=3 --json --wavelength 1 "
      "--distance 50 --pixel-size 0.1 --beam-x 3 --beam-y 4";
  JsonArray *binned = sc_json_array (cli_json (0, find_binned), "spots");
  JsonObject *spot = json_array_get_object_element (binned, 0);
  const double radius =
      0.1 * hypot (sc_json_member (spot, "x") + 0.5 - 3, sc_json_member (spot, "y") + 0.5 - 4);

  g_assert_cmpuint (json_array_get_length (plain), ==, 2);
  g_assert_cmpuint (json_array_get_length (binned), ==, 2);
  g_assert_cmpfloat_with_epsilon (sc_json_member (spot, "x"), 50, 0.3);
  g_assert_cmpfloat_with_epsilon (sc_json_member (spot, "y"), 50, 0.3);
  g_assert_cmpfloat_with_epsilon (sc_json_member (spot, "d_a"), 0.5 / sin (atan (radius / 50) / 2),
                                  1e-9);
  cli (0, format ("mask demo:short --circle 50,50,8 -o %s", scratch ("one.json")));
  binned = sc_json_array (cli_json (0, format ("%s --mask %s", find_binned, scratch ("one.json"))),
                          "spots");
  g_assert_cmpuint (json_array_get_length (binned), ==, 1);
  g_assert_cmpfloat_with_epsilon (sc_json_member (json_array_get_object_element (binned, 0), "x"),
                                  22, 0.3);

  JsonArray *frames =
      sc_json_array (cli_json (0, format ("scan %s --bin 1x1x5 --json", series)), "frames");

  g_assert_cmpuint (json_array_get_length (frames), ==, 2);
  g_assert_cmpfloat (sc_json_member (json_array_get_object_element (frames, 1), "frame"), ==, 6);
  g_assert_cmpfloat (sc_json_member (json_array_get_object_element (frames, 1), "spots"), ==,
                     spots_in (8));
  assert_contains (cli (2, "find demo:three --bin 2x2x2 --sum 3"), "--bin");
  assert_contains (cli (2, "find demo:three --bin 101"), "demo:three");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  add_for_engines ("/operations/bin-cases", FROM_REFERENCE, test_bin_cases);
  add_for_engines ("/operations/bin-by-hand", FROM_REFERENCE, test_bin_by_hand);
  add_for_engines ("/operations/peak-cases", FROM_REFERENCE, test_peak_cases);
  add_for_engines ("/operations/peak-batch", FROM_REFERENCE, test_peak_batch);
  add_for_engines ("/operations/project-cases", FROM_REFERENCE, test_project_cases);
  add_for_engines ("/operations/project-from-side", FROM_REFERENCE, test_project_from_side);
  add_for_engines ("/operations/ring-cases", FROM_REFERENCE, test_ring_cases);
  add_for_engines ("/operations/conform", FROM_CPU, test_conform);
  g_test_add_func ("/operations/deviation", test_deviation);
  g_test_add_func ("/operations/commands", test_commands);
  g_test_add_func ("/operations/bin-before-finding", test_bin_before_finding);
  return g_test_run ();
}
