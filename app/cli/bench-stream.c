/* Frames a second, from a file or a socket to spot lists. */
#include "cli/bench-report.h"
#include "cli/bench.h"
#include "core/number.h"
#include "core/system.h"
#include "io/hdf5/copies.h"
#include "io/live/receiver.h"
#include "io/live/sender.h"
#include "render/picture.h"
#include "run/gpu.h"

#include <unistd.h>

/* Of the frames as 16-bit pixels. Compressed, they should still exceed the processor's caches. */
#define COPIED_BYTES 2.4e9
#define MAX_COPIES 1000
#define TIMED_PICTURES 15

/* The caller closes @fd, through which each worker opens the file for itself. */
static ScDataset *
open_copies (const ScFrame *frame, int *fd, GError **error)
{
  const double count = COPIED_BYTES / 2 / (double) sc_frame_size (frame);
  g_autofree char *path = NULL;

  *fd = sc_write_copies (frame, (uint32_t) CLAMP (count, 4, MAX_COPIES), &path, error);
  return *fd >= 0 ? sc_dataset_open (path, error) : NULL;
}

static void
print_json (const ScSubject *subject, const ScFrame *frame, const ScSide *sides,
            const ScThroughput *results, uint32_t count)
{
  ScJson json = { .file = stdout };

  sc_json_begin_bench (&json, sc_subject_file (subject), frame);
  sc_json_begin_array (&json, "results");
  for (uint32_t i = 0; i < count; i++)
    {
      sc_json_begin_side (&json, &sides[i]);
      sc_json_count (&json, "threads", results[i].workers);
      sc_json_number (&json, "threshold_ms", NAN);
      sc_json_number (&json, "total_ms", 1e3 / results[i].frames_per_s);
      sc_json_number (&json, "floor_ms", 1e3 / results[i].floor_frames_per_s);
      sc_json_number (&json, "frames_per_s", results[i].frames_per_s);
      sc_json_number (&json, "chunk_bytes", results[i].chunk_bytes);
      if (!isnan (results[i].picture_ms))
        sc_json_number (&json, "picture_ms", results[i].picture_ms);
      sc_json_count (&json, "strong_pixels", results[i].strong_pixels);
      sc_json_count (&json, "spots", results[i].spots);
      sc_json_count (&json, "runs", results[i].frames);
      sc_json_end (&json);
    }
  sc_json_end (&json);
  sc_json_end (&json);
}

static void
print_table (const ScSubject *subject, const ScFrame *frame, const ScSide *sides,
             const ScThroughput *results, uint32_t count)
{
  g_autoptr (ScTable) table = sc_table_new ("lrrrrrr");

  sc_print_bench_heading (sc_subject_file (subject), frame);
  sc_table_add_all (table, _ ("Side"), _ ("Threads"), _ ("Frames/s"),
                    isnan (results->picture_ms) ? _ ("Reading alone") : _ ("Receiving alone"),
                    _ ("Chunk (MB)"), _ ("Strong pixels"), _ ("Spots"), NULL);
  for (uint32_t i = 0; i < count; i++)
    {
      g_autofree char *side = sc_side_to_text (&sides[i]);

      sc_table_add_all (table, side, sc_format_count (results[i].workers).text,
                        sc_format_rounded (results[i].frames_per_s).text,
                        sc_format_rounded (results[i].floor_frames_per_s).text,
                        sc_format_rounded (results[i].chunk_bytes / 1e6).text,
                        sc_format_count (results[i].strong_pixels).text,
                        sc_format_count (results[i].spots).text, NULL);
    }
  sc_print_table (table);
  if (!isnan (results->picture_ms))
    g_print (_ ("\nFrom sending a message to its picture: %s ms\n"),
             sc_format_rounded (results->picture_ms).text);
}

/* The median, by the steps that the window takes. */
static bool
time_picture (const ScFrame *frame, double *picture_ms, GError **error)
{
  const ScOpenOptions options = sc_open_options_default ();
  ScLiveAddress address;
  g_autoptr (ScSender) sender = sc_sender_new (&address, error);
  g_autoptr (ScReceiver) receiver =
      sender != NULL ? sc_receiver_open (&address, true, SC_KEEP_SERIES, error) : NULL;
  g_autoptr (GBytes) message = sc_image_message (frame, 1, 0);
  double times[TIMED_PICTURES];

  for (uint32_t i = 0; receiver != NULL && i < TIMED_PICTURES; i++)
    {
      const double start = sc_now_ms ();

      while (!sc_sender_send (sender, message))
        continue;

      g_autoptr (ScDataset) dataset = sc_receiver_next (receiver, &options);
      g_autoptr (ScFrame) arrived = sc_dataset_read (dataset, 0, error);
      g_autoptr (ScPicture) picture = arrived != NULL ? sc_picture_new (arrived, error) : NULL;

      if (picture == NULL)
        return false;
      times[i] = sc_now_ms () - start;
    }
  *picture_ms = receiver != NULL ? sc_median (times, TIMED_PICTURES) : NAN;
  return receiver != NULL;
}

bool
sc_bench_streaming (const ScSubject *subject, const ScFrame *frame, const ScSide *sides,
                    uint32_t count, uint32_t threads, bool is_live, bool as_json, GError **error)
{
  const bool uses_copies =
      !is_live
      && (frame != subject->frame || !g_file_test (sc_subject_file (subject), G_FILE_TEST_EXISTS)
          || (sc_dataset_count (subject->dataset) == 1 && subject->frame->is_whole_file));
  int copies = -1;
  g_autoptr (ScDataset) dataset =
      uses_copies ? open_copies (frame, &copies, error) : sc_dataset_ref (subject->dataset);
  g_autofree ScThroughput *results = g_new (ScThroughput, count);
  bool ok = dataset != NULL;

  for (uint32_t i = 0; ok && i < count; i++)
    ok = is_live ? sc_bench_live (&sides[i], frame, threads, &results[i], error)
                       && time_picture (frame, &results[i].picture_ms, error)
                 : sc_bench_stream (&sides[i], dataset, threads, &results[i], error);
  if (copies >= 0)
    close (copies);
  if (!ok)
    return false;
  (as_json ? print_json : print_table) (subject, frame, sides, results, count);
  if (uses_copies && !as_json)
    g_print (_ ("\nThe input was %u copies of the frame, as 16-bit bitshuffle+LZ4 HDF5.\n"),
             sc_dataset_count (dataset));
  return true;
}
