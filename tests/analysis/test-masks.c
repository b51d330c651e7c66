/* Shapes, combined frames, hot pixels, and masks in files. */
#include "analysis/prepare/hot-pixels.h"
#include "exchange/mask-file.h"
#include "support/image-files.h"

static ScShapes *
shape_of (const ScFrame *frame, ScShapeKind kind, const char *numbers)
{
  return sc_shapes_add_text (NULL, kind, numbers, frame, NULL);
}

static uint32_t
covered (const ScFrame *frame, ScShapeKind kind, const char *numbers)
{
  g_autoptr (ScShapes) shapes = shape_of (frame, kind, numbers);
  g_autoptr (ScMask) mask = sc_shapes_cover (shapes, frame, NULL);

  return sc_mask_count_rows (mask, 0, mask->height);
}

static void
test_shapes (void)
{
  g_autoptr (ScFrame) frame = flat_frame (200, 100, 0);

  g_assert_cmpuint (covered (frame, SC_SHAPE_RECTANGLE, "130,5,60,7"), ==, 71 * 3);
  g_assert_cmpuint (covered (frame, SC_SHAPE_RECTANGLE, "-50,-50,500,500"), ==, 20000);
  g_assert_cmpuint (covered (frame, SC_SHAPE_RECTANGLE, "300,0,400,9"), ==, 0);
  /* Gauss's circle problem, less the 12 points on the rim. */
  g_assert_cmpuint (covered (frame, SC_SHAPE_CIRCLE, "64,50,10"), ==, 317 - 12);
  g_assert_cmpuint (covered (frame, SC_SHAPE_CIRCLE, "0,0,3"), ==, 9);
  /* An L, and a square wound twice, which the even-odd rule leaves empty between its edges. */
  g_assert_cmpuint (
      covered (frame, SC_SHAPE_POLYGON, "0.5,0.5 20.5,0.5 20.5,10.5 10.5,10.5 10.5,30.5 0.5,30.5"),
      ==, 400);
  g_assert_cmpuint (
      covered (frame, SC_SHAPE_POLYGON, ".5,.5 9.5,.5 9.5,9.5 .5,9.5 .5,.5 9.5,.5 9.5,9.5 .5,9.5"),
      ==, 0);
  g_assert_null (shape_of (frame, SC_SHAPE_CIRCLE, "1,2,0"));
  g_assert_null (shape_of (frame, SC_SHAPE_POLYGON, "1,2,3,4,5"));
  g_assert_null (shape_of (frame, SC_SHAPE_BAND, "3,x"));
}

static void
test_band_follows_geometry (void)
{
  g_autoptr (ScFrame) frame = load ("demo:crystal", 0);
  g_autoptr (ScShapes) shapes = shape_of (frame, SC_SHAPE_BAND, "3.1,4.2");

  for (int turn = 0; turn < 2; turn++)
    {
      g_autoptr (ScMask) mask = sc_shapes_cover (shapes, frame, NULL);

      for (uint32_t y = 0; y < frame->height; y += 7)
        for (uint32_t x = 0; x < frame->width; x++)
          {
            const double d = sc_geometry_resolution (&frame->geometry, x, y);

            g_assert_true (sc_mask_get (mask, x, y) == (d >= 3.1 && d <= 4.2));
          }
      g_assert_cmpuint (sc_mask_count_rows (mask, 0, mask->height), >, 100000);
      sc_geometry_swing (&frame->geometry, frame->geometry.fast, 0.2);
    }
}

static void
write_series (const char *prefix, int count, void (*change) (ScFrame *frame, int index))
{
  for (int i = 0; i < count; i++)
    {
      g_autoptr (ScFrame) frame = flat_frame (60, 40, 10 + i);

      change (frame, i);
      write_cbf (format ("%s_%d.cbf", prefix, i + 1), frame, PILATUS_HEADER);
    }
}

static void
add_markers (ScFrame *frame, int index)
{
  PIXEL (frame, 1, 1) = index == 1 ? SC_MASKED : 2000000;
  PIXEL (frame, 2, 1) = index == 2 ? 2000000 : 0;
  PIXEL (frame, 3, 1) = 900000;
  PIXEL (frame, 4, 1) = index == 1 ? 41 : 0;
}

