/* What is written depends on no locale, and a save that fails leaves the earlier file whole. */
#include "exchange/workspace.h"
#include "support/files.h"

#include <locale.h>
#include <sys/resource.h>
#include <sys/wait.h>

/* Every kind of file that the command line writes. The window saves by the same calls. */
static const struct
{
  const char *name, *command;
  bool is_timed; /* its bytes differ from run to run */
} saves[] = {
  { "spots.csv", "find %s --frame 3 --sum 2 --distance 99.5", false },
  { "SPOT.XDS", "find %s --frame 4 --format xds", false },
  { "spots.refl", "find %s --frame 4", false },
  { "spots.cxi", "find %s --frame 4", true },
  { "settings.json", "settings --set snr=3.25", false },
  { "settings.phil", "settings %s --algorithm dispersion --set sigma_strong=2.5 --set d_min=1.25",
    false },
  { "XDS.INP", "settings %s --algorithm dispersion --set sigma_strong=2.5 --format xds", false },
  { "crystfel.txt", "settings %s --algorithm peakfinder8 --set min_snr=4.5 --format indexamajig",
    false },
  { "mask.json", "mask %s --circle 10.5,9.25,3.5 --band 2.5,3.5", false },
  { "mask.phil", "mask %s --circle 10.5,9.25,3.5 --band 2.5,3.5", false },
  { "mask.inp", "mask %s --rectangle 1.5,2,9,9 --band 2.5,3.5", false },
  { "scan.h5", "scan %s", true },
  { "binned.mrc", "bin %s", false },
  { "view.png", "render %s --size 300x200", true },
  { "case.h5", "shrink demo:tall --set snr=3.5 --b emulated,fault=raw-main-loop", true },
  { "seeds.csv", "find demo:event --set max_cells=8 --set impact_max=9.5", false },
};

static const char *const reports[] = {
  "info %s --distance 99.5 --header",
  "find %s --frame 4 --set snr=3.5",
  "stats %s --frame 4",
  "sweep %s --vary snr=2.5:3.5:0.5",
  "compare %s --frame 4 --b cpu,count_threshold=100",
  "explain %s --pixel 5,5",
  "measure %s --line 1.5,2,30,30",
  "scan %s",
  "drift %s",
  "fit demo:event --set max_cells=8",
};

static const char *series;

static const char *
with_series (const char *command)
{
  GString *text = g_string_new (command);

  g_string_replace (text, "%s", series, 0);

  g_autofree char *own = g_string_free (text, FALSE);

  return format ("%s", own);
}

/* Numbers in the way of a language, with messages still in English. */
static void
use_locale (const char *name)
{
  const bool is_plain = g_str_equal (name, "C");

  /* glibc leaks its copy of LOCPATH, and to suppress that takes a second in every program. */
  g_setenv ("LOCPATH", is_plain ? "" : g_test_get_filename (G_TEST_BUILT, "locales", NULL), TRUE);
  g_setenv ("ASAN_OPTIONS", is_plain ? "" : "detect_leaks=0", TRUE);
  g_setenv ("LC_ALL", name, TRUE);
  g_setenv ("LANGUAGE", "en", TRUE);
}

static bool
has_decimal_commas (void)
{
  use_locale ("de_DE.UTF-8");
  if (setlocale (LC_NUMERIC, "") == NULL)
    {
      g_test_skip ("the locale de_DE could not be built");
      return false;
    }
  g_assert_cmpstr (format ("%.1f", 1.5), ==, "1,5");
  setlocale (LC_NUMERIC, "C");
  return true;
}

static const char *
save_command (size_t index, const char *folder)
{
  g_mkdir_with_parents (scratch (folder), 0700);
  return format ("%s -o %s/%s", with_series (saves[index].command), scratch (folder),
                 saves[index].name);
}

static GString *
saved (size_t index, const char *folder)
{
  return read_string (format ("%s/%s", scratch (folder), saves[index].name));
}

static void
test_files_in_any_locale (void)
{
  for (size_t i = 0; has_decimal_commas () && i < G_N_ELEMENTS (saves); i++)
    {
      cli (0, save_command (i, "german"));
      use_locale ("C");
      cli (0, save_command (i, "plain"));

      g_autoptr (GString) german = saved (i, "german");
      g_autoptr (GString) plain = saved (i, "plain");

      g_test_message ("%s", saves[i].name);
      g_assert_cmpuint (plain->len, >, 20);
      if (!saves[i].is_timed)
        g_assert_cmpmem (german->str, german->len, plain->str, plain->len);
      if (!has_decimal_commas () || i + 1 < G_N_ELEMENTS (saves))
        continue;
      cli (0, format ("compare %s --frame 3 --sum 2 --b file:%s", series,
                      scratch ("german/spots.csv")));
      assert_contains (
          cli (0, format ("find %s --json --mask %s --settings %s", series,
                          scratch ("german/mask.json"), scratch ("german/settings.json"))),
          "3.25");
      assert_contains (cli (1, format ("compare %s --json", scratch ("german/case.h5"))), "3.5");
    }
}

