#include "algorithms/spots/faults.h"
#include "compare/conform.h"
#include "support/files.h"

static void
test_passes (const void *engine)
{
  const ScSide side = side_of (engine);
  g_autoptr (ScConformance) report =
      engine_is_usable (engine) ? sc_conform (&side, (ScConformChoice){ 0 }, NULL) : NULL;

  if (report == NULL)
    return;
  g_assert_cmpuint (report->trials->len, >, 10);
  g_assert_cmpuint (report->failed, ==, 0);
  for (ScCover cover = side.engine->runs_kernels ? 0 : SC_COVERS_NEGATIVE; cover < SC_N_COVERS;
       cover++)
    g_assert_true (report->covered[cover]);
}

static void
test_algorithms (const void *engine)
{
  for (size_t i = 1; engine_is_usable (engine) && sc_algorithms[i] != NULL; i++)
    {
      const ScSide side =
          side_of (format ("%s,algorithm=%s", (char *) engine, sc_algorithms[i]->name));
      g_autoptr (ScConformance) report = sc_conform (&side, (ScConformChoice){ 0 }, NULL);

      g_assert_cmpuint (report->trials->len, >=, 8);
      for (guint j = 0; j < report->trials->len; j++)
        g_assert_cmpstr (g_array_index (report->trials, ScTrial, j).failure, ==, NULL);
      g_assert_cmpint (report->covered[SC_COVERS_WHOLE_WINDOW], ==, sc_side_has_waves (&side));
    }
}

static void
test_catches (const void *engine)
{
  static const char *const faults[] = { SC_FAULT_NAMES };

  for (size_t i = 0; engine_is_usable (engine) && i < G_N_ELEMENTS (faults); i++)
    {
      const ScSide side = side_of (format ("%s,waves=6,fault=%s", (char *) engine, faults[i]));
      g_autoptr (ScConformance) report = sc_conform (&side, (ScConformChoice){ 0 }, NULL);

      if (report->failed == 0)
        g_error ("%s passes", faults[i]);
    }
}

static void
test_junit (void)
{
  assert_contains (
      cli (1, format ("conform --engine emulated,waves=3,fault=raw-main-loop --junit %s",
                      scratch ("report.xml"))),
      "Covered: the priming stage, the main stage");

  g_autoptr (GString) xml = read_string (scratch ("report.xml"));
  g_autoptr (GMarkupParseContext) parser =
      g_markup_parse_context_new (&(GMarkupParser){ 0 }, 0, NULL, NULL);
  g_assert_true (g_markup_parse_context_parse (parser, xml->str, xml->len, NULL)
                 && g_markup_parse_context_end_parse (parser, NULL));
  assert_contains (xml->str, "<failure message=");
}

static void
test_settings (void)
{
  g_autoptr (JsonObject) report =
      cli_json (0, "conform --set snr=4 --set count_threshold=2 --case negative");
  JsonObject *only = sc_json_element (sc_json_array (report, "cases"), 0);

  g_assert_cmpuint (json_array_get_length (sc_json_array (report, "cases")), ==, 1);
  g_assert_cmpfloat (sc_json_member (sc_json_object (only, "settings"), "snr"), ==, 4);
  g_assert_cmpfloat (sc_json_member (sc_json_object (only, "settings"), "count_threshold"), ==, 2);
  assert_contains (cli (2, "conform --set d_min=2"), "d_min");
  assert_contains (cli (2, "conform --case nope"), "nope");
  g_assert_null (strstr (cli (0, "conform --algorithm dispersion --case ties"), "2^26"));
}

static void
test_failed_case (void)
{
  const char *text = cli (
      1, format ("conform --engine emulated,waves=3,fault=inclusive-count --case count-ties -o %s",
                 scratch ("failed.h5")));

  assert_contains (text, "count_threshold=8");
  assert_contains (text, "inclusive-count.");
  assert_contains (text, "--case 'count-ties'");
  assert_contains (cli (1, format ("compare %s --no-diagnosis", scratch ("failed.h5"))), "differ");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  add_for_engines ("/conform/passes", FROM_REFERENCE, test_passes);
  add_for_engines ("/conform/catches", KERNELS_ONLY, test_catches);
  add_for_engines ("/conform/algorithms", FROM_CPU, test_algorithms);
  g_test_add_func ("/conform/junit", test_junit);
  g_test_add_func ("/conform/settings", test_settings);
  g_test_add_func ("/conform/failed-case", test_failed_case);
  return g_test_run ();
}
