#include "bars/bars.h"
#include "core/number.h"
#include "parts.h"

typedef struct
{
  ScSource *source;
  GtkWidget *bar, *total;
  GtkAdjustment *number; /* counts from 1 */
  bool updating;
} Scrubber;

static void
update (Scrubber *self)
{
  const ScDataset *dataset = sc_source_dataset (self->source);
  const uint32_t count = dataset != NULL ? sc_dataset_count (dataset) : 1;
  g_autofree char *total = g_strdup_printf (_ ("of %s"), sc_format_count (count).text);

  self->updating = true;
  gtk_adjustment_configure (self->number, sc_source_wanted_index (self->source) + 1, 1, count, 1,
                            MAX (count / 20, 1), 0);
  self->updating = false;
  sc_label_update (self->total, total);
  gtk_widget_set_visible (self->bar, count > 1);
}

static void
moved (Scrubber *self)
{
  if (!self->updating)
    sc_source_seek (self->source, (uint32_t) lround (gtk_adjustment_get_value (self->number)) - 1);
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
  GtkWidget *bar = sc_box_new (
      GTK_ORIENTATION_HORIZONTAL, 4,
      sc_icon_button_new ("go-previous-symbolic", "win.step-frame(-1)",
                          _ ("Previous frame (Page Up)")),
      sc_icon_button_new ("go-next-symbolic", "win.step-frame(1)", _ ("Next frame (Page Down)")),
      scale, entry, total, NULL);
  Scrubber *self = sc_part_state (bar, sizeof *self);

  *self = (Scrubber){ sc_view_source (view), bar, total, number, false };
  gtk_widget_add_css_class (bar, "strip");
  sc_describe (scale, _ ("Frame"), _ ("Frame (--frame)"));
  sc_describe (entry, _ ("Frame number"), _ ("Frame (--frame)"));
  sc_part_watch (bar, self->source, "changed", G_CALLBACK (update), self);
  sc_part_watch (bar, number, "value-changed", G_CALLBACK (moved), self);
  update (self);
  return bar;
}
