#include "algorithms/spots/faults.h"
#include "compare/conform.h"
#include "support/files.h"

static void
test_passes (const void *engine)
{
  const ScSide side = side_of (engine);
  g_autoptr (ScConformance) report = engine_is_usable (engine) ? sc_conform (&side, NULL) : NULL;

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
      g_autoptr (ScConformance) report = sc_conform (&side, NULL);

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
      g_autoptr (ScConformance) report = sc_conform (&side, NULL);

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

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  add_for_engines ("/conform/passes", FROM_REFERENCE, test_passes);
  add_for_engines ("/conform/catches", KERNELS_ONLY, test_catches);
  add_for_engines ("/conform/algorithms", FROM_CPU, test_algorithms);
  g_test_add_func ("/conform/junit", test_junit);
  return g_test_run ();
}
