/* Compare's headline. */
#include "compare/compare-parts.h"
#include "core/number.h"
#include "widgets/page.h"
#include "widgets/spots.h"

typedef struct
{
  ScPage parent;
  ScModels *models;
  GtkWidget *label;
} ScVerdictBar;

static char *
first_sentence (const char *text)
{
  const char *end = strstr (text, ". ");

  return g_strndup (text, end != NULL ? (size_t) (end + 1 - text) : strlen (text));
}

static char *
describe (ScModels *models)
{
  ScPipeline *pipeline = models->pipeline;
  const ScDiagnosis *diagnosis = sc_findings_diagnosis (models->findings, NULL);
  g_autofree char *verdict = sc_judgement_text (sc_pipeline_judgement (pipeline));
  g_autofree char *found = sc_answer_count_text (sc_pipeline_answer (pipeline, SC_SIDE_A));

  g_autofree char *cause = diagnosis != NULL && diagnosis->cause.level != SC_LEVEL_NONE
                               ? first_sentence (diagnosis->cause.text)
                               : NULL;

  /* A line break that counts towards the label's two lines. */
  if (verdict != NULL && cause != NULL)
    return g_markup_printf_escaped ("%s\u2028<span weight=\"normal\" size=\"small\">%s</span>",
                                    cause, verdict);
  if (verdict != NULL)
    return g_markup_escape_text (verdict, -1);
  return found != NULL && !sc_pipeline_runs_b (pipeline)
             ? g_markup_printf_escaped (_ ("A has %s, and B is switched off"), found)
             : NULL;
}

static const char *
icon_for (ScStanding standing, bool has_failed)
{
  if (standing.exists)
    return standing.agree ? "object-select-symbolic" : "dialog-warning-symbolic";
  return has_failed ? "dialog-error-symbolic" : "content-loading-symbolic";
}

/* While the sides are at work the last verdict stays, dimmed, with its colour. */
static void
update (ScVerdictBar *self)
{
  const ScStanding standing =
      sc_judgement_standing (sc_pipeline_judgement (self->models->pipeline));
  g_autofree char *text = describe (self->models);
  const bool has_failed = sc_headline_show (self->label, self->models, text);
  const bool differ = standing.exists && !standing.agree;
  const uint32_t selected = sc_selection_difference (self->models->selection);
  g_autofree char *position =
      differ && selected != SC_NO_DIFFERENCE
          ? g_strdup_printf (_ ("%s of %s"), sc_format_count (selected + 1).text,
                             sc_format_count (standing.n_differences).text)
          : g_strdup ("");

  sc_label_update (sc_child (self, "position"), position);
  if (text == NULL && !has_failed && sc_headline_is_kept (self->label))
    return;
  gtk_image_set_from_icon_name (sc_child (self, "icon"), icon_for (standing, has_failed));
  sc_set_style (GTK_WIDGET (self), "agree", standing.agree);
  sc_set_style (GTK_WIDGET (self), "differ", differ || has_failed);
  gtk_widget_set_visible (sc_child (self, "stepper"), differ);
}

static void
start (ScVerdictBar *self, ScModels *models)
{
  self->models = models;
  self->label = sc_headline_label_new ("verdict");
  sc_page_fill (self, "text", self->label);
  sc_page_follow (self, models, G_CALLBACK (update));
}

SC_DEFINE_PAGE (ScVerdictBar, sc_verdict_bar, "compare/verdict.ui")