static void
test_combining (void)
{
  const double expected[SC_N_COMBINES][3] = { { 33, 2700000, 41 },
                                              { 11, 900000, 41.0 / 3 },
                                              { 12, 900000, 41 } };

  write_series ("sum", 4, add_markers);

  g_autoptr (ScDataset) dataset = sc_dataset_open (scratch ("sum_#.cbf"), NULL);

  for (ScCombine combine = 0; combine < SC_N_COMBINES; combine++)
    {
      g_autoptr (ScFrame) frame =
          sc_read_prepared (dataset, 0, &(ScPreparation){ .combine = combine, .frames = 3 }, NULL);

      g_assert_cmpfloat (sc_frame_value (frame, 0), ==, expected[combine][0]);
      g_assert_cmpint (PIXEL (frame, 1, 1), ==, SC_MASKED);
      g_assert_cmpint (PIXEL (frame, 2, 1), ==, SC_SATURATED);
      g_assert_cmpfloat (sc_frame_value (frame, 63), ==, expected[combine][1]);
      g_assert_cmpfloat (sc_frame_value (frame, 64), ==, expected[combine][2]);
      g_assert_cmpfloat (frame->saturation_value, >, expected[combine][1]);
    }
  assert_contains (cli (0, format ("info %s --frame 3 --sum 5", scratch ("sum_#.cbf"))),
                   "ends after 2 of the 5");
  assert_contains (cli (2, "info demo:three --sum 2 --max 2"), "choose one");
}

static void
add_weak_spot (ScFrame *frame, G_GNUC_UNUSED int index)
{
  for (size_t i = 0; i < sc_frame_size (frame); i++)
    frame->pixels[i] = (int32_t) (i % 2);
  PIXEL (frame, 30, 20) = PIXEL (frame, 31, 20) = 6;
}

static void
test_finding_on_a_sum (void)
{
  write_series ("weak", 4, add_weak_spot);
  g_assert_cmpuint (json_array_get_length (json_object_get_array_member (
                        cli_json (0, format ("find %s --json", scratch ("weak_#.cbf"))), "spots")),
                    ==, 0);
  assert_contains (cli (0, format ("compare %s --sum 4 --b emulated", scratch ("weak_#.cbf"))),
                   "agree: 1 spot");
}

static void
add_hot_and_spots (ScFrame *frame, int index)
{
  PIXEL (frame, 0, 0) = PIXEL (frame, 20, 10) = PIXEL (frame, 21, 10) = 300;
  PIXEL (frame, 40, 30) = index == 3 ? 12 : 2000000;
  PIXEL (frame, 5 + index, 25) = 500;
  for (int i = 0; i < 9; i++)
    PIXEL (frame, 50 + i % 3, 5 + i / 3) = i == 4 ? 400 : 200;
}

static void
test_hot_pixels (void)
{
  write_series ("hot", 6, add_hot_and_spots);

  JsonObject *made = cli_json (
      0, format ("mask %s --hot-pixels -o %s --json", scratch ("hot_#.cbf"), scratch ("hot.json")));

  g_assert_cmpint (json_object_get_int_member (made, "hot_pixels"), ==, 4);
  assert_contains (read_text (scratch ("hot.json")), "[0, 0, 1, 20, 10, 2, 40, 30, 1]");
  assert_contains (cli (0, format ("mask %s --hot-pixels --mask %s", scratch ("hot_#.cbf"),
                                   scratch ("hot.json"))),
                   "0 hot pixels");
  assert_contains (cli (2, "mask demo:three --hot-pixels"), "at least 3");
}

static void
test_mask_reaches_both_sides (void)
{
  cli (0, format ("mask demo:three --circle 50,50,4 -o %s", scratch ("three.json")));
  assert_contains (cli (0, "compare demo:three --b emulated --set snr=3 --set min_pixels=1"),
                   "agree: 2 spots");
  assert_contains (
      cli (0, format ("compare demo:three --b emulated --set snr=3 --set min_pixels=1 --mask %s",
                      scratch ("three.json"))),
      "agree: 1 spot");
  assert_contains (cli (2, format ("find demo:tall --mask %s", scratch ("three.json"))),
                   "the mask is for frames of 100 × 100");
  assert_contains (cli (2, "mask demo:three --band 3,4"), "need geometry");
}

static void
test_released_sample (void)
{
  const char *sample = g_test_get_filename (G_TEST_DIST, "samples", "mask-v1.json", NULL);
  JsonObject *again = cli_json (
      0, format ("mask demo:crystal --mask %s -o %s --json", sample, scratch ("again.json")));

  g_assert_cmpint (json_object_get_int_member (again, "covered_pixels"), ==, 90277);
  g_assert_cmpstr (read_text (scratch ("again.json")), ==, read_text (sample));
}

