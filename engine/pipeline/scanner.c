#include "pipeline/scanner.h"

#include "batch/cache.h"
#include "batch/scan-file.h"
#include "pipeline/worker.h"
#include "run/engine.h"

#define TICK_MS 250
/* As a dataset grows, failed frames this near its old end are tried again. */
#define RETRIED_FRAMES 64

typedef struct
{
  ScScanRun run; /* holds its dataset and shapes */
  uint32_t n_sides, frames;
  bool is_following;
  ScScan *earlier;       /* to extend, or NULL */
  uint32_t kept;         /* its frames that still hold */
  char *load_path;       /* of a scan to load instead */
  bool has_other_pixels; /* than the dataset has now, if it was loaded */
  GCancellable *cancellable;
  GError *error;

  GMutex lock; /* for the run's scan, and for this */
  ScScanProgress progress;
  const char *cell;
} Job;

struct _ScScanner
{
  GObject parent;
  ScSource *source;
  ScWorker *worker;
  Job *job; /* the one whose outcome is wanted */
  guint ticker;

  const char *cell;
  uint32_t document;
  ScScan *scan;
  ScScanProgress progress;
  /* What it was made with. It is only extended if there are sides. */
  ScSide sides[SC_N_SIDES];
  uint32_t n_sides;
  ScPreparation preparation;
  ScOpenOptions options;
  bool has_other_pixels;
  uint32_t kept; /* its frames that the dataset's growth has left as they were */
};

G_DEFINE_FINAL_TYPE (ScScanner, sc_scanner, G_TYPE_OBJECT)

static bool
report (const ScScanProgress *progress, void *data)
{
  Job *job = data;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&job->lock);

  job->progress = *progress;
  return !g_cancellable_is_cancelled (job->cancellable);
}

static void
publish (Job *job, ScScan *scan)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&job->lock);

  job->run.scan = sc_scan_ref (scan);
}

/* Another mask or geometry is let pass, as those are not saved with the data. */
static void
load_saved (Job *job)
{
  g_autoptr (ScScan) scan = sc_scan_load (job->load_path, &job->error);

  if (scan == NULL)
    return;

  const ScScanSpec stored = sc_scan_spec (scan);
  ScScanSpec present = stored;

  sc_scan_spec_count_frames (&present, job->run.dataset, sc_dataset_count (job->run.dataset));
  if (sc_scan_spec_other_data (&stored, &present, job->run.dataset) != NULL)
    {
      sc_fail (&job->error, SC_ERROR_ARGUMENT,
               _ ("%s: this is a scan of %u frames from %s on; open those first"), job->load_path,
               stored.dataset_frames, stored.file);
      return;
    }
  job->has_other_pixels =
      !sc_scan_spec_take_reference (&present, job->run.dataset, &job->run.preparation,
                                    stored.reference_frame, NULL)
      || sc_scan_spec_other_data (&stored, &present, job->run.dataset) != NULL;
  publish (job, scan);
}

/* The files of a finished scan may have changed in ways that only a new one would show. */
static bool
is_worth_resuming (const Job *job, ScScan *cached, const ScScanSpec *spec)
{
  const ScScanSpec stored = sc_scan_spec (cached);
  const ScScanTally tally = sc_scan_tally (cached, 0);

  return sc_scan_spec_conflict (&stored, spec, job->run.dataset) == NULL
         && (job->is_following || stored.end < spec->end || tally.finished < tally.frames);
}

static void
scan_work (void *data, GCancellable *cancellable)
{
  Job *job = data;
  ScScanRun *run = &job->run;
  ScScanSpec spec;

  job->cancellable = cancellable;
  if (job->load_path != NULL)
    {
      load_saved (job);
      return;
    }
  if (job->earlier != NULL && job->kept > sc_scan_spec (job->earlier).reference_frame)
    spec = sc_scan_spec (job->earlier);
  else if (!sc_scan_spec_make (run->dataset, &run->preparation, run->sides, job->n_sides, &spec,
                               &job->error))
    return;
  spec.cell = job->earlier != NULL ? sc_scan_spec (job->earlier).cell : job->cell;
  sc_scan_spec_count_frames (&spec, run->dataset, job->frames);
  spec.end = job->frames;

  g_autofree char *path = sc_scan_cache_path (&spec, run->dataset);
  g_autoptr (ScScan) scan = sc_scan_new (&spec, &job->error);
  g_autoptr (ScScan) cached = job->earlier == NULL ? sc_scan_load (path, NULL) : NULL;

  if (scan == NULL)
    return;
  if (job->earlier != NULL)
    sc_scan_absorb (scan, job->earlier, job->kept);
  else if (cached != NULL && is_worth_resuming (job, cached, &spec))
    sc_scan_absorb (scan, cached, UINT32_MAX);
  publish (job, scan);
  run->retry_from = job->earlier != NULL ? job->kept - MIN (job->kept, RETRIED_FRAMES) : 0;
  run->path = path;
  /* A cache that cannot be written only costs the resuming. */
  if (!sc_scan_run (run, NULL))
    {
      run->path = NULL;
      sc_scan_run (run, &job->error);
    }
}

