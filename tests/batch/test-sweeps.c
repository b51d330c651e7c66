/* Spots joined across frames. */
#include "batch/series.h"
#include "support/files.h"

#define WIDTH 90
#define HEIGHT 40
#define FRAMES 12
#define SIDE                                                                                       \
  "algorithm=dispersion,sigma_background=0,sigma_strong=0.6,min_spot_size=4,max_spot_size=40,max_" \
  "separation=100"

static uint32_t
flood (bool *strong, int x, int y, int z)
{
  bool *here = &strong[(z * HEIGHT + y) * WIDTH + x];

  if (x < 0 || y < 0 || z < 0 || x >= WIDTH || y >= HEIGHT || z >= FRAMES || !*here)
    return 0;
  *here = false;
  return 1 + flood (strong, x - 1, y, z) + flood (strong, x + 1, y, z) + flood (strong, x, y - 1, z)
         + flood (strong, x, y + 1, z) + flood (strong, x, y, z - 1) + flood (strong, x, y, z + 1);
}

/* From image 7 on, with the given angle from one to the next. */
static const char *
write_sweep (double step, bool *strong)
{
  for (int z = 0; z < FRAMES; z++)
    {
      g_autoptr (ScFrame) frame = noisy_frame (WIDTH, HEIGHT, 5, z);
      g_autoptr (ScResult) result = find (frame, "reference," SIDE);

      write_cbf (format ("sweep_%03d.cbf", z + 7), frame,
                 format (PILATUS_HEADER "# Start_angle %g deg.\n# Angle_increment 0.5 deg.\n",
                         fmod (358 + z * step, 360)));
      for (int i = 0; strong != NULL && i < WIDTH * HEIGHT; i++)
        strong[z * WIDTH * HEIGHT + i] = sc_mask_get (result->strong, i % WIDTH, i / WIDTH);
    }
  return scratch ("sweep_###.cbf");
}

static void
test_against_flood (const void *engine)
{
  static bool strong[FRAMES * WIDTH * HEIGHT];
  g_autoptr (ScDataset) dataset =
      engine_is_usable (engine) ? sc_dataset_open (write_sweep (0.5, strong), NULL) : NULL;
  uint32_t kept = 0, large = 0;

  if (dataset == NULL)
    return;

  g_autoptr (ScReflections) table = sc_find_in_series (
      &(ScSeriesRun){ dataset, .side = side_of (format ("%s," SIDE, (const char *) engine)),
                      .end = FRAMES, .threads = 3 },
      NULL);
  for (int i = 0; i < FRAMES * WIDTH * HEIGHT; i++)
    {
      const uint32_t pixels = flood (strong, i % WIDTH, i / WIDTH % HEIGHT, i / WIDTH / HEIGHT);

      large += pixels > 40;
      if (pixels < 4 || pixels > 40)
        continue;
      g_assert_cmpuint (sc_reflection_at (table, kept)->spot.pixels, ==, pixels);
      g_assert_cmpint (sc_reflection_at (table, kept++)->first_layer, ==, 6 + i / WIDTH / HEIGHT);
    }
  g_assert_true (kept > 100 && large > 0 && table->sweeps == 1);
  g_assert_true (table->rows->len == kept && table->too_large == large);
}

static void
test_command_line (void)
{
  const char *sweep = format ("'%s' --engine cpu," SIDE, write_sweep (0.5, NULL));
  const char *sides = format ("'%s' --a cpu," SIDE, scratch ("sweep_###.cbf"));
  static const char *const names[] = { "all.refl", "SPOT.XDS", "all.csv", "all.json" };

  for (size_t i = 0; i < G_N_ELEMENTS (names); i++)
    {
      assert_contains (cli (0, format ("find %s --frames all -o %s", sweep, scratch (names[i]))),
                       "in a sweep of 12 frames");
      assert_contains (
          cli (0, format ("compare %s --b file:%s --frames all", sides, scratch (names[i]))),
          "The sides agree");
      assert_contains (cli (0, format ("scan %s --b file:%s", sides, scratch (names[i]))),
                       "A and B agree");
    }
  cli (1,
       format ("compare %s,min_spot_size=5 --b file:%s --frames all", sides, scratch (names[0])));
  g_assert_cmpfloat (
      sc_json_member (
          cli_json (0, format ("find %s,'scan_range=8 9; 12 14' --frames all --json", sweep)),
          "sweeps"),
      ==, 2);

  /* A repeated angle makes stills. */
  write_sweep (0, NULL);
  g_assert_cmpfloat (
      sc_json_member (cli_json (0, format ("find %s --frames 2:6 --json", sweep)), "sweeps"), ==,
      5);
  cli (0, format ("find %s --frames all -o %s", sweep, scratch ("stills.cxi")));
  assert_contains (cli (0, format ("scan %s --b file:%s", sides, scratch ("stills.cxi"))),
                   "A and B agree");
  write_file ("sweep_012.cbf", "", 0);
  assert_contains (cli (2, format ("find %s --frames all", sweep)), "sweep_012.cbf");
}

static void
test_phil (void)
{
  const char text[] = "spotfinder { scan_range = 1,5\nregion_of_interest = 0 60 0 60\nfilter "
                      "{\nborder = 2\nresolution_range = 3 4\n"
                      "untrusted { circle = 9 9 3\npanel = 0 }\nuntrusted { panel = 1 "
                      "}\ndisable_parallax_correction = True } }\n";
  const char *first = cli (0, format ("settings --settings %s --format phil",
                                      write_file ("a.phil", text, strlen (text))));

  assert_contains (first, "panel = 0\n  circle = 9 9 3\n}\n");
  assert_contains (first, "{\n  panel = 1\n}\n");
  assert_contains (first, "disable_parallax_correction = True");
  g_assert_cmpstr (cli (0, format ("settings --settings %s --format phil",
                                   write_file ("b.phil", first, strlen (first)))),
                   ==, first);
  cli (0, format ("settings --settings %s --set 'untrusted=pixel 1 2' -o %s", scratch ("b.phil"),
                  scratch ("a.phil")));
  assert_contains (cli (0, format ("settings --settings %s", scratch ("a.phil"))),
                   "\"panel 0 pixel 1 2\"");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  add_for_engines ("/sweeps/against-flood", FROM_CPU, test_against_flood);
  g_test_add_func ("/sweeps/command-line", test_command_line);
  g_test_add_func ("/sweeps/phil", test_phil);
  return g_test_run ();
}
