/* "+309 −31", with Keep and Revert. Neither more nor fewer spots is good in itself, so it has no
 * colour. */
#include "compare/verdict.h"
#include "core/number.h"
#include "tune/tune.h"
#include "widgets/page.h"
#include "widgets/spots.h"

typedef struct
{
  ScPage parent;
  ScModels *models;
  GtkWidget *label;
} ScTuneHeadline;

static char *
describe (ScModels *models)
{
  const ScComparison *comparison = sc_pipeline_comparison (models->pipeline);
  const ScResult *result =
      comparison != NULL ? comparison->results[SC_SIDE_B] : sc_models_result (models);

  if (result == NULL || (comparison == NULL && sc_setup_baseline (models->setup) != NULL))
    return NULL;

  g_autofree char *spots = sc_spots_text (result->list.n_spots);
  g_autofree char *change =
      comparison != NULL
          ? g_strdup_printf ("+%s −%s", sc_format_count (comparison->counts[SC_MATCH_ONLY_B]).text,
                             sc_format_count (comparison->counts[SC_MATCH_ONLY_A]).text)
          : NULL;
  g_autofree char *aside =
      comparison != NULL
          ? g_strdup_printf (_ ("%s, where the baseline has %s"), spots,
                             sc_format_count (comparison->results[SC_SIDE_A]->list.n_spots).text)
          : g_strdup (_ ("Move a slider to see what it adds and loses"));

  return g_markup_printf_escaped ("%s<span weight=\"normal\"> · %s</span>",
                                  change != NULL ? change : spots, aside);
}

static void
update (ScTuneHeadline *self)
{
  g_autofree char *text = describe (self->models);

  sc_set_style (GTK_WIDGET (self), "differ", sc_headline_show (self->label, self->models, text));
}

static void
start (ScTuneHeadline *self, ScModels *models)
{
  self->models = models;
  self->label = sc_headline_label_new ("trial-summary");
  sc_page_fill (self, "text", self->label);
  sc_page_follow (self, models, G_CALLBACK (update));
}

SC_DEFINE_PAGE (ScTuneHeadline, sc_tune_headline, "tune/headline.ui")
