/* A scan as a table or as JSON, for scan and merge. */
#include "batch/run.h"
#include "cli/command.h"
#include "core/number.h"

static const char *const side_keys[SC_N_SIDES] = { "a", "b" };

static void
json_frame (ScJson *json, ScScan *scan, uint32_t index, uint32_t hit_spots)
{
  const ScRecord record = sc_scan_get (scan, index);
  g_autofree char *failure = sc_scan_failure (scan, index);

  if (record.state == SC_RECORD_PENDING)
    return;
  sc_json_begin_object (json, NULL);
  sc_json_count (json, "frame", index + 1);
  for (ScMetric metric = 0; metric < SC_N_METRICS; metric++)
    if (metric == SC_METRIC_INDEXED && !isnan (record.metrics[metric]))
      sc_json_bool (json, sc_metric_name (metric), record.metrics[metric] != 0);
    else if (sc_scan_has_metric (scan, metric))
      sc_json_number (json, sc_metric_name (metric), record.metrics[metric]);
  sc_json_bool (json, "hit", record.metrics[SC_METRIC_SPOTS] >= hit_spots);
  if (isnan (record.metrics[SC_METRIC_DIFFERENCES]))
    sc_json_string (json, "agree", NULL);
  else
    sc_json_bool (json, "agree", record.metrics[SC_METRIC_DIFFERENCES] == 0);
  sc_json_string (json, "error",
                  failure != NULL || record.state == SC_RECORD_DONE
                      ? failure
                      : sc_record_state_label (record.state));
  sc_json_string (json, "failed_side",
                  record.state >= SC_RECORD_A_FAILED ? side_keys[record.state - SC_RECORD_A_FAILED]
                                                     : NULL);
  sc_json_end (json);
}

void
sc_print_scan_line (ScScan *scan, uint32_t index, uint32_t hit_spots)
{
  flockfile (stdout);
  json_frame (&(ScJson){ .file = stdout, .is_flat = true }, scan, index, hit_spots);
  fflush (stdout);
  funlockfile (stdout);
}

static void
json_live (ScJson *json, const ScLiveStatus *status)
{
  sc_json_number (json, "series", status->series);
  sc_json_bool (json, "joined_late", status->joined_late);
  sc_json_bool (json, "ended", status->has_ended);
  sc_json_count (json, "received", status->received);
  sc_json_count (json, "skipped", status->dropped);
  sc_json_count (json, "missing", status->missing);
  sc_json_count (json, "out_of_order", status->disordered);
  sc_json_count (json, "bad_messages", status->bad);
}

static void
print_json (ScScan *scan, const ScScanTally *tally, const ScScanReport *report)
{
  const ScScanSpec spec = sc_scan_spec (scan);
  const uint32_t hit_spots = report->hit_spots;
  ScJson json = { .file = stdout, .is_flat = report->has_lines };

  sc_json_begin_object (&json, NULL);
  sc_json_string (&json, "a", spec.sides[SC_SIDE_A]);
  sc_json_string (&json, "b", spec.sides[SC_SIDE_B]);
  sc_json_count (&json, "shard", spec.shard + 1);
  sc_json_count (&json, "shards", spec.n_shards);
  sc_json_count (&json, "step", spec.step);
  sc_json_count (&json, "scanned", tally->done);
  sc_json_count (&json, "unreadable", tally->unreadable);
  sc_json_count (&json, "failed", tally->failed[SC_SIDE_A] + tally->failed[SC_SIDE_B]);
  sc_json_count (&json, "pending", tally->frames - tally->finished);
  sc_json_count (&json, "hit_spots", hit_spots);
  sc_json_count (&json, "hits", tally->hits);
  sc_json_number (&json, "hit_rate_percent", 100.0 * tally->hits / tally->done);
  sc_json_number (&json, "best_frame", tally->done > 0 ? tally->best + 1.0 : NAN);
  sc_json_number (&json, "disagreeing",
                  spec.sides[SC_SIDE_B] != NULL ? (double) tally->disagreeing : NAN);
  sc_json_number (&json, "indexed", spec.cell != NULL ? (double) tally->indexed : NAN);
  if (report->live != NULL)
    json_live (&json, report->live);
  if (!report->has_lines)
    {
      sc_json_begin_array (&json, "frames");
      for (uint32_t index = sc_scan_begin (scan); index < sc_scan_end (scan); index++)
        json_frame (&json, scan, index, hit_spots);
      sc_json_end (&json);
    }
  sc_json_end (&json);
}

