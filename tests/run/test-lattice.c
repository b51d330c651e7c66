/* Indexing, judging by a lattice, and the tuner. */
#include "algorithms/lattice/cell.h"
#include "compare/weighing.h"
#include "support/files.h"

#define SIDE_PX 2000
#define DISTANCE_PX 1500.0

static double
between (ScRandom *random, double low, double high)
{
  return low + (high - low) * sc_random_uniform (random);
}

static ScMatrix
random_crystal (ScRandom *random)
{
  const ScVector axis = { between (random, -1, 1), between (random, -1, 1),
                          between (random, -1, 1) };
  const double angle = between (random, 0, 3);
  ScMatrix basis;

  g_assert_true (sc_cell_parse (format ("%.1f,%.1f,%.1f,%.0f,%.0f,%.0f", between (random, 40, 60),
                                        between (random, 65, 80), between (random, 90, 130),
                                        between (random, 85, 100), between (random, 85, 100),
                                        between (random, 85, 100)),
                                &basis, NULL));
  for (int i = 0; i < 3; i++)
    {
      const ScVector v =
          sc_vector_rotate ((ScVector){ basis.m[i][0], basis.m[i][1], basis.m[i][2] }, axis, angle);

      memcpy (basis.m[i], &v, sizeof v);
    }
  return basis;
}

static void
add_spot (GArray *spots, ScRandom *random, double x, double y)
{
  if (x >= 0 && y >= 0 && x < SIDE_PX && y < SIDE_PX)
    g_array_append_vals (
        spots, &(ScSpot){ .x = x, .y = y, .intensity = between (random, 1, 100), .d_a = 2 }, 1);
}

/* The lattice points near the Ewald sphere at 1 Å, with the beam 3 px from where the header has it.
 */
static void
add_crystal (GArray *spots, ScRandom *random, ScMatrix basis)
{
  const ScMatrix star = sc_inverse (basis);

  for (int i = 0; i < 61 * 81 * 131; i++)
    {
      const int h[] = { i % 61 - 30, i / 61 % 81 - 40, i / 61 / 81 - 65 };
      const double at[] = { h[0], h[1], h[2] };
      const double s[] = { sc_dot3 (star.m[0], at), sc_dot3 (star.m[1], at),
                           sc_dot3 (star.m[2], at) + 1 };

      if (fabs (sc_length3 (s) - 1) < 4e-4 && s[2] > 0.9 && sc_dot3 (at, at) > 0)
        add_spot (spots, random,
                  SIDE_PX / 2.0 + 2.5 + DISTANCE_PX * s[0] / s[2] + between (random, -0.5, 0.5),
                  SIDE_PX / 2.0 - 0.5 + DISTANCE_PX * s[1] / s[2] + between (random, -0.5, 0.5));
    }
}

/* Anywhere, or on so many rings. */
static void
add_noise (GArray *spots, ScRandom *random, int count, uint32_t rings)
{
  for (int i = 0; i < count; i++)
    {
      const double radius = rings > 0 ? 400 * sqrt (1 + sc_random_below (random, rings))
                                      : 1000 * sqrt (between (random, 0, 1));
      const double angle = between (random, 0, SC_TAU);

      add_spot (spots, random, SIDE_PX / 2.0 + radius * cos (angle),
                SIDE_PX / 2.0 + radius * sin (angle));
    }
}

static ScIndexing
index_spots (GArray *spots, const char *engine, ScIndexOptions options, ScPoint *beam)
{
  g_autoptr (ScFrame) frame = sc_frame_new_without_pixels (SIDE_PX, SIDE_PX);
  g_autoptr (ScRunner) runner = sc_runner_new (SC_ALL_THREADS);
  const ScResult result = { frame, side_of (engine),
                            .list = { .spots = (ScSpot *) spots->data, .n_spots = spots->len } };
  ScIndexing indexing;

  frame->geometry.wavelength_a = 1;
  frame->geometry.pixel_x_mm = frame->geometry.pixel_y_mm = 0.1;
  frame->geometry.distance_mm = DISTANCE_PX / 10;
  frame->geometry.beam_x_px = frame->geometry.beam_y_px = SIDE_PX / 2.0;
  g_assert_true (sc_runner_use (runner, &result.side, NULL)
                 && sc_index (runner, &result, options, &indexing, NULL));
  if (beam != NULL)
    g_assert_true (sc_lattice_beam (&indexing.crystals[0].lattice, frame, beam));
  g_array_set_size (spots, 0);
  return indexing;
}

