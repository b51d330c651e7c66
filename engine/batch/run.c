#include "batch/run.h"

#include "batch/joined-side.h"
#include "batch/scan-file.h"
#include "batch/stream.h"
#include "core/number.h"
#include "core/system.h"
#include "io/output.h"

#include <stdatomic.h>
#include <sys/resource.h>
#include <unistd.h>

#define BACKGROUND_NICENESS 15

#define REPORT_MS 200
#define SAVE_MS 2000
/* A very long scan waits this many times as long as its last save took. */
#define SAVE_PAUSE 3
/* The rate is smoothed over about this long. */
#define RATE_MS 10000.0

typedef struct
{
  const ScScanRun *run;
  ScStream stream;
  ScJoinedSide *joined; /* may be NULL */
  ScIndexOptions index;
  atomic_uint found;
  atomic_bool stopped;

  GMutex lock; /* for the rest */
  GCond changed;
  bool has_ended;
  bool saves_as_it_goes; /* which a stream cannot take */
  GError *fatal;
} State;

static bool
is_finished (uint32_t index, void *data)
{
  const ScScanRun *run = ((const State *) data)->run;
  const ScScanSpec spec = sc_scan_spec (run->scan);
  uint8_t state = SC_RECORD_PENDING;

  sc_scan_read_states (run->scan, index, 1, &state);
  return !sc_scan_spec_has_record (&spec, index) || state == SC_RECORD_DONE
         || (sc_record_has_failed (state) && index < run->retry_from);
}

/* Libraries that run out of memory call the file damaged, so that is looked for here. */
GError *
sc_fatal_error (const GError *error, size_t frame_pixels)
{
  GError *fatal = NULL;

  if (g_error_matches (error, SC_ERROR, SC_ERROR_DEVICE)
      || g_error_matches (error, SC_ERROR, SC_ERROR_EXHAUSTED))
    return g_error_copy (error);
  if (error != NULL && !sc_has_memory_for (frame_pixels * sizeof (int32_t)))
    sc_fail (&fatal, SC_ERROR_EXHAUSTED, _ ("memory has run out; try fewer --threads (%s)"),
             error->message);
  return fatal;
}

ScRecord
sc_record_of_streamed (const ScStreamed *frame, const ScIndexOptions *index)
{
  if (frame->error != NULL)
    return sc_record_blank ((ScRecordState) (SC_RECORD_A_FAILED + frame->failed_side));

  ScRecord record = sc_record_of (frame->results[SC_SIDE_A], frame->results[SC_SIDE_B]);

  if (index != NULL)
    {
      const ScIndexing indexing = sc_index_on_cpu (frame->results[SC_SIDE_A], *index, 1);

      sc_record_add_lattice (&record, &indexing);
    }
  return record;
}

static bool
keep (const ScStreamed *frame, void *data)
{
  State *state = data;
  g_autoptr (GError) fatal = sc_fatal_error (frame->error, state->stream.frame_pixels);

  if (fatal != NULL)
    {
      G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&state->lock);

      if (state->fatal == NULL)
        state->fatal = g_steal_pointer (&fatal);
      return false;
    }

  if (frame->error == NULL && state->joined != NULL)
    sc_joined_side_apply (state->joined, frame->results);

  const ScRecord record = sc_record_of_streamed (
      frame, sc_scan_has_metric (state->run->scan, SC_METRIC_INDEXED) ? &state->index : NULL);

  sc_scan_set (state->run->scan, frame->index, &record,
               frame->error != NULL ? frame->error->message : NULL);
  if (state->run->found != NULL)
    state->run->found (state->run->scan, frame->index, state->run->data);
  state->found++;
  return !state->stopped;
}

static void *
run_stream (void *data)
{
  State *state = data;

  /* On Linux this is the thread's own, and its workers inherit it. */
  if (state->run->is_background)
    setpriority (PRIO_PROCESS, (id_t) gettid (), BACKGROUND_NICENESS);
  sc_stream_run (&state->stream);
  g_mutex_lock (&state->lock);
  state->has_ended = true;
  g_cond_signal (&state->changed);
  g_mutex_unlock (&state->lock);
  return NULL;
}

static bool
wait_for_end (State *state)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&state->lock);

  if (!state->has_ended)
    g_cond_wait_until (&state->changed, &state->lock,
                       g_get_monotonic_time () + (gint64) REPORT_MS * 1000);
  return state->has_ended;
}

