/* "1,359 spots · 1.89 Å · no ice · 0 overloaded spots" */
#include "compare/verdict.h"
#include "core/number.h"
#include "inspect/inspect.h"
#include "widgets/page.h"
#include "widgets/spots.h"

typedef struct
{
  ScPage parent;
  ScModels *models;
  GtkWidget *label;
  uint32_t next_overload;
} ScInspectHeadline;

/* All of it comes from one survey, so its parts are never of different frames. */
static char *
describe (const ScSurvey *survey)
{
  g_autofree char *spots = sc_spots_text (survey->result->list.n_spots);
  g_autofree char *overloads =
      g_strdup_printf (ngettext ("%s overloaded spot", "%s overloaded spots", survey->overloaded),
                       sc_format_count (survey->overloaded).text);
  GString *text = g_string_new (spots);

  if (!isnan (survey->resolution))
    g_string_append_printf (text, " · %.2f Å", survey->resolution);
  if (sc_survey_rings_word (survey) != NULL)
    g_string_append_printf (text, " · %s", sc_survey_rings_word (survey));
  g_string_append_printf (
      text, survey->overloaded > 0 ? " · <a href=\"overloads\">%s</a>" : " · %s", overloads);
  return g_string_free (text, FALSE);
}

static void
update (ScInspectHeadline *self)
{
  ScFindings *findings = self->models->findings;
  const ScSurvey *survey = sc_findings_survey (findings);
  const bool is_shown = survey != NULL
                        && (sc_findings_survey_is_current (findings)
                            || sc_playback_is_playing (self->models->playback));
  g_autofree char *text = is_shown ? describe (survey) : NULL;
  const bool has_failed = sc_headline_show (self->label, self->models, text);

  if (text != NULL || has_failed)
    sc_set_style (GTK_WIDGET (self), "differ",
                  has_failed || survey->ice.count + survey->rings.count > 0);
}

/* Each click goes on to the next. */
static gboolean
reveal_overload (ScInspectHeadline *self)
{
  const ScSurvey *survey = sc_findings_survey (self->models->findings);

  if (survey != NULL && survey->overloaded > 0)
    {
      const ScSpot *spot =
          &survey->result->list
               .spots[survey->overloaded_spots[self->next_overload++ % survey->overloaded]];

      sc_selection_reveal (self->models->selection, (ScPoint){ spot->x, spot->y });
    }
  return TRUE;
}

static void
start (ScInspectHeadline *self, ScModels *models)
{
  self->models = models;
  self->label = sc_headline_label_new ("frame-summary");
  sc_page_fill (self, "text", self->label);
  sc_page_watch (self, self->label, "activate-link", G_CALLBACK (reveal_overload));
  sc_page_follow (self, models, G_CALLBACK (update));
}

SC_DEFINE_PAGE (ScInspectHeadline, sc_inspect_headline, "inspect/headline.ui")