static void
test_generated (const void *engine)
{
  g_autoptr (GArray) spots = g_array_new (FALSE, FALSE, sizeof (ScSpot));

  for (uint32_t seed = 0; engine_is_usable (engine) && seed < 4; seed++)
    {
      ScRandom random = sc_random_new (seed, 1);
      const ScMatrix basis = random_crystal (&random);
      ScPoint beam;

      add_crystal (spots, &random, basis);

      const uint32_t real = spots->len;

      add_noise (spots, &random, (int) real / 3, 0);

      const ScIndexing found =
          index_spots (spots, engine, (ScIndexOptions){ basis, seed == 0, 0 }, &beam);

      g_assert_cmpuint (found.n_crystals, ==, 1);
      g_assert_cmpuint (sc_cell_multiple (found.crystals[0].lattice.basis, basis), ==, 1);
      g_assert_cmpfloat_with_epsilon (found.crystals[0].count.real, real, 0.03 * real + 3);
      g_assert_cmpfloat (hypot (beam.x - SIDE_PX / 2.0 - 3, beam.y - SIDE_PX / 2.0), <, 1);
    }
}

static void
test_two_crystals (void)
{
  g_autoptr (GArray) spots = g_array_new (FALSE, FALSE, sizeof (ScSpot));
  ScRandom random = sc_random_new (7, 1);

  add_crystal (spots, &random, random_crystal (&random));
  add_crystal (spots, &random, random_crystal (&random));
  g_assert_cmpuint (
      index_spots (spots, "cpu", (ScIndexOptions){ .more_crystals = 3 }, NULL).n_crystals, ==, 2);
}

static void
test_no_false_lattice (void)
{
  g_autoptr (GArray) spots = g_array_new (FALSE, FALSE, sizeof (ScSpot));

  for (uint32_t seed = 0; seed < 48; seed++)
    {
      ScRandom random = sc_random_new (seed, 2);

      add_noise (spots, &random, 10 << seed % 8, seed % 3 == 0 ? 5 : 0);
      for (guint i = 0; seed % 12 == 7 && i < spots->len; i++)
        g_array_index (spots, ScSpot, i).y =
            seed == 7 ? 300 : (g_array_index (spots, ScSpot, i).x = 999.5);

      const ScIndexing found = index_spots (
          spots, "cpu", (ScIndexOptions){ random_crystal (&random), seed % 5 == 0, 3 }, NULL);

      g_assert_cmpuint (found.n_crystals, ==, 0);
      g_assert_nonnull (found.reason);
    }
}

static void
test_cells (void)
{
  const struct
  {
    const char *text;
    double volume;
  } cells[] = { { "10,20,30,90,90,90", 6000 },
                { "10 20 30 90 90 90 c", 3000 },
                { "10, 20, 30, 90, 90, 90, F", 1500 },
                { "10,10,30,90,90,120,R", 866.03 } };
  ScMatrix basis;

  for (size_t i = 0; i < G_N_ELEMENTS (cells); i++)
    {
      g_assert_true (sc_cell_parse (cells[i].text, &basis, NULL));
      g_assert_cmpfloat_with_epsilon (sc_determinant (basis), cells[i].volume, 0.01);
    }
  assert_contains (cli (2, "index demo:short --cell 1,2,3"), "not a cell");
  assert_contains (cli (2, "index demo:short --cell 9,9,9,10,10,170"), "no cell has");
  assert_contains (cli (2, "index demo:short --cell 9,9,9,90,90,90,Q"), "centring Q");
}

