#include "batch/digest.h"
#include "batch/scan-file.h"
#include "support/hdf5-files.h"

#include <gio/gio.h>
#include <glib/gstdio.h>

static JsonArray *
frames_of (int status, const char *arguments)
{
  return json_object_get_array_member (cli_json (status, format ("%s --json", arguments)),
                                       "frames");
}

static int64_t
member (JsonArray *frames, guint index, const char *key)
{
  return json_object_get_int_member (json_array_get_object_element (frames, index), key);
}

static void
assert_same_file (const char *a, const char *b)
{
  g_autoptr (GString) first = read_string (a);
  g_autoptr (GString) second = read_string (b);

  g_assert_cmpmem (first->str, first->len, second->str, second->len);
}

static void
test_records (const void *engine)
{
  if (!engine_is_usable (engine))
    return;

  const char *files = write_spotted_series ("run", 23);

  write_file ("run_0007.cbf", "###CBF: VERSION 1.5\n", 20);

  JsonObject *scan = cli_json (0, format ("scan %s --a %s --json", files, (const char *) engine));
  JsonArray *frames = json_object_get_array_member (scan, "frames");

  g_assert_cmpuint (json_array_get_length (frames), ==, 23);
  for (int i = 0; i < 23; i++)
    {
      g_assert_cmpint (member (frames, i, "frame"), ==, i + 1);
      if (i == 6)
        continue;
      g_assert_cmpint (member (frames, i, "spots"), ==, spots_in (i));
      g_assert_cmpint (member (frames, i, "strong_pixels"), ==, 2 * spots_in (i));
      g_assert_cmpint (member (frames, i, "total_intensity"), ==, 200 * spots_in (i));
    }
  g_assert_true (json_object_get_null_member (json_array_get_object_element (frames, 6), "spots"));
  assert_contains (
      json_object_get_string_member (json_array_get_object_element (frames, 6), "error"),
      "run_0007.cbf");
  g_assert_cmpint (json_object_get_int_member (scan, "hits"), ==, 4);
  g_assert_cmpint (json_object_get_int_member (scan, "best_frame"), ==, 4);
  assert_contains (cli (0, format ("scan %s --hit-spots 15 --frames 2:9", files)),
                   "1 hit in 7 (14.3%) · 1 unreadable");
}

/* Kernels decode these frames themselves, and must count overloads and apply the mask as the host
 * does. */
static void
test_compressed_frames (const void *engine)
{
  enum
  {
    WIDTH = 300,
    HEIGHT = 200,
    COUNT = 12
  };
  g_autofree double *values = g_new (double, WIDTH *HEIGHT *COUNT);

  if (!engine_is_usable (engine))
    return;
  for (int i = 0; i < WIDTH * HEIGHT * COUNT; i++)
    values[i] = i % 1009 < 2 ? 200 + i % 150 : i % 3;
  {
    g_auto (ScHid) file = h5_create ("packed.h5");

    h5_compressed (file, "/data", H5T_NATIVE_UINT16, (hsize_t[]){ COUNT, HEIGHT, WIDTH },
                   SC_CODEC_BITSHUFFLE_LZ4, values);
  }
  cli (0, format ("mask %s --rectangle 0,0,99,199 -o %s", scratch ("packed.h5"),
                  scratch ("left.json")));

  const char *arguments =
      format ("%s --saturation 300 --mask %s", scratch ("packed.h5"), scratch ("left.json"));
  JsonArray *frames = frames_of (0, format ("scan %s --a %s", arguments, (const char *) engine));
  JsonArray *expected = frames_of (0, format ("scan %s --a reference", arguments));

  for (int i = 0; i < COUNT; i++)
    g_assert_true (
        json_node_equal (json_array_get_element (frames, i), json_array_get_element (expected, i)));
  g_assert_cmpint (member (frames, 4, "spots"), >, 30);
  g_assert_cmpint (member (frames, 4, "overloads"), >, 10);
  g_assert_cmpint (member (frames, 4, "overloads"), ==,
                   json_object_get_int_member (
                       cli_json (0, format ("info %s --frame 5 --json", arguments)), "saturated"));
}

static void
test_two_sides (void)
{
  JsonArray *same = frames_of (0, "scan demo:tall --set snr=3 --b emulated");
  JsonArray *other = frames_of (1, "scan demo:tall --set snr=3 --b emulated,fault=raw-main-loop");
  JsonObject *compared = cli_json (
      1, "compare demo:tall --set snr=3 --b emulated,fault=raw-main-loop --no-diagnosis --json");

  g_assert_cmpint (member (same, 0, "matched"), ==, 3);
  g_assert_cmpint (member (same, 0, "differences"), ==, 0);
  g_assert_cmpint (member (other, 0, "differences"), >, 0);
  g_assert_cmpint (member (other, 0, "differing_pixels"), ==,
                   json_object_get_int_member (compared, "differing_pixels"));
}

