#include "driver.h"
#include "io/live/sender.h"

static ScSender *sender;
static ScLiveAddress address;

static void
send_bytes (GBytes *message)
{
  g_autoptr (GBytes) taken = message;

  WAIT_FOR (sc_sender_send (sender, taken));
}

static void
show_image (const ScFrame *frame, uint32_t id)
{
  const uint32_t examined = sc_live_figures (models ()->live)->count;

  send_bytes (sc_image_message (frame, 1, id));
  WAIT_FOR (sc_live_figures (models ()->live)->count > examined);
}

static void
ask_to_connect (void)
{
  act ("connect");
  type_into ("address", address.text);
}

static void
test_watching (void)
{
  g_autoptr (ScFrame) busy = load ("demo:crystal", 0);
  g_autoptr (ScFrame) empty = sc_frame_copy (busy, NULL);
  const char *path = scratch ("live.h5");

  memset (empty->pixels, 0, sc_frame_size (empty) * sizeof *empty->pixels);
  sender = sc_sender_new (&address, NULL);
  open_window ("demo:short", "cpu", "emulated,fault=raw-main-loop");
  ask_to_connect ();
  answer ("cancel");
  g_assert_null (sc_source_receiver (models ()->source));
  ask_to_connect ();
  answer ("risky");
  send_bytes (sc_start_message (busy, 1));
  show_image (empty, 0);
  show_image (busy, 1);
  for (uint32_t id = 2; id < 150; id++)
    send_bytes (sc_image_message (empty, 1, id));
  WAIT_FOR (strstr (label_text ("state"), "150 images") != NULL);
  g_assert_cmpstr (label_text ("kept-count"), ==, "1 kept");
  g_assert_null (sc_models_workspace (models ()));

  /* The frame with the fault has outlived the history. */
  act ("seek-kept");
  settle ();
  g_assert_cmpuint (sc_source_count (models ()->source), ==, 101);
  assert_contains (label_text ("file_facts"), "Series 1, image 2 ");
  g_assert_false (sc_pipeline_comparison (models ()->pipeline)->agree);
  act_on ("save-frame", path);
  WAIT_FOR (g_file_test (path, G_FILE_TEST_EXISTS));

  const ScFrame *shown = sc_source_picture (models ()->source)->frame;
  g_autoptr (ScFrame) saved = load (path, 0);
  assert_same_pixels (saved, shown);
  g_assert_cmpfloat (sc_geometry_resolution (&saved->geometry, 7, 9), ==,
                     sc_geometry_resolution (&busy->geometry, 7, 9));
  g_assert_cmpint (saved->sensor.kind, ==, shown->sensor.kind);

  /* While it is paused, it takes nothing. */
  g_autoptr (GBytes) refused = sc_image_message (empty, 1, 150);
  WAIT_FOR (!sc_sender_send (sender, refused));
  scan ("scan(2)");
  g_assert_cmpuint (
      sc_scan_tally (sc_scanner_scan (sc_playback_scanner (models ()->playback)), 1).disagreeing,
      ==, 1);
  act ("paused");
  g_assert_null (sc_scanner_scan (sc_playback_scanner (models ()->playback)));
  send_bytes (sc_image_message (busy, 1, 151));
  WAIT_FOR (strstr (label_text ("file_facts"), "image 152") != NULL);
  g_clear_pointer (&sender, sc_sender_free);
  WAIT_FOR (strstr (label_text ("state"), "has gone") != NULL);
  close_window ();
}

static void
test_nothing_saved_connects (void)
{
  g_autoptr (ScSender) detector = sc_sender_new (&address, NULL);
  g_autoptr (GBytes) message = g_bytes_new ("", 1);

  open_window ("demo:short", "cpu", "cpu");

  g_autoptr (ScWorkspace) workspace = sc_models_workspace (models ());
  g_free (workspace->paths[0]);
  workspace->paths[0] = g_strdup (address.text);
  sc_models_restore (models (), workspace);
  settle ();
  g_assert_false (sc_sender_send (detector, message));
  g_assert_cmpstr (sc_source_paths (models ()->source)[0], ==, "demo:short");
  close_window ();
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  if (!driver_init ())
    return skip_without_display ("/live");
  g_test_add_func ("/live/watching", test_watching);
  g_test_add_func ("/live/nothing-saved-connects", test_nothing_saved_connects);
  return g_test_run ();
}