static void
test_real_frames (const void *engine)
{
  JsonObject *frames = engine_is_usable (engine)
                           ? sc_json_object (shared_json ("lattice", "expected.json"), "frames")
                           : NULL;
  g_autoptr (GList) names = frames != NULL ? json_object_get_members (frames) : NULL;

  for (const GList *name = names; name != NULL; name = name->next)
    {
      JsonObject *entry = sc_json_object (frames, name->data);
      JsonObject *geometry = sc_json_object (entry, "geometry");
      const char *note = sc_json_text (entry, "note");
      const char *path =
          g_str_has_prefix (name->data, "demo:") ? name->data : data_file (name->data);
      const char *given =
          note == NULL || (strstr (note, "no geometry") == NULL && strstr (note, "Powder") == NULL)
              ? ""
              : format (
                  "--wavelength %g --distance %g --pixel-size %g --beam-x %g --beam-y %g",
                  sc_json_member (geometry, "wavelength_a"),
                  sc_json_member (geometry, "distance_mm"), sc_json_member (geometry, "pixel_mm"),
                  sc_json_member (geometry, "beam_x_px"), sc_json_member (geometry, "beam_y_px"));

      if (!g_file_test (path, G_FILE_TEST_EXISTS) && path != name->data)
        continue;

      JsonObject *expected = sc_json_object (sc_json_object (entry, "prototype"), "without_cell");
      JsonObject *found = cli_json (
          0, format ("index %s %s --algorithm dispersion-extended --lattices 1 --engine %s", path,
                     given, (char *) engine));
      const double on = sc_json_member (expected, "on_lattice");

      g_assert_true (json_object_get_boolean_member (found, "indexed")
                     == json_object_get_boolean_member (expected, "indexed"));
      if (isnan (on))
        continue;
      g_assert_cmpfloat_with_epsilon (sc_json_member (found, "on_lattice"), on, MAX (0.03 * on, 3));
      g_assert_cmpfloat_with_epsilon (
          sc_json_member (found, "volume_a3") / sc_json_member (expected, "volume_a3"), 1, 0.015);
    }
}

static void
test_commands (void)
{
  JsonObject *json =
      cli_json (0, "index demo:crystal --algorithm dispersion-extended --cell 79,79,38,90,90,90");

  g_assert_cmpfloat_with_epsilon (sc_json_member (json, "volume_a3"), 58 * 58 * 150, 2000);
  g_assert_true (json_object_get_boolean_member (json, "other_cell"));
  assert_contains (sc_json_text (cli_json (0, "index demo:tall"), "reason"), "geometry");
  assert_contains (cli (2, "tune demo:powder --frames 1"), "no lattice");

  json = cli_json (
      1, "compare demo:crystal --lattice --a cpu,snr=2,count_threshold=0 --b cpu --no-diagnosis");
  g_assert_cmpstr (sc_json_text (json, "better"), ==, "b");
  g_assert_cmpfloat (sc_json_member (sc_json_object (json, "a"), "real"), >, 800);
  g_assert_null (sc_json_text (cli_json (0, "compare demo:crystal --lattice --b cpu"), "better"));

  cli (0, format ("scan demo:crystal --frames 1:2 --lattice -o %s", scratch ("scan.h5")));
  json = cli_json (0, format ("merge %s", scratch ("scan.h5")));
  g_assert_cmpfloat (sc_json_member (json, "indexed"), ==, 2);
  g_assert_cmpfloat_with_epsilon (
      sc_json_member (sc_json_element (sc_json_array (json, "frames"), 1), "cell_c"), 150, 1);
  assert_contains (cli (2, format ("scan demo:crystal --frames 1:2 -o %s", scratch ("scan.h5"))),
                   "other sides or settings");
}

static void
test_tuner (void)
{
  JsonObject *json = cli_json (
      0, format ("tune demo:crystal --frames 1 --algorithm dispersion --set sigma_strong=9 -o %s",
                 scratch ("best.phil")));
  JsonObject *best = sc_json_object (json, "best"), *check = sc_json_object (json, "check");

  g_assert_cmpfloat (sc_json_member (best, "real"), >,
                     1.15 * sc_json_member (sc_json_object (json, "baseline"), "real"));
  g_assert_cmpstr (sc_json_text (check, "method"), ==, "other-frames");
  g_assert_cmpfloat (sc_json_member (sc_json_object (check, "best"), "real"), >,
                     1.15 * sc_json_member (sc_json_object (check, "baseline"), "real"));
  g_assert_cmpfloat (sc_json_member (cli_json (0, format ("stats demo:crystal --settings %s",
                                                          scratch ("best.phil"))),
                                     "spots"),
                     ==, sc_json_member (best, "spots"));
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  add_for_engines ("/lattice/generated", FROM_REFERENCE, test_generated);
  add_for_engines ("/lattice/real-frames", FROM_REFERENCE, test_real_frames);
  g_test_add_func ("/lattice/two-crystals", test_two_crystals);
  g_test_add_func ("/lattice/no-false-lattice", test_no_false_lattice);
  g_test_add_func ("/lattice/cells", test_cells);
  g_test_add_func ("/lattice/commands", test_commands);
  g_test_add_func ("/lattice/tuner", test_tuner);
  return g_test_run ();
}