static void
test_shards (void)
{
  const char *files = write_spotted_series ("shared", 17);

  write_file ("shared_0009.cbf", "x", 1);
  cli (0, format ("scan %s --frames 2: -o %s", files, scratch ("whole.h5")));
  for (int i = 1; i <= 4; i++)
    cli (0, format ("scan %s --frames 2: --shard %d/5 -o %s", files, i,
                    scratch (format ("s%d.h5", i))));
  g_setenv ("SLURM_ARRAY_TASK_ID", "18", TRUE);
  g_setenv ("SLURM_ARRAY_TASK_MIN", "10", TRUE);
  g_setenv ("SLURM_ARRAY_TASK_STEP", "2", TRUE);
  g_setenv ("SLURM_ARRAY_TASK_COUNT", "5", TRUE);
  assert_contains (cli (0, format ("scan %s --frames 2: -o %s", files, scratch ("s5.h5"))),
                   "Shard 5 of 5");
  g_setenv ("SLURM_ARRAY_TASK_MAX", "30", TRUE);
  assert_contains (cli (2, format ("scan %s", files)), "not evenly spaced");
  g_unsetenv ("SLURM_ARRAY_TASK_ID");

  const char *some = format ("%s %s", scratch ("s4.h5"), scratch ("s2.h5"));

  cli (0, format ("merge %s %s %s %s -o %s", some, scratch ("s1.h5"), scratch ("s5.h5"),
                  scratch ("s3.h5"), scratch ("merged.h5")));
  assert_same_file (scratch ("merged.h5"), scratch ("whole.h5"));
  assert_contains (cli (2, format ("merge %s -o %s", some, scratch ("none.h5"))),
                   "shards 1, 3, 5 of 5 are missing");
  g_assert_false (g_file_test (scratch ("none.h5"), G_FILE_TEST_EXISTS));
  assert_contains (cli (2, format ("merge %s %s", some, scratch ("s2.h5"))), "given twice");
  assert_contains (cli (2, format ("merge %s %s", some, scratch ("whole.h5"))), "another way");
  cli (0,
       format ("scan %s --frames 2: --shard 1/5 --set snr=5 -o %s", files, scratch ("other.h5")));
  assert_contains (cli (2, format ("merge %s %s", some, scratch ("other.h5"))),
                   "other sides or settings");
  /* More shards than frames leaves some empty. */
  cli (0, format ("scan demo:three --shard 1/2 -o %s", scratch ("e1.h5")));
  cli (0, format ("scan demo:three --shard 2/2 -o %s", scratch ("e2.h5")));
  g_assert_cmpuint (json_array_get_length (frames_of (
                        0, format ("merge %s %s", scratch ("e1.h5"), scratch ("e2.h5")))),
                    ==, 1);
}

static uint32_t
frames_done (const char *path)
{
  g_autoptr (ScScan) scan = sc_scan_load (path, NULL);

  return scan != NULL ? sc_scan_tally (scan, 0).done : 0;
}

/* The frames that were done are spoilt before it resumes, so doing them again would show. */
static void
test_killed_scan_resumes (void)
{
  g_autoptr (ScFrame) frame = noisy_frame (1500, 1500, 3, 1);
  const char *path = scratch ("killed.h5");
  const int count = 2000;

  write_repeated_series ("long", frame, count);

  g_autoptr (GSubprocess) scanning =
      g_subprocess_new (G_SUBPROCESS_FLAGS_NONE, NULL,
                        g_test_get_filename (G_TEST_BUILT, "..", "app", "spotcheck-cli", NULL),
                        "scan", scratch ("long_####.cbf"), "--threads", "1", "-o", path, NULL);

  while (frames_done (path) < 2)
    g_usleep (50000);
  assert_contains (cli (2, format ("scan %s -o %s", scratch ("long_####.cbf"), path)),
                   "another program is writing");
  g_subprocess_force_exit (scanning);
  g_subprocess_wait (scanning, NULL, NULL);

  const uint32_t done = frames_done (path);

  g_assert_cmpuint (done, <, count - 2);
  assert_contains (cli (2, format ("merge %s", path)), "shard 1 of 1 is unfinished");
  for (int i = 2; i <= count; i++)
    if (i != (int) done + 1 && i != count)
      g_unlink (scratch (format ("long_%04d.cbf", i))),
          write_file (format ("long_%04d.cbf", i), "x", 1);
  cli (0, format ("scan %s -o %s", scratch ("long_####.cbf"), path));
  g_assert_cmpuint (frames_done (path), ==, done + 2);
}

