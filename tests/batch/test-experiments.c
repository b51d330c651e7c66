/* Real sweeps, masks and panels against what DIALS gave for them. */
#include "batch/series.h"
#include "exchange/phil.h"
#include "support/hdf5-files.h"

static const char *
path_of (const char *name)
{
  return g_str_has_prefix (name, "frames/") ? data_file (name + strlen ("frames/"))
                                            : shared_file ("experiments", name);
}

static ScDataset *
open_files (JsonArray *names)
{
  g_autofree const char **paths = g_new0 (const char *, json_array_get_length (names) + 1);
  g_autoptr (GError) error = NULL;

  for (guint i = 0; i < json_array_get_length (names); i++)
    if ((paths[i] = path_of (json_array_get_string_element (names, i))) == NULL)
      return NULL;

  ScDataset *dataset = sc_dataset_open_all (paths, NULL, &error);
  g_assert_no_error (error);
  return dataset;
}

static void
assert_near (const char *what, const double *found, JsonObject *expected, const char *key,
             double tolerance)
{
  double wanted[64] = { sc_json_member (expected, key) };
  const size_t count = sc_json_array (expected, key) != NULL ? json_numbers (expected, key, wanted)
                                                             : sc_json_has (expected, key);

  for (size_t i = 0; i < count; i++)
    if (!(fabs (found[i] - wanted[i]) <= tolerance))
      g_error ("%s: %s[%zu] is %.9g, not %.9g", what, key, i, found[i], wanted[i]);
}

static void
check_table (const char *name, const ScReflections *table, JsonObject *expected)
{
  double xyz[3] = { 0 }, variance[3] = { 0 }, per_panel[64] = { 0 }, strong[64];
  double intensity = 0, pixels = 0, deep = 0, order = 0, all_strong = 0;

  for (guint i = 0; i < table->rows->len; i++)
    {
      const ScReflection *row = sc_reflection_at (table, i);

      xyz[0] += row->panel_x + 0.5;
      xyz[1] += row->panel_y + 0.5;
      xyz[2] += row->z;
      for (int axis = 0; axis < 3; axis++)
        variance[axis] += row->variance[axis];
      intensity += row->spot.intensity;
      pixels += row->spot.pixels;
      deep += row->end_layer > row->first_layer + 1;
      order += (i + 1.0) * row->spot.pixels;
      per_panel[row->panel]++;
    }
  for (size_t i = json_numbers (expected, "strong_pixels", strong); i-- > 0;)
    all_strong += strong[i];
  if (table->strong_pixels != all_strong)
    g_error ("%s: %.0f strong pixels, not %.0f", name, (double) table->strong_pixels, all_strong);
  assert_near (name, &(double){ table->components }, expected, "components", 0);
  assert_near (name, &(double){ table->too_small }, expected, "too_small", 0);
  assert_near (name, &(double){ table->too_large }, expected, "too_large", 0);
  assert_near (name, &(double){ table->rows->len }, expected, "spots", 0);
  assert_near (name, xyz, expected, "sum_xyz", 1e-4);
  assert_near (name, variance, expected, "sum_variance", 1e-4);
  assert_near (name, &intensity, expected, "sum_intensity", 1e-4);
  assert_near (name, &pixels, expected, "sum_pixels", 0);
  assert_near (name, &deep, expected, "spots_on_several_frames", 0);
  assert_near (name, &order, expected, "order_check", 0);
  assert_near (name, per_panel, expected, "spots_per_panel", 0);
}

static void
test_spots (const void *engine)
{
  g_autoptr (JsonObject) root =
      engine_is_usable (engine) ? shared_json ("experiments", "expected.json") : NULL;

  FOR_EACH_OBJECT (item, root, "spots")
    {
      g_autoptr (ScDataset) dataset = open_files (sc_json_array (item, "files"));
      g_autoptr (GError) error = NULL;
      ScPreset preset = { 0 };

      if (dataset == NULL)
        continue;
      sc_phil_read (format ("sigma_strong=3\n%s", sc_json_text (item, "phil")), &preset, &error);
      g_assert_no_error (error);

      ScSeriesRun run = { dataset, .side = side_of (engine), .end = sc_dataset_count (dataset) };
      run.side.algorithm = preset.algorithm;
      run.side.settings = preset.settings;

      g_autoptr (ScReflections) table = sc_find_in_series (&run, &error);
      g_assert_no_error (error);
      check_table (sc_json_text (item, "name"), table, sc_json_object (item, "expected"));
    }
}

static void
test_rotation (void)
{
  g_autoptr (JsonObject) root = shared_json ("experiments", "expected.json");

  FOR_EACH_OBJECT (item, root, "rotation")
    {
      const char *name = json_array_get_string_element (sc_json_array (item, "files"), 0);
      JsonObject *expected = sc_json_object (item, "expected");
      g_autoptr (ScDataset) dataset = open_files (sc_json_array (item, "files"));
      g_autoptr (ScFrame) frame = dataset != NULL ? sc_dataset_read (dataset, 0, NULL) : NULL;

      /* One master comes without its data. */
      if (frame == NULL)
        continue;

      const ScVector axis = sc_from_dials (frame->geometry.rotation.axis);
      assert_near (name, &(double){ sc_image_number (frame) }, expected, "first_image", 0);
      assert_near (name, &frame->geometry.rotation.start_deg, expected, "start_deg", 1e-6);
      assert_near (name, &frame->geometry.rotation.width_deg, expected, "width_deg", 1e-6);
      assert_near (name, (double[]){ axis.x, axis.y, axis.z }, expected, "axis", 1e-6);
    }
}

