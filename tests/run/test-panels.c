/* Detectors of several panels, negative counts, and what DIALS's finders mask first. */
#include "core/arrangement.h"
#include "render/scene.h"
#include "support/lab-files.h"

/* Six panels that touch in the frame, and are no grid. */
static ScFrame *
panelled_frame (void)
{
  static const ScRegion blocks[] = { { 0, 300, 0, 90 },      { 300, 520, 0, 150 },
                                     { 0, 130, 90, 260 },    { 130, 300, 90, 260 },
                                     { 300, 400, 150, 260 }, { 400, 520, 150, 260 } };
  ScFrame *frame = noisy_frame (520, 260, 6, 4);
  ScPanel panels[G_N_ELEMENTS (blocks)];

  for (size_t i = 0; i < G_N_ELEMENTS (blocks); i++)
    {
      panels[i] =
          (ScPanel){ { blocks[i] }, { 35.0 * i - 90, 0, 100 }, { 0, 0.1, 0 }, { 0.1, 0, 0 }, 0, 0 };
      for (uint32_t k = 0; k < 8; k++)
        PIXEL (frame, MAX (blocks[i].left, 2) - 2 + k % 4, blocks[i].top + 40 + k / 4) = 400;
    }
  frame->geometry.wavelength_a = 1;
  sc_geometry_set_detector (
      &frame->geometry, sc_detector_intern (panels, NULL, G_N_ELEMENTS (panels), 520, 260, NULL));
  return frame;
}

static void
test_each_alone (const void *engine)
{
  static const char *const settings[] = {
    "snr=3", "algorithm=dispersion,kernel_size=50,min_spot_size=1",
    "algorithm=dispersion-extended,min_spot_size=1,border=1"
  };
  g_autoptr (ScFrame) frame = engine_is_usable (engine) ? panelled_frame () : NULL;

  for (size_t i = 0; frame != NULL && i < G_N_ELEMENTS (settings); i++)
    {
      g_autoptr (ScResult) whole =
          find (frame, format ("%s,%s", (const char *) engine, settings[i]));
      uint32_t spots = 0;
      uint64_t index_sum = 0;

      for (uint32_t p = 0; p < 6; p++)
        {
          const ScRegion b = frame->geometry.detector->panels[p].blocks[SC_AS_STORED];
          g_autoptr (ScFrame) part =
              sc_frame_crop (frame, b.left, b.top, b.right - b.left, b.bottom - b.top, NULL);
          g_autoptr (ScResult) alone = find (part, format ("reference,%s", settings[i]));

          spots += alone->list.n_spots;
          for (uint32_t k = 0; k < part->width * part->height; k++)
            index_sum += sc_mask_get (alone->strong, k % part->width, k / part->width)
                             ? (b.top + k / part->width) * 520 + b.left + k % part->width
                             : 0;
        }
      g_assert_cmpuint (spots, >, 9);
      g_assert_cmpuint (whole->list.n_spots, ==, spots);
      g_assert_cmpuint (sc_result_index_sum (whole), ==, index_sum);
    }
  if (frame != NULL)
    g_assert_cmpuint (check_parity (frame, engine, "algorithm=peakfinder8,threshold=20,min_res=30"),
                      >, 20);
}

static void
test_negatives (const void *engine)
{
  g_autoptr (ScFrame) frame = engine_is_usable (engine) ? noisy_frame (700, 300, 30, 2) : NULL;

  if (frame == NULL)
    return;

  g_autoptr (ScResult) plain = find (frame, "cpu,algorithm=dispersion-extended");
  for (size_t i = 0; i < sc_frame_size (frame); i++)
    if (frame->pixels[i] != SC_MASKED && frame->pixels[i] != SC_SATURATED)
      frame->pixels[i] = 4 * frame->pixels[i] + 100;
  frame->sensor = (ScSensor){ .gain = 4, .pedestal = 100 };

  g_autoptr (ScResult) scaled =
      find (frame, format ("%s,algorithm=dispersion-extended", (const char *) engine));
  g_assert_cmpuint (plain->list.n_spots, >, 3);
  g_assert_cmpuint (sc_result_index_sum (scaled), ==, sc_result_index_sum (plain));
  g_assert_cmpfloat (scaled->list.spots[0].intensity, ==, plain->list.spots[0].intensity);
  frame->sensor.pedestal = 218;
  g_assert_cmpuint (check_parity (frame, engine, "algorithm=dispersion"), >, 1000);
  g_assert_cmpuint (check_parity (frame, engine, "algorithm=dispersion-extended,kernel_size=2"), >,
                    1000);
}

