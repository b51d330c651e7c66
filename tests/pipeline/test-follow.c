/* Following data as another process writes them. */
#include "pipeline/scanner.h"
#include "support/hdf5-files.h"

#include <glib/gstdio.h>

static ScSource *source;
static ScScanner *scanner;

static void
never (G_GNUC_UNUSED GObject *object, const char *message)
{
  g_error ("reported: %s", message);
}

/* Until a look that began after this call has ended, and all else is done. */
static void
look (void)
{
  for (int stage = 0; stage < 4; stage++)
    while (sc_source_is_busy (source) != stage % 2)
      g_main_context_iteration (NULL, TRUE);
  while (sc_source_is_busy (source) || sc_scanner_is_busy (scanner))
    g_main_context_iteration (NULL, TRUE);
}

static void
follow (const char *path)
{
  source = sc_source_new ();
  scanner = sc_scanner_new (source);
  g_signal_connect (source, "failed", G_CALLBACK (never), NULL);
  g_signal_connect (scanner, "failed", G_CALLBACK (never), NULL);
  sc_source_follow (source, (const char *[]){ path, NULL }, NULL);
  look ();
}

static void
stop (void)
{
  g_clear_object (&scanner);
  g_clear_object (&source);
}

static void
assert_at (uint32_t count, uint32_t index)
{
  look ();
  g_assert_cmpuint (sc_source_count (source), ==, count);
  g_assert_cmpuint (sc_source_index (source), ==, index);
}

static void
assert_scanned (uint32_t count)
{
  const ScScanTally tally = sc_scan_tally (sc_scanner_scan (scanner), 0);

  g_assert_cmpuint (tally.done, ==, count);
  g_assert_cmpuint (tally.frames, ==, count);
}

static void
write_halves (GSubprocess *writer, int count)
{
  char answer[6];

  for (int i = 0; i < MAX (count, 1); i++)
    {
      g_assert_true (g_output_stream_write_all (g_subprocess_get_stdin_pipe (writer), "h",
                                                count > 0, NULL, NULL, NULL));
      g_assert_true (g_input_stream_read_all (g_subprocess_get_stdout_pipe (writer), answer,
                                              sizeof answer, NULL, NULL, NULL));
    }
}

static void
test_swmr (void)
{
  const ScSide side = side_of ("cpu");

  follow (scratch ("swmr.h5"));
  assert_contains (sc_source_awaited (source), "swmr.h5");

  g_autoptr (GSubprocess) writer = g_subprocess_new (
      G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE, NULL,
      g_test_get_filename (G_TEST_BUILT, "swmr-writer", NULL), scratch ("swmr.h5"), NULL);

  write_halves (writer, 0);
  write_halves (writer, 1);
  look ();
  assert_contains (sc_source_awaited (source), "only partly written");
  g_assert_null (sc_source_picture (source));
  write_halves (writer, 1);
  assert_at (1, 0);
  sc_scanner_start (scanner, &side, 1);
  write_halves (writer, 81);
  assert_at (41, 40);
  g_assert_cmpint (PIXEL (sc_source_picture (source)->frame, 63, 47), ==, 41);
  assert_scanned (41);
  assert_contains (cli (0, format ("scan %s --frames 41:", scratch ("swmr.h5"))),
                   "frame 42 is only partly written");
  /* Someone who has gone back is left there. */
  sc_source_seek (source, 7);
  write_halves (writer, 3);
  assert_at (43, 7);
  sc_source_seek (source, 42);
  write_halves (writer, 2);
  g_output_stream_close (g_subprocess_get_stdin_pipe (writer), NULL, NULL);
  g_assert_true (g_subprocess_wait_check (writer, NULL, NULL));
  assert_at (44, 43);
  assert_scanned (44);
  stop ();
}

static void
run (const char *command)
{
  g_autoptr (GSubprocess) shell =
      g_subprocess_new (G_SUBPROCESS_FLAGS_NONE, NULL, "sh", "-c",
                        format ("cd '%s' && %s", scratch (""), command), NULL);

  g_assert_true (g_subprocess_wait_check (shell, NULL, NULL));
}

static void
test_data_files_appear (void)
{
  const char *master = write_dectris ("late", 9, 3);

  run ("mkdir held && mv late_data_* held");
  follow (master);
  assert_contains (sc_source_awaited (source), "late_data_000001.h5");
  run ("cp held/*[12].h5 . && head -c 3000 held/late_data_000003.h5 > late_data_000003.h5");
  assert_at (6, 5);
  run ("cp held/*[3-6].h5 .");
  assert_at (18, 17);
  assert_pattern (sc_source_picture (source)->frame, 17, 50, 30);
  stop ();
}

static void
test_folder (void)
{
  const ScSide side = side_of ("cpu");

  write_spotted_series ("z", 6);
  run ("mkdir live");
  follow (scratch ("live"));
  assert_contains (sc_source_awaited (source), "no detector images");
  run ("cp z_0001.cbf z_0003.cbf live && head -c 1500 z_0004.cbf > live/z_0004.cbf");
  assert_at (2, 1);
  sc_scanner_start (scanner, &side, 1);
  run ("cp z_0004.cbf live");
  assert_at (3, 2);
  /* A straggler takes its place in its series, and a new series goes last whatever its name. */
  run ("cp z_0002.cbf live && cp z_0006.cbf live/a_0001.cbf");
  assert_at (5, 4);
  g_assert_true (g_str_has_suffix (sc_source_picture (source)->frame->path, "a_0001.cbf"));
  assert_scanned (5);
  for (int i = 0; i < 4; i++)
    g_assert_cmpfloat (sc_scan_get (sc_scanner_scan (scanner), i).metrics[SC_METRIC_SPOTS], ==,
                       spots_in (i));
  stop ();
}

static void
test_replaced_run (void)
{
  const ScSide side = side_of ("cpu");
  ScOpenOptions options = sc_open_options_default ();

  write_spotted_series ("old", 5);
  run ("mkdir again && cp old_000[1-3].cbf again");
  follow (scratch ("again"));
  sc_scanner_start (scanner, &side, 1);
  assert_at (3, 2);
  run ("for i in 1 2 3; do cp old_0004.cbf new && mv new again/old_000$i.cbf; done");
  assert_at (3, 2);
  for (int i = 0; i < 3; i++)
    g_assert_cmpfloat (sc_scan_get (sc_scanner_scan (scanner), i).metrics[SC_METRIC_SPOTS], ==,
                       spots_in (3));

  /* Moving the beam keeps the frame, and the plot goes on. */
  sc_source_seek (source, 0);
  options.beam_x_px = 10;
  sc_source_reopen (source, &options);
  assert_at (3, 0);
  run ("cp old_0005.cbf again");
  assert_at (4, 0);
  assert_scanned (4);
  stop ();
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/follow/swmr", test_swmr);
  g_test_add_func ("/follow/data-files-appear", test_data_files_appear);
  g_test_add_func ("/follow/folder", test_folder);
  g_test_add_func ("/follow/replaced-run", test_replaced_run);
  return g_test_run ();
}
