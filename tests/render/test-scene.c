#include "render/scene.h"
#include "support/support.h"

#define SIZE 120

typedef struct
{
  uint32_t at[2 * SIZE][2 * SIZE];
} Screen;

static Screen *
paint (const ScScene *scene, ScViewport view, int scale)
{
  Screen *screen = g_new0 (Screen, 1);
  cairo_surface_t *surface = cairo_image_surface_create_for_data (
      (uint8_t *) screen, CAIRO_FORMAT_RGB24, 2 * SIZE, 2 * SIZE, sizeof screen->at[0]);

  sc_scene_paint (scene, &view, scale, surface, 0);
  cairo_surface_destroy (surface);
  for (int i = 0; i < 4 * SIZE * SIZE; i++)
    screen->at[i / (2 * SIZE)][i % (2 * SIZE)] &= 0xffffff;
  return screen;
}

static ScScene
scene_of (const ScPicture *picture)
{
  return (ScScene){ .picture = picture,
                    .colours = &sc_colour_maps[1],
                    .contrast = { 0, 255 },
                    .shown = SC_SHOW_BOTH,
                    .selected = { NAN, NAN } };
}

static ScFrame *
blank (uint32_t width, uint32_t height)
{
  ScFrame *frame = sc_frame_new (width, height, NULL);

  memset (frame->pixels, 0, sc_frame_size (frame) * sizeof *frame->pixels);
  return frame;
}

/* Each frame pixel has a grey of its own, so the picture says which one the pointer should name. */
static void
test_picture_and_pointer (void)
{
  static const double zooms[] = { 1, 1.5, 2, 7.3, 8, 33.333 };
  g_autoptr (ScFrame) frame = blank (15, 16);

  for (int i = 0; i < 15 * 16; i++)
    frame->pixels[i] = i;

  g_autoptr (ScPicture) picture = sc_picture_new (frame, NULL);
  const ScScene scene = scene_of (picture);
  for (size_t i = 0; i < 2 * G_N_ELEMENTS (zooms); i++)
    {
      const int scale = 1 + i % 2;
      const ScViewport view = { zooms[i / 2], { 6.5 + 0.13 * i, 7.25 }, SIZE, .height = SIZE - 1 };
      const ScViewport device = sc_viewport_scaled (&view, scale);
      g_autofree Screen *screen = paint (&scene, view, scale);

      for (int y = 0; y < device.height; y++)
        for (int x = 0; x < device.width; x++)
          {
            const ScPoint p = sc_viewport_pixel_at (&device, (ScPoint){ x, y });

            g_assert_cmphex (screen->at[y][x], ==,
                             p.x < 0 || p.y < 0 || p.x >= 15 || p.y >= 16
                                 ? SC_BACKDROP
                                 : 0x010101 * (uint32_t) (15 * p.y + p.x));
          }
    }
}

static void
test_outline_on_pixel_edges (void)
{
  g_autoptr (ScFrame) frame = blank (9, 9);

  PIXEL (frame, 4, 4) = 255;

  g_autoptr (ScPicture) picture = sc_picture_new (frame, NULL);
  g_autoptr (ScResult) result = find (frame, "cpu,snr=0");
  ScScene scene = scene_of (picture);
  scene.results[SC_SIDE_A] = result;
  scene.layers = SC_LAYER_PIXELS;
  for (int i = 0; i < 20; i++)
    {
      const ScViewport view = { 6 + 1.37 * i, { 4 + 0.05 * i, 3.9 }, SIZE, .height = SIZE };
      g_autofree Screen *screen = paint (&scene, view, 1);

      for (int x = 1; x < SIZE - 1; x++)
        {
          const bool inside = sc_viewport_pixel_at (&view, (ScPoint){ x, 0 }).x == 4;
          const bool edge = inside
                            && sc_viewport_pixel_at (&view, (ScPoint){ x - 1, 0 }).x
                                   != sc_viewport_pixel_at (&view, (ScPoint){ x + 1, 0 }).x;

          if (edge)
            g_assert_cmphex (screen->at[SIZE / 2][x], ==,
                             sc_match_colour (SC_MATCH_SAME, scene.colours));
          else if (!inside)
            g_assert_true (screen->at[SIZE / 2][x] == 0 || screen->at[SIZE / 2][x] == SC_BACKDROP);
        }
    }
}