static void
test_files (void)
{
  g_autoptr (GString) smv = make_smv ("", false);
  const char *image = write_string ("panels.img", smv);
  const char *geom = write_file ("a.geom", GEOM_TEXT, strlen (GEOM_TEXT)),
             *expt = write_file ("a.expt", EXPT_TEXT, strlen (EXPT_TEXT));
  g_autoptr (ScFrame) listed = load (expt, 0);
  ScOpenOptions options = sc_open_options_default ();

  options.geometry = geom;

  g_autoptr (ScDataset) dataset =
      sc_dataset_open_all ((const char *[]){ image, NULL }, &options, NULL);
  g_autoptr (ScFrame) frame = sc_dataset_read (dataset, 0, NULL);
  g_assert_true (sc_frame_totals (frame).masked == 3 && sc_frame_totals (listed).masked == 6
                 && listed->sensor.gain == 2);
  for (int i = 0; i < 2; i++)
    g_assert_cmpfloat_with_epsilon (
        sc_geometry_resolution (&(i ? listed : frame)->geometry, 29.5, 9.5),
        0.5 / sin (atan (hypot (1.5, 0.5) / 100) / 2), 1e-6);

  g_autoptr (GString) wide = g_string_new (GEOM_TEXT);
  patch (wide, "max_fs = 49", "max_fs = 50");
  assert_contains (
      cli (2, format ("info %s --geometry %s", image, write_string ("wide.geom", wide))),
      "b/max_fs");
  patch (wide, "b/min_fs = 25\nb/max_fs = 50", "b/min_fs = 20\nb/max_fs = 49");
  assert_contains (
      cli (2, format ("info %s --geometry %s", image, write_string ("wide.geom", wide))),
      "panels a and b share");
  assert_contains (cli (0, format ("mask %s --rectangle 24,4,26,5 --format dials", expt)),
                   "panel = 1\n    rectangle = 0 2 4 6\n");
  assert_contains (
      cli (2, format ("find %s --algorithm dispersion --set 'untrusted=panel 2'", expt)),
      "the last is 1");
}

/* Whatever is under the pointer is what is painted there. */
static void
test_pictures (void)
{
  g_autoptr (ScFrame) stored = panelled_frame ();
  g_autoptr (ScFrame) frame = sc_frame_set_apart (stored, NULL);
  g_autoptr (ScPicture) picture = sc_picture_new (frame, NULL);
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_RGB24, 9, 9);
  ScLook look = sc_look_default ();

  look.auto_contrast = false;
  look.contrast = (ScContrast){ 0, 400 };
  for (int i = 0; i < 12; i++)
    {
      look.layers = i % 2 ? SC_LAYER_AS_STORED : 0;

      const ScScene scene = sc_scene_from_look (&look, picture, NULL);
      const ScRegion block = frame->geometry.detector->panels[i / 2].blocks[SC_SET_APART];
      const ScPoint bright = { block.left + 1, block.top + 41 };
      const ScViewport view = { 3,
                                sc_to_picture (sc_scene_arrangement (&scene), bright),
                                9,
                                9,
                                sc_scene_arrangement (&scene),
                                NULL };
      const uint32_t *pixels = (const uint32_t *) cairo_image_surface_get_data (surface);

      sc_scene_paint (&scene, &view, 1, surface, 0);
      for (int k = 0; k < 81; k++)
        {
          const div_t at = div (k, 9);
          const ScPoint under = sc_viewport_pixel_at (&view, (ScPoint){ at.rem, at.quot });

          g_assert_cmpint (pixels[k] == pixels[40], ==,
                           PIXEL (frame, (int) under.x, (int) under.y) == 400);
        }
    }
  cairo_surface_destroy (surface);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  add_for_engines ("/panels/each-alone", FROM_CPU, test_each_alone);
  add_for_engines ("/panels/negatives", FROM_CPU, test_negatives);
  g_test_add_func ("/panels/files", test_files);
  g_test_add_func ("/panels/pictures", test_pictures);
  return g_test_run ();
}
