/* The reader's warnings about the frame. */
#include "bars/bars.h"
#include "parts.h"

typedef struct
{
  ScSource *source;
  GtkWidget *bar, *label;
  bool dismissed; /* until they say something else */
} Notes;

static void
update (Notes *self)
{
  const ScPicture *picture = sc_source_picture (self->source);
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; picture != NULL && i < picture->frame->header->warnings->len; i++)
    g_string_append_printf (text, "%s%s.", i > 0 ? " " : "",
                            (const char *) picture->frame->header->warnings->pdata[i]);
  self->dismissed =
      self->dismissed && g_str_equal (text->str, gtk_label_get_text (GTK_LABEL (self->label)));
  sc_label_update (self->label, text->str);
  gtk_widget_set_visible (self->bar, text->len > 0 && !self->dismissed);
}

static void
dismiss (Notes *self)
{
  self->dismissed = true;
  update (self);
}

GtkWidget *
sc_notes_bar_new (ScView *view)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "name", "notes", "xalign", 0.0, "hexpand", TRUE,
                                   "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, NULL);
  GtkWidget *close = sc_icon_button_new ("window-close-symbolic", NULL, _ ("Dismiss"));
  GtkWidget *bar = sc_box_new (GTK_ORIENTATION_HORIZONTAL, 8, label, close, NULL);
  Notes *self = sc_part_state (bar, sizeof *self);

  *self = (Notes){ sc_view_source (view), bar, label, false };
  gtk_widget_add_css_class (bar, "notes");
  sc_part_watch (bar, close, "clicked", G_CALLBACK (dismiss), self);
  sc_part_watch (bar, self->source, "changed", G_CALLBACK (update), self);
  update (self);
  return bar;
}
