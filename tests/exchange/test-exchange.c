/* Settings and spots on their way to other programs, and back. */
#include "exchange/command-line.h"
#include "exchange/presets.h"
#include "io/spots/spot-file.h"
#include "support/files.h"

static const char *
text_file (const char *name, const char *text)
{
  return write_file (name, text, strlen (text));
}

static void
assert_loads_as (const char *path, const char *side_text)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GArray) presets = sc_presets_load (path, &error);
  const ScSide side = side_of (side_text);

  g_assert_no_error (error);
  g_assert_true (
      sc_settings_equal (&g_array_index (presets, ScPreset, 0).settings, &side.settings));
}

static void
test_version_1 (void)
{
  const char *sample = g_test_get_filename (G_TEST_DIST, "samples", "settings-v1.json", NULL);

  assert_loads_as (sample, "cpu,algorithm=peakfinder8,threshold=4,min_snr=4.5,exclude_ice=on");
  assert_contains (
      cli (0,
           format ("settings --settings %s --preset thaumatin --set gain=2 --format phil", sample)),
      "sigma_strong = 4.5\n");
  assert_contains (cli (2, format ("settings --settings %s --preset thaumatim", sample)),
                   "did you mean thaumatin?");
  assert_contains (cli (2, format ("settings --settings %s --algorithm classic", sample)),
                   "is for peakfinder8");
}

static void
test_round_trips (void)
{
  static const char side[] = "cpu,algorithm=dispersion,kernel_size=5,gain=1.25,min_local=0,min_"
                             "spot_size=2,max_separation=1.5,d_min=2.1,exclude_ice=on";

  for (const char *const *name = (const char *[]){ "trip.json", "trip.phil", NULL }; *name != NULL;
       name++)
    {
      cli (0, format ("settings --algorithm dispersion --set kernel_size=5 --set gain=1.25 --set "
                      "min_local=0 --set min_spot_size=2 "
                      "--set max_separation=1.5 --set d_min=2.1 --set exclude_ice=true -o %s",
                      scratch (*name)));
      assert_loads_as (scratch (*name), side);
    }

  /* A second preset joins the first, and a file of another kind is left alone. */
  cli (0, format ("settings --set snr=7 --name 'a \"b\"' -o %s", scratch ("trip.json")));
  assert_loads_as (scratch ("trip.json"), "cpu,snr=7");
  assert_contains (
      cli (0, format ("settings --settings %s --preset default", scratch ("trip.json"))),
      "\"gain\": 1.25");
  assert_contains (cli (2, format ("settings -o %s", text_file ("other.json", "{\"a\": 1}"))),
                   "would be lost");
}

static void
test_nothing_lost (void)
{
  const char *presets = scratch ("kept.json");
  const char *input =
      text_file ("XDS.INP", "JOB= XYCORR\nNAME_TEMPLATE_OF_DATA_FRAMES= a_????.cbf\n");

  cli (0, format ("settings --set snr=7 -o %s", presets));
  assert_contains (cli (2, format ("find demo:three -o %s", presets)), "would be lost");
  assert_contains (cli (2, format ("settings --format jungfraujoch -o %s", presets)),
                   "would be lost");
  assert_loads_as (presets, "cpu,snr=7");
  assert_contains (cli (2, format ("settings --algorithm dispersion -o %s", input)),
                   "would be lost");
}

static void
test_limits_are_said (void)
{
  assert_contains (cli (0, "find demo:crystal --preset photon-counter --set max_peaks=3"),
                   "max_peaks cut off");
  assert_contains (cli (2, "find demo:crystal --algorithm dispersion --set max_spot_size=2"),
                   "nothing could pass");
  assert_contains (
      cli (2, "find demo:crystal --algorithm peakfinder8 --set min_res=9 --set max_res=8"),
      "no spot could pass");
  assert_contains (cli (2, "find demo:three --set sigma_strong=3"), "belongs to dispersion");
  assert_loads_as (text_file ("yes.phil", "ice_rings.filter = yes\nspot_density.filter = no"),
                   "cpu,algorithm=dispersion-extended,exclude_ice=true");
}

