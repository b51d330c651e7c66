/* Workspaces, and pictures of them. */
#include "exchange/workspace.h"
#include "render/rings.h"
#include "support/image-files.h"

#include <glib/gstdio.h>

static const char *
sample (void)
{
  return g_test_get_filename (G_TEST_DIST, "samples", "workspace-v1.json", NULL);
}

static void
test_released_sample (void)
{
  g_autoptr (ScWorkspace) workspace = sc_workspace_load (sample (), NULL);
  const ScLook *look = &workspace->look;

  g_assert_cmpuint (workspace->index, ==, 6);
  g_assert_true (workspace->preparation.combine == SC_COMBINE_MAX
                 && workspace->preparation.frames == 2);
  g_assert_cmpfloat (workspace->options.distance_mm, ==, 210.5);
  g_assert_cmpfloat (sc_settings_get (&workspace->sides[SC_SIDE_B].settings, "waves"), ==, 16);
  g_assert_true (look->mode == SC_MODE_SPLIT && !look->auto_contrast && look->contrast.high == 40
                 && !(look->layers & SC_LAYER_WAVES));
  g_assert_true (look->rings.count == 2 && look->probe.kind == SC_PROBE_LINE
                 && look->probe.width == 5);
  g_assert_true (workspace->zoom == 2.5 && workspace->scan_look.grid_snakes
                 && workspace->scan_look.hit_spots == 25);
  g_assert_cmpfloat (sc_shapes_get (workspace->preparation.shapes, 0).numbers[2], ==, 40);
  g_assert_true (sc_workspace_save (workspace, scratch ("again.json"), NULL));

  g_autoptr (ScWorkspace) again = sc_workspace_load (scratch ("again.json"), NULL);

  g_assert_true (sc_workspace_save (again, scratch ("thrice.json"), NULL));
  g_assert_cmpstr (read_text (scratch ("thrice.json")), ==, read_text (scratch ("again.json")));
  assert_contains (read_text (scratch ("again.json")), "\"line\": [650, 700, 760, 820]");
}

static void
test_moves_with_its_data (void)
{
  g_autoptr (ScWorkspace) workspace = sc_workspace_new ();

  g_mkdir_with_parents (scratch ("visit/raw"), 0700);
  g_mkdir_with_parents (scratch ("visit/notes"), 0700);
  workspace->paths =
      g_strdupv ((char *[]){ (char *) write_spotted_series ("visit/raw/x", 5), NULL });
  workspace->index = 3;
  workspace->sides[SC_SIDE_A] = side_of ("cpu");
  workspace->sides[SC_SIDE_B] = side_of (format ("file:%s", scratch ("visit/notes/b\\,1.csv")));
  cli (0, format ("find %s --frame 4 -o %s", workspace->paths[0], scratch ("visit/notes/b,1.csv")));
  g_assert_true (sc_poni_load (write_file ("visit/a.poni", PONI_TEXT, strlen (PONI_TEXT)),
                               &workspace->options.poni, NULL));
  g_assert_true (sc_workspace_save (workspace, scratch ("visit/notes/w.json"), NULL));
  g_assert_null (strstr (read_text (scratch ("visit/notes/w.json")), scratch ("")));
  g_assert_cmpint (g_rename (scratch ("visit"), scratch ("moved")), ==, 0);
  g_assert_true (json_object_get_boolean_member (
      cli_json (0, format ("render %s -o %s --json", scratch ("moved/notes/w.json"),
                           scratch ("moved.png"))),
      "agree"));
}

static void
test_bad_values (void)
{
  static const char *const cases[][3] = {
    { "\"version\": 1", "\"version\": 9", "newer" },
    { "\"demo:crystal\"", "3", "“files”" },
    { "\"frame\": 7", "\"frame\": 0", "“frame”" },
    { "210.5", "-1", "“distance”" },
    { "snr=5", "snr=x", "snr" },
    { "\"heat\"", "\"hot\"", "colour map" },
    { "[1, 40]", "[40, 1]", "“contrast”" },
    { "2.5,", "0,", "“zoom”" },
    { "[8, 3.5]", "[8, 0]", "“rings”" },
    { "\"waves\": false", "\"waves\": 0", "“waves”" },
    { "\"emulated,", "\"plugin:x.so,", "never starts a plugin" },
  };

  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GString) text = read_string (sample ());

      patch (text, cases[i][0], cases[i][1]);

      const char *message =
          cli (2, format ("render %s -o %s", write_string ("bad.json", text), scratch ("bad.png")));

      assert_contains (message, "bad.json");
      assert_contains (message, cases[i][2]);
    }
}

static uint32_t
count_in_png (const char *path, uint32_t colour, int top, int bottom)
{
  cairo_surface_t *png = cairo_image_surface_create_from_png (path);
  const int width = cairo_image_surface_get_width (png);
  const uint32_t *pixels = (const uint32_t *) cairo_image_surface_get_data (png);
  uint32_t count = 0;

  for (int i = top * width; i < MIN (bottom, cairo_image_surface_get_height (png)) * width; i++)
    count += (pixels[i] & 0xffffff) == colour;
  cairo_surface_destroy (png);
  return count;
}

