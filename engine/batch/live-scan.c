#include "batch/live-scan.h"

#include "batch/scan-file.h"
#include "core/system.h"
#include "io/output.h"

#define REPORT_US 200000

typedef struct
{
  const ScLiveScan *live;
  ScIndexOptions index;
  size_t frame_pixels;
  GAsyncQueue *ended;

  GMutex lock;      /* for the rest */
  ScDataset *first; /* until a worker takes it */
  ScScan *scan;     /* from frame 0, with room to spare */
  uint32_t begin, end, found;
  GError *fatal;
} State;

/* Its records in a scan of the frames [@begin, @end). */
static ScScan *
resized (ScScan *scan, uint32_t begin, uint32_t end, GError **error)
{
  ScScanSpec spec = sc_scan_spec (scan);

  spec.begin = spec.reference_frame = begin;
  spec.end = spec.dataset_frames = end;

  ScScan *other = sc_scan_new (&spec, error);
  if (other != NULL)
    sc_scan_absorb (other, scan, end);
  return other;
}

static ScDataset *
next (void *data)
{
  State *state = data;

  g_mutex_lock (&state->lock);
  ScDataset *first = g_steal_pointer (&state->first);
  g_mutex_unlock (&state->lock);
  return first != NULL ? first : sc_receiver_next (state->live->receiver, &state->live->options);
}

static bool
make_room (State *state, uint32_t id)
{
  if (id < sc_scan_end (state->scan))
    return true;

  ScScan *larger = resized (state->scan, 0, MIN (2 * id + 1, SC_MAX_FRAMES), &state->fatal);

  if (larger == NULL)
    return false;
  sc_scan_unref (state->scan);
  state->scan = larger;
  return true;
}

static bool
keep (const ScStreamed *frame, void *data)
{
  State *state = data;
  const ScScanRun *run = &state->live->run;
  const uint32_t id = sc_live_dataset_image (frame->dataset, 0)->id;
  const ScRecord record =
      sc_record_of_streamed (frame, state->live->cell != NULL ? &state->index : NULL);
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&state->lock);

  if (state->fatal == NULL)
    state->fatal = sc_fatal_error (frame->error, state->frame_pixels);
  if (state->fatal != NULL || !make_room (state, id))
    return false;
  sc_scan_set (state->scan, id, &record, frame->error != NULL ? frame->error->message : NULL);
  state->begin = MIN (state->begin, id);
  state->end = MAX (state->end, id + 1);
  state->found++;
  if (run->found != NULL)
    run->found (state->scan, id, run->data);
  return true;
}

/* What would fail on every frame is said at once. An image that is merely corrupt is recorded. */
static ScScan *
plan (const ScLiveScan *live, ScDataset *first, GError **error)
{
  const ScScanRun *run = &live->run;
  const ScLiveArray *array = &sc_live_dataset_image (first, 0)->channels->array;
  g_autoptr (GError) failure = NULL;
  g_autoptr (ScFrame) frame = sc_read_prepared (first, 0, &run->preparation, &failure);
  ScScanSpec spec = { .file = sc_receiver_address (live->receiver)->text,
                      .cell = live->cell,
                      .frame_pixels = array->width * array->height,
                      .end = 1,
                      .step = 1,
                      .n_shards = 1 };

  if (frame == NULL && !g_error_matches (failure, SC_ERROR, SC_ERROR_CORRUPT))
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return NULL;
    }
  if (!sc_scan_check_sides (run, live->n_sides, frame, error))
    return NULL;
  for (uint32_t id = 0; id < live->n_sides; id++)
    spec.sides[id] = sc_side_full_text (&run->sides[id]);
  return sc_scan_new (&spec, error);
}

