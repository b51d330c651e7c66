/* Which of a whole run's spots are a frame's. */
#include "io/spots/spot-file.h"
#include "support/hdf5-files.h"

/* Chunk i, of each pair of an image and an event, has one peak at x = i. */
static const char *
write_stream (const char *const *chunks)
{
  g_autoptr (GString) text = g_string_new ("CrystFEL stream format 2.3\n");

  for (int i = 0; chunks[i] != NULL; i += 2)
    g_string_append_printf (
        text,
        "----- Begin chunk -----\nImage filename: %s\nEvent: %s\nPeaks from peak search\n"
        "%d.50 1.50 1.0 100 p0\nEnd of peak list\n----- End chunk -----\n",
        chunks[i], chunks[i + 1], i / 2);
  return write_string ("run.stream", text);
}

static int
chunk_for (const char *stream, const char *path, uint32_t index)
{
  g_autoptr (ScFrame) frame = load (path, index);
  g_autoptr (ScResult) result = find (frame, format ("file:%s", stream));

  g_assert_cmpuint (result->list.n_spots, ==, 1);
  return (int) result->list.spots[0].x;
}

static const char *
refusal (const char *stream, const char *path, uint32_t index)
{
  return cli (2, format ("find %s --frame %u --engine file:%s", path, index + 1, stream));
}

static void
test_namesakes (void)
{
  g_mkdir_with_parents (scratch ("run1"), 0700);
  g_mkdir_with_parents (scratch ("run2"), 0700);

  const char *one = write_dectris ("run1/a", 1, 2);
  const char *two = write_dectris ("run2/a", 1, 2);
  const char *stream = write_stream (
      (const char *[]){ "run1/a_master.h5", "//0", one, "//1", "run2/a_master.h5", "//0", NULL });

  g_assert_cmpint (chunk_for (stream, one, 1), ==, 1);
  g_assert_cmpint (chunk_for (stream, two, 0), ==, 2);
  assert_contains (refusal (stream, two, 1), "none of its 3 chunks");

  stream = write_stream ((const char *[]){ one, "//0", NULL });
  assert_contains (refusal (stream, two, 0), "another file of that name");
  stream = write_stream ((const char *[]){ "/gone/run1/a_master.h5", "//0", NULL });
  assert_contains (refusal (stream, two, 0), "another file of that name");

  g_autoptr (ScFrame) frame = frame_with_spots (1);

  stream = write_stream ((const char *[]){ write_cbf ("run1/b.cbf", frame, ""), "//", NULL });
  g_assert_cmpint (chunk_for (stream, write_cbf ("copy/b.cbf", frame, ""), 0), ==, 0);

  stream = write_stream (
      (const char *[]){ "/gone/run1/a_master.h5", "//0", "/gone/run2/a_master.h5", "//0", NULL });
  g_assert_cmpint (chunk_for (stream, two, 0), ==, 1);
  stream = write_stream (
      (const char *[]){ "/gone/x/a_master.h5", "//0", "/gone/y/a_master.h5", "//0", NULL });
  assert_contains (refusal (stream, two, 0), "none is clearly this one");
}

static void
test_event_paths (void)
{
  const char *master = write_dectris ("events", 2, 2);
  const char *stream = write_stream ((const char *[]){
      master, "data_000002//0", master, "data_000001//0", master, "data_000002//1", master,
      "data_000001//1", master, "data_000001//1", NULL });

  g_assert_cmpint (chunk_for (stream, master, 0), ==, 1);
  g_assert_cmpint (chunk_for (stream, master, 2), ==, 0);
  g_assert_cmpint (chunk_for (stream, master, 3), ==, 2);
  assert_contains (refusal (stream, master, 1), "several of its chunks");

  {
    g_auto (ScHid) file = h5_create ("each.h5");
    g_autofree double *values = pattern_frames (0, 1, 50, 30);

    h5_array (file, "/event2/image", H5T_STD_U16LE, 2, (hsize_t[]){ 30, 50 }, H5P_DEFAULT, values);
  }
  stream = write_stream ((const char *[]){ "each.h5", "event1//", "each.h5", "event2//", NULL });
  g_assert_cmpint (chunk_for (stream, scratch ("each.h5"), 0), ==, 1);
}

static void
test_one_copy (void)
{
  static const char text[] = "x,y,frame\n1,1,3\n2,2,\n3,3,1\n4,4,3\n";
  const char *path = write_file ("run.csv", text, strlen (text));
  g_autoptr (ScSpotFile) file = sc_spot_file_load (path, NULL);
  g_autoptr (ScSpotFile) again = sc_spot_file_load (path, NULL);
  g_autoptr (ScFrame) third = load ("demo:crystal", 2);
  g_autoptr (ScResult) result = find (third, format ("file:%s", path));

  g_assert_true (file == again);
  g_assert_cmpuint (result->list.n_spots, ==, 3);
  g_assert_true (result->list.spots[0].x == 1 && result->list.spots[1].x == 4
                 && result->list.spots[2].x == 2);
}

static void
test_stray_bytes (void)
{
  static const char text[] = "x\xa0;y\n1\xa0"
                             "024,5;3\n";

  assert_contains (cli (2, format ("find demo:three --engine file:%s",
                                   write_file ("excel.csv", text, strlen (text)))),
                   "line 2: x is “1\ufffd024,5”, with a character that is not UTF-8");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/streams/namesakes", test_namesakes);
  g_test_add_func ("/streams/event-paths", test_event_paths);
  g_test_add_func ("/streams/one-copy", test_one_copy);
  g_test_add_func ("/streams/stray-bytes", test_stray_bytes);
  return g_test_run ();
}
