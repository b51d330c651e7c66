/* Tilted, curved and overridden geometry. */
#include "support/image-files.h"

#define DETECTOR "/entry/instrument/detector"

static void
assert_angle (const ScFrame *frame, double x, double y, double degrees)
{
  g_assert_cmpfloat_with_epsilon (
      2 * asin (frame->geometry.wavelength_a / 2 / sc_geometry_resolution (&frame->geometry, x, y))
          * 180 / G_PI,
      degrees, 1e-6);
}

static ScFrame *
load_cbf (const char *header)
{
  g_autoptr (ScFrame) source = noisy_frame (50, 30, 3, 0);
  g_autoptr (GString) cbf = make_cbf (source, header);

  return load (write_string ("geometry.cbf", cbf), 0);
}

static void
test_cbf (void)
{
  g_autoptr (GString) swung = make_imgcif (30);
  g_autoptr (ScFrame) full = load (write_string ("swung.cbf", swung), 0);
  g_autoptr (ScFrame) mini = load_cbf (PILATUS_HEADER "# Detector_2theta 30.0 deg.\n");
  g_autoptr (ScFrame) curved = load_cbf ("# Detector: PILATUS 12M\n" PILATUS_HEADER);

  assert_angle (full, 19.5, 9.5, 30);
  assert_angle (full, 19.5, 9.5 + 2000 * tan (G_PI / 18), 20);
  assert_angle (mini, 30, 19.75 + 250 / 0.172 * tan (G_PI / 18), 20);
  g_assert_true (isnan (sc_geometry_resolution (&curved->geometry, 5, 5)));
  g_assert_cmpfloat (curved->geometry.distance_mm, ==, 250);
  assert_contains (curved->header->warnings->pdata[0], "curved");
}

static void
add_step (hid_t file, const char *path, double value, const char *units, const double *vector,
          const char *depends_on)
{
  h5_number (file, path, value, units);
  h5_attribute (file, path, "transformation_type",
                g_str_equal (units, "deg") ? "rotation" : "translation");
  h5_attribute (file, path, "depends_on", depends_on);
  h5_numbers_attribute (file, path, "vector", vector, 3);
}

/* Its corner lies @left_mm from the beam, and its data start at column @column. */
static void
add_module (hid_t file, const char *name, double left_mm, double column)
{
  const char *group = format (DETECTOR "/%s", name);

  h5_group (file, group, "NXdetector_module");
  h5_array (file, format ("%s/data_origin", group), H5T_STD_I32LE, 1, (hsize_t[]){ 2 }, H5P_DEFAULT,
            (double[]){ 0, column });
  h5_array (file, format ("%s/data_size", group), H5T_STD_I32LE, 1, (hsize_t[]){ 2 }, H5P_DEFAULT,
            (double[]){ 30, 25 });
  add_step (file, format ("%s/fast_pixel_direction", group), 75, "um", (double[]){ -1, 0, 0 },
            "module_offset");
  add_step (file, format ("%s/slow_pixel_direction", group), 75, "um", (double[]){ 0, -1, 0 },
            "module_offset");
  add_step (file, format ("%s/module_offset", group), 0, "mm", (double[]){ 1, 0, 0 }, "/entry/z");
  h5_numbers_attribute (file, format ("%s/module_offset", group), "offset",
                        (double[]){ left_mm, 12 * 0.075, 0 }, 3);
}

static ScFrame *
load_nxmx (double second_module_left_mm, const char *arm_depends_on)
{
  const char *path = write_dectris ("arm", 1, 1);
  const hid_t file = h5_edit (path);

  add_step (file, "/entry/z", 0.15, "m", (double[]){ 0, 0, 1 }, "two_theta");
  add_step (file, "/entry/two_theta", 25, "deg", (double[]){ 0, 1, 0 }, arm_depends_on);
  add_module (file, "m1", 24.5 * 0.075, 0);
  add_module (file, "m2", second_module_left_mm, 25);
  H5Fclose (file);
  return load (path, 0);
}

static void
test_nxmx (void)
{
  g_autoptr (ScFrame) flat = load_nxmx (-0.5 * 0.075, ".");
  g_autoptr (ScFrame) scattered = load_nxmx (-7, ".");
  g_autoptr (ScFrame) endless = load_nxmx (-0.5 * 0.075, "z");

  g_assert_cmpuint (sc_geometry_panels (&flat->geometry), ==, 2);
  assert_angle (flat, 24, 11.5, 25);
  assert_angle (flat, 24 + 2000 * tan (G_PI / 18), 11.5, 15);
  assert_angle (scattered, 24, 11.5, 25);
  assert_angle (scattered, 25, 11.5, 25 - atan (7.0375 / 150) * 180 / G_PI);
  g_assert_true (isnan (sc_geometry_resolution (&endless->geometry, 5, 5)));
}

