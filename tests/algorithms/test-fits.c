#include "run/track/fitting.h"
#include "support/files.h"

/* A tolerance of 0 skips that comparison. Parameters are relative, or @in_sigmas. */
static void
check_part (JsonObject *found, JsonObject *right, const char *key, double par_tolerance,
            bool in_sigmas, double cov_tolerance, double chi2_tolerance)
{
  JsonObject *a = sc_json_object (found, key);
  JsonObject *b = sc_json_object (right, key);
  double par[2][3];
  double cov[2][9];
  const size_t n = json_numbers (a, "par", par[0]);

  json_numbers (a, "cov", cov[0]);
  json_numbers (b, "cov", cov[1]);
  for (size_t i = 0; par_tolerance > 0 && i < json_numbers (b, "par", par[1]); i++)
    g_assert_cmpfloat (fabs (par[0][i] - par[1][i]), <=,
                       par_tolerance * (in_sigmas ? sqrt (cov[1][i * (n + 1)]) : fabs (par[1][i])));
  for (size_t i = 0; cov_tolerance > 0 && i < n * n; i++)
    g_assert_cmpfloat (fabs (cov[0][i] - cov[1][i]), <=,
                       cov_tolerance * sqrt (cov[1][i / n * (n + 1)] * cov[1][i % n * (n + 1)]));
  if (chi2_tolerance > 0)
    g_assert_cmpfloat (fabs (sc_json_member (a, "chi2") - sc_json_member (b, "chi2")), <=,
                       chi2_tolerance * fmax (1, sc_json_member (b, "chi2")));
}

static void
check_start (JsonObject *found, JsonObject *right)
{
  double fast[2][4];

  json_numbers (found, "fast", fast[0]);
  for (size_t i = 0; i < json_numbers (right, "fast", fast[1]); i++)
    g_assert_cmpfloat_with_epsilon (fast[0][i] / fast[1][i], 1, 1e-6);
  g_assert_cmpfloat (sc_json_member (found, "charge"), ==, sc_json_member (right, "charge"));
}

static void
test_as_cms (const void *engine)
{
  JsonObject *root = engine_is_usable (engine) ? shared_json ("tracks", "fits.json") : NULL;
  guint i = 0;

  if (root == NULL)
    return;

  const char *command = format ("fit %s --engine %s --json --method",
                                shared_file ("tracks", "fits.json"), (const char *) engine);
  JsonArray *riemanns = sc_json_array (cli_json (0, format ("%s riemann", command)), "tracks");
  JsonArray *brokens = sc_json_array (cli_json (0, format ("%s broken-line", command)), "tracks");

  FOR_EACH_OBJECT (track, root, "tracks")
    {
      JsonObject *riemann = json_array_get_object_element (riemanns, i);
      JsonObject *broken = json_array_get_object_element (brokens, i++);

      g_test_message ("%s", sc_json_text (track, "name"));
      check_start (riemann, sc_json_object (track, "riemann"));
      check_start (broken, sc_json_object (track, "broken_line"));
      check_part (broken, sc_json_object (track, "broken_line"), "circle", 1e-6, false, 1e-6, 1e-6);
      check_part (broken, sc_json_object (track, "broken_line"), "line", 1e-6, false, 1e-6, 1e-6);
      check_part (broken, sc_json_object (track, "broken_line"), "perigee", 1e-6, false, 1e-6, 0);
      check_part (riemann, sc_json_object (track, "riemann"), "circle", 1e-6, false, 0, 1e-6);
      check_part (riemann, sc_json_object (track, "riemann"), "perigee", 1e-6, false, 0, 0);
      check_part (riemann, sc_json_object (track, "riemann"), "line", 0.01, true, 0.01, 0.05);
      check_part (riemann, sc_json_object (track, "riemann_spec"), "circle", 0, false, 1e-6, 0);
      check_part (riemann, sc_json_object (track, "riemann_spec"), "line", 1e-6, false, 1e-6, 1e-6);
      check_part (riemann, sc_json_object (track, "riemann_spec"), "perigee", 0, false, 0.05, 0);
    }
  g_assert_cmpuint (i, ==, 16);
}

/* Of 2 GeV, leaving (0, 0, 1.5) at φ = 0.7 and turning clockwise. */
static ScTrack
helix (uint32_t hits, double cot)
{
  ScTrack track = { .field = 0.01, .n_hits = hits };

  for (uint32_t i = 0; i < hits; i++)
    {
      const double r = 3 + 4.0 * i;
      const double turn = asin (r / 400);

      track.hits[i] = (ScHit){ r * cos (0.7 - turn), r * sin (0.7 - turn), 1.5 + 400 * turn * cot,
                               .xx = 4e-6,           .yy = 4e-6,           .zz = 9e-6 };
    }
  return track;
}