static void
job_free (void *data)
{
  Job *job = data;

  g_clear_pointer (&job->run.scan, sc_scan_unref);
  g_clear_pointer (&job->earlier, sc_scan_unref);
  sc_dataset_unref (job->run.dataset);
  sc_shapes_unref (job->run.preparation.shapes);
  g_clear_error (&job->error);
  g_free (job->load_path);
  g_mutex_clear (&job->lock);
  g_free (job);
}

static void
take_news (ScScanner *self)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->job->lock);

  self->progress = self->job->progress;
  if (self->job->run.scan == NULL || self->job->run.scan == self->scan)
    return;
  g_clear_pointer (&self->scan, sc_scan_unref);
  self->scan = sc_scan_ref (self->job->run.scan);
  self->has_other_pixels = self->job->has_other_pixels;
}

static gboolean
tick (void *data)
{
  take_news (data);
  g_signal_emit_by_name (data, "changed");
  return G_SOURCE_CONTINUE;
}

static void
drop_job (ScScanner *self)
{
  self->job = NULL;
  sc_worker_cancel (self->worker);
  g_clear_handle_id (&self->ticker, g_source_remove);
}

static void scan_done (void *owner, void *data, bool is_overtaken);

static void
submit (ScScanner *self, Job *job)
{
  drop_job (self);
  job->run = (ScScanRun){ .dataset = sc_dataset_ref (sc_source_dataset (self->source)),
                          .preparation = self->preparation,
                          .sides = { self->sides[SC_SIDE_A], self->sides[SC_SIDE_B] },
                          .is_background = true,
                          .report = report,
                          .data = job };
  sc_shapes_ref (self->preparation.shapes);
  job->n_sides = self->n_sides;
  job->cell = self->cell;
  job->is_following = sc_source_is_following (self->source);
  job->frames = sc_source_count (self->source);
  self->progress = job->progress = (ScScanProgress){ job->kept, job->frames, NAN, NAN };
  g_mutex_init (&job->lock);
  self->job = job;
  self->kept = job->frames;
  self->ticker = g_timeout_add (TICK_MS, tick, self);
  sc_worker_submit (self->worker, (ScJobClass){ scan_work, scan_done, job_free, 0 }, job);
  g_signal_emit_by_name (self, "changed");
}

static void
extend (ScScanner *self)
{
  if (self->job != NULL || self->n_sides == 0 || self->scan == NULL
      || !sc_source_is_following (self->source)
      || !sc_open_options_equal (&self->options, sc_source_options (self->source))
      || (self->kept == sc_source_count (self->source) && self->kept == sc_scan_end (self->scan)))
    return;

  Job *job = g_new0 (Job, 1);

  job->earlier = sc_scan_ref (self->scan);
  job->kept = self->kept;
  submit (self, job);
}

static void
scan_done (void *owner, void *data, bool is_overtaken)
{
  ScScanner *self = owner;
  const Job *job = data;

  if (!is_overtaken)
    {
      take_news (self);
      drop_job (self);
      if (job->error != NULL)
        {
          self->n_sides = 0;
          g_signal_emit_by_name (self, "failed", job->error->message);
        }
      extend (self);
    }
  g_signal_emit_by_name (self, "changed");
}

static void
remember_source (ScScanner *self)
{
  sc_shapes_unref (self->preparation.shapes);
  self->preparation = *sc_source_preparation (self->source);
  sc_shapes_ref (self->preparation.shapes);
  self->options = *sc_source_options (self->source);
  self->document = sc_source_document (self->source);
}

void
sc_scanner_start (ScScanner *self, const ScSide *sides, uint32_t n_sides)
{
  if (sc_source_dataset (self->source) == NULL)
    return;

  Job *job = g_new0 (Job, 1);
  memmove (self->sides, sides, n_sides * sizeof *sides);
  self->n_sides = n_sides;
  g_clear_pointer (&self->scan, sc_scan_unref);
  remember_source (self);
  submit (self, job);
}

void
sc_scanner_set_cell (ScScanner *self, const char *cell)
{
  self->cell = g_intern_string (cell);
}

