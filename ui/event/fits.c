/* Histograms of the fitted seeds. */
#include "analysis/track/fit-survey.h"
#include "core/number.h"
#include "event/event.h"
#include "widgets/chart.h"
#include "widgets/parts.h"

typedef struct
{
  ScModels *models;
  GtkWidget *page, *charts[SC_N_FIT_FIGURES], *text;
  ScWorker *fitter;
} Page;

typedef struct
{
  ScSeeding *seedings[SC_N_SIDES];
  ScFitMethod method;
  ScFitSurvey survey;
  GError *error;
} Job;

static void
work (void *data, GCancellable *cancellable)
{
  Job *job = data;

  sc_survey_fits ((const ScSeeding *const *) job->seedings, job->method, cancellable, &job->survey,
                  &job->error);
}

static void
job_free (void *data)
{
  Job *job = data;

  g_clear_pointer (&job->seedings[SC_SIDE_A], sc_seeding_unref);
  g_clear_pointer (&job->seedings[SC_SIDE_B], sc_seeding_unref);
  g_clear_error (&job->error);
  g_free (job);
}

static void
answered (Page *self)
{
  const Job *job = sc_worker_answer (self->fitter);

  gtk_widget_set_opacity (self->page, job != NULL ? 1 : 0.6);
  if (job == NULL)
    return;

  const ScFitSurvey *survey = &job->survey;
  g_autofree char *text = g_strdup_printf (
      _ ("Seeds on both sides: %s\nFitted identically, and in the first bin: %s\nBeyond the "
         "tolerance of %g: %s\nFailed fits: %s in A, %s in B"),
      sc_format_count (survey->shared).text, sc_format_count (survey->identical).text,
      SC_FIT_TOLERANCE, sc_format_count (survey->beyond).text,
      sc_format_count (survey->failed[SC_SIDE_A]).text,
      sc_format_count (survey->failed[SC_SIDE_B]).text);

  sc_label_update (self->text, job->error != NULL ? job->error->message : text);
  for (ScFitFigure figure = 0; figure < SC_N_FIT_FIGURES; figure++)
    {
      const ScFitHistogram *h = &survey->histograms[figure];
      const bool is_paired = figure != SC_FIT_DIFFERENCE && job->seedings[SC_SIDE_B] != NULL;

      sc_chart_show (
          self->charts[figure],
          &(ScChart){ .count = SC_FIT_BINS,
                      .first = h->first,
                      .step = h->step,
                      .axis = SC_AXIS_DECADES,
                      .x_title = (const char *[]){ _ ("pT (GeV)"), "χ²",
                                                   _ ("Relative difference") }[figure],
                      .y_title = _ ("Seeds"),
                      .has_bars = true,
                      .series = { { h->counts[SC_SIDE_A], SC_BLUE, is_paired ? "A" : NULL },
                                  { is_paired ? h->counts[SC_SIDE_B] : NULL, SC_ORANGE, "B" } } });
    }
}

static void
update (Page *self)
{
  const ScEventScene scene = sc_models_event_scene (self->models);
  Job job = { .method = scene.method };

  const Job *last = sc_worker_newest (self->fitter);

  if (!gtk_widget_get_mapped (self->page)
      || (last != NULL && scene.method == last->method
          && memcmp (scene.seedings, last->seedings, sizeof last->seedings) == 0))
    return;
  for (size_t id = 0; id < SC_N_SIDES; id++)
    job.seedings[id] = scene.seedings[id] != NULL ? sc_seeding_ref (scene.seedings[id]) : NULL;
  sc_worker_submit (self->fitter, (ScJobClass){ work, .free = job_free },
                    g_memdup2 (&job, sizeof job));
}

GtkWidget *
sc_fits_page_new (ScModels *models)
{
  const char *const titles[] = { _ ("pT (GeV)"), _ ("χ² of circle and line"),
                                 _ ("A − B, relative, of the parameter that differs most") };
  GtkWidget *content = sc_box_new (
      GTK_ORIENTATION_VERTICAL, 4,
      sc_tools_new (sc_toggle_new (_ ("Riemann"), "win.fit::riemann",
                                   _ ("A circle from a plane through the lifted points "
                                      "(spotcheck-cli fit --method riemann)")),
                    sc_toggle_new (_ ("Broken Line"), "win.fit::broken-line",
                                   _ ("A track that may kink at each hit (--method broken-line)")),
                    NULL),
      NULL);
  GtkWidget *page = sc_scroller_new (content, NULL);
  Page *self = sc_part_state (page, sizeof *self);

  *self = (Page){ .models = models,
                  .page = page,
                  .text = sc_paragraph_new ("fits-text"),
                  .fitter = sc_part_worker (page, "sc-fitter", G_CALLBACK (answered), self) };
  for (ScFitFigure figure = 0; figure < SC_N_FIT_FIGURES; figure++)
    {
      self->charts[figure] = sc_chart_new ("fit-histogram", titles[figure]);
      gtk_box_append (GTK_BOX (content), self->charts[figure]);
    }
  gtk_widget_add_css_class (self->text, "caption");
  gtk_box_append (GTK_BOX (content), self->text);
  sc_part_watch (page, page, "map", G_CALLBACK (update), self);
  sc_part_watch (page, models, "changed", G_CALLBACK (update), self);
  return page;
}