static void
test_marks_are_centred_and_hollow (void)
{
  g_autoptr (ScFrame) frame = blank (200, 200);

  PIXEL (frame, 100, 90) = PIXEL (frame, 101, 90) = 255;

  g_autoptr (ScPicture) picture = sc_picture_new (frame, NULL);
  g_autoptr (ScResult) result = find (frame, "cpu");
  ScScene scene = scene_of (picture);
  scene.results[SC_SIDE_A] = result;
  scene.layers = SC_LAYER_AGREEING;
  for (int zoom = 1; zoom < 20; zoom += 3)
    {
      const ScViewport view = { zoom, { 100.2, 90.3 }, SIZE, .height = SIZE };
      const ScPoint expected = sc_viewport_to_view (&view, (ScPoint){ 100.5, 90 });
      g_autofree Screen *screen = paint (&scene, view, 1);
      double sums[3] = { 0 };

      for (int y = 0; y < SIZE; y++)
        for (int x = 0; x < SIZE; x++)
          {
            const int green = (screen->at[y][x] >> 8 & 0xff) - (screen->at[y][x] >> 16);

            sums[0] += green;
            sums[1] += green * (x + 0.5);
            sums[2] += green * (y + 0.5);
          }
      g_assert_cmpfloat_with_epsilon (sums[1] / sums[0], expected.x, 0.6);
      g_assert_cmpfloat_with_epsilon (sums[2] / sums[0], expected.y, 0.6);
      g_assert_cmphex (screen->at[(int) expected.y][(int) expected.x], ==, 0xffffff);
    }
}

static void
test_no_pixel_vanishes (void)
{
  ScRandom random = sc_random_new (2, 2);

  for (int trial = 0; trial < 60; trial++)
    {
      g_autoptr (ScFrame) frame =
          blank (121 + sc_random_below (&random, 900), 121 + sc_random_below (&random, 900));
      const uint32_t size = sc_frame_size (frame);
      ScViewport view = { 1, { 0, 0 }, SIZE, .height = SIZE };
      int lit = 0;

      frame->pixels[trial % 3 == 0 ? size - 1 : sc_random_below (&random, size)] = 255;
      sc_viewport_fit (&view, frame->width, frame->height);

      g_autoptr (ScPicture) picture = sc_picture_new (frame, NULL);
      const ScScene scene = scene_of (picture);
      g_autofree Screen *screen = paint (&scene, view, 1);
      for (int i = 0; i < SIZE * SIZE; i++)
        lit += screen->at[i / SIZE][i % SIZE] == 0xffffff;
      g_assert_cmpint (lit, ==, 1);
    }
}

/* On an almost empty frame and on a dense one: the background stays pale, and spots are solid. */
static void
test_auto_contrast (void)
{
  static const double means[] = { 0.002, 3, 400, 50000 };

  for (size_t i = 0; i < G_N_ELEMENTS (means); i++)
    {
      g_autoptr (ScFrame) frame = noisy_frame (400, 400, means[i], i);

      PIXEL (frame, 0, 0) = 1000000000;

      g_autoptr (ScPicture) picture = sc_picture_new (frame, NULL);
      const ScContrast contrast = sc_picture_auto_contrast (picture);
      g_assert_cmpfloat ((means[i] + 1 - contrast.low) / (contrast.high - contrast.low), <, 0.3);
      g_assert_cmpfloat (contrast.high, <, means[i] + 50 * sqrt (means[i] + 1));
    }
}

