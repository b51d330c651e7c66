#include "parts.h"
#include "scan/scan-parts.h"

/* Those that can be plotted. */
#define N_SHOWN_METRICS (SC_METRIC_SPOTS_B + 1)

typedef struct
{
  ScView *view;
  GtkWidget *panel, *plot, *metric, *summary, *progress;
  bool is_stale;
} Panel;

static void
update_button (GtkWidget *button)
{
  ScScanner *scanner = sc_view_scanner (*(ScView **) sc_part_of (button));
  const bool is_running = sc_scanner_is_running (scanner) && !sc_scanner_is_keeping_up (scanner);
  const char *label = is_running ? _ ("Cancel") : _ ("Scan");

  if (g_strcmp0 (adw_split_button_get_label (ADW_SPLIT_BUTTON (button)), label) == 0)
    return;
  adw_split_button_set_label (ADW_SPLIT_BUTTON (button), label);
  sc_describe_split_button (button, label);

  gtk_widget_set_tooltip_text (
      button, is_running ? _ ("Stop the scan; scanning again resumes it")
                         : _ ("Count the spots of every frame (Ctrl+R; spotcheck-cli scan)"));
}

GtkWidget *
sc_scan_button_new (ScView *view)
{
  g_autoptr (GMenu) menu = g_menu_new ();
  GtkWidget *button =
      g_object_new (ADW_TYPE_SPLIT_BUTTON, "name", "scan", "action-name", "win.toggle-scan",
                    "valign", GTK_ALIGN_CENTER, "direction", GTK_ARROW_UP, "dropdown-tooltip",
                    _ ("More ways to scan"), NULL);

  g_menu_append (menu, _ ("Scan Side A Only"), "win.scan(1)");
  g_menu_append (menu, _ ("Scan and Compare Both Sides"), "win.scan(2)");
  g_menu_append (menu, _ ("Go to the Frame With Most Spots"), "win.best-frame");
  g_menu_append (menu, _ ("Load a Scan…"), "win.load-scan");
  g_menu_append (menu, _ ("Save the Scan…"), "win.save-scan");
  adw_split_button_set_menu_model (ADW_SPLIT_BUTTON (button), G_MENU_MODEL (menu));
  *(ScView **) sc_part_state (button, sizeof view) = view;
  sc_part_watch (button, sc_view_scanner (view), "changed", G_CALLBACK (update_button), button);
  update_button (button);
  return button;
}

static void
update (Panel *self)
{
  ScScanner *scanner = sc_view_scanner (self->view);
  ScScan *scan = sc_scanner_scan (scanner);
  const bool is_running = sc_scanner_is_running (scanner);
  ScScanProgress progress = sc_scanner_progress (scanner);
  const ScScanTally tally = scan != NULL
                                ? sc_scan_tally (scan, sc_view_scan_look (self->view).hit_spots)
                                : (ScScanTally){ 0 };
  g_autofree char *figures =
      scan != NULL ? sc_scan_tally_text (scan, &tally) : g_strdup (_ ("Starting…"));
  progress.finished = tally.finished;

  g_autofree char *left = sc_scan_progress_text (&progress);
  g_autoptr (GString) text = g_string_new (figures);

  self->is_stale = sc_view_scan_is_stale (self->view);
  /* While following, a few frames are nearly always to come. */
  if (is_running && scan != NULL
      && (!sc_source_is_following (sc_view_source (self->view)) || progress.seconds_left > 2))
    g_string_prepend (g_string_prepend (text, " · "), left);
  else if (!is_running && tally.finished < tally.frames)
    g_string_prepend (text, _ ("Unfinished · "));
  if (self->is_stale)
    g_string_prepend (text, _ ("Out of date: scan again · "));
  sc_label_update (self->summary, text->str);
  gtk_widget_set_tooltip_text (self->summary, text->str);
  gtk_progress_bar_set_fraction (GTK_PROGRESS_BAR (self->progress),
                                 (double) progress.finished / MAX (progress.total, 1));
  gtk_widget_set_opacity (self->progress, is_running);
  gtk_widget_set_opacity (self->plot, self->is_stale ? 0.55 : 1);
  gtk_widget_set_visible (self->panel, scan != NULL || is_running);
}

