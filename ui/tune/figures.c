/* The baseline against the trial, and which is better. */
#include "core/number.h"
#include "tune/tune.h"
#include "widgets/page.h"

typedef struct
{
  ScPage parent;
  ScModels *models;
  GString *columns[1 + SC_N_SIDES]; /* while it is updated */
} ScTuneFigures;

static void
add_row (ScTuneFigures *self, const char *label, const double *values, const char *unit)
{
  const char *before = self->columns[0]->len > 0 ? "\n" : "";

  g_string_append_printf (self->columns[0], "%s%s", before, label);
  for (size_t id = 0; id < SC_N_SIDES; id++)
    g_string_append_printf (self->columns[1 + id], "%s%s%s", before,
                            sc_format_figure (values[id]).text, isnan (values[id]) ? "" : unit);
}

static void
add_surveys (ScTuneFigures *self, bool has_trial, bool has_lattice)
{
  ScFindings *findings = self->models->findings;
  const ScSurvey *surveys[] = { has_trial ? sc_findings_baseline (findings)
                                          : sc_findings_survey (findings),
                                has_trial ? sc_findings_survey (findings) : NULL };
  double rows[3][SC_N_SIDES];

  for (size_t id = 0; id < SC_N_SIDES; id++)
    {
      rows[0][id] = surveys[id] != NULL ? (double) surveys[id]->result->list.n_spots : NAN;
      rows[1][id] = surveys[id] != NULL ? sc_round_to_digits (surveys[id]->resolution, 3) : NAN;
      rows[2][id] = surveys[id] != NULL ? (double) surveys[id]->overloaded : NAN;
    }
  if (!has_lattice)
    {
      add_row (self, _ ("Spots"), rows[0], "");
      add_row (self, _ ("Resolution (Å)"), rows[1], "");
    }
  add_row (self, _ ("Overloaded spots"), rows[2], "");
}

static void
add_lattice (ScTuneFigures *self, const ScWeighing *weighing, bool has_trial)
{
  const char *const labels[] = { _ ("Spots"), _ ("Real"), _ ("Off the lattice"),
                                 _ ("Real ones reach (Å)") };
  double rows[4][SC_N_SIDES];

  for (size_t id = 0; id < SC_N_SIDES; id++)
    {
      const ScLatticeCount *count = &weighing->counts[id];
      const double figures[] = { count->spots, rint (count->real), count->spots - count->on,
                                 sc_round_to_digits (weighing->resolution[id], 3) };

      for (size_t row = 0; row < G_N_ELEMENTS (rows); row++)
        rows[row][id] =
            id == SC_SIDE_A || (has_trial && weighing->results[id] != NULL) ? figures[row] : NAN;
    }
  for (size_t row = 0; row < G_N_ELEMENTS (rows); row++)
    add_row (self, labels[row], rows[row], "");
}

static char *
verdict (const ScWeighing *weighing, const ScEvidence *evidence)
{
  if (weighing == NULL || weighing->results[SC_SIDE_B] == NULL)
    return g_strdup ("");

  g_autofree char *text = sc_weighing_text (weighing, true);

  return g_strjoin (" ", text,
                    evidence != NULL && sc_weighing_lattice (weighing) == NULL
                        ? sc_evidence_text (evidence)
                        : NULL,
                    NULL);
}

static void
update (ScTuneFigures *self)
{
  static const char *const ids[] = { "figure-names", "baseline-figures", "trial-figures" };
  const ScWeighing *weighing = sc_lattices_weighing (self->models->lattices);
  const ScEvidence *evidence = sc_lattices_evidence (self->models->lattices);
  const bool has_trial = sc_setup_baseline (self->models->setup) != NULL;
  const bool has_lattice = sc_weighing_lattice (weighing) != NULL;
  const bool is_current = has_lattice ? sc_lattices_are_current (self->models->lattices)
                                      : sc_findings_survey_is_current (self->models->findings);
  g_autofree char *text = verdict (has_trial ? weighing : NULL, evidence);

  for (size_t i = 0; i < G_N_ELEMENTS (ids); i++)
    self->columns[i] = g_string_new (NULL);
  if (has_lattice)
    add_lattice (self, weighing, has_trial);
  add_surveys (self, has_trial, has_lattice);
  if (has_trial && sc_source_count (self->models->source) > 1)
    {
      add_row (self, _ ("On a blank frame"),
               evidence != NULL ? evidence->blank_spots : (double[]){ NAN, NAN }, "");
      add_row (self, _ ("Added, on the next frame too"),
               (double[]){ NAN, evidence != NULL ? rint (100 * evidence->recurring) : NAN }, "%");
    }
  for (size_t i = 0; i < G_N_ELEMENTS (ids); i++)
    {
      sc_label_update (sc_child (self, ids[i]), self->columns[i]->str);
      g_string_free (g_steal_pointer (&self->columns[i]), TRUE);
    }
  sc_label_update (sc_child (self, "better"), text);
  gtk_widget_set_visible (sc_child (self, "better"), *text != '\0');
  gtk_widget_set_opacity (sc_child (self, "trial-figures"),
                          is_current || sc_playback_is_playing (self->models->playback) ? 1 : 0.6);
}

static void
start (ScTuneFigures *self, ScModels *models)
{
  self->models = models;
  sc_page_follow (self, models, G_CALLBACK (update));
}

SC_DEFINE_PAGE (ScTuneFigures, sc_tune_figures, "tune/figures.ui")
