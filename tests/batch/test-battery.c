#include "exchange/battery/results.h"
#include "support/files.h"

#define DATA                                                                                       \
  "\"datasets\": [{\"name\": \"<b>&\", \"files\": \"demo:tall\"}, \"demo:short\", "                \
  "\"demo:three\"], \"settings\": [{\"snr\": 3}]"
#define FAULTY "--b emulated,fault=raw-main-loop"

static const char *
suite (const char *members)
{
  const char *text = format ("{%s}", members);

  return write_file ("suite.json", text, strlen (text));
}

static void
assert_counts (int status, const char *arguments, double passed, double failed, double errors)
{
  const char *output = NULL;

  g_assert_cmpint (cli_shell (format ("@ %s --json", arguments), &output, NULL), ==, status);

  g_autoptr (JsonObject) run = sc_json_parse_object (output, NULL);

  g_assert_cmpfloat (sc_json_member (run, "passed"), ==, passed);
  g_assert_cmpfloat (sc_json_member (run, "failed"), ==, failed);
  g_assert_cmpfloat (sc_json_member (run, "errors"), ==, errors);
}

static void
test_example (void)
{
  assert_counts (0,
                 format ("battery %s --b cpu",
                         g_test_get_filename (G_TEST_DIST, "../examples/suite.json", NULL)),
                 5, 0, 0);
}

static void
test_failure (void)
{
  assert_counts (0, format ("battery %s -o good.json", suite (DATA)), 3, 0, 0);
  assert_counts (1,
                 "battery suite.json " FAULTY
                 " -o bad.json --html r.html --junit r.xml --baseline good.json",
                 2, 1, 0);

  g_autoptr (GString) html = read_string (scratch ("r.html"));
  g_autoptr (GString) xml = read_string (scratch ("r.xml"));
  g_autoptr (ScBattery) run = sc_battery_load (scratch ("bad.json"), NULL);
  const ScBatteryCase *failed = run->cases->pdata[0];

  assert_contains (html->str, "&lt;b&gt;&amp; / classic / snr=3 now fails");
  assert_contains (html->str, "data:image/png;base64,iVBOR");
  assert_contains (xml->str, "tests=\"3\" failures=\"1\" errors=\"0\"");
  g_assert_cmpstr (failed->texts[SC_CASE_FAMILY], ==, "stages");
  g_assert_cmpint (
      cli_shell (format ("@%s --no-diagnosis", strchr (failed->texts[SC_CASE_COMMAND], ' ')), NULL,
                 NULL),
      ==, 1);
  g_assert_cmpint (
      cli_shell (format ("@ compare %s --no-diagnosis", failed->texts[SC_CASE_FILE]), NULL, NULL),
      ==, 1);
}

static void
test_errors (void)
{
  static const char *const refused[][2] = { { "\"dataset\": [\"demo:short\"]", "datasets" },
                                            { "", "tests nothing" },
                                            { DATA ", \"b\": \"plugin:x.so\"", "unasked" },
                                            { "\"datasets\": [[]]", "a dataset is" },
                                            { "\"conform\": true, \"settings\": [{\"snrr\": 1}]",
                                              "snrr" } };

  assert_counts (2,
                 format ("battery %s --b plugin:%s,waves=1", suite (DATA),
                         g_test_get_filename (G_TEST_BUILT, "libmisfit.so", NULL)),
                 0, 0, 3);
  assert_counts (2, format ("battery %s", suite ("\"datasets\": [\"none.cbf\", \"demo:short\"]")),
                 1, 0, 1);
  for (size_t i = 0; i < G_N_ELEMENTS (refused); i++)
    assert_contains (cli (2, format ("battery %s", suite (refused[i][0]))), refused[i][1]);
}

static void
test_ties (void)
{
  const char *path =
      suite ("\"datasets\": [{\"files\": \"demo:crystal\", \"frames\": 1}], \"allow_ties\": true");

  assert_contains (cli (0, format ("battery %s --b emulated,fault=inclusive-count", path)),
                   "only ties differ");
  assert_counts (1, format ("battery %s --b emulated,fault=single-pass", path), 0, 1, 0);
}

static void
test_shards_and_resuming (void)
{
  assert_counts (0, format ("battery %s --shard 1/2 -o 1.json", suite (DATA)), 1, 0, 0);
  g_assert_cmpint (
      cli_shell ("SLURM_ARRAY_TASK_ID=1 SLURM_ARRAY_TASK_COUNT=2 @ battery suite.json -o 2.json",
                 NULL, NULL),
      ==, 0);
  assert_counts (0, "merge 2.json 1.json", 3, 0, 0);
  assert_contains (cli (2, format ("merge %s", scratch ("2.json"))), "2 of 3");

  /* A marked case shows whether it was taken over: from an unfinished run, but never a finished
   * one. */
  g_assert_cmpint (
      cli_shell ("@ merge 1.json --partial -o part.json && sed -i 's/\"message\": "
                 "*\"\"/\"message\": \"kept\"/' part.json && @ battery suite.json -o part.json | "
                 "grep kept && ! @ battery suite.json -o part.json | grep kept",
                 NULL, NULL),
      ==, 0);
}

static void
test_sample (void)
{
  g_autoptr (ScBattery) run =
      sc_battery_load (g_test_get_filename (G_TEST_DIST, "samples", "battery-v1.json", NULL), NULL);

  g_assert_cmpuint (sc_battery_count (run, SC_OUTCOME_PASSED), ==, 1);
  assert_counts (
      0, format ("battery %s", g_test_get_filename (G_TEST_DIST, "samples", "suite-v1.json", NULL)),
      1, 0, 0);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/battery/example", test_example);
  g_test_add_func ("/battery/failure", test_failure);
  g_test_add_func ("/battery/errors", test_errors);
  g_test_add_func ("/battery/ties", test_ties);
  g_test_add_func ("/battery/shards-and-resuming", test_shards_and_resuming);
  g_test_add_func ("/battery/sample", test_sample);
  return g_test_run ();
}