static ScFrame *
load_with_poni (const char *image, const char *text)
{
  ScOpenOptions options = sc_open_options_default ();

  g_assert_true (sc_poni_load (write_file ("a.poni", text, strlen (text)), &options.poni, NULL));

  g_autoptr (ScDataset) dataset =
      sc_dataset_open_all ((const char *[]){ image, NULL }, &options, NULL);
  return sc_dataset_read (dataset, 0, NULL);
}

/* The angles are pyFAI's, from AzimuthalIntegrator.tth(). */
static void
test_poni (void)
{
  static const double expected[] = { 13.52074383, 17.60345068, 15.69886944, 10.93252618 };
  g_autoptr (GString) smv = make_smv ("", false);

  for (int orientation = 1; orientation <= 4; orientation++)
    {
      g_autoptr (GString) text = g_string_new (PONI_TEXT);

      patch (text, "\"orientation\": 3", format ("\"orientation\": %d", orientation));

      g_autoptr (ScFrame) frame = load_with_poni (write_string ("plain.img", smv), text->str);
      assert_angle (frame, 45, 3, expected[orientation - 1]);
    }
  assert_contains (
      cli (2, format ("info demo:three --poni %s", write_file ("b.poni", "Distance: 1,5\n", 14))),
      "b.poni: Distance");
}

static void
test_poni_unmodelled (void)
{
  static const char *const cases[][3] = {
    { "Distance", "Parallax: True\nDistance", "parallax" },
    { "Detector: Detector", "Detector: ImXPadS140", "uneven" },
    { "Detector: Detector", "Detector: Jungfrau", "uneven" },
    { "Detector: Detector", "Detector: Jungfrau4M\nParallax: False", NULL }
  };
  g_autoptr (GString) smv = make_smv ("", false);

  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GString) text = g_string_new (PONI_TEXT);

      patch (text, cases[i][0], cases[i][1]);

      g_autoptr (ScFrame) frame = load_with_poni (write_string ("plain.img", smv), text->str);

      g_assert_cmpuint (frame->header->warnings->len, ==, 1 + (cases[i][2] != NULL));
      if (cases[i][2] != NULL)
        assert_contains (frame->header->warnings->pdata[1], cases[i][2]);
    }
}

static void
test_poni_rows (void)
{
  const char *image = data_file ("CeO2_Pilatus1M.tif.bz2");
  const char *poni = image != NULL ? data_file ("CeO2_Pilatus1M.poni") : NULL;

  if (poni == NULL)
    return;

  g_autoptr (JsonObject) found = cli_json (0, format ("info '%s' --poni '%s'", image, poni));
  g_autoptr (JsonObject) forced =
      cli_json (0, format ("info '%s' --poni '%s' --poni-rows first", image, poni));
  g_assert_cmpfloat_with_epsilon (json_object_get_double_member (found, "beam_x_px"), 487.26, 0.01);
  g_assert_cmpfloat_with_epsilon (json_object_get_double_member (found, "beam_y_px"), 530.45, 0.01);
  g_assert_cmpfloat_with_epsilon (json_object_get_double_member (found, "distance_mm"), 208.69,
                                  0.01);
  g_assert_cmpfloat_with_epsilon (json_object_get_double_member (forced, "beam_y_px"),
                                  1043 - 530.45, 0.01);
}

static void
test_overrides (void)
{
  const char *path = write_dectris ("override", 1, 1);
  g_autoptr (JsonObject) info =
      cli_json (0, format ("info %s --saturation 100 --distance 80 --beam-x -5", path));
  g_autoptr (JsonObject) found =
      cli_json (0, "find demo:short --wavelength 1 --distance 100 --pixel-size 1 --beam-x 50.5 "
                   "--beam-y 50.5 --set d_max=50");

  g_assert_cmpint (json_object_get_int_member (info, "saturated"), >, 100);
  g_assert_cmpint (json_object_get_int_member (info, "max"), ==, 100);
  g_assert_cmpint (json_object_get_int_member (info, "distance_mm"), ==, 80);
  g_assert_cmpint (json_object_get_int_member (info, "beam_y_px"), ==, 12);
  assert_contains (json_object_get_string_member (info, "saturation_source"), "user");
  g_assert_cmpuint (json_array_get_length (json_object_get_array_member (found, "spots")), ==, 2);
  assert_contains (cli (2, "info demo:three --distance 0"), "distance");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/geometry-files/cbf", test_cbf);
  g_test_add_func ("/geometry-files/nxmx", test_nxmx);
  g_test_add_func ("/geometry-files/poni", test_poni);
  g_test_add_func ("/geometry-files/poni-rows", test_poni_rows);
  g_test_add_func ("/geometry-files/overrides", test_overrides);
  g_test_add_func ("/geometry-files/poni-unmodelled", test_poni_unmodelled);
  return g_test_run ();
}
