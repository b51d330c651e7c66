/* A scan's figures, its plot or heat map, and its best frames. */
#include "widgets/page.h"
#include "core/number.h"
#include "scan/scan.h"
#include "widgets/chart.h"
#include "widgets/record-list.h"

#define CELL_BINS 60U

typedef struct
{
  ScPage parent;
  ScModels *models;
  ScMetric metrics[SC_N_METRICS]; /* that can be plotted */
} ScScanPage;

char *
sc_scan_summary (ScModels *models)
{
  ScScanner *scanner = sc_playback_scanner (models->playback);
  ScScan *scan = sc_scanner_scan (scanner);
  const bool is_running = sc_scanner_is_running (scanner);

  if (scan == NULL)
    return g_strdup (is_running ? _ ("Starting…") : "");

  ScScanProgress progress = sc_scanner_progress (scanner);
  const ScScanTally tally =
      sc_scan_tally (scan, sc_playback_scan_look (models->playback).hit_spots);
  g_autofree char *figures =
      sc_scan_tally_text (sc_setup_view (models->setup) == SC_VIEW_COMPARE ? scan : NULL, &tally);
  GString *text = g_string_new (figures);

  progress.finished = tally.finished;

  g_autofree char *left = sc_scan_progress_text (&progress);

  /* While following, a few frames are nearly always to come. */
  if (is_running && (!sc_source_is_following (models->source) || progress.seconds_left > 2))
    g_string_prepend (g_string_prepend (text, " · "), left);
  else if (!is_running && tally.finished < tally.frames)
    g_string_prepend (text, _ ("Unfinished · "));
  if (sc_playback_scan_is_stale (models->playback))
    g_string_prepend (text, _ ("Out of date: scan again · "));
  return g_string_free (text, FALSE);
}

static double
key (const void *records, uint32_t index, uint32_t column)
{
  const ScRanked *entry = &((const ScRanking *) records)->best[index];

  return (double[]){ index + 1,      entry->frame + 1, entry->column + 1,
                     entry->row + 1, entry->spots,     entry->resolution }[column];
}

static const void *
current (ScModels *models)
{
  return sc_playback_ranking (models->playback);
}

static void *
ref (const void *records)
{
  return g_atomic_rc_box_acquire ((void *) records);
}

static uint32_t
count (const void *records)
{
  return ((const ScRanking *) records)->count;
}

static void
reveal (ScModels *models, const void *records, uint32_t index)
{
  sc_source_seek (models->source, ((const ScRanking *) records)->best[index].frame);
}

static uint32_t
selected (ScModels *models)
{
  const ScRanking *ranking = current (models);

  for (uint32_t i = 0; ranking != NULL && i < ranking->count; i++)
    if (ranking->best[i].frame == sc_source_wanted_index (models->source))
      return i;
  return UINT32_MAX;
}

static GtkWidget *
ranking_new (ScModels *models)
{
  static const ScColumn columns[] = { { "#", 0, 3, NULL },           { N_ ("Frame"), 0, 5, NULL },
                                      { N_ ("Column"), 0, 4, NULL }, { N_ ("Row"), 0, 4, NULL },
                                      { N_ ("Spots"), 0, 5, NULL },  { N_ ("d (Å)"), 2, 5, NULL } };
  static const ScRecordListClass klass = {
    .name = "ranking",
    .label = N_ ("Best frames"),
    .empty_text = N_ ("No frame has any yet."),
    .columns = columns,
    .n_columns = G_N_ELEMENTS (columns),
    .key = key,
    .current = current,
    .ref = ref,
    .unref = (GDestroyNotify) sc_ranking_unref,
    .count = count,
    .reveal = reveal,
    .selected = selected,
  };

  return sc_record_list_new (&klass, models);
}

