/* Every output of every subcommand is aimed at everything that it must not replace. */
#include "io/output.h"
#include "support/hdf5-files.h"

#include <sys/stat.h>

#define FAULTY "demo:tall --set snr=3 --b emulated,fault=raw-main-loop"

/* The name of the output follows the command. Those of one kind may replace each other. */
static const struct
{
  const char *name, *command;
  ScFileKind kind;
  const char *start; /* of what it writes */
} outputs[] = {
  { "spots.csv", "find demo:short --format csv -o", SC_FILE_SPOTS, "x,y," },
  { "spots.json", "find demo:short --format json -o", SC_FILE_SPOTS, "{" },
  { "SPOT.XDS", "find demo:short --format xds -o", SC_FILE_SPOTS, " " },
  { "strong.refl", "find demo:short --format refl -o", SC_FILE_SPOTS, "\x93" },
  { "peaks.cxi", "find demo:short --format cxi -o", SC_FILE_SPOTS, "\x89HDF" },
  { "seeds.txt", "find event.txt --format txt -o", SC_FILE_SEEDS, "# bottom" },
  { "seeds.json", "find event.txt --format json -o", SC_FILE_SEEDS, "{" },
  { "presets.json", "settings --format json -o", SC_FILE_PRESETS, "{" },
  { "find.phil", "settings --algorithm dispersion --format phil -o", SC_FILE_PHIL, "# dials" },
  { "spots.INP", "settings --algorithm dispersion --format xds -o", SC_FILE_XDS_SETTINGS, "!" },
  { "peaks.flags", "settings --algorithm peakfinder8 --format indexamajig -o",
    SC_FILE_CRYSTFEL_FLAGS, "--peaks" },
  { "jungfraujoch.json", "settings --format jungfraujoch -o", SC_FILE_JUNGFRAUJOCH, "{" },
  { "mask.json", "mask demo:three --circle 5,5,3 --format json -o", SC_FILE_MASK, "{" },
  { "mask.phil", "mask demo:three --circle 5,5,3 --format dials -o", SC_FILE_PHIL, "# A mask" },
  { "mask.inp", "mask demo:three --circle 5,5,3 --format xds -o", SC_FILE_XDS_MASK, "! A mask" },
  { "scan.h5", "scan demo:three --restart -o", SC_FILE_SCAN, "\x89HDF" },
  { "merged.h5", "merge scan.h5 -o", SC_FILE_SCAN, "\x89HDF" },
  { "case.h5", "shrink " FAULTY " -o", SC_FILE_CASE, "\x89HDF" },
  { "report.xml", "conform --algorithm peakfinder8 --junit", SC_FILE_JUNIT, "<?xml" },
  { "strong.npy", "find demo:short --format mask -o", SC_FILE_COMPUTED_IMAGE, "\x89HDF" },
  { "failed.h5", "conform --engine emulated,fault=single-pass --case count-ties --no-diagnosis -o",
    SC_FILE_CASE, "\x89HDF" },
  { "tuned.json", "tune demo:crystal --frames 1 --algorithm adaptive --format json -o",
    SC_FILE_PRESETS, "{" },
  { "run.json", "battery suite.json -o", SC_FILE_BATTERY, "{" },
  { "battery.xml", "battery suite.json --junit", SC_FILE_JUNIT, "<?xml" },
  { "report.html", "battery suite.json --html", SC_FILE_REPORT, "<!DOCTYPE" },
  { "view.png", "render demo:three --size 300x200 --format png -o", SC_FILE_PICTURE, "\x89PNG" },
  { "view.svg", "render demo:three --size 300x200 --format svg -o", SC_FILE_PICTURE, "<?xml" },
  { "view.pdf", "render demo:three --size 300x200 --format pdf -o", SC_FILE_PICTURE, "%PDF" },
  { "binned.h5", "bin demo:three -o", SC_FILE_COMPUTED_IMAGE, "\x89HDF" },
  { "binned.tif", "bin demo:three --b reference --difference", SC_FILE_COMPUTED_IMAGE, "\x89HDF" },
  { "psf.mrc", "project demo:three --angles 0,10,0 --psf", SC_FILE_COMPUTED_IMAGE, "\x89HDF" },
  { "projected.mrc", "project demo:three --angles 0,10,0 -o", SC_FILE_COMPUTED_IMAGE, "\x89HDF" },
};

