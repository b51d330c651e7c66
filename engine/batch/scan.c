#include "batch/scan.h"

/* Past this many, a failed frame is recorded without its reason. */
#define MAX_FAILURE_TEXTS 10000

#define LOCKED(scan)                                                                               \
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&(scan)->lock)

struct ScScan
{
  ScScanSpec spec;
  uint32_t begin, count, n_metrics;

  GMutex lock; /* for the rest */
  uint8_t *states;
  double *metrics; /* a row of n_metrics for each frame; untouched until it is done */
  GHashTable *failures;
};

ScScan *
sc_scan_new (const ScScanSpec *spec, GError **error)
{
  g_autoptr (ScScan) scan = g_atomic_rc_box_new0 (ScScan);

  g_mutex_init (&scan->lock);
  scan->spec = *spec;
  scan->begin = sc_scan_spec_share (spec, spec->shard);
  scan->count = sc_scan_spec_share (spec, spec->shard + 1) - scan->begin;
  scan->n_metrics = spec->sides[SC_SIDE_B] != NULL ? SC_METRIC_INDEXED : SC_N_METRICS_OF_A;
  if (spec->cell != NULL)
    scan->n_metrics = SC_N_METRICS;
  scan->failures = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  scan->states = g_malloc0 (scan->count + 1);
  scan->metrics = g_try_malloc0_n ((size_t) scan->count * scan->n_metrics + 1, sizeof (double));
  if (scan->metrics != NULL)
    return g_steal_pointer (&scan);
  sc_fail (error, SC_ERROR_EXHAUSTED, _ ("there is not enough memory to scan %u frames at once"),
           scan->count);
  return NULL;
}

ScScan *
sc_scan_ref (ScScan *scan)
{
  return g_atomic_rc_box_acquire (scan);
}

static void
scan_clear (void *data)
{
  ScScan *scan = data;

  g_free (scan->states);
  g_free (scan->metrics);
  g_hash_table_unref (scan->failures);
  g_mutex_clear (&scan->lock);
}

void
sc_scan_unref (ScScan *scan)
{
  g_atomic_rc_box_release_full (scan, scan_clear);
}

ScScanSpec
sc_scan_spec (ScScan *scan)
{
  return scan->spec;
}

uint32_t
sc_scan_begin (ScScan *scan)
{
  return scan->begin;
}

uint32_t
sc_scan_end (ScScan *scan)
{
  return scan->begin + scan->count;
}

bool
sc_scan_has_metric (ScScan *scan, ScMetric metric)
{
  if (metric >= SC_METRIC_INDEXED)
    return scan->spec.cell != NULL;
  return metric < SC_N_METRICS_OF_A || scan->spec.sides[SC_SIDE_B] != NULL;
}

static double
metric_at (const ScScan *scan, uint32_t row, ScMetric metric)
{
  return scan->states[row] == SC_RECORD_DONE && metric < scan->n_metrics
             ? scan->metrics[(size_t) row * scan->n_metrics + metric]
             : NAN;
}

ScRecord
sc_scan_get (ScScan *scan, uint32_t index)
{
  LOCKED (scan);
  const uint32_t row = index - scan->begin;
  ScRecord record = sc_record_blank (row < scan->count ? scan->states[row] : SC_RECORD_PENDING);

  for (ScMetric metric = 0; record.state == SC_RECORD_DONE && metric < scan->n_metrics; metric++)
    record.metrics[metric] = metric_at (scan, row, metric);
  return record;
}

char *
sc_scan_failure (ScScan *scan, uint32_t index)
{
  LOCKED (scan);

  return g_strdup (g_hash_table_lookup (scan->failures, GUINT_TO_POINTER (index)));
}

void
sc_scan_set (ScScan *scan, uint32_t index, const ScRecord *record, const char *failure)
{
  LOCKED (scan);
  const uint32_t row = index - scan->begin;

  g_return_if_fail (row < scan->count);
  scan->states[row] = (uint8_t) record->state;
  memcpy (scan->metrics + (size_t) row * scan->n_metrics, record->metrics,
          scan->n_metrics * sizeof (double));
  g_hash_table_remove (scan->failures, GUINT_TO_POINTER (index));
  if (failure != NULL && g_hash_table_size (scan->failures) < MAX_FAILURE_TEXTS)
    g_hash_table_insert (scan->failures, GUINT_TO_POINTER (index), g_strdup (failure));
}