static const char *
untimed_json (const char *command)
{
  g_autoptr (GRegex) times = g_regex_new ("\"(time_ms|speedup)\": *[-+.e0-9]+", 0, 0, NULL);
  g_autofree char *text = g_regex_replace_literal (
      times,
      cli (g_str_has_prefix (command, "compare"), format ("%s --json", with_series (command))), -1,
      0, "", 0, NULL);

  return format ("%s", text);
}

static void
test_json_in_any_locale (void)
{
  for (size_t i = 0; has_decimal_commas () && i < G_N_ELEMENTS (reports); i++)
    {
      const char *german = untimed_json (reports[i]);

      use_locale ("C");
      assert_contains (german, ".");
      g_assert_cmpstr (german, ==, untimed_json (reports[i]));
    }
}

static void
test_workspace_in_any_locale (void)
{
  g_autoptr (ScWorkspace) workspace = sc_workspace_load (
      g_test_get_filename (G_TEST_DIST, "samples", "workspace-v1.json", NULL), NULL);

  if (!has_decimal_commas ())
    return;
  workspace->zoom = 1.25;
  g_assert_true (sc_workspace_save (workspace, scratch ("plain.json"), NULL));
  setlocale (LC_NUMERIC, "");

  g_autoptr (ScWorkspace) again = sc_workspace_load (scratch ("plain.json"), NULL);

  g_assert_true (sc_workspace_save (again, scratch ("german.json"), NULL));
  setlocale (LC_NUMERIC, "C");

  g_autoptr (GString) plain = read_string (scratch ("plain.json"));
  g_autoptr (GString) german = read_string (scratch ("german.json"));

  assert_contains (german->str, "1.25");
  g_assert_cmpstr (german->str, ==, plain->str);
}

/* Past a limit on its size, writing a file fails as on a full disk; or it kills, at that moment. */
static void
limit_files (void *kills)
{
  setrlimit (RLIMIT_FSIZE, &(struct rlimit){ 16, 16 });
  setrlimit (RLIMIT_CORE, &(struct rlimit){ 0, 0 });
  signal (SIGXFSZ, *(bool *) kills ? SIG_DFL : SIG_IGN);
}

static void
assert_save_fails (size_t index, bool kills)
{
  g_auto (GStrv) argv = NULL;
  g_autofree char *output = NULL;
  g_autofree char *complaint = NULL;
  int status = 0;

  /* A finished scan is only written again for other settings. */
  g_shell_parse_argv (
      format ("'%s' %s %s", g_test_get_filename (G_TEST_BUILT, "..", "app", "spotcheck-cli", NULL),
              save_command (index, "kept"),
              g_str_has_prefix (saves[index].command, "scan") ? "--restart" : ""),
      NULL, &argv, NULL);
  g_assert_true (
      g_spawn_sync (NULL, argv, NULL, 0, limit_files, &kills, &output, &complaint, &status, NULL));
  if (kills)
    g_assert_true (WIFSIGNALED (status) && WTERMSIG (status) == SIGXFSZ);
  else
    {
      assert_contains (complaint, saves[index].name);
      assert_contains (complaint, "too large");
      g_assert_true (WIFEXITED (status) && WEXITSTATUS (status) == 2);
    }
}

static void
test_failed_saves (void)
{
  use_locale ("C");
  for (size_t i = 0; i < G_N_ELEMENTS (saves); i++)
    {
      cli (0, save_command (i, "kept"));

      g_autoptr (GString) before = saved (i, "kept");

      assert_save_fails (i, false);
      assert_save_fails (i, true);

      g_autoptr (GString) after = saved (i, "kept");

      g_assert_true (before->len > 16 && g_string_equal (before, after));
    }
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  series = write_spotted_series ("series", 4);
  g_test_add_func ("/saving/locale/files", test_files_in_any_locale);
  g_test_add_func ("/saving/locale/json", test_json_in_any_locale);
  g_test_add_func ("/saving/locale/workspace", test_workspace_in_any_locale);
  g_test_add_func ("/saving/failures", test_failed_saves);
  return g_test_run ();
}