void
sc_scanner_load (ScScanner *self, const char *path)
{
  if (sc_source_dataset (self->source) == NULL)
    return;

  Job *job = g_new0 (Job, 1);

  job->load_path = g_strdup (path);
  self->has_other_pixels = sc_scanner_is_stale (self, NULL, 0);
  self->n_sides = 0;
  remember_source (self);
  submit (self, job);
}

void
sc_scanner_cancel (ScScanner *self)
{
  drop_job (self);
  self->n_sides = 0;
  g_signal_emit_by_name (self, "changed");
}

void
sc_scanner_close (ScScanner *self)
{
  g_clear_pointer (&self->scan, sc_scan_unref);
  sc_scanner_cancel (self);
}

static void
source_changed (ScScanner *self)
{
  /* A scan of a live source is of its history, which moves on. */
  if (self->document == sc_source_document (self->source)
      && !(sc_source_is_live (self->source) && (self->scan != NULL || self->job != NULL)))
    return;
  remember_source (self);
  sc_scanner_close (self);
}

static void
source_grew (ScScanner *self, guint unchanged)
{
  source_changed (self);
  self->kept = MIN (self->kept, unchanged);
  if (self->n_sides > 0
      && !sc_open_options_equal (&self->options, sc_source_options (self->source)))
    sc_scanner_start (self, self->sides, self->n_sides);
  else
    extend (self);
}

ScScan *
sc_scanner_scan (ScScanner *self)
{
  return self->scan;
}

bool
sc_scanner_is_running (ScScanner *self)
{
  return self->job != NULL;
}

bool
sc_scanner_is_keeping_up (ScScanner *self)
{
  return self->job != NULL && self->job->earlier != NULL;
}

bool
sc_scanner_is_busy (ScScanner *self)
{
  return sc_worker_is_busy (self->worker);
}

ScScanProgress
sc_scanner_progress (ScScanner *self)
{
  return self->progress;
}

/* Built-in engines all find the same, so of a lone side only the settings count. */
static bool
has_sides (const ScScanSpec *spec, const ScSide *sides, uint32_t n_sides)
{
  const bool is_lone = n_sides == 1 || spec->sides[SC_SIDE_B] == NULL;

  for (ScSideId id = SC_SIDE_A; id <= (is_lone ? SC_SIDE_A : SC_SIDE_B); id++)
    {
      ScSide side;

      if (!sc_side_parse (spec->sides[id], &side, NULL))
        return false;
      if (is_lone && !side.engine->is_foreign && !sides[id].engine->is_foreign
              ? !sc_sides_ask_alike (&side, &sides[id])
                    || sc_side_faults (&side) != sc_side_faults (&sides[id])
              : !sc_side_equal (&side, &sides[id]))
        return false;
    }
  return true;
}

bool
sc_scanner_is_stale (ScScanner *self, const ScSide *sides, uint32_t n_sides)
{
  if (self->scan == NULL)
    return false;

  const ScScanSpec spec = sc_scan_spec (self->scan);

  return self->has_other_pixels
         || !sc_preparation_equal (&self->preparation, sc_source_preparation (self->source))
         || !sc_open_options_equal (&self->options, sc_source_options (self->source))
         || (n_sides > 0 && !has_sides (&spec, sides, n_sides));
}

bool
sc_sides_are_worth_comparing (const ScSide *sides)
{
  return !sides[SC_SIDE_B].engine->is_recorded
         && (sides[SC_SIDE_B].engine != &sc_emulated_engine
             || sc_side_faults (&sides[SC_SIDE_B]) != 0
             || !sc_sides_ask_alike (&sides[SC_SIDE_A], &sides[SC_SIDE_B]));
}

static void
sc_scanner_finalize (GObject *object)
{
  ScScanner *self = SC_SCANNER (object);

  g_clear_pointer (&self->scan, sc_scan_unref);
  sc_shapes_unref (self->preparation.shapes);
  g_object_unref (self->source);
  g_object_unref (self->worker);
  G_OBJECT_CLASS (sc_scanner_parent_class)->finalize (object);
}

static void
sc_scanner_class_init (ScScannerClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = sc_scanner_finalize;
  g_signal_new ("changed", SC_TYPE_SCANNER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new ("failed", SC_TYPE_SCANNER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                G_TYPE_STRING);
}

static void
sc_scanner_init (ScScanner *self)
{
  self->worker = sc_worker_new (self);
}

ScScanner *
sc_scanner_new (ScSource *source)
{
  ScScanner *self = g_object_new (SC_TYPE_SCANNER, NULL);

  self->source = g_object_ref (source);
  g_signal_connect_object (source, "changed", G_CALLBACK (source_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (source, "grown", G_CALLBACK (source_grew), self, G_CONNECT_SWAPPED);
  return self;
}