static const char *const precious[][2] = {
  { "event.txt",
    "lxyz 1 32 0 10 0.01 0.4\nlxyz 2 72 0 22.5 0.01 0.4\nlxyz 3 116 0 36.25 0.01 0.4\n" },
  { "workspace.json",
    "{\"format\": \"spotcheck-workspace\", \"version\": 1, \"files\": [\"demo:three\"]}" },
  { "suite.json", "{\"datasets\": [\"demo:short\"], \"settings\": {\"snr\": 3}}" },
  { "XDS.INP", "JOB= XYCORR INIT\nBACKGROUND_PIXEL= 6\nORGX= 1 ORGY= 2\n" },
  { "imported.expt", "{\"__id__\": \"ExperimentList\"}" },
  { "run.stream", "CrystFEL stream format 2.3\n" },
  { "samples.csv", "name,concentration\nthaumatin,40\n" },
  { "places.csv", "Beamtime 12 May\nsample,x,y\nA,3,4\n" },
  { "integrated.refl", "\x93\xbb"
                       "dials::af::reflection_table\x01\xac"
                       "miller_index" },
  { "paper.pdf", "%PDF-1.7\n" },
  { "mask.png", "\x89PNG\r\n\x1a\n" },
  { "notes.txt", "The third crystal was the best.\n" },
  { "frame.dm4", "\x01\x02\x03 a format that is not read" },
};

static void
run_well (size_t index, const char *path)
{
  const char *errors = NULL;

  if (cli_shell (format ("@ %s %s", outputs[index].command, path), NULL, &errors) > 1)
    g_error ("%s %s: %s", outputs[index].command, path, errors);
}

static void
write_all (void)
{
  for (size_t i = 0; i < G_N_ELEMENTS (outputs); i++)
    if (!sc_file_has_content (scratch (outputs[i].name)))
      run_well (i, outputs[i].name);
}

static void
assert_kept (const char *line, const char *name, const char *cause)
{
  g_autoptr (GString) before = read_string (scratch (name));
  const char *errors = NULL;

  g_test_message ("%s", line);
  g_assert_cmpint (cli_shell (line, NULL, &errors), ==, 2);
  assert_contains (errors, cause);

  g_autoptr (GString) after = read_string (scratch (name));

  g_assert_true (before->len > 0 && g_string_equal (before, after));
}

/* Under the output's own name, so that only the content can tell. */
static void
assert_refuses (size_t index, const char *victim, const char *cause)
{
  g_autoptr (GString) content = read_string (scratch (victim));
  const char *name = format ("victim-%s", outputs[index].name);

  write_string (name, content);
  assert_kept (format ("@ %s %s", outputs[index].command, name), name, cause);
}

static void
test_all_are_listed (void)
{
  g_auto (GStrv) lines = g_strsplit (cli (0, "--help"), "\n  ", -1);
  uint32_t with_output = 0;

  for (char **line = lines + 1; *line != NULL; line++)
    {
      const char *command = format ("%.*s ", (int) strcspn (*line, " "), *line);
      const char *help = cli (0, format ("%s --help", command));
      bool is_listed = false;

      for (size_t i = 0; i < G_N_ELEMENTS (outputs); i++)
        is_listed |= g_str_has_prefix (outputs[i].command, command);
      g_assert_cmpint (is_listed, ==,
                       strstr (help, "--output") != NULL || strstr (help, "--junit") != NULL);
      with_output += is_listed;
    }
  g_assert_cmpuint (with_output, >=, 10);
}