static void
test_phil (void)
{
  static const char *const refused[][2] = {
    { "spotfinder.threshold.dispersion.sigma_strng = 3",
      "did you mean spotfinder.threshold.dispersion.sigma_strong?" },
    { "\n\nkernel_size = 3 5", "line 3: kernel_size" },
    { "kernel_size = 51 51", "1 to 50" },
    { "min_local = 1", "min_local" },
    { "spotfinder.threshold.algorithm = radial_profile", "radial_profile" },
    { "spotfinder.filter.untrusted { circle = 1 2 }", "untrusted" },
    { "spotfinder.lookup.mask = a.pickle", "cannot follow" },
    { "spotfinder { filter {\nd_min = 2 }", "braces" },
    { "d_min = '2", "quote" },
    { "d_min = 2\ngeometry.detector.distance = 100", "geometry scope" },
    { "# nothing", "no spot-finding setting" },
  };

  assert_loads_as (
      text_file (
          "nested.phil",
          "spotfinder\n{\r\n  threshold { algorithm = *dispersion dispersion_extended # why\n"
          "    dispersion.kernel_size = 2,\\\n 2; dispersion.gain = None\n      .help = 'a } b'\n  "
          "}\n"
          "  !filter { d_min = 9 }\n  filter.min_spot_size = \"4\"\n  mp.nproc = "
          "8\n}\nindexing.method = fft1d\n"),
      "cpu,algorithm=dispersion,kernel_size=2,min_spot_size=4");
  for (size_t i = 0; i < G_N_ELEMENTS (refused); i++)
    {
      const char *message =
          cli (2, format ("find demo:three --settings %s", text_file ("bad.phil", refused[i][0])));

      assert_contains (message, "bad.phil");
      assert_contains (message, refused[i][1]);
    }
}

static void
test_bad_json (void)
{
  static const char *const refused[][2] = {
    { "{\"format\": \"spotcheck-settings\", \"version\": 2}", "later version" },
    { "{\"version\": 1, \"presets\": {\"a\": 3}}", "preset “a”" },
    { "{\"algorithm\": \"classic\", \"settings\": {\"snr\": 101}}", "0 to 100" },
    { "{\"algorithm\": \"classic\", \"settings\": {\"snr\": [1]}}", "snr cannot be" },
    { "{\"algorithm\": \"classic\", \"settings\": {\"min_pixel\": 1}}",
      "did you mean min_pixels?" },
    { "{\"algorithm\": \"classic\", \"settings\": {}, \"snr\": 3}", "no key “snr”" },
    { "{\"algorithm\": \"peakfinder\", \"settings\": {}}", "did you mean peakfinder8?" },
  };

  for (size_t i = 0; i < G_N_ELEMENTS (refused); i++)
    assert_contains (
        cli (2, format ("settings --settings %s", text_file ("bad.json", refused[i][0]))),
        refused[i][1]);
}

static const char *
exported (const char *arguments)
{
  remove (scratch ("exported"));
  cli (0, format ("settings %s -o %s", arguments, scratch ("exported")));

  g_autoptr (GString) text = read_string (scratch ("exported"));
  return g_intern_string (text->str);
}

static void
test_targets (void)
{
  g_assert_cmpstr (exported ("--algorithm peakfinder8 --format indexamajig"), ==,
                   "--peaks=peakfinder8 --threshold=800 --min-snr=5 --min-pix-count=2 "
                   "--max-pix-count=200 --local-bg-radius=3 --min-res=0 --max-res=0\n");
  assert_contains (exported ("--format jungfraujoch"),
                   "\"high_resolution_limit_for_spot_count_low_res\"");
  g_assert_null (strstr (exported ("--format jungfraujoch"), "null"));
  assert_contains (cli (2, "settings --format jungfraujoch --set min_pixels=5 --set max_pixels=5"),
                   "above min_pixels");
  assert_contains (exported ("--set snr=3.5 --format jungfraujoch"),
                   "\"signal_to_noise_threshold\": 3.5,");
  assert_contains (exported ("--algorithm dispersion --format xds"), "! An approximation");
  assert_contains (exported ("--algorithm dispersion --format xds-old"), "\nSTRONG_PIXEL= 3\n");
  assert_contains (exported ("demo:crystal --algorithm dispersion --format phil"),
                   "min_spot_size = 3\n");
  assert_contains (cli (2, "settings --algorithm dispersion --format indexamajig"),
                   "is for peakfinder8");
}