/* Blank data for a geometry that comes without any. */
static const char *
data_for (JsonObject *item, JsonObject *expected)
{
  const char *name = sc_json_text (item, "file");
  double size[2] = { g_str_has_prefix (name, "I23") ? 2463 : 512,
                     g_str_has_prefix (name, "I23") ? 24 * 195 : 8 * 1024 };
  g_auto (ScHid) file = h5_create ("blank.h5");
  const bool is_cxi = g_str_has_prefix (name, "cspad");

  sc_json_read_numbers (expected, "array_size", size, 2);

  g_autofree double *zeros = g_new0 (double, (size_t) (size[0] * size[1]));
  h5_array (file, is_cxi ? "/entry_1/data_1/data" : "/data/data", H5T_NATIVE_UINT8, 3,
            (hsize_t[]){ 1, size[1], size[0] }, H5P_DEFAULT, zeros);
  h5_number (file, "/LCLS/detector_1/EncoderValue", -450, NULL);
  h5_number (file, "/LCLS/photon_energy_eV", 9500, NULL);
  return scratch ("blank.h5");
}

static void
check_pixel (const char *name, const ScFrame *frame, JsonObject *pixel)
{
  const uint32_t panel = sc_json_member (pixel, "panel");
  double at[2];
  ScSurface surface;

  sc_geometry_surface (&frame->geometry, &surface);
  sc_json_read_numbers (pixel, "pixel", at, 2);

  const ScRegion block = sc_surface_block (&surface, panel, frame->width, frame->height);
  const ScSurface flat = sc_surface_of_panel (&surface, panel);
  const ScVector place = sc_surface_position (&surface, block.left + at[0], block.top + at[1]),
                 lab = sc_from_dials (place);
  const double mu = sc_sensor_attenuation (&frame->sensor, surface.wavelength_a);
  const ScVector entry =
      mu > 0 ? sc_undo_parallax (place, sc_vector_unit (flat.step_x), sc_vector_unit (flat.step_y),
                                 frame->sensor.thickness_mm, mu)
             : place;
  const double d = pow (sc_inverse_d_squared (place, surface.wavelength_a), -0.5);

  /* That one's beam is tilted, which we take out. */
  if (!g_str_has_prefix (name, "I23"))
    assert_near (name, (double[]){ lab.x, lab.y, lab.z }, pixel, "lab_mm", 1e-5);
  assert_near (name, (double[]){ block.left + at[0], block.top + at[1] },
               sc_json_has (pixel, "array_pixel") && !g_str_has_prefix (name, "cspad_inner") ? pixel
                                                                                             : NULL,
               "array_pixel", 0);
  assert_near (name, &d, pixel, "d_a", 1e-5 * d);
  assert_near (name, &(double){ pow (sc_inverse_d_squared (entry, surface.wavelength_a), -0.5) },
               pixel, "d_parallax_a", 1e-5 * d);
}

static void
test_geometry (void)
{
  g_autoptr (JsonObject) root = shared_json ("experiments", "expected.json");

  FOR_EACH_OBJECT (item, root, "geometry")
    {
      const char *name = sc_json_text (item, "file"), *path = path_of (name);
      JsonObject *expected = sc_json_object (item, "expected");
      const bool is_bare = sc_json_has (item, "assume") || g_ascii_isupper (name[0]);
      ScOpenOptions options = sc_open_options_default ();
      g_autoptr (GError) error = NULL;

      if (is_bare || sc_json_has (item, "data") || g_str_has_prefix (name, "i23"))
        {
          options.geometry = g_intern_string (path);
          options.wavelength_a = sc_json_member (sc_json_object (item, "assume"), "wavelength_a");
          path = is_bare ? data_for (item, expected)
                         : path_of (sc_json_has (item, "data")
                                        ? sc_json_text (item, "data")
                                        : "frames/DLS_I23_P12M_thau_00001.cbf.gz");
        }

      g_autoptr (ScDataset) dataset =
          sc_dataset_open_all ((const char *[]){ path, NULL }, &options, &error);
      g_autoptr (ScFrame) frame = dataset != NULL ? sc_dataset_read (dataset, 0, &error) : NULL;
      if (frame == NULL)
        g_error ("%s", error->message);
      assert_near (name, &(double){ sc_geometry_panels (&frame->geometry) }, expected, "panels", 0);
      assert_near (name, &frame->geometry.wavelength_a, expected, "wavelength_a", 1e-6);
      assert_near (
          name, &(double){ sc_sensor_attenuation (&frame->sensor, frame->geometry.wavelength_a) },
          expected, "mu_per_mm", 1e-6);
      assert_near (name, &(double){ sc_frame_totals (frame).masked }, is_bare ? expected : NULL,
                   "bad_region_pixels", 0);
      FOR_EACH_OBJECT (pixel, expected, "pixels")
        check_pixel (name, frame, pixel);
    }
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/experiments/rotation", test_rotation);
  g_test_add_func ("/experiments/geometry", test_geometry);
  add_for_engines ("/experiments/spots", FROM_REFERENCE, test_spots);
  return g_test_run ();
}