static void *
run_stream (void *data)
{
  State *state = data;
  const ScScanRun *run = &state->live->run;
  ScDataset *first = sc_receiver_next (state->live->receiver, &state->live->options);

  g_mutex_lock (&state->lock);
  state->first = first;
  state->scan = first != NULL ? plan (state->live, first, &state->fatal) : NULL;
  state->frame_pixels = state->scan != NULL ? sc_scan_spec (state->scan).frame_pixels : 0;
  g_mutex_unlock (&state->lock);
  if (state->frame_pixels > 0)
    sc_stream_run (&(ScStream){ .side = run->sides[SC_SIDE_A],
                                .count = UINT32_MAX,
                                .threads = run->threads,
                                .found = keep,
                                .data = state,
                                .second = state->live->n_sides > 1 ? &run->sides[SC_SIDE_B] : NULL,
                                .preparation = run->preparation,
                                .next = next,
                                .frame_pixels = state->frame_pixels });
  g_async_queue_push (state->ended, state);
  return NULL;
}

/* NULL if nothing is recorded yet. */
static ScScan *
recorded (State *state, GError **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&state->lock);

  return state->found > 0 ? resized (state->scan, state->begin, state->end, error) : NULL;
}

static void
watch (State *state, GError **error)
{
  const ScScanRun *run = &state->live->run;
  ScReceiver *receiver = state->live->receiver;
  double save_at = run->path != NULL && !sc_is_stream (run->path)
                       ? sc_scan_next_save_ms (sc_now_ms ())
                       : INFINITY;
  uint32_t saved = 0;

  while (g_async_queue_timeout_pop (state->ended, REPORT_US) == NULL)
    {
      const double now = sc_now_ms ();
      const double planned = sc_receiver_status (receiver).planned;

      g_mutex_lock (&state->lock);
      const ScScanProgress progress = { state->found,
                                        (uint32_t) fmin (fmax (planned, 0), UINT32_MAX), NAN, NAN };
      const bool has_failed = state->fatal != NULL;
      g_mutex_unlock (&state->lock);

      if (has_failed || *error != NULL
          || !sc_receiver_check_patience (receiver, state->live->idle_s, error)
          || (run->report != NULL && !run->report (&progress, run->data)))
        sc_receiver_stop (receiver);
      else if (now >= save_at && progress.finished > saved)
        {
          g_autoptr (ScScan) scan = recorded (state, error);

          if (scan != NULL)
            sc_scan_save (scan, run->path, error);
          saved = progress.finished;
          save_at = sc_scan_next_save_ms (now);
        }
    }
}

bool
sc_live_scan_run (const ScLiveScan *live, ScScan **scan, GError **error)
{
  g_autoptr (GAsyncQueue) ended = g_async_queue_new ();
  g_autoptr (GError) failure = NULL;
  State state = { .live = live, .ended = ended, .begin = UINT32_MAX };

  *scan = NULL;
  if (!sc_index_options_parse (live->cell, &state.index, error))
    return false;
  g_mutex_init (&state.lock);

  GThread *thread = g_thread_new ("scan", run_stream, &state);

  watch (&state, &failure);
  g_thread_join (thread);
  sc_receiver_stop (live->receiver);
  if (failure == NULL)
    failure = g_steal_pointer (&state.fatal);
  *scan = recorded (&state, failure == NULL ? &failure : NULL);
  if (*scan != NULL && live->run.path != NULL)
    sc_scan_save (*scan, live->run.path, failure == NULL ? &failure : NULL);
  if (*scan == NULL && failure == NULL)
    {
      const ScLiveStatus status = sc_receiver_status (live->receiver);
      g_autofree char *text = sc_live_status_text (&status);

      sc_fail (&failure, SC_ERROR_IO, _ ("%s: no image arrived (%s)"),
               sc_receiver_address (live->receiver)->text, text);
    }
  g_mutex_clear (&state.lock);
  g_clear_error (&state.fatal);
  g_clear_pointer (&state.first, sc_dataset_unref);
  g_clear_pointer (&state.scan, sc_scan_unref);
  if (failure == NULL)
    return true;
  g_propagate_error (error, g_steal_pointer (&failure));
  return false;
}