/* Reports and saves until the stream ends. */
static void
watch (State *state, ScScanProgress progress, GError **error)
{
  const ScScanRun *run = state->run;
  const uint32_t before = progress.finished;
  double last_ms = sc_now_ms ();
  double save_at = last_ms + SAVE_MS / 2.0;
  double frames = 0;
  double ms = 0;
  uint32_t saved = 0;

  while (!wait_for_end (state))
    {
      const double now = sc_now_ms ();
      const uint32_t found = state->found;
      /* Starting the engines says nothing about their speed. */
      const double kept = progress.finished > before ? exp ((last_ms - now) / RATE_MS) : 0;

      frames = kept * (frames + before + found - progress.finished);
      ms = kept * (ms + now - last_ms);
      last_ms = now;
      progress.finished = before + found;
      progress.frames_per_s = frames > 0 ? 1e3 * frames / ms : NAN;
      progress.seconds_left = (progress.total - progress.finished) / progress.frames_per_s;
      if (run->report != NULL && !run->report (&progress, run->data))
        state->stopped = true;
      if (state->saves_as_it_goes && *error == NULL && now >= save_at && found > saved)
        {
          if (!sc_scan_save (run->scan, run->path, error))
            state->stopped = true;
          saved = found;
          save_at = sc_scan_next_save_ms (now);
        }
    }
}

/* What would fail on every frame is said at once, instead of being recorded for each. */
static bool
try_sides (const ScScanRun *run, uint32_t n_sides, GError **error)
{
  const uint32_t reference_frame = sc_scan_spec (run->scan).reference_frame;
  g_autoptr (ScFrame) frame =
      sc_read_prepared (run->dataset, reference_frame, &run->preparation, NULL);

  return sc_scan_check_sides (run, n_sides, frame, error);
}

static bool
report_joining (G_GNUC_UNUSED uint32_t finished, uint32_t total, void *data)
{
  const ScScanRun *run = data;

  return run->report == NULL || run->report (&(ScScanProgress){ 0, total, NAN, NAN }, run->data);
}

bool
sc_scan_check_sides (const ScScanRun *run, uint32_t n_sides, const ScFrame *frame, GError **error)
{
  for (uint32_t id = 0; frame != NULL && id < n_sides; id++)
    if (!sc_side_check_frame (&run->sides[id], frame, error))
      {
        sc_error_name_side (error, id);
        sc_error_name_file (error, frame->path);
        return false;
      }
  return true;
}

double
sc_scan_next_save_ms (double began_ms)
{
  const double now = sc_now_ms ();

  return now + MAX (SAVE_MS, SAVE_PAUSE * (now - began_ms));
}

bool
sc_scan_run (const ScScanRun *run, GError **error)
{
  const ScScanSpec spec = sc_scan_spec (run->scan);
  const bool has_b = spec.sides[SC_SIDE_B] != NULL;
  State state = { .run = run, .saves_as_it_goes = run->path != NULL && !sc_is_stream (run->path) };
  ScScanProgress progress = { 0, sc_scan_tally (run->scan, 0).frames, NAN, NAN };
  g_autoptr (GError) failure = NULL;
  uint32_t first = sc_scan_end (run->scan);

  if (!sc_index_options_parse (spec.cell, &state.index, error))
    return false;
  for (uint32_t index = first; index-- > sc_scan_begin (run->scan);)
    if (is_finished (index, &state))
      progress.finished += sc_scan_spec_has_record (&spec, index);
    else
      first = index;
  if (progress.finished == 0
      && (!try_sides (run, has_b ? SC_N_SIDES : 1, error)
          || (state.saves_as_it_goes && !sc_scan_save (run->scan, run->path, error))))
    return false;
  const ScSeriesRun series = { .dataset = run->dataset,
                               .preparation = run->preparation,
                               .begin = spec.begin,
                               .end = spec.end,
                               .threads = run->threads,
                               .report = report_joining,
                               .data = (void *) run };
  g_autoptr (ScJoinedSide) joined = has_b && first < sc_scan_end (run->scan)
                                        ? sc_joined_side_new (&series, run->sides, &failure)
                                        : NULL;
  if (failure != NULL)
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return false;
    }
  state.joined = joined;
  state.stream = (ScStream){ run->dataset,
                             run->sides[SC_SIDE_A],
                             first,
                             sc_scan_end (run->scan) - first,
                             run->threads,
                             keep,
                             &state,
                             has_b ? &run->sides[SC_SIDE_B] : NULL,
                             run->preparation,
                             is_finished,
                             .frame_pixels = spec.frame_pixels };
  g_mutex_init (&state.lock);
  g_cond_init (&state.changed);

  GThread *thread = g_thread_try_new ("scan", run_stream, &state, NULL);

  if (thread != NULL)
    {
      watch (&state, progress, &failure);
      g_thread_join (thread);
    }
  else
    sc_fail (&failure, SC_ERROR_EXHAUSTED, _ ("no thread can be started"));
  g_mutex_clear (&state.lock);
  g_cond_clear (&state.changed);
  if (failure == NULL && run->path != NULL)
    sc_scan_save (run->scan, run->path, &failure);
  if (state.fatal == NULL && failure == NULL)
    return true;
  g_propagate_error (error, state.fatal != NULL ? state.fatal : g_steal_pointer (&failure));
  return false;
}