static void
test_zoom_keeps_anchor (void)
{
  ScViewport view = { 0.3, { 500, 400 }, 800, .height = 600 };
  const ScPoint before = sc_viewport_to_frame (&view, (ScPoint){ 33, 570 });

  sc_viewport_zoom_about (&view, 17, (ScPoint){ 33, 570 });
  g_assert_cmpfloat_with_epsilon (sc_viewport_to_view (&view, before).x, 33, 1e-9);
  g_assert_cmpfloat_with_epsilon (sc_viewport_to_view (&view, before).y, 570, 1e-9);
}

/* Shaped, the Arabic letters lam and alef are the one glyph that U+FEFB also names. */
static void
test_text_is_shaped (void)
{
  const char *texts[] = { "\u0644\u0627", "\ufefb", "  " };
  uint8_t pixels[3][4 * 60 * 30] = { 0 };

  for (int i = 0; i < 3; i++)
    {
      cairo_surface_t *surface =
          cairo_image_surface_create_for_data (pixels[i], CAIRO_FORMAT_RGB24, 60, 30, 4 * 60);
      cairo_t *cr = cairo_create (surface);

      sc_draw_caption (cr, texts[i], (ScPoint){ 0, 0 });
      cairo_destroy (cr);
      cairo_surface_destroy (surface);
    }
  g_assert_true (memcmp (pixels[0], pixels[1], sizeof *pixels) == 0);
  g_assert_true (memcmp (pixels[0], pixels[2], sizeof *pixels) != 0);
}

static void
test_cached_image (void)
{
  g_autoptr (ScFrame) frame = noisy_frame (90, 70, 100, 1);
  g_autoptr (ScPicture) picture = sc_picture_new (frame, NULL);
  ScImageCache *cache = sc_image_cache_new ();
  ScScene scene = scene_of (picture);
  ScViewport view = { .zoom = 2, .centre = { 40, 30 }, .width = SIZE, .height = SIZE };

  for (int turn = 0; turn < 12; turn++)
    {
      scene.contrast.high -= 50 * (turn == 3);
      view.centre.x += turn == 6;
      scene.colours += turn == 9;
      scene.cache = NULL;

      g_autofree Screen *plain = paint (&scene, view, 1);
      scene.cache = cache;
      g_autofree Screen *cached = paint (&scene, view, 1);

      g_assert_cmpmem (plain, sizeof *plain, cached, sizeof *cached);
      g_assert_cmphex (cached->at[60][60], !=, 0);
    }
  sc_image_cache_free (cache);
}

static void
test_sample_is_sorted (void)
{
  const int32_t values[] = { 1024, 0, -3, 1023, SC_MASKED, 7, 0, 5000 };
  const double sorted[] = { -3, 0, 0, 7, 1023, 1024, 5000 };
  g_autoptr (ScFrame) frame = blank (G_N_ELEMENTS (values), 1);

  memcpy (frame->pixels, values, sizeof values);

  g_autoptr (ScPicture) picture = sc_picture_new (frame, NULL);
  g_assert_cmpmem (picture->sample, picture->n_sample * sizeof (double), sorted, sizeof sorted);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/scene/picture-and-pointer", test_picture_and_pointer);
  g_test_add_func ("/scene/outline-on-pixel-edges", test_outline_on_pixel_edges);
  g_test_add_func ("/scene/marks-are-centred-and-hollow", test_marks_are_centred_and_hollow);
  g_test_add_func ("/scene/no-pixel-vanishes", test_no_pixel_vanishes);
  g_test_add_func ("/scene/auto-contrast", test_auto_contrast);
  g_test_add_func ("/scene/cached-image", test_cached_image);
  g_test_add_func ("/scene/sample-is-sorted", test_sample_is_sorted);
  g_test_add_func ("/scene/zoom-keeps-anchor", test_zoom_keeps_anchor);
  g_test_add_func ("/scene/text-is-shaped", test_text_is_shaped);
  return g_test_run ();
}