static void
test_output (const void *data)
{
  const size_t index = GPOINTER_TO_SIZE (data);
  const char *name = outputs[index].name;

  write_all ();
  g_assert_cmpint (sc_file_kind (scratch (name)), ==, outputs[index].kind);
  run_well (index, name);

  assert_refuses (index, "raw_data_000001.h5", "detector data");
  assert_refuses (index, "frame.cbf", "detector data");
  assert_refuses (index, "workspace.json", "a workspace");
  assert_refuses (index, "frame.dm4", "would be lost");
  assert_refuses (index, outputs[index].kind == SC_FILE_SCAN ? "mask.json" : "scan.h5",
                  "would be lost");

  chmod (scratch (name), 0444);
  assert_kept (format ("@ %s %s", outputs[index].command, name), name, "read-only");
  chmod (scratch (name), 0644);

  g_assert_cmpint (
      cli_shell (
          format (
              "echo before > job.log; { @ %s /dev/stdout; [ $? -le 1 ] && echo after; } >> job.log",
              outputs[index].command),
          NULL, NULL),
      ==, 0);

  g_autoptr (GString) log = read_string (scratch ("job.log"));

  g_assert_true (g_str_has_prefix (log->str, format ("before\n%s", outputs[index].start)));
  g_assert_cmpstr (log->str + log->len - strlen ("after\n"), ==, "after\n");
}

/* The commands share this call, so every pair of kinds is tried here and not through them. */
static void
test_other_kinds (void)
{
  write_all ();
  for (ScFileKind kind = SC_FILE_COMPUTED_IMAGE; kind < SC_N_FILE_KINDS; kind++)
    {
      for (size_t i = 0; i < G_N_ELEMENTS (outputs); i++)
        g_assert_cmpint (sc_check_output (scratch (outputs[i].name), kind, NULL), ==,
                         kind == outputs[i].kind);
      for (size_t i = 0; i < G_N_ELEMENTS (precious); i++)
        g_assert_cmpint (sc_check_output (scratch (precious[i][0]), kind, NULL), ==,
                         kind == SC_FILE_WORKSPACE && i == 1);
    }
  g_assert_true (sc_check_output (write_file ("old.csv", "old\n", 4), SC_FILE_SPOTS, NULL));
  g_assert_true (sc_check_output (write_file ("empty", "", 0), SC_FILE_SCAN, NULL));
}

static void
test_inputs (void)
{
  static const char *const cases[][2] = {
    { "spots.csv", "@ find demo:short --engine file:spots.csv -o ./spots.csv" },
    { "spots.csv",
      "ln -sf spots.csv link.csv; @ find demo:short --engine file:link.csv -o spots.csv" },
    { "spots.json", "@ find demo:short --settings spots.json -o spots.json" },
    { "seeds.txt", "@ find event.txt --engine file:seeds.txt -o seeds.txt" },
    { "mask.json", "@ find demo:short --mask mask.json -o mask.json" },
    { "binned.h5", "@ bin binned.h5 -o binned.h5" },
    { "binned.h5", "@ bin linking.h5 -o binned.h5" },
    { "projected.mrc", "@ project binned.h5 projected.mrc --angles 0,0,0 -o projected.mrc" },
    { "projected.mrc",
      "@ project demo:three --angles 0,0,0 --psf-weights projected.mrc --psf projected.mrc" },
    { "case.h5", "@ shrink case.h5 -o case.h5" },
    { "scan.h5", "@ merge scan.h5 -o scan.h5" },
    { "raw_data_000001.h5", "@ find raw_master.h5 --format cxi -o raw_data_000001.h5" },
  };

  write_all ();
  {
    g_auto (ScHid) file = h5_create ("linking.h5");

    h5_link (file, "/entry/data/data", "binned.h5", "/entry/data/data");
  }
  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_kept (cases[i][1], cases[i][0], "this is the input");
}

static void
test_editing (void)
{
  write_all ();
  g_assert_cmpint (
      cli_shell ("cp mask.json more.json; chmod 640 more.json; ln -s more.json alias.json;"
                 "@ mask demo:three --mask alias.json --rectangle 1,1,2,2 -o alias.json && test -L "
                 "alias.json"
                 "&& test $(stat -c %a more.json) = 640",
                 NULL, NULL),
      ==, 0);
  assert_contains (read_text (scratch ("more.json")), "circle");
  assert_contains (read_text (scratch ("more.json")), "rectangle");
}

static void
test_streams (void)
{
  const char *output = NULL;
  const char *errors = NULL;

  write_all ();
  cli_shell ("@ find demo:short --format csv -o /dev/stdout | cat", &output, &errors);
  g_assert_cmpstr (output, ==, read_text (scratch ("spots.csv")));
  assert_contains (errors, "2 spots");
  cli_shell ("echo first > 3.log; @ find demo:short --format csv -o /dev/fd/3 3>> 3.log", NULL,
             NULL);
  g_assert_cmpstr (read_text (scratch ("3.log")), ==, format ("first\n%s", output));
  assert_kept ("@ find demo:short --format csv -o /dev/stdin < frame.cbf", "frame.cbf",
               "/dev/stdin");
}