static void
test_exports (void)
{
  const char *shapes = "mask demo:crystal --rectangle 10,20,19,24 --circle 700,800,30 --band "
                       "3.9,3.6 --polygon 0.5,0.5,10.5,0.5,10.5,4.5,0.5,4.5";
  const char *dials = cli (0, format ("%s --format dials", shapes));
  const char *xds = cli (0, format ("%s --format xds", shapes));

  assert_contains (dials, "rectangle = 10 20 20 25\n");
  assert_contains (dials, "circle = 700 800 30\n");
  assert_contains (dials, "polygon = 1 1 11 1 11 5 1 5 1 1\n");
  assert_contains (dials, "resolution_range = 3.6 3.9\n");
  assert_contains (xds, "UNTRUSTED_RECTANGLE= 10 21 20 26\n");
  assert_contains (xds, "UNTRUSTED_ELLIPSE= 671 731 771 831\n");
  assert_contains (xds, "UNTRUSTED_QUADRILATERAL= 1 1 12 1 12 6 1 6\n");
  assert_contains (xds, "EXCLUDE_RESOLUTION_RANGE= 3.9 3.6\n");
  /* Each export loads again, and gives the same export. */
  g_assert_cmpstr (cli (0, format ("mask demo:crystal --format dials --mask %s",
                                   write_file ("mask.phil", dials, strlen (dials)))),
                   ==, dials);
  g_assert_cmpstr (cli (0, format ("mask demo:crystal --format xds --mask %s",
                                   write_file ("mask.inp", xds, strlen (xds)))),
                   ==, xds);
}

static void
test_image_as_mask (void)
{
  g_autoptr (ScFrame) image = flat_frame (100, 100, 0);
  g_autoptr (ScFrame) inverted = flat_frame (100, 100, 1);

  for (int y = 10; y < 20; y++)
    PIXEL (image, 7, y) = PIXEL (image, 8, y) = 1;

  const char *path = write_cbf ("image-mask.cbf", image, "");

  g_assert_cmpint (json_object_get_int_member (
                       cli_json (0, format ("info demo:three --mask %s --json", path)), "masked"),
                   ==, 20);
  assert_contains (cli (0, format ("mask demo:three --mask %s --format dials", path)),
                   "rectangle = 7 9 10 20\n");
  assert_contains (
      cli (2, format ("info demo:three --mask %s", write_cbf ("inverted.cbf", inverted, ""))),
      "0 stands for a good pixel");
  assert_contains (cli (2, format ("mask demo:three --circle 1,1,1 -o %s", path)),
                   "never written over");
}

static void
test_bad_files (void)
{
  static const char *const cases[][2] = {
    { "", "empty" },
    { "{\"format\": \"spotcheck-settings\", \"version\": 1}", "is not spotcheck-mask" },
    { "{\"format\": \"spotcheck-mask\", \"version\": 2}", "newer Spotcheck" },
    { "{\"format\": \"spotcheck-mask\", \"version\": 1}", "no list" },
    { "{\"format\": \"spotcheck-mask\", \"version\": 1, \"shapes\": [{\"circle\": [1, 2, 3]}]}",
      "“width”" },
    { "{\"format\": \"spotcheck-mask\", \"version\": 1, \"width\": 9, \"height\": 9, \"shapes\": "
      "[{\"oval\": [1]}]}",
      "shape 1" },
    { "{\"format\": \"spotcheck-mask\", \"version\": 1, \"width\": 9, \"height\": 9, \"shapes\": "
      "[{\"circle\": [1, \"2\", 3]}]}",
      "shape 1" },
    { "{\"format\": \"spotcheck-mask\", \"version\": 1, \"width\": 9, \"height\": 9, \"shapes\": "
      "[{\"pixels\": [1, -2, 3]}]}",
      "whole numbers" },
  };

  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      const char *message =
          cli (2, format ("info demo:three --mask %s",
                          write_file ("bad.json", cases[i][0], strlen (cases[i][0]))));

      assert_contains (message, "bad.json");
      assert_contains (message, cases[i][1]);
    }
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/masks/shapes", test_shapes);
  g_test_add_func ("/masks/band-follows-geometry", test_band_follows_geometry);
  g_test_add_func ("/masks/hot-pixels", test_hot_pixels);
  g_test_add_func ("/masks/reaches-both-sides", test_mask_reaches_both_sides);
  g_test_add_func ("/masks/released-sample", test_released_sample);
  g_test_add_func ("/masks/exports", test_exports);
  g_test_add_func ("/masks/image", test_image_as_mask);
  g_test_add_func ("/masks/bad-files", test_bad_files);
  g_test_add_func ("/combining/values", test_combining);
  g_test_add_func ("/combining/finding-on-a-sum", test_finding_on_a_sum);
  return g_test_run ();
}