/* All three lengths in one histogram, so that a second cell shows as further peaks. */
static void
show_cells (ScScanPage *self)
{
  ScScan *scan = sc_scanner_scan (sc_playback_scanner (self->models->playback));
  const bool has_cells = scan != NULL && sc_scan_has_metric (scan, SC_METRIC_INDEXED);
  const uint32_t count = has_cells ? sc_scan_end (scan) - sc_scan_begin (scan) : 0;
  g_autofree double *lengths = g_new (double, 3 * (size_t) count + 1);
  double bins[CELL_BINS] = { 0 };
  double longest = 0;

  for (uint32_t axis = 0; has_cells && axis < 3; axis++)
    sc_scan_read_metric (scan, SC_METRIC_CELL_A + axis, sc_scan_begin (scan), count,
                         lengths + (size_t) axis * count);
  for (size_t i = 0; i < 3 * (size_t) count; i++)
    longest = fmax (longest, lengths[i]);
  gtk_widget_set_visible (sc_child (self, "cells"), longest > 0);
  if (longest == 0)
    return;

  const double step = 1.1 * longest / CELL_BINS;

  for (size_t i = 0; i < 3 * (size_t) count; i++)
    if (lengths[i] > 0)
      bins[(size_t) (lengths[i] / step)]++;
  sc_chart_show (adw_bin_get_child (sc_child (self, "cells")),
                 &(ScChart){ CELL_BINS, step / 2, step, .x_title = _ ("Length of a, b or c (Å)"),
                             .y_title = _ ("Axes"), .series = { { bins, SC_BLUE, NULL } },
                             .has_bars = true });
}

static void
update (ScScanPage *self)
{
  const ScRanking *ranking = sc_playback_ranking (self->models->playback);
  const bool is_grid = sc_playback_scan_look (self->models->playback).grid_columns > 0;
  const bool has_centroid = ranking != NULL && is_grid && !isnan (ranking->column);
  g_autofree char *summary = sc_scan_summary (self->models);
  g_autofree char *centroid =
      has_centroid ? g_strdup_printf (_ ("Centroid of the hits: column %.1f, row %.1f"),
                                      ranking->column + 1, ranking->row + 1)
                   : g_strdup ("");
  GtkWidget *list = adw_bin_get_child (sc_child (self, "ranking"));

  sc_label_update (sc_child (self, "scan-summary"),
                   *summary != '\0' ? summary : _ ("Scan the dataset first (Ctrl+R)"));
  sc_label_update (sc_child (self, "centroid"), centroid);
  gtk_widget_set_visible (sc_child (self, "centroid"), has_centroid);
  if (sc_is_news (self, "sc-ranking", ranking, (GDestroyNotify) sc_ranking_unref))
    show_cells (self);
  sc_record_list_show_column (list, 2, is_grid);
  sc_record_list_show_column (list, 3, is_grid);
}

static void
metric_chosen (ScScanPage *self)
{
  sc_playback_set_metric (
      self->models->playback,
      self->metrics[gtk_drop_down_get_selected (sc_child (self, "scan-metric"))]);
}

static void
start (ScScanPage *self, ScModels *models)
{
  g_autoptr (GtkStringList) labels = gtk_string_list_new (NULL);

  self->models = models;
  for (ScMetric metric = 0; metric < SC_N_METRICS; metric++)
    if (sc_metric_is_shown (metric))
      {
        self->metrics[g_list_model_get_n_items (G_LIST_MODEL (labels))] = metric;
        gtk_string_list_append (labels, sc_metric_label (metric));
      }
  gtk_drop_down_set_model (sc_child (self, "scan-metric"), G_LIST_MODEL (labels));
  sc_describe (sc_child (self, "scan-metric"), _ ("Plotted figure"), NULL);
  sc_spin_bind (sc_child (self, "hit-spots"), models->playback, "hit-spots");
  sc_spin_bind (sc_child (self, "grid-columns"), models->playback, "grid-columns");
  sc_page_fill (self, "plot", sc_scan_plot_new (models));
  sc_page_fill (self, "cells", sc_chart_new ("cell-histogram", _ ("Cells")));
  sc_page_fill (self, "ranking", ranking_new (models));
  sc_page_watch (self, sc_child (self, "scan-metric"), "notify::selected",
                 G_CALLBACK (metric_chosen));
  sc_page_follow (self, models, G_CALLBACK (update));
}

SC_DEFINE_PAGE (ScScanPage, sc_scan_page, "scan/page.ui")