/* Row by row, since there may be millions. */
static void
print_frames (ScScan *scan, bool only_failures)
{
  ScMetric columns[SC_N_METRICS];
  uint32_t count = 0;

  for (ScMetric metric = 0; metric < SC_N_METRICS; metric++)
    if (sc_metric_is_shown (metric) && sc_scan_has_metric (scan, metric))
      columns[count++] = metric;
  for (uint32_t i = 0; !only_failures && i < count; i++)
    g_print ("%*s  %s%s", i == 0 ? 8 : 0, i == 0 ? _ ("Frame") : "", sc_metric_label (columns[i]),
             i + 1 == count ? "\n" : "");
  for (uint32_t index = sc_scan_begin (scan); index < sc_scan_end (scan); index++)
    {
      const ScRecord record = sc_scan_get (scan, index);
      g_autofree char *failure = sc_scan_failure (scan, index);

      if (failure != NULL)
        g_print ("%8u  %s\n", index + 1, failure);
      if (record.state != SC_RECORD_DONE || only_failures)
        continue;
      printf ("%8u", index + 1);
      for (uint32_t i = 0; i < count; i++)
        {
          const ScMetric metric = columns[i];
          const int width = (int) g_utf8_strlen (sc_metric_label (metric), -1) + 1;

          if (isnan (record.metrics[metric]))
            printf (" %*s", width, "-");
          else
            printf (" %*.*f", width,
                    metric == SC_METRIC_RESOLUTION || metric >= SC_METRIC_CELL_A ? 2 : 0,
                    record.metrics[metric]);
        }
      putchar ('\n');
    }
}

static void
print_text (ScScan *scan, const ScScanTally *tally, const ScScanReport *report)
{
  const ScScanSpec spec = sc_scan_spec (scan);
  g_autofree char *summary = sc_scan_tally_text (scan, tally);
  g_autofree char *series = report->live != NULL ? sc_live_status_text (report->live) : NULL;
  void (*const print) (const char *, ...) = report->has_lines ? g_printerr : g_print;

  if (!report->has_lines)
    print_frames (scan, report->is_saved);
  if (series != NULL)
    print ("%s\n", series);
  if (series != NULL && report->live->dropped > 0)
    print (_ ("Skipped, since they came faster than they were examined: %s\n"),
           sc_format_count ((double) report->live->dropped).text);
  if (spec.n_shards > 1)
    print (_ ("Shard %u of %u: "), spec.shard + 1, spec.n_shards);
  print ("%s\n", summary);
  if (tally->done > 0)
    print (_ ("A hit has at least %u spots. Frame %u has the most.\n"), report->hit_spots,
           tally->best + 1);
}

ScExit
sc_report_scan (ScScan *scan, ScScanReport report, GError **error)
{
  const ScScanTally tally = sc_scan_tally (scan, report.hit_spots);

  (report.as_json ? print_json : print_text) (scan, &tally, &report);
  if (!sc_scan_check_outcome (scan, error))
    return SC_EXIT_ERROR;
  return tally.disagreeing > 0 ? SC_EXIT_DIFFER : SC_EXIT_DONE;
}

bool
sc_parse_hit_spots (const char *text, uint32_t *hit_spots, GError **error)
{
  *hit_spots = SC_USUAL_HIT_SPOTS;
  return sc_parse_count_option ("hit-spots", text, 0, UINT32_MAX, hit_spots, error);
}