static void
update_staleness (Panel *self)
{
  if (self->is_stale != sc_view_scan_is_stale (self->view))
    update (self);
}

static void
metric_chosen (Panel *self)
{
  sc_scan_plot_set_metric (self->plot,
                           (ScMetric) gtk_drop_down_get_selected (GTK_DROP_DOWN (self->metric)));
}

static GtkWidget *
options_new (ScView *view)
{
  GtkWidget *grid = g_object_new (GTK_TYPE_GRID, "row-spacing", 6, "column-spacing", 12, NULL);

  sc_grid_add_row (grid, 0, _ ("Frames in a row"),
                   sc_spin_new (view, "grid-columns", _ ("Frames in a row"),
                                _ ("Show a grid scan as a heat map; 0 gives the plot")));
  gtk_grid_attach (GTK_GRID (grid),
                   g_object_new (GTK_TYPE_CHECK_BUTTON, "label",
                                 _ ("Every other row runs backwards"), "action-name",
                                 "win.grid-snakes", "tooltip-text",
                                 _ ("For a grid that was collected in a snake"), NULL),
                   0, 1, 2, 1);
  return sc_icon_menu_new ("view-grid-symbolic", _ ("Heat map for a grid scan"), NULL, grid);
}

GtkWidget *
sc_scan_panel_new (ScView *view)
{
  const char *labels[N_SHOWN_METRICS + 1] = { NULL };

  for (ScMetric metric = 0; metric < N_SHOWN_METRICS; metric++)
    labels[metric] = sc_metric_label (metric);

  GtkWidget *metric = gtk_drop_down_new_from_strings (labels);
  GtkWidget *summary =
      g_object_new (GTK_TYPE_LABEL, "name", "scan-summary", "xalign", 0.0, "hexpand", TRUE,
                    "ellipsize", PANGO_ELLIPSIZE_END, "wrap", TRUE, "lines", 2, "max-width-chars",
                    1, "css-classes", (const char *[]){ "caption", "numeric", NULL }, NULL);
  GtkWidget *progress =
      g_object_new (GTK_TYPE_PROGRESS_BAR, "css-classes", (const char *[]){ "osd", NULL }, NULL);
  GtkWidget *plot = sc_scan_plot_new (view);
  GtkWidget *head = sc_box_new (
      GTK_ORIENTATION_HORIZONTAL, 6, metric, summary, sc_label_new (_ ("Hit from"), "caption"),
      sc_spin_new (view, "hit-spots", _ ("Spots for a hit"),
                   _ ("The spots that make a frame a hit (--hit-spots)")),
      sc_icon_button_new ("media-skip-backward-symbolic", "win.step-hit(-1)",
                          _ ("Previous hit (Shift+H); Shift+D goes to the previous frame on which "
                             "the sides differ")),
      sc_icon_button_new ("media-skip-forward-symbolic", "win.step-hit(1)",
                          _ ("Next hit (H); D goes to the next frame on which the sides differ")),
      options_new (view), NULL);
  GtkWidget *panel = sc_box_new (GTK_ORIENTATION_VERTICAL, 2, head, plot, progress, NULL);
  Panel *self = sc_part_state (panel, sizeof *self);

  *self = (Panel){ view, panel, plot, metric, summary, progress, false };
  gtk_widget_set_name (metric, "scan-metric");
  gtk_widget_set_valign (metric, GTK_ALIGN_CENTER);
  sc_describe (metric, _ ("Plotted figure"),
               _ ("What is plotted for each frame (spotcheck-cli scan)"));
  sc_describe (progress, _ ("Progress of the scan"), NULL);
  sc_part_watch (panel, metric, "notify::selected", G_CALLBACK (metric_chosen), self);
  sc_part_watch (panel, sc_view_scanner (view), "changed", G_CALLBACK (update), self);
  sc_part_watch (panel, view, "notify::hit-spots", G_CALLBACK (update), self);
  sc_part_watch (panel, sc_view_pipeline (view), "sides-changed", G_CALLBACK (update_staleness),
                 self);
  sc_part_watch (panel, sc_view_source (view), "changed", G_CALLBACK (update_staleness), self);
  update (self);
  return panel;
}