static void
test_pictures (void)
{
  const uint32_t only_a = sc_match_colour (SC_MATCH_ONLY_A, sc_colour_maps);
  const char *differing =
      "render demo:three --a cpu,snr=3 --b emulated,snr=50 --set min_pixels=1 --size 400x400";
  g_autoptr (ScFrame) frame = frame_with_spots (3);
  const char *hostile = write_cbf ("<script>&a.cbf", frame, "");

  g_unsetenv ("DISPLAY");
  cli (0, format ("%s -o %s", differing, scratch ("a.png")));
  g_assert_cmpuint (count_in_png (scratch ("a.png"), only_a, 71, 471), >, 50);
  g_assert_cmpuint (count_in_png (scratch ("a.png"), only_a, 471, 999), >, 10);
  cli (0, format ("%s --hide differences,pixels -o %s", differing, scratch ("b.png")));
  g_assert_cmpuint (count_in_png (scratch ("b.png"), only_a, 71, 471), ==, 0);
  cli (0, format ("render '%s' --b emulated -o %s", hostile, scratch ("a.svg")));
  assert_contains (read_text (scratch ("a.svg")), "</svg>");
  g_assert_null (strstr (read_text (scratch ("a.svg")), "<script"));
  cli (0, format ("render %s --set snr=4 --image snr -o %s", sample (), scratch ("a.pdf")));
  g_assert_true (g_str_has_prefix (read_text (scratch ("a.pdf")), "%PDF"));
  assert_contains (cli (2, format ("render demo:three -o %s", scratch ("a.jpg"))), "png, svg, pdf");
  assert_contains (cli (2, format ("render demo:three --format png -o '%s'", hostile)),
                   "never written over");
  assert_contains (cli (2, format ("render demo:three --size 9x9 -o %s", scratch ("c.png"))),
                   "--size");
}

/* Every screen pixel that a ring darkens reads out as that ring's resolution, also on a tilted
 * detector. */
static void
test_rings_match_read_out (void)
{
  g_autoptr (ScFrame) frame = flat_frame (300, 300, 0);
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_RGB24, 40, 40);
  ScLook look = sc_look_default ();
  ScSurface flat;
  ScViewport view = { .zoom = 20, .width = 40, .height = 40 };
  int drawn = 0;

  frame->geometry = (ScGeometry){ 1,   50,          0.1,         0.1,         150,
                                  150, { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 }, .unmodelled = NULL };
  sc_geometry_swing (&frame->geometry, frame->geometry.fast, 0.1);
  sc_geometry_surface (&frame->geometry, &flat);
  sc_surface_ring_point (&flat, 1 / 64.0, 2.2, &view.centre.x, &view.centre.y);
  look.rings = (ScRings){ 1, { 8 } };

  g_autoptr (ScPicture) picture = sc_picture_new (frame, NULL);
  const ScScene scene = sc_scene_from_look (&look, picture, NULL);

  sc_scene_paint (&scene, &view, 1, surface, 0);
  for (int i = 0; i < 1600; i++)
    if ((((const uint32_t *) cairo_image_surface_get_data (surface))[i] & 0xff) < 220)
      {
        const int row = i / 40;
        const ScPoint at = sc_viewport_to_frame (&view, (ScPoint){ i % 40 + 0.5, row + 0.5 });

        g_assert_cmpfloat_with_epsilon (sc_geometry_resolution (scene.geometry, at.x, at.y), 8,
                                        0.01);
        drawn++;
      }
  g_assert_cmpint (drawn, >, 30);
  cairo_surface_destroy (surface);
}

static void
test_zoom_alone (void)
{
  static const char text[] = "{\"format\": \"spotcheck-workspace\", \"version\": 1, \"files\": "
                             "[\"demo:three\"], \"view\": {\"zoom\": 2.5}}";

  cli (0, format ("render %s --size 300x200 -o %s", write_file ("zoom.json", text, strlen (text)),
                  scratch ("stored.png")));

  g_autoptr (ScWorkspace) workspace = sc_workspace_load (scratch ("zoom.json"), NULL);

  g_assert_true (workspace->zoom == 2.5 && isnan (workspace->centre.x));
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/workspace/released-sample", test_released_sample);
  g_test_add_func ("/workspace/moves-with-its-data", test_moves_with_its_data);
  g_test_add_func ("/workspace/bad-values", test_bad_values);
  g_test_add_func ("/pictures/formats", test_pictures);
  g_test_add_func ("/pictures/rings-match-read-out", test_rings_match_read_out);
  g_test_add_func ("/workspace/zoom-alone", test_zoom_alone);
  return g_test_run ();
}