static void
test_merging (void)
{
  const char *series = write_spotted_series ("merge/series", 4);

  g_assert_cmpint (
      cli_shell (format ("for i in 1 2; do @ scan '%s' --shard $i/2 -o shard$i.h5; done;"
                         "@ merge shard1.h5 --partial -o whole.h5 && @ merge shard?.h5 -o whole.h5",
                         series),
                 NULL, NULL),
      ==, 0);
  assert_kept ("@ merge shard1.h5 --partial -o whole.h5", "whole.h5",
               "frames that these shards lack");
  write_all ();
  assert_kept ("@ merge scan.h5 -o whole.h5", "whole.h5", "other files");
}

/* The limit on a file's size kills at the moment of writing. */
static void
test_kills_leave_nothing (void)
{
  const char *listing = NULL;

  cli_shell (
      "mkdir killed; cd killed; export TMPDIR=$PWD; ulimit -c 0 -f 1;"
      "@ render demo:three -o view.png; echo $?; @ bench demo:three --stream; echo $?; ls -A",
      &listing, NULL);
  g_assert_cmpstr (listing, ==, format ("%d\n%d\n", 128 + SIGXFSZ, 128 + SIGXFSZ));
}

static void
test_results_are_no_frames (void)
{
  write_spotted_series ("run/x", 3);
  write_dectris ("many/run", 2, 2);
  g_assert_cmpint (
      cli_shell (
          "set -e; @ scan run -o run/scan.h5; @ find run -o run/peaks.cxi; @ bin run -o "
          "run/binned.tif;"
          "@ shrink " FAULTY " -o run/case.h5; cp run/x_0001.cbf run/mask.cbf; @ scan run -o "
          "run/scan.h5; gzip -c run/x_0001.cbf > run/x_0001.cbf.GZ;"
          "cd many; mv run_master.h5 run_master.HDF5; @ scan . -o scan.h5; mkdir ../own; @ bin . "
          "-o ../own/b.mrc",
          NULL, NULL),
      ==, 0);
  g_assert_cmpfloat (sc_json_member (cli_json (0, format ("info %s", scratch ("run"))), "frames"),
                     ==, 3);
  g_assert_cmpfloat (sc_json_member (cli_json (0, format ("info %s", scratch ("many"))), "frames"),
                     ==, 4);
  g_assert_cmpfloat (sc_json_member (cli_json (0, format ("info %s", scratch ("own"))), "frames"),
                     ==, 4);
  g_assert_cmpint (
      cli_shell (
          "cd many; for i in 1 2; do @ scan run_data*.h5 $(ls run_9.h5) -o run_9.h5 || exit; done",
          NULL, NULL),
      ==, 0);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);

  g_autoptr (ScFrame) frame = frame_with_spots (2);

  g_mkdir_with_parents (scratch ("many"), 0700);
  write_cbf ("frame.cbf", frame, "");
  write_dectris ("raw", 1, 1);
  for (size_t i = 0; i < G_N_ELEMENTS (precious); i++)
    write_file (precious[i][0], precious[i][1], strlen (precious[i][1]));
  for (size_t i = 0; i < G_N_ELEMENTS (outputs); i++)
    g_test_add_data_func (format ("/outputs/each/%s", outputs[i].name), GSIZE_TO_POINTER (i),
                          test_output);
  g_test_add_func ("/outputs/all-are-listed", test_all_are_listed);
  g_test_add_func ("/outputs/other-kinds", test_other_kinds);
  g_test_add_func ("/outputs/inputs", test_inputs);
  g_test_add_func ("/outputs/editing", test_editing);
  g_test_add_func ("/outputs/streams", test_streams);
  g_test_add_func ("/outputs/merging", test_merging);
  g_test_add_func ("/outputs/kills-leave-nothing", test_kills_leave_nothing);
  g_test_add_func ("/outputs/results-are-no-frames", test_results_are_no_frames);
  return g_test_run ();
}