static void
test_resuming_checks (void)
{
  const char *files = write_spotted_series ("grown", 5);
  const char *path = scratch ("grown.h5");

  cli (0, format ("scan %s -o %s", files, path));
  write_spotted_series ("grown", 9);
  g_assert_cmpuint (json_array_get_length (frames_of (0, format ("scan %s -o %s", files, path))),
                    ==, 9);
  assert_contains (cli (2, format ("scan %s -o %s --set snr=5", files, path)),
                   "other sides or settings");
  assert_contains (cli (2, format ("scan %s -o %s --distance 99", files, path)), "geometry");
  assert_contains (cli (2, format ("scan %s -o %s --frames 1:3", files, path)), "other frames");
  assert_contains (cli (2, format ("scan %s -o %s", write_spotted_series ("alike", 9), path)),
                   "other files");
  g_assert_cmpuint (frames_done (path), ==, 9);
  cli (0, format ("scan %s -o %s --frames 1:3 --restart", files, path));
  g_assert_cmpuint (frames_done (path), ==, 3);
  assert_contains (cli (2, format ("scan %s -o %s --restart", files, scratch ("grown_0002.cbf"))),
                   "never written");
  assert_contains (cli (2, format ("scan %s --frames 3:12", files)), "the last frame is 9");
  assert_contains (cli (2, format ("scan %s --frames 5:3", files)), "FIRST:LAST");
  assert_contains (cli (2, format ("scan %s --shard 0/3", files)), "I from 1 to N");
  assert_contains (cli (2, "scan demo:three --set d_min=2"), "d_min needs");
}

static void
test_released_sample (void)
{
  const char *sample = g_test_get_filename (G_TEST_DIST, "samples", "scan-v1.h5", NULL);
  JsonArray *frames = frames_of (1, format ("merge %s", sample));
  g_autoptr (GString) bytes = read_string (sample);

  g_assert_cmpint (member (frames, 1, "frame"), ==, 3);
  g_assert_cmpint (member (frames, 1, "spots"), ==, 824);
  g_assert_cmpint (member (frames, 1, "spots_b"), ==, 752);
  cli (1, format ("scan demo:crystal --frames 2:4 --b emulated,fault=raw-main-loop -o %s",
                  write_string ("resumed.h5", bytes)));
  assert_contains (cli (2, format ("merge %s", write_file ("cut.h5", bytes->str, bytes->len / 2))),
                   "cut.h5");
}

static void
test_digest (void)
{
  g_autoptr (ScScan) scan = sc_scan_new (&(ScScanSpec){ .end = 100000, .n_shards = 1 }, NULL);
  ScRecord record = sc_record_blank (SC_RECORD_DONE);
  uint32_t index = 0;

  for (uint32_t i = 0; i < 100000; i++)
    {
      record.metrics[SC_METRIC_SPOTS] = i == 77777 ? 50 : 1;
      sc_scan_set (scan, i, &record, NULL);
    }

  g_autofree ScScanCell *plot =
      sc_scan_digest (scan, &(ScScanGrid){ 0, 100000, 100000, false, 500, 1 }, SC_METRIC_SPOTS, 10);

  g_assert_cmpuint (plot[388].frame, ==, 77777);
  g_assert_true (plot[388].has_hit && !plot[389].has_hit && plot[388].lowest == 1);
  g_assert_cmpuint (sc_scan_grid_cell (&(ScScanGrid){ 0, 12, 4, true, 4, 3 }, 5), ==, 6);
  g_assert_cmpuint (sc_scan_grid_cell (&(ScScanGrid){ 0, 12, 4, true, 4, 3 }, 9), ==, 9);
  g_assert_true (sc_scan_seek (scan, SC_SEEK_HIT, 10, 1, &index));
  g_assert_cmpuint (index, ==, 77777);
  g_assert_false (sc_scan_seek (scan, SC_SEEK_HIT, 10, -1, &index));
}

static void
test_changing_files (void)
{
  const char *files = write_spotted_series ("live", 4);
  g_autoptr (GString) first = read_string (scratch ("live_0001.cbf"));

  write_file ("live_0001.cbf", first->str, first->len / 2);
  assert_contains (cli (0, format ("scan %s -o %s", files, scratch ("repaired.h5"))),
                   "1 unreadable");
  write_string ("live_0001.cbf", first);
  assert_contains (cli (0, format ("scan %s -o %s", files, scratch ("repaired.h5"))), "1 hit in 4");
  for (int shard = 1; shard <= 2; shard++)
    cli (0, format ("scan %s --frames 1:4 --shard %d/2 -o %s",
                    write_spotted_series ("live", 3 + shard), shard,
                    scratch (format ("part%d.h5", shard))));
  assert_contains (cli (0, format ("merge %s %s", scratch ("part1.h5"), scratch ("part2.h5"))),
                   "1 hit in 4");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  add_for_engines ("/scan/records", FROM_CPU, test_records);
  add_for_engines ("/scan/compressed-frames", KERNELS_ONLY, test_compressed_frames);
  g_test_add_func ("/scan/two-sides", test_two_sides);
  g_test_add_func ("/scan/shards", test_shards);
  g_test_add_func ("/scan/killed-scan-resumes", test_killed_scan_resumes);
  g_test_add_func ("/scan/resuming-checks", test_resuming_checks);
  g_test_add_func ("/scan/released-sample", test_released_sample);
  g_test_add_func ("/scan/digest", test_digest);
  g_test_add_func ("/scan/changing-files", test_changing_files);
  return g_test_run ();
}