/* More than a warp of tracks, of mixed lengths, of which every fifth is degenerate. */
static void
test_known_and_degenerate (const void *engine)
{
  const ScSide side = side_of (engine);
  g_autoptr (GArray) tracks = g_array_new (FALSE, FALSE, sizeof (ScTrack));
  g_autoptr (ScRunner) runner = sc_runner_new (0);

  for (uint32_t i = 0; i < 301; i++)
    {
      ScTrack track = helix (3 + i % 3, (i % 7 - 3.0) / 2);

      for (uint32_t h = 0; i % 20 == 0 && h < track.n_hits; h++)
        track.hits[h].y = 0.3 * track.hits[h].x;
      if (i % 20 == 5)
        track.hits[1] = track.hits[0];
      track.hits[2].z = i % 20 == 10 ? NAN : track.hits[2].z;
      track.hits[0].xx = i % 20 == 15 ? INFINITY : track.hits[0].xx;
      g_array_append_val (tracks, track);
    }
  for (ScFitMethod method = 0; engine_is_usable (engine) && method < 2; method++)
    {
      g_auto (ScFits) fits = { 0 };

      g_assert_true (sc_fit_tracks (runner, &side, tracks, method, &fits, NULL));
      for (uint32_t i = 0; i < tracks->len; i++)
        {
          const double right[] = { 0.7, 0, 2, (i % 7 - 3.0) / 2, 1.5 };

          g_assert_cmpfloat (fits.fits[i].charge, ==, i % 5 == 0 ? 0 : 1);
          for (uint32_t p = 0; i % 5 != 0 && p < SC_N_TRACK_PARAMETERS; p++)
            g_assert_cmpfloat_with_epsilon (sc_fit_parameter (&fits.fits[i], p), right[p], 1e-7);
          if (i % 5 == 0)
            g_assert_cmpmem (&fits.fits[i], sizeof (ScFit), &(ScFit){ 0 }, sizeof (ScFit));
        }
    }
}

static void
test_seeds_agree (const void *engine)
{
  for (ScFitMethod method = 0; engine_is_usable (engine) && method < 2; method++)
    {
      JsonObject *fitted = cli_json (
          0, format ("fit demo:event --set max_cells=30 --method %s --a reference --b %s --json",
                     sc_fit_method_names[method], (const char *) engine));
      guint stiff = 0;

      FOR_EACH_OBJECT (track, fitted, "tracks")
        stiff += sc_json_member (track, "pt") > 0.499;
      g_assert_cmpuint (stiff, >, 100);
      g_assert_cmpuint (stiff, ==, json_array_get_length (sc_json_array (fitted, "tracks")));
    }
}

static void
test_difference (void)
{
  const ScTrack track = helix (4, 1);
  const ScFit a = sc_fit_track (&track, SC_FIT_BROKEN_LINE);
  ScFit b = a;

  b.perigee.par[1] += 1e-10;
  b.perigee.par[2] *= 1 + 3e-6;
  g_assert_cmpfloat (sc_fit_difference (&a, &b, 1), <, SC_FIT_TOLERANCE);
  g_assert_cmpfloat (sc_fit_difference (&a, &b, 2), >, SC_FIT_TOLERANCE);
  g_assert_true (isinf (sc_fit_difference (&a, &(ScFit){ 0 }, 0)));
}

static void
test_bad_lists (void)
{
  static const char *const lists[][2] = {
    { "{}", "“tracks”" },
    { "{\"tracks\":[{\"hits\":[[1,2,3]]}]}", "track 1" },
    { "{\"tracks\":[{\"hits\":[[1,2,3],[1,2],[1,2,3]],\"hit_cov\":[[1,0,1,0,0,1],[],[]]}]}",
      "hit 2" }
  };

  for (size_t i = 0; i < G_N_ELEMENTS (lists); i++)
    assert_contains (
        cli (2, format ("fit %s", write_file ("tracks.json", lists[i][0], strlen (lists[i][0])))),
        lists[i][1]);
  assert_contains (cli (2, "fit demo:event --method kalman"), "--method");
}

static void
test_each_side_has_its_field (void)
{
  JsonObject *other = cli_json (1, "fit demo:event --set max_cells=12 --b cpu,b_field=3");

  g_assert_cmpfloat (sc_json_member (other, "differing_tracks"), >, 100);
  g_assert_cmpfloat_with_epsilon (
      sc_json_member (
          json_object_get_object_member (json_object_get_object_member (other, "parameters"), "pt"),
          "largest_difference"),
      0.5, 0.01);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  add_for_engines ("/fits/as-cms", FROM_REFERENCE, test_as_cms);
  add_for_engines ("/fits/known-and-degenerate", FROM_REFERENCE, test_known_and_degenerate);
  add_for_engines ("/fits/seeds-agree", FROM_CPU, test_seeds_agree);
  g_test_add_func ("/fits/difference", test_difference);
  g_test_add_func ("/fits/bad-lists", test_bad_lists);
  g_test_add_func ("/fits/field-of-each-side", test_each_side_has_its_field);
  return g_test_run ();
}