/* With the reason of the first frame in that @state. */
static bool
fail_with_first (ScScan *scan, ScRecordState state, const char *summary, GError **error)
{
  uint32_t index = sc_scan_begin (scan);

  while (sc_scan_get (scan, index).state != state)
    index++;

  g_autofree char *failure = sc_scan_failure (scan, index);

  return sc_fail (error, SC_ERROR_IO, _ ("%s; frame %u: %s"), summary, index + 1,
                  failure != NULL ? failure : sc_record_state_label (state));
}

static char *
failures_text (const ScScanTally *tally, ScSideId id)
{
  return g_strdup_printf (
      ngettext ("side %c failed on %s frame", "side %c failed on %s frames", tally->failed[id]),
      id == SC_SIDE_A ? 'A' : 'B', sc_format_count (tally->failed[id]).text);
}

bool
sc_scan_check_outcome (ScScan *scan, GError **error)
{
  const ScScanTally tally = sc_scan_tally (scan, 0);

  for (ScSideId id = SC_SIDE_A; id < SC_N_SIDES; id++)
    if (tally.failed[id] > 0)
      {
        g_autofree char *summary = failures_text (&tally, id);

        return fail_with_first (scan, SC_RECORD_A_FAILED + id, summary, error);
      }
  return tally.done > 0 || tally.unreadable == 0
         || fail_with_first (scan, SC_RECORD_UNREADABLE, _ ("no frame could be read"), error);
}

char *
sc_scan_progress_text (const ScScanProgress *progress)
{
  GString *text = g_string_new (NULL);
  const double left = ceil (progress->seconds_left);

  g_string_printf (text, _ ("%s of %s frames"), sc_format_count (progress->finished).text,
                   sc_format_count (progress->total).text);
  if (left < 100)
    g_string_append_printf (text, _ (", %.0f s left"), left);
  else if (left < 6000)
    g_string_append_printf (text, _ (", %.0f min left"), left / 60);
  else if (isfinite (left))
    g_string_append_printf (text, _ (", %.1f h left"), left / 3600);
  return g_string_free (text, FALSE);
}

char *
sc_scan_tally_text (ScScan *scan, const ScScanTally *tally)
{
  GString *text = g_string_new (NULL);

  g_string_printf (text, ngettext ("%s hit in %s (%.1f%%)", "%s hits in %s (%.1f%%)", tally->hits),
                   sc_format_count (tally->hits).text, sc_format_count (tally->done).text,
                   100.0 * tally->hits / MAX (tally->done, 1));
  if (tally->indexed > 0)
    g_string_append_printf (text, _ (" · %s indexed"), sc_format_count (tally->indexed).text);
  if (tally->unreadable > 0)
    g_string_append_printf (text, _ (" · %s unreadable"), sc_format_count (tally->unreadable).text);
  for (ScSideId id = SC_SIDE_A; id < SC_N_SIDES; id++)
    {
      g_autofree char *failures = failures_text (tally, id);

      if (tally->failed[id] > 0)
        g_string_append_printf (text, " · %s", failures);
    }
  if (scan == NULL)
    return g_string_free (text, FALSE);
  if (tally->disagreeing > 0)
    g_string_append_printf (text, _ (" · A and B differ on %s"),
                            sc_format_count (tally->disagreeing).text);
  else if (sc_scan_has_metric (scan, SC_METRIC_SPOTS_B) && tally->done > 0
           && tally->done + tally->unreadable == tally->finished)
    g_string_append (text, _ (" · A and B agree"));
  return g_string_free (text, FALSE);
}
