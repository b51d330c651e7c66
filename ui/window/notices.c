#include "io/demo/demo.h"
#include "run/gpu.h"
#include "widgets/page.h"
#include "window/window-parts.h"

typedef struct
{
  ScPage parent;
  ScModels *models;
  uint32_t document;
} ScNotices;

/* Whether the frame or the document is another than when this was last asked. */
static bool
has_moved_on (ScNotices *self)
{
  const uint32_t before = self->document;

  self->document = sc_source_document (self->models->source);
  return sc_is_news (self, "sc-picture", sc_source_picture (self->models->source),
                     (GDestroyNotify) sc_picture_unref)
         || before != self->document;
}

static void
show_error (ScNotices *self, const char *message)
{
  has_moved_on (self);
  sc_label_update (sc_child (self, "error"), message);
  gtk_widget_set_visible (sc_child (self, "error-bar"), TRUE);
}

/* Once dismissed, they stay away until they say something else. */
static void
show_warnings (ScNotices *self, const ScPicture *picture)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; picture != NULL && i < picture->frame->header->warnings->len; i++)
    g_string_append_printf (text, "%s%s.", i > 0 ? " " : "",
                            (const char *) picture->frame->header->warnings->pdata[i]);
  if (g_str_equal (text->str, gtk_label_get_text (sc_child (self, "notes"))))
    return;
  sc_label_update (sc_child (self, "notes"), text->str);
  gtk_widget_set_visible (sc_child (self, "notes-bar"), text->len > 0);
}

static void
update (ScNotices *self)
{
  const char *const *paths = sc_source_paths (self->models->source);
  const ScSide *b = sc_setup_side (self->models->setup, SC_SIDE_B);

  if (has_moved_on (self))
    gtk_widget_set_visible (sc_child (self, "error-bar"), FALSE);
  show_warnings (self, sc_source_picture (self->models->source));
  gtk_widget_set_visible (sc_child (self, "doubt"), sc_findings_doubt_gpu (self->models->findings));

  /* The welcome is only true of the demo and the sides that it starts with. */
  if ((paths != NULL && g_strcmp0 (paths[0], SC_DEMO_DEFAULT) != 0) || b->engine->is_foreign
      || sc_side_faults (b) != 0 || sc_setup_view (self->models->setup) != SC_VIEW_COMPARE)
    gtk_widget_set_visible (sc_child (self, "welcome"), FALSE);
}

static void
dismiss (GtkWidget *button)
{
  gtk_widget_set_visible (gtk_widget_get_parent (button), FALSE);
}

void
sc_notices_welcome (GtkWidget *notices)
{
  sc_label_update (sc_child (notices, "welcome-text"),
                   sc_gpus ()->first >= 0
                       ? _ ("A generated crystal, searched by A on the CPU and by B on the GPU. A "
                            "green circle is a spot that both found, and the stripes are the GPU’s "
                            "waves. Move a slider, or open your own frames.")
                       : _ ("A generated crystal, searched by A on the CPU and by B, the GPU’s "
                            "code, emulated. A green circle is a spot that both found, and the "
                            "stripes are a GPU’s waves. Move a slider, or open your own frames."));
  gtk_widget_set_visible (sc_child (notices, "welcome"), TRUE);
}

static void
start (ScNotices *self, ScModels *models)
{
  static const char *const buttons[] = { "dismiss-error", "dismiss-notes", "dismiss-welcome" };

  self->models = models;
  for (size_t i = 0; i < G_N_ELEMENTS (buttons); i++)
    g_signal_connect (sc_child (self, buttons[i]), "clicked", G_CALLBACK (dismiss), NULL);
  sc_page_watch (self, models, "failed", G_CALLBACK (show_error));
  sc_page_watch (self, models->source, "failed", G_CALLBACK (show_error));
  sc_page_watch (self, models, "changed", G_CALLBACK (update));
  update (self);
}

SC_DEFINE_PAGE (ScNotices, sc_notices, "window/notices.ui")