/* Each format's own origin, as our readers of other programs' files take it. */
static void
test_spots (void)
{
  static const struct
  {
    const char *name;
    double origin;
  } files[] = {
    { "s.csv", 0 }, { "s.json", 0 }, { "SPOT.XDS", 1 }, { "s.refl", 0.5 }, { "s.cxi", 0 }
  };

  for (size_t i = 0; i < G_N_ELEMENTS (files); i++)
    {
      const char *path = scratch (files[i].name);

      cli (0, format ("find demo:tall --set snr=3 -o %s", path));

      g_autoptr (ScSpotFile) file = sc_spot_file_load (path, NULL);
      const ScListedSpot *strongest =
          &g_array_index (file->spots, ScListedSpot, files[i].origin == 1 ? 0 : 1);
      g_assert_cmpuint (file->spots->len, ==, 3);
      g_assert_cmpfloat (strongest->x, ==, 64 + files[i].origin);
      g_assert_cmpfloat (strongest->y, ==, 400 + files[i].origin);
      g_assert_cmpfloat (strongest->intensity, ==, 2500600);
      cli (0, format ("compare demo:tall --set snr=3 --b file:%s,tolerance=0.001", path));
      cli (0, format ("find demo:three -o %s", path));
    }
  assert_contains (cli (2, "find demo:three -o spots.txt"), "--format");
  assert_contains (cli (2, "find demo:three -o /nonexistent/s.csv"), "/nonexistent/s.csv");
}

static void
test_command (void)
{
  g_autoptr (ScFrame) noise = noisy_frame (90, 70, 3, 1);
  g_autoptr (GString) cbf = make_cbf (noise, PILATUS_HEADER);
  g_autoptr (ScFrame) frame = load (write_string ("it's a frame.cbf", cbf), 0);
  const ScOpenOptions options = sc_open_options_default ();
  const ScSide sides[] = { side_of ("cpu,algorithm=adaptive,min_pixels=1,d_min=1.5"),
                           side_of ("emulated,snr=2,waves=3") };
  g_autofree char *line = sc_command_line (frame, &options, &(ScCommandExtras){ 0 }, sides, 2);
  g_autoptr (JsonObject) compared = cli_json (1, line + strlen ("spotcheck-cli "));
  JsonObject *a =
      json_object_get_object_member (json_object_get_object_member (compared, "a"), "settings");
  JsonObject *b =
      json_object_get_object_member (json_object_get_object_member (compared, "b"), "settings");

  g_assert_cmpfloat (json_object_get_double_member (a, "d_min"), ==, 1.5);
  g_assert_cmpint (json_object_get_int_member (b, "min_pixels"), ==, 2);
  g_assert_cmpint (json_object_get_int_member (b, "waves"), ==, 3);
  g_assert_true (json_object_get_null_member (b, "d_min"));
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/exchange/version-1", test_version_1);
  g_test_add_func ("/exchange/round-trips", test_round_trips);
  g_test_add_func ("/exchange/nothing-lost", test_nothing_lost);
  g_test_add_func ("/exchange/limits-are-said", test_limits_are_said);
  g_test_add_func ("/exchange/phil", test_phil);
  g_test_add_func ("/exchange/bad-json", test_bad_json);
  g_test_add_func ("/exchange/targets", test_targets);
  g_test_add_func ("/exchange/spots", test_spots);
  g_test_add_func ("/exchange/command", test_command);
  return g_test_run ();
}