void
sc_scan_absorb (ScScan *scan, ScScan *from, uint32_t end)
{
  end = MIN (end, MIN (sc_scan_end (scan), sc_scan_end (from)));
  for (uint32_t index = MAX (scan->begin, from->begin); index < end; index++)
    {
      const ScRecord record = sc_scan_get (from, index);
      g_autofree char *failure =
          sc_record_has_failed (record.state) ? sc_scan_failure (from, index) : NULL;

      if (record.state != SC_RECORD_PENDING && sc_scan_spec_has_record (&scan->spec, index))
        sc_scan_set (scan, index, &record, failure);
    }
}

bool
sc_scan_covers (ScScan *scan, ScScan *other)
{
  for (uint32_t index = other->begin; index < sc_scan_end (other); index++)
    if (sc_scan_get (other, index).state == SC_RECORD_DONE
        && sc_scan_get (scan, index).state != SC_RECORD_DONE)
      return false;
  return true;
}

void
sc_scan_read_metric (ScScan *scan, ScMetric metric, uint32_t first, uint32_t count, double *values)
{
  LOCKED (scan);

  for (uint32_t i = 0; i < count; i++)
    values[i] = first + i - scan->begin < scan->count
                    ? metric_at (scan, first + i - scan->begin, metric)
                    : NAN;
}

void
sc_scan_read_states (ScScan *scan, uint32_t first, uint32_t count, uint8_t *states)
{
  LOCKED (scan);

  for (uint32_t i = 0; i < count; i++)
    states[i] = first + i - scan->begin < scan->count ? scan->states[first + i - scan->begin]
                                                      : SC_RECORD_PENDING;
}

static bool
is_such (const ScScan *scan, uint32_t row, ScSeek what, uint32_t hit_spots)
{
  return what == SC_SEEK_HIT ? metric_at (scan, row, SC_METRIC_SPOTS) >= hit_spots
                             : metric_at (scan, row, SC_METRIC_DIFFERENCES) > 0;
}

ScScanTally
sc_scan_tally (ScScan *scan, uint32_t hit_spots)
{
  LOCKED (scan);
  ScScanTally tally = { 0 };
  double most = -1;

  for (uint32_t row = 0; row < scan->count; row++)
    {
      tally.frames += sc_scan_spec_has_record (&scan->spec, scan->begin + row);
      tally.done += scan->states[row] == SC_RECORD_DONE;
      tally.unreadable += scan->states[row] == SC_RECORD_UNREADABLE;
      tally.failed[SC_SIDE_A] += scan->states[row] == SC_RECORD_A_FAILED;
      tally.failed[SC_SIDE_B] += scan->states[row] == SC_RECORD_B_FAILED;
      tally.finished += scan->states[row] != SC_RECORD_PENDING;
      tally.hits += is_such (scan, row, SC_SEEK_HIT, hit_spots);
      tally.indexed += metric_at (scan, row, SC_METRIC_INDEXED) > 0;
      tally.disagreeing += is_such (scan, row, SC_SEEK_DISAGREEMENT, 0);
      if (metric_at (scan, row, SC_METRIC_SPOTS) > most)
        {
          most = metric_at (scan, row, SC_METRIC_SPOTS);
          tally.best = scan->begin + row;
        }
    }
  return tally;
}

bool
sc_scan_seek (ScScan *scan, ScSeek what, uint32_t hit_spots, int32_t step, uint32_t *index)
{
  LOCKED (scan);
  const int64_t next = (int64_t) *index - scan->begin + step;

  for (int64_t row = step > 0 ? MAX (next, 0) : MIN (next, (int64_t) scan->count - 1);
       row >= 0 && row < scan->count; row += step)
    if (is_such (scan, (uint32_t) row, what, hit_spots))
      {
        *index = scan->begin + (uint32_t) row;
        return true;
      }
  return false;
}
