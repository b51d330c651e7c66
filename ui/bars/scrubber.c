/* Going through the frames. */
#include "bars/bars.h"
#include "core/number.h"
#include "parts.h"
#include "scan/scan-parts.h"

typedef struct
{
  ScSource *source;
  GtkWidget *bar, *total, *entry;
  GtkAdjustment *number; /* counts from 1 */
  bool updating;
} Scrubber;

static void
update (Scrubber *self)
{
  const uint32_t count = MAX (sc_source_count (self->source), 1);
  g_autofree char *total = g_strdup_printf (_ ("of %s"), sc_format_count (count).text);

  self->updating = true;
  gtk_adjustment_configure (self->number, sc_source_wanted_index (self->source) + 1, 1, count, 1,
                            MAX (count / 20, 1), 0);
  self->updating = false;
  sc_label_update (self->total, total);
  gtk_widget_set_visible (self->bar, sc_source_count (self->source) > 0
                                         || sc_source_is_following (self->source));
  gtk_editable_set_width_chars (GTK_EDITABLE (self->entry), MAX ((int) log10 (count) + 1, 3));
}

static void
moved (Scrubber *self)
{
  if (!self->updating)
    sc_source_seek (self->source, (uint32_t) lround (gtk_adjustment_get_value (self->number)) - 1);
}

static void
show_playing (GtkToggleButton *button)
{
  gtk_button_set_icon_name (GTK_BUTTON (button), gtk_toggle_button_get_active (button)
                                                     ? "media-playback-pause-symbolic"
                                                     : "media-playback-start-symbolic");
}

static GtkWidget *
options_new (ScView *view)
{
  GtkWidget *grid = g_object_new (GTK_TYPE_GRID, "row-spacing", 6, "column-spacing", 12, NULL);
  GtkWidget *ways = sc_box_new (GTK_ORIENTATION_HORIZONTAL, 0, NULL);

  gtk_widget_add_css_class (ways, "linked");
  for (ScCombine combine = 0; combine < SC_N_COMBINES; combine++)
    {
      g_autofree char *action = g_strconcat ("win.combine::", sc_combine_name (combine), NULL);
      g_autofree char *flag = g_strconcat ("--", sc_combine_name (combine), NULL);

      gtk_box_append (GTK_BOX (ways), sc_toggle_new (sc_combine_label (combine), action, flag));
    }
  sc_grid_add_row (
      grid, 0, _ ("Frames to combine"),
      sc_spin_new (
          view, "combined-frames", _ ("Frames to combine"),
          _ ("Show this many frames as one, and find spots on that (--sum, --mean, --max)")));
  gtk_grid_attach (GTK_GRID (grid), ways, 1, 1, 1, 1);
  sc_grid_add_row (grid, 2, _ ("Frames a second"),
                   sc_spin_new (view, "play-rate", _ ("Frames a second"),
                                _ ("The rate of playing; it skips no frame, so it may be slower")));
  return sc_icon_menu_new ("view-more-symbolic",
                           _ ("Sum frames, and set the rate of playing (--sum)"), NULL, grid);
}

GtkWidget *
sc_scrubber_new (ScView *view)
{
  GtkAdjustment *number = gtk_adjustment_new (1, 1, 1, 1, 1, 0);
  GtkWidget *scale =
      g_object_new (GTK_TYPE_SCALE, "adjustment", number, "round-digits", 0, "hexpand", TRUE, NULL);
  GtkWidget *entry = g_object_new (GTK_TYPE_SPIN_BUTTON, "name", "frame", "adjustment", number,
                                   "numeric", TRUE, "valign", GTK_ALIGN_CENTER, NULL);
  GtkWidget *total = sc_label_new ("", "dim-label");
  GtkWidget *play =
      sc_icon_toggle_new ("media-playback-start-symbolic", "win.playing", _ ("Play (Space)"));
  GtkWidget *follow =
      sc_toggle_new (_ ("Follow"), "win.following",
                     _ ("Show the newest frame as the data are written (--follow)"));
  GtkWidget *row =
      sc_box_new (GTK_ORIENTATION_HORIZONTAL, 4,
                  sc_icon_button_new ("go-previous-symbolic", "win.step-frame(-1)",
                                      _ ("Previous frame (Page Up; --frame)")),
                  play,
                  sc_icon_button_new ("go-next-symbolic", "win.step-frame(1)",
                                      _ ("Next frame (Page Down; --frame)")),
                  scale, entry, total, options_new (view), follow, sc_scan_button_new (view), NULL);
  GtkWidget *bar = sc_box_new (GTK_ORIENTATION_VERTICAL, 0, sc_scan_panel_new (view), row, NULL);
  Scrubber *self = sc_part_state (bar, sizeof *self);

  *self = (Scrubber){ sc_view_source (view), bar, total, entry, number, false };
  gtk_widget_add_css_class (bar, "strip");
  gtk_widget_add_css_class (bar, "scrubber");
  gtk_widget_set_valign (follow, GTK_ALIGN_CENTER);
  sc_describe (scale, _ ("Frame"), _ ("Frame (--frame)"));
  sc_describe (entry, _ ("Frame number"), _ ("Frame (--frame)"));
  g_signal_connect (play, "toggled", G_CALLBACK (show_playing), NULL);
  sc_part_watch (bar, self->source, "changed", G_CALLBACK (update), self);
  sc_part_watch (bar, number, "value-changed", G_CALLBACK (moved), self);
  update (self);
  return bar;
}
