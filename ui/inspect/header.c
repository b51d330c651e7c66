/* What the file says about the frame. */
#include "inspect/inspect.h"
#include "io/facts.h"
#include "widgets/parts.h"

/* Laying out a long header is slow, so it waits while frames are stepped through. */
#define STILL_MS 150
#define VALUE_INDENT 128

typedef struct
{
  ScSource *source;
  GtkWidget *page;
  GtkTextBuffer *text;
  guint refill_source;
  bool stale;
} Page;

static void
append (Page *self, const char *text, const char *tag)
{
  GtkTextIter end;

  gtk_text_buffer_get_end_iter (self->text, &end);
  gtk_text_buffer_insert_with_tags_by_name (self->text, &end, text, -1, tag, NULL);
}

static void
append_entries (Page *self, const ScHeader *header)
{
  for (guint i = 0; i < header->entries->len; i++)
    {
      const ScHeaderEntry *entry = &g_array_index (header->entries, ScHeaderEntry, i);
      g_autofree char *value =
          g_strconcat (g_utf8_strlen (entry->key, -1) > 18 ? "  " : "\t", entry->value, "\n", NULL);

      append (self, entry->key, "key");
      append (self, value, NULL);
    }
}

static void
refill (void *data)
{
  Page *self = data;
  const ScPicture *picture = sc_source_picture (self->source);
  const ScHeader *header = picture->frame->header;
  g_autoptr (ScHeader) summary =
      sc_frame_summary (sc_source_dataset (self->source), sc_source_index (self->source),
                        picture->frame, picture->totals);

  self->refill_source = 0;
  self->stale = false;
  gtk_text_buffer_set_text (self->text, "", 0);
  append_entries (self, summary);
  if (header->entries->len > 0)
    {
      append (self, _ ("In the file"), "heading");
      append (self, "\n", NULL);
      append_entries (self, header);
    }
}

static void
stop_waiting (Page *self)
{
  g_clear_handle_id (&self->refill_source, g_source_remove);
}

static void
update (Page *self)
{
  self->stale |= sc_is_news (self->page, "sc-picture", sc_source_picture (self->source),
                             (GDestroyNotify) sc_picture_unref);
  stop_waiting (self);
  if (self->stale && sc_source_picture (self->source) != NULL && gtk_widget_get_mapped (self->page))
    self->refill_source = g_timeout_add_once (STILL_MS, refill, self);
}

GtkWidget *
sc_header_page_new (ScModels *models)
{
  g_autoptr (PangoTabArray) tabs =
      pango_tab_array_new_with_positions (1, TRUE, PANGO_TAB_LEFT, VALUE_INDENT);
  GtkWidget *text = g_object_new (
      GTK_TYPE_TEXT_VIEW, "name", "header", "editable", FALSE, "cursor-visible", FALSE, "wrap-mode",
      GTK_WRAP_WORD_CHAR, "tabs", tabs, "indent", -16, "left-margin", 10, "right-margin", 10,
      "top-margin", 8, "bottom-margin", 8, "pixels-below-lines", 2, NULL);
  GtkWidget *scroller =
      g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", text, "vexpand", TRUE, NULL);
  GtkWidget *page = scroller;
  Page *self = sc_part_state (page, sizeof *self);

  *self = (Page){ .source = models->source,
                  .page = page,
                  .text = gtk_text_view_get_buffer (GTK_TEXT_VIEW (text)) };
  gtk_widget_add_css_class (text, "records");
  sc_describe (text, _ ("The frame’s header"), NULL);
  gtk_text_buffer_create_tag (self->text, "key", "foreground", "#808080", NULL);
  gtk_text_buffer_create_tag (self->text, "heading", "weight", PANGO_WEIGHT_BOLD,
                              "pixels-above-lines", 12, NULL);
  g_signal_connect_swapped (page, "map", G_CALLBACK (update), self);
  g_signal_connect_swapped (page, "unmap", G_CALLBACK (stop_waiting), self);
  sc_part_watch (page, self->source, "changed", G_CALLBACK (update), self);
  return page;
}
