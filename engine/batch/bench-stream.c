#include "batch/bench.h"
#include "batch/stream.h"
#include "core/parallel.h"
#include "core/system.h"
#include "io/live/receiver.h"
#include "io/live/sender.h"

#include <stdatomic.h>

#define WARM_MS 1000
#define TIMED_MS 3000
#define FLOOR_MS 700

typedef struct
{
  ScThroughput *throughput;
  double first_ms, start_ms; /* of the first result, and of the timing; 0 until then */
  uint32_t seen;
  bool has_ended;
  GError *error;
  ScReceiver *receiver; /* if the frames are live */
} Timer;

typedef struct
{
  ScSender *sender;
  GBytes *message;
  atomic_bool is_done;
} Flood;

typedef struct
{
  ScDataset *dataset;
  double end_ms;
  atomic_uint next;
} Floor;

static bool
found (const ScStreamed *frame, void *data)
{
  static GMutex lock;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  Timer *timer = data;
  const ScResult *result = frame->results[SC_SIDE_A];
  ScThroughput *throughput = timer->throughput;
  const double now = sc_now_ms ();

  if (timer->has_ended)
    return false;
  if (result == NULL)
    {
      timer->has_ended = true;
      timer->error = g_error_copy (frame->error);
      return false;
    }
  if (frame->index == 0)
    {
      throughput->strong_pixels = result->strong_pixels;
      throughput->spots = result->list.n_spots;
    }
  if (timer->seen++ == 0)
    timer->first_ms = now;
  if (timer->start_ms == 0)
    {
      timer->start_ms =
          now - timer->first_ms > WARM_MS && timer->seen >= 2 * throughput->workers ? now : 0;
      return true;
    }
  throughput->frames_per_s = ++throughput->frames / (now - timer->start_ms) * 1e3;
  timer->has_ended =
      now - timer->start_ms >= TIMED_MS && throughput->frames % throughput->workers == 0;
  return !timer->has_ended;
}

static void
only_read (G_GNUC_UNUSED uint32_t worker, void *data)
{
  Floor *floor = data;
  g_autofree uint8_t *chunk = NULL;
  g_autofree uint32_t *starts = NULL;

  while (sc_now_ms () < floor->end_ms)
    {
      g_auto (ScPacked) packed = { 0 };

      if (!sc_dataset_locate (floor->dataset, floor->next++ % sc_dataset_count (floor->dataset),
                              &packed))
        continue;
      chunk = g_realloc (chunk, packed.packing.bytes);
      starts = g_renew (uint32_t, starts, packed.packing.n_blocks + 1);
      sc_packed_read (&packed, chunk, starts, NULL);
    }
}

static bool
time_stream (ScStream stream, Timer timer, GError **error)
{
  stream.count = INT32_MAX;
  stream.found = found;
  stream.data = &timer;
  *timer.throughput = (ScThroughput){ .floor_frames_per_s = NAN,
                                      .chunk_bytes = NAN,
                                      .picture_ms = NAN,
                                      .workers = sc_stream_workers (&stream) };
  sc_stream_run (&stream);
  if (timer.error != NULL)
    g_propagate_error (error, timer.error);
  return timer.error == NULL;
}

bool
sc_bench_stream (const ScSide *side, ScDataset *dataset, uint32_t threads, ScThroughput *throughput,
                 GError **error)
{
  g_auto (ScPacked) packed = { 0 };

  if (!time_stream ((ScStream){ .dataset = dataset, .side = *side, .threads = threads },
                    (Timer){ .throughput = throughput }, error))
    return false;
  if (!sc_dataset_locate (dataset, 0, &packed))
    return true;

  const double start = sc_now_ms ();
  Floor floor = { .dataset = dataset, .end_ms = start + FLOOR_MS };
  sc_parallel_for (throughput->workers, throughput->workers, only_read, &floor);
  throughput->floor_frames_per_s = floor.next / (sc_now_ms () - start) * 1e3;
  throughput->chunk_bytes = packed.packing.bytes;
  return true;
}

static void *
flood (void *data)
{
  Flood *self = data;

  while (!self->is_done)
    sc_sender_send (self->sender, self->message);
  return NULL;
}

static ScDataset *
next_image (void *data)
{
  ScReceiver *receiver = ((const Timer *) data)->receiver;
  const ScOpenOptions options = sc_open_options_default ();
  return sc_receiver_next (receiver, &options);
}

bool
sc_bench_live (const ScSide *side, const ScFrame *frame, uint32_t threads, ScThroughput *throughput,
               GError **error)
{
  ScLiveAddress address;
  g_autoptr (ScSender) sender = sc_sender_new (&address, error);

  if (sender == NULL)
    return false;

  g_autoptr (GBytes) start = sc_start_message (frame, 1);
  g_autoptr (GBytes) message = sc_image_message (frame, 1, 0);
  g_autoptr (ScReceiver) receiver = sc_receiver_open (&address, true, SC_KEEP_SERIES, NULL);
  Flood sending = { sender, message, false };

  while (!sc_sender_send (sender, start))
    continue;

  GThread *thread = g_thread_new ("sender", flood, &sending);
  const bool ok = time_stream ((ScStream){ .side = *side, .threads = threads, .next = next_image },
                               (Timer){ .throughput = throughput, .receiver = receiver }, error);

  sc_receiver_stop (receiver);
  throughput->floor_frames_per_s = ok ? sc_receiving_rate (&address, TIMED_MS) : NAN;
  throughput->chunk_bytes = (double) g_bytes_get_size (message);
  sending.is_done = true;
  g_thread_join (thread);
  return ok;
}
