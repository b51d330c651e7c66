/* Many files as one dataset, and stepping through them. */
#include "pipeline/source.h"
#include "support/image-files.h"

#include <malloc.h>

/* Its first pixel is its @number. */
static const char *
write_numbered (const char *name, int number)
{
  g_autoptr (GString) smv = make_smv ("", false);

  smv->str[512] = (char) number;
  return write_string (name, smv);
}

static void
assert_order (const char *const *paths, const ScOpenOptions *options, const char *expected)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (ScDataset) dataset = sc_dataset_open_all (paths, options, &error);
  g_autoptr (GString) numbers = g_string_new (NULL);

  g_assert_no_error (error);
  for (uint32_t i = 0; i < sc_dataset_count (dataset); i++)
    {
      g_autoptr (ScFrame) frame = sc_dataset_read (dataset, i, NULL);

      g_string_append_printf (numbers, "%s%d ", i == sc_dataset_named_index (dataset) ? ">" : "",
                              frame != NULL ? frame->pixels[0] : -1);
    }
  g_assert_cmpstr (g_strchomp (numbers->str), ==, expected);
}

static void
test_order (void)
{
  ScOpenOptions siblings = sc_open_options_default ();
  const char *ten = write_numbered ("my \xe9 run/x1_10.img.bz2", 10);
  const char *two = write_numbered ("my \xe9 run/x1_02.img.bz2", 2);

  write_numbered ("my \xe9 run/x1_100.img.bz2", 100);
  write_numbered ("my \xe9 run/x2_01.img", 51);
  write_file ("my \xe9 run/x1_03.img.bz2", "broken", 6);
  write_file ("my \xe9 run/notes_1.txt", "text", 4);
  siblings.with_siblings = true;
  assert_order ((const char *[]){ ten, two, NULL }, NULL, ">2 10");
  assert_order ((const char *[]){ ten, NULL }, NULL, ">10");
  assert_order ((const char *[]){ ten, NULL }, &siblings, "2 -1 >10 100");
  assert_order ((const char *[]){ scratch ("my \xe9 run/x1_##.img.bz2"), NULL }, NULL,
                ">2 -1 10 100");
  assert_order ((const char *[]){ scratch ("my \xe9 run"), NULL }, NULL, ">2 -1 10 100 51");
  assert_refused (scratch ("my \xe9 run/y_####.cbf"), 0, "template");
  write_file ("bare/notes.txt", "text", 4);
  assert_refused (scratch ("bare"), 0, "no detector images");
}

static void
test_files_of_several_frames (void)
{
  g_autoptr (GString) three = make_mrc (3, 6, 2, false);

  write_string ("stacks/s1.mrc", three);
  write_string ("stacks/s2.mrc", three);
  assert_order ((const char *[]){ scratch ("stacks"), NULL }, NULL, ">0 7 14 0 7 14");
  write_dectris ("masters/run", 2, 2);
  assert_order ((const char *[]){ scratch ("masters"), NULL }, NULL, ">0 7 14 21");
}

static void
settle (ScSource *source)
{
  while (sc_source_is_busy (source))
    g_main_context_iteration (NULL, TRUE);
}

static void
test_reading_ahead (void)
{
  g_autoptr (ScSource) source = sc_source_new ();

  sc_source_open (source, write_dectris ("ahead", 2, 20), 30);
  settle (source);
  sc_source_seek (source, 29);
  settle (source);
  /* With the main loop not running, only a frame that is at hand can be shown. */
  sc_source_seek (source, 28);
  assert_pattern (sc_source_picture (source)->frame, 28, 50, 30);
  settle (source);
  sc_source_seek (source, 31);
  g_assert_cmpuint (sc_source_index (source), ==, 28);
  settle (source);
  sc_source_seek (source, 32);
  assert_pattern (sc_source_picture (source)->frame, 32, 50, 30);
  settle (source);
}

static void
test_first_file_missing (void)
{
  g_autoptr (ScSource) source = sc_source_new ();
  const char *path = write_dectris ("late", 2, 3);

  remove (scratch ("late_data_000001.h5"));
  sc_source_open (source, path, SC_NAMED_FRAME);
  settle (source);
  assert_pattern (sc_source_picture (source)->frame, 4, 50, 30);
}

/* The allocator's own count, or the sanitizer's where that has replaced it. */
extern size_t __sanitizer_get_current_allocated_bytes (void) __attribute__ ((weak));

static double
allocated (void)
{
  return __sanitizer_get_current_allocated_bytes != NULL
             ? (double) __sanitizer_get_current_allocated_bytes ()
             : (double) (mallinfo2 ().uordblks + mallinfo2 ().hblkhd);
}

static void
test_memory_is_flat (void)
{
  g_autoptr (ScSource) source = sc_source_new ();
  double early = 0;

  sc_source_open (source, write_dectris ("long", 120, 10), 0);
  for (int i = 0; i < 1200; i++)
    {
      sc_source_seek (source, i);
      settle (source);
      if (i == 100)
        early = allocated ();
    }
  assert_pattern (sc_source_picture (source)->frame, 1199, 50, 30);
  g_assert_cmpfloat (allocated () - early, <, 2e6);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/series/order", test_order);
  g_test_add_func ("/series/files-of-several-frames", test_files_of_several_frames);
  g_test_add_func ("/series/reading-ahead", test_reading_ahead);
  g_test_add_func ("/series/first-file-missing", test_first_file_missing);
  g_test_add_func ("/series/memory-is-flat", test_memory_is_flat);
  return g_test_run ();
}
