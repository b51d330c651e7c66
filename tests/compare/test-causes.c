/* Finders with bugs that were written without sight of the diagnosis. */
#include "compare/diagnosis.h"
#include "support/files.h"

/* Each takes seconds, so all run only with "-m thorough". */
#define STRIDE 4

static const char *
side_for (JsonObject *bug, const char *engine)
{
  const char *text = format ("%s,algorithm=%s", engine, sc_json_text (bug, "algorithm"));

  for (guint i = 0; i < json_array_get_length (sc_json_array (bug, "settings")); i++)
    text =
        format ("%s,%s", text, json_array_get_string_element (sc_json_array (bug, "settings"), i));
  return text;
}

static const char *
buggy (const char *name)
{
  return format ("plugin:%s,options=%s", g_test_get_filename (G_TEST_BUILT, "libbuggy.so", NULL),
                 name);
}

static void
test_bug (const void *data)
{
  JsonObject *bug = (JsonObject *) data;
  const char *name = sc_json_text (bug, "frame");
  const char *path = g_str_has_prefix (name, "demo:") ? name : data_file (name);

  if (path == NULL)
    return;

  g_autoptr (ScFrame) frame = load (path, 0);
  g_autoptr (ScResult) a = find (frame, side_for (bug, "cpu"));
  g_autoptr (ScResult) b = find (frame, side_for (bug, buggy (sc_json_text (bug, "bug"))));
  g_autoptr (ScComparison) first = sc_compare (a, b);
  g_autoptr (ScComparison) comparison = sc_compare_again (first);
  g_autoptr (ScDiagnosis) diagnosis = sc_diagnose (comparison, NULL, NULL);
  const char *family = sc_family_name (diagnosis->cause.family);
  bool is_right = g_str_equal (family, sc_json_text (bug, "family"));

  for (guint i = 0; i < json_array_get_length (sc_json_array (bug, "also")); i++)
    is_right |=
        g_str_equal (family, json_array_get_string_element (sc_json_array (bug, "also"), i));
  g_assert_cmpuint (a->strong_pixels, >, 0);
  if (diagnosis->cause.level == SC_LEVEL_NONE || !is_right)
    g_error ("%s", sc_diagnosis_text (diagnosis));
}

static void
test_sentence (void)
{
  g_autoptr (JsonObject) report = cli_json (
      1, format ("compare demo:crystal --algorithm dispersion --b %s", buggy ("flipped-rows")));
  JsonObject *cause = sc_json_object (sc_json_object (report, "diagnosis"), "cause");

  g_assert_cmpstr (sc_json_text (cause, "text"), ==, "Your mask is upside down.");
  g_assert_cmpstr (sc_json_text (cause, "family"), ==, "position");
  g_assert_cmpstr (sc_json_text (cause, "level"), ==, "confirmed");
}

static void
test_shrunk_race (void)
{
  assert_contains (cli (0, format ("shrink demo:plateau --set snr=1 --b %s -o %s",
                                   buggy ("result-lags"), scratch ("race.h5"))),
                   "from run to run");
}

static void
test_saved_results (void)
{
  const char *const names[] = { "strong.npy", "strong.tif", "spots.csv", "spots.json" };

  for (size_t i = 0; i < G_N_ELEMENTS (names); i++)
    {
      cli (0, format ("find demo:crystal -o %s", scratch (names[i])));
      cli (0, format ("compare demo:crystal --b file:%s", scratch (names[i])));

      g_autoptr (JsonObject) report = cli_json (
          1, format ("compare demo:crystal --a cpu,count_threshold=11 --b file:%s --no-diagnosis",
                     scratch (names[i])));

      g_assert_cmpfloat (sc_json_member (report, "changed"), >, 50);
    }
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);

  g_autoptr (GString) text =
      read_string (format ("%s/compare/buggy-finders.json", g_test_get_dir (G_TEST_DIST)));
  g_autoptr (JsonObject) root = sc_json_parse_object (text->str, NULL);

  FOR_EACH_OBJECT (bug, root, "bugs")
    if (at_ % STRIDE == 0 || g_test_thorough ())
      g_test_add_data_func (format ("/causes/%s", sc_json_text (bug, "bug")), bug, test_bug);
  g_test_add_func ("/causes/sentence", test_sentence);
  g_test_add_func ("/causes/shrunk-race", test_shrunk_race);
  g_test_add_func ("/causes/saved-results", test_saved_results);
  return g_test_run ();
}
