#include "compare/verdict.h"
#include "bars/bars.h"
#include "core/number.h"
#include "parts.h"

typedef struct
{
  ScView *view;
  GtkWidget *bar, *icon, *label, *position, *stepper;
} Verdict;

static char *
describe_waiting (ScPipeline *pipeline)
{
  for (ScSideId id = SC_SIDE_A; id < SC_N_SIDES; id++)
    if (sc_pipeline_failure (pipeline, id) != NULL)
      return g_strdup_printf (_ ("Side %s failed: %s"), id == SC_SIDE_A ? "A" : "B",
                              sc_pipeline_failure (pipeline, id));
  if (sc_source_awaited (sc_pipeline_source (pipeline)) != NULL)
    return g_strdup_printf (_ ("Waiting for a frame. %s"),
                            sc_source_awaited (sc_pipeline_source (pipeline)));
  if (sc_source_paths (sc_pipeline_source (pipeline)) == NULL)
    return g_strdup (sc_pipeline_is_busy (pipeline) ? _ ("Loading…") : _ ("No frame is open"));

  g_autofree char *found = sc_answer_count_text (sc_pipeline_answer (pipeline, SC_SIDE_A));

  if (found == NULL)
    return g_strdup (_ ("Searching…"));
  return g_strdup_printf (sc_pipeline_runs_b (pipeline) ? _ ("Comparing… A has %s")
                                                        : _ ("A has %s, and B is switched off"),
                          found);
}

static void
update (Verdict *self)
{
  ScPipeline *pipeline = sc_view_pipeline (self->view);
  const ScStanding standing = sc_judgement_standing (sc_pipeline_judgement (pipeline));
  const bool failed = sc_pipeline_failure (pipeline, SC_SIDE_A) != NULL
                      || sc_pipeline_failure (pipeline, SC_SIDE_B) != NULL;
  const bool agree = standing.agree;
  const bool differ = standing.exists && !agree;
  const uint32_t selected = sc_view_selected_difference (self->view);
  g_autofree char *text = standing.exists ? sc_judgement_text (sc_pipeline_judgement (pipeline))
                                          : describe_waiting (pipeline);
  g_autofree char *position =
      differ && selected != SC_NO_DIFFERENCE
          ? g_strdup_printf (_ ("%s of %s"), sc_format_count (selected + 1).text,
                             sc_format_count (standing.n_differences).text)
          : g_strdup ("");

  sc_label_update (self->label, text);
  sc_label_update (self->position, position);
  gtk_image_set_from_icon_name (GTK_IMAGE (self->icon), agree    ? "object-select-symbolic"
                                                        : differ ? "dialog-warning-symbolic"
                                                        : failed ? "dialog-error-symbolic"
                                                                 : "content-loading-symbolic");
  sc_set_style (self->bar, "agree", agree);
  sc_set_style (self->bar, "differ", differ || failed);
  gtk_widget_set_visible (self->stepper, differ);
}

/* The line keeps its height, so a long verdict is cut and shown whole on hovering. */
static gboolean
show_whole (GtkWidget *label, G_GNUC_UNUSED int x, G_GNUC_UNUSED int y,
            G_GNUC_UNUSED gboolean keyboard, GtkTooltip *tooltip)
{
  gtk_tooltip_set_text (tooltip, gtk_label_get_text (GTK_LABEL (label)));
  return TRUE;
}

GtkWidget *
sc_verdict_bar_new (ScView *view)
{
  GtkWidget *icon =
      g_object_new (GTK_TYPE_IMAGE, "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
  GtkWidget *label =
      g_object_new (GTK_TYPE_LABEL, "name", "verdict", "xalign", 0.0, "hexpand", TRUE, "ellipsize",
                    PANGO_ELLIPSIZE_END, "wrap", TRUE, "lines", 2, "has-tooltip", TRUE, NULL);
  GtkWidget *position = sc_label_new ("", "numeric");
  GtkWidget *stepper = sc_box_new (
      GTK_ORIENTATION_HORIZONTAL, 2, position,
      sc_icon_button_new ("go-up-symbolic", "win.step-difference(-1)",
                          _ ("Previous difference (P)")),
      sc_icon_button_new ("go-down-symbolic", "win.step-difference(1)", _ ("Next difference (N)")),
      NULL);
  GtkWidget *bar = sc_box_new (GTK_ORIENTATION_HORIZONTAL, 8, icon, label, stepper, NULL);
  Verdict *self = sc_part_state (bar, sizeof *self);

  *self = (Verdict){ view, bar, icon, label, position, stepper };
  gtk_widget_add_css_class (bar, "verdict");
  g_signal_connect (label, "query-tooltip", G_CALLBACK (show_whole), NULL);
  sc_part_watch (bar, view, "changed", G_CALLBACK (update), self);
  update (self);
  return bar;
}
