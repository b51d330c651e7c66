/* The row beneath the image of a live source: what it is doing, and how we keep up. */
#include "core/number.h"
#include "live/live.h"
#include "widgets/page.h"

typedef struct
{
  ScPage parent;
  ScModels *models;
} ScLiveBar;

static ScNumberText
rate_text (double rate)
{
  return sc_format_figure (rate < 10 ? round (10 * rate) / 10 : round (rate));
}

static void
update (ScLiveBar *self)
{
  ScSource *source = self->models->source;

  if (sc_source_receiver (source) == NULL)
    return;

  const ScLiveStatus status = sc_receiver_status (sc_source_receiver (source));
  const ScLiveFigures *figures = sc_live_figures (self->models->live);
  const uint32_t n_kept = sc_source_kept_count (source);
  g_autofree char *state = sc_live_status_text (&status);
  g_autofree char *kept = g_strdup_printf (ngettext ("%u kept", "%u kept", n_kept), n_kept);
  g_autofree char *rates = g_strdup_printf (
      _ ("Per second: %s received · %s examined · %s skipped"), rate_text (figures->received).text,
      rate_text (figures->examined).text, rate_text (figures->received - figures->examined).text);

  sc_label_update (sc_child (self, "state"), state);
  sc_set_style (sc_child (self, "state"), "warning",
                status.link == SC_LINK_LOST || *status.trouble != '\0');
  sc_label_update (sc_child (self, "rates"),
                   sc_source_is_live (source) && !isnan (figures->received) ? rates : "");
  sc_label_update (sc_child (self, "kept-count"), kept);
  gtk_widget_set_visible (sc_child (self, "kept"), n_kept > 0);
}

static void
start (ScLiveBar *self, ScModels *models)
{
  self->models = models;
  sc_page_fill (self, "plot", sc_live_plot_new (models));
  g_object_bind_property (sc_child (self, "state"), "label", sc_child (self, "state"),
                          "tooltip-text", G_BINDING_DEFAULT);
  sc_page_watch (self, models->live, "ticked", G_CALLBACK (update));
  sc_page_watch (self, models->live, "changed", G_CALLBACK (update));
  update (self);
}

SC_DEFINE_PAGE (ScLiveBar, sc_live_bar, "live/bar.ui")
