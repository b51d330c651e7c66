#include "widgets/parts.h"
#include "widgets/spots.h"

static gboolean
show_whole (GtkWidget *label, G_GNUC_UNUSED int x, G_GNUC_UNUSED int y,
            G_GNUC_UNUSED gboolean keyboard, GtkTooltip *tooltip)
{
  gtk_tooltip_set_text (tooltip, gtk_label_get_text (GTK_LABEL (label)));
  return pango_layout_is_ellipsized (gtk_label_get_layout (GTK_LABEL (label)));
}

GtkWidget *
sc_headline_label_new (const char *name)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "name", name, "xalign", 0.0, "hexpand", TRUE,
                                   "ellipsize", PANGO_ELLIPSIZE_END, "wrap", TRUE, "lines", 2,
                                   "max-width-chars", 1, "has-tooltip", TRUE, NULL);

  g_signal_connect (label, "query-tooltip", G_CALLBACK (show_whole), NULL);
  return label;
}

static char *
describe_failure (ScModels *models)
{
  const char *a = sc_pipeline_failure (models->pipeline, SC_SIDE_A);
  const char *failure = a != NULL ? a : sc_pipeline_failure (models->pipeline, SC_SIDE_B);

  if (failure == NULL)
    return NULL;
  if (sc_setup_view (models->setup) != SC_VIEW_COMPARE)
    return g_markup_printf_escaped (_ ("No spots: %s"), failure);
  return g_markup_printf_escaped (_ ("Side %s failed: %s"), a != NULL ? "A" : "B", failure);
}

static char *
describe_waiting (ScModels *models)
{
  if (sc_source_awaited (models->source) != NULL)
    return g_markup_printf_escaped (_ ("Waiting for a frame. %s"),
                                    sc_source_awaited (models->source));
  if (sc_source_receiver (models->source) != NULL && sc_source_picture (models->source) == NULL)
    return g_markup_escape_text (_ ("Waiting for the first image"), -1);
  if (sc_source_paths (models->source) == NULL)
    return g_markup_escape_text (
        sc_pipeline_is_busy (models->pipeline) ? _ ("Loading…") : _ ("No frame is open"), -1);
  return g_markup_escape_text (_ ("Searching…"), -1);
}

bool
sc_headline_show (GtkWidget *label, ScModels *models, const char *markup)
{
  g_autofree char *failure = describe_failure (models);
  g_autofree char *waiting = describe_waiting (models);
  const uint32_t document = sc_source_document (models->source);
  const bool keeps =
      failure == NULL && markup == NULL && document != 0
      && GPOINTER_TO_UINT (g_object_get_data (G_OBJECT (label), "sc-document")) == document;
  const char *text = failure != NULL ? failure : markup;

  gtk_widget_set_opacity (label, keeps && !sc_playback_is_playing (models->playback) ? 0.6 : 1);
  if (keeps)
    return false;
  g_object_set_data (G_OBJECT (label), "sc-document",
                     GUINT_TO_POINTER (failure == NULL && markup != NULL
                                           ? document
                                           : 0)); /* NOLINT(performance-no-int-to-ptr) */
  text = text != NULL ? text : waiting;
  if (!g_str_equal (gtk_label_get_label (GTK_LABEL (label)), text))
    gtk_label_set_markup (GTK_LABEL (label), text);
  return failure != NULL;
}

bool
sc_headline_is_kept (GtkWidget *label)
{
  return g_object_get_data (G_OBJECT (label), "sc-document") != NULL;
}
