/* The row beneath the image: stepping, playing, summing, following and scanning. */
#include "core/number.h"
#include "io/facts.h"
#include "scan/scan.h"
#include "widgets/page.h"

typedef struct
{
  ScPage parent;
  ScModels *models;
  GtkAdjustment *number; /* counts from 1 */
  bool is_updating;
} ScTimeline;

/* After a step that failed, it goes back to the frame that is shown. */
static void
show_position (ScTimeline *self)
{
  ScSource *source = self->models->source;
  const ScPicture *picture = sc_source_picture (source);
  const ScPreparation *preparation = sc_source_preparation (source);
  const uint32_t count = MAX (sc_source_count (source), 1);
  const uint32_t index =
      sc_source_is_loading (source) ? sc_source_wanted_index (source) : sc_source_index (source);
  const double angle = picture != NULL ? picture->frame->geometry.rotation.start_deg : NAN;
  g_autofree char *total = g_strdup_printf (isnan (angle) ? "/ %s" : "/ %s · %.1f°",
                                            sc_format_count (count).text, angle);
  g_autofree char *sum = g_strdup_printf ("%s %u", sc_combine_label (preparation->combine),
                                          MAX (preparation->frames, 1));

  self->is_updating = true;
  gtk_adjustment_configure (self->number, index + 1, 1, count, MAX (preparation->frames, 1),
                            MAX (count / 20, 1), 0);
  self->is_updating = false;
  sc_label_update (sc_child (self, "total"), total);
  if (g_strcmp0 (gtk_menu_button_get_label (sc_child (self, "sum")), sum) != 0)
    gtk_menu_button_set_label (sc_child (self, "sum"), sum);
  gtk_editable_set_width_chars (sc_child (self, "frame"), MAX ((int) log10 (count) + 1, 3));
  gtk_widget_set_sensitive (sc_child (self, "stepping"), count > 1);
  gtk_widget_set_visible (sc_child (self, "play"), sc_source_receiver (source) == NULL);
  gtk_widget_set_visible (sc_child (self, "follow"), sc_source_live_image (source) == NULL);
}

static void
show_scan (ScTimeline *self)
{
  ScPlayback *playback = self->models->playback;
  ScScanner *scanner = sc_playback_scanner (playback);
  ScScan *scan = sc_scanner_scan (scanner);
  const bool is_running = sc_scanner_is_running (scanner) && !sc_scanner_is_keeping_up (scanner);
  const char *label = is_running ? _ ("Cancel") : _ ("Scan");
  const ScScanTally tally = scan != NULL
                                ? sc_scan_tally (scan, sc_playback_scan_look (playback).hit_spots)
                                : (ScScanTally){ 0 };
  g_autofree char *hits = g_strdup_printf (ngettext ("%s hit", "%s hits", tally.hits),
                                           sc_format_count (tally.hits).text);
  g_autofree char *summary = sc_scan_summary (self->models);

  gtk_button_set_icon_name (sc_child (self, "play"), sc_playback_is_playing (playback)
                                                         ? "media-playback-pause-symbolic"
                                                         : "media-playback-start-symbolic");
  gtk_widget_set_visible (sc_child (self, "scrubber"), scan == NULL);
  gtk_widget_set_visible (sc_child (self, "strip"), scan != NULL);
  gtk_widget_set_opacity (sc_child (self, "strip"),
                          scan != NULL && sc_playback_scan_is_stale (playback) ? 0.45 : 1);
  gtk_widget_set_visible (sc_child (self, "hits"), scan != NULL);
  gtk_button_set_label (sc_child (self, "hits"), hits);
  gtk_widget_set_tooltip_text (sc_child (self, "hits"), *summary != '\0' ? summary : hits);
  if (g_strcmp0 (adw_split_button_get_label (sc_child (self, "scan")), label) == 0)
    return;
  adw_split_button_set_label (sc_child (self, "scan"), label);
  sc_describe_split_button (sc_child (self, "scan"), label);
  gtk_widget_set_tooltip_text (
      sc_child (self, "scan"),
      is_running ? _ ("Stop the scan; scanning again resumes it")
                 : _ ("Count the spots of every frame (Ctrl+R; spotcheck-cli scan)"));
}

static void
moved (ScTimeline *self)
{
  if (!self->is_updating)
    sc_source_seek (self->models->source,
                    (uint32_t) lround (gtk_adjustment_get_value (self->number)) - 1);
}

static void
start (ScTimeline *self, ScModels *models)
{
  g_autoptr (GMenu) menu = g_menu_new ();

  self->models = models;
  self->number = gtk_range_get_adjustment (sc_child (self, "scrubber"));
  gtk_spin_button_set_adjustment (sc_child (self, "frame"), self->number);

  /* The row has its own buttons for stepping. */
  for (GtkWidget *part = gtk_widget_get_first_child (sc_child (self, "frame")); part != NULL;
       part = gtk_widget_get_next_sibling (part))
    gtk_widget_set_visible (part, !GTK_IS_BUTTON (part));
  for (ScCombine combine = 0; combine < SC_N_COMBINES; combine++)
    {
      g_autofree char *action = g_strconcat ("win.combine::", sc_combine_name (combine), NULL);
      g_autofree char *flag = g_strconcat ("--", sc_combine_name (combine), NULL);

      gtk_box_append (sc_child (self, "combines"),
                      sc_toggle_new (sc_combine_label (combine), action, flag));
    }
  g_menu_append (menu, _ ("Scan One Side Only"), "win.scan(1)");
  g_menu_append (menu, _ ("Scan and Compare Both Sides"), "win.scan(2)");
  g_menu_append (menu, _ ("Go to the Frame With Most Spots"), "win.best-frame");
  g_menu_append (menu, _ ("Load a Scan…"), "win.load-scan");
  g_menu_append (menu, _ ("Save the Scan…"), "win.save-scan");
  g_menu_append (menu, _ ("Close the Scan"), "win.close-scan");
  adw_split_button_set_menu_model (sc_child (self, "scan"), G_MENU_MODEL (menu));
  sc_spin_bind (sc_child (self, "combined-frames"), models->playback, "combined-frames");
  sc_spin_bind (sc_child (self, "play-rate"), models->playback, "play-rate");
  sc_page_fill (self, "strip", sc_scan_strip_new (models));
  sc_page_watch (self, self->number, "value-changed", G_CALLBACK (moved));
  sc_page_watch (self, models->source, "changed", G_CALLBACK (show_position));
  sc_page_watch (self, models->playback, "changed", G_CALLBACK (show_position));
  sc_page_watch (self, models->source, "changed", G_CALLBACK (show_scan));
  sc_page_watch (self, models->playback, "changed", G_CALLBACK (show_scan));
  sc_page_watch (self, models->setup, "changed", G_CALLBACK (show_scan));
  show_position (self);
  show_scan (self);
}

SC_DEFINE_PAGE (ScTimeline, sc_timeline, "scan/timeline.ui")
