/* A .phil as DIALS prints it, and saving into one that holds more than Spotcheck's settings. */
#include "exchange/presets.h"
#include "support/files.h"

static const char printed[] =
    "Showing configuration parameters with:\n  attributes_level = 2\n  expert_level = 0\n\n"
    "spotfinder\n  .help = \"Parameters {used} in the\"\n          \"algorithm.\"\n  "
    ".short_caption = The finder's own\n{\n"
    "  threshold\n    .expert_level = 1\n  {\n    algorithm = *dispersion dispersion_extended\n    "
    "  .type = choice\n"
    "    dispersion.sigma_strong = 4   # Jos\xe9's value\n      .type = float(allow_none=True)\n  "
    "}\n}\n"
    "indexing {\n  known_symmetry.space_group = P41212\n}";

static ScPreset
preset_in (const char *path)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GArray) presets = sc_presets_load (path, &error);

  g_assert_no_error (error);
  return g_array_index (presets, ScPreset, 0);
}

static void
test_attributes (void)
{
  const ScPreset preset = preset_in (write_file ("printed.phil", printed, strlen (printed)));

  g_assert_cmpstr (preset.algorithm->name, ==, "dispersion");
  g_assert_cmpfloat (sc_settings_get (&preset.settings, "sigma_strong"), ==, 4);
  assert_contains (cli (2, format ("settings --settings %s",
                                   write_file ("more.phil", "include file a.phil\n", 20))),
                   "is not followed");
}

static void
test_updating_settings (void)
{
  const char *path = write_file ("process.phil", printed, strlen (printed));
  const char *command =
      format ("settings --settings %s --set sigma_strong=5.5 --set gain=2 -o %s", path, path);

  cli (0, command);

  const char *once = read_text (path);
  const ScPreset preset = preset_in (path);

  g_assert_cmpfloat (sc_settings_get (&preset.settings, "sigma_strong"), ==, 5.5);
  g_assert_cmpfloat (sc_settings_get (&preset.settings, "gain"), ==, 2);
  assert_contains (once, "    dispersion.sigma_strong = 5.5   # Jos\xe9's value\n");
  assert_contains (once, "indexing {\n  known_symmetry.space_group = P41212\n}\n");
  cli (0, command);
  g_assert_cmpstr (read_text (path), ==, once);
}

static void
test_updating_mask (void)
{
  static const char own[] = "include file a.phil\nspotfinder.filter.untrusted.circle = 1 2 3\n";
  const char *path = write_file ("masked.phil", own, strlen (own));

  cli (0, format ("mask demo:three --circle 5,5,3 -o %s", path));

  g_autoptr (GString) edited = read_string (path);

  patch (edited, "  }\n}", "  }\n  border = 4\n}");
  cli (0, format ("mask demo:three --circle 7,7,3 -o %s", write_string ("masked.phil", edited)));
  g_assert_true (g_str_has_prefix (read_text (path), own));
  assert_contains (read_text (path), "circle = 7 7 3\n  }\n  border = 4\n}\n");
  g_assert_null (strstr (read_text (path), "5 5 3"));
}

static void
test_short_names (void)
{
  static const char own[] = "unit_cell=79,79,38,90,90,90\r\nd_min = 1.8\r\n";
  const char *path = write_file ("index.phil", own, strlen (own));

  cli (0, format ("settings --algorithm dispersion -o %s", path));
  cli (0, format ("mask demo:three --circle 5,5,3 -o %s", path));
  cli (0, format ("mask demo:three --circle 7,7,3 -o %s", path));
  g_assert_true (g_str_has_prefix (read_text (path), own));
  assert_contains (read_text (path), "\r\nspotfinder.filter.d_min = None\r\n");
  g_assert_null (strstr (read_text (path), "5 5 3"));
}

static void
test_damaged_is_kept (void)
{
  const char *path = write_file ("open.phil", "indexing {\n a = 1\n", 18);

  assert_contains (cli (2, format ("settings --algorithm dispersion -o %s", path)),
                   "braces do not match");
  g_assert_cmpstr (read_text (path), ==, "indexing {\n a = 1\n");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/phil/attributes", test_attributes);
  g_test_add_func ("/phil/updating/settings", test_updating_settings);
  g_test_add_func ("/phil/updating/mask", test_updating_mask);
  g_test_add_func ("/phil/updating/damaged", test_damaged_is_kept);
  g_test_add_func ("/phil/updating/short-names", test_short_names);
  return g_test_run ();
}
