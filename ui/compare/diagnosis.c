#include "compare/diagnosis.h"
#include "compare/case.h"
#include "compare/compare-parts.h"
#include "pipeline/worker.h"
#include "widgets/dialogs.h"
#include "widgets/page.h"

typedef struct
{
  ScPage parent;
  ScModels *models;
  ScWorker *shrinker;
  guint ticker; /* while a diagnosis runs */
} ScDiagnosisPage;

typedef struct
{
  ScComparison *comparison;
  char *path; /* of the case to make */
  char *text;
  GError *error;
} Job;

/* Lines after the first that stay unfolded. */
#define EVIDENCE 2

static const char page_key[] = "sc-shrinking-page";

static void
shrink (void *data, GCancellable *cancellable)
{
  Job *job = data;
  ScCase shrunk = { 0 };

  if (!sc_check_output (job->path, SC_FILE_CASE, &job->error)
      || !sc_shrink (job->comparison, &shrunk, cancellable, &job->error))
    return;

  g_autoptr (ScComparison) small = shrunk.comparison;
  g_autofree char *name = g_filename_display_basename (job->path);

  if (sc_case_save (&shrunk, job->path, &job->error))
    job->text = g_strdup_printf (_ ("Saved %s, of %u × %u pixels."), name,
                                 small->results[SC_SIDE_A]->frame->width,
                                 small->results[SC_SIDE_A]->frame->height);
  if (job->text != NULL && shrunk.is_unsteady)
    {
      g_autofree char *saved = job->text;

      job->text = g_strjoin (" ", saved, sc_unsteady_case_warning (), NULL);
    }
}

static Job *
job_new (const ScComparison *comparison, const char *path)
{
  return g_memdup2 (&(Job){ sc_comparison_ref (comparison), .path = g_strdup (path) },
                    sizeof (Job));
}

static void
job_free (void *data)
{
  Job *job = data;

  sc_comparison_unref (job->comparison);
  g_clear_error (&job->error);
  g_free (job->path);
  g_free (job->text);
  g_free (job);
}

/* The findings that have a share against chance are the evidence. */
static void
show_findings (ScDiagnosisPage *self, const ScDiagnosis *diagnosis)
{
  g_autofree char *standing = sc_diagnosis_standing (diagnosis);
  const char *sentence =
      standing != NULL ? standing : g_array_index (diagnosis->findings, ScFinding, 0).text;
  g_autoptr (GString) evidence = g_string_new (NULL);
  g_autoptr (GString) rest = g_string_new (NULL);
  uint32_t shown = 0;

  for (guint i = 0; i < diagnosis->findings->len; i++)
    {
      const ScFinding *finding = &g_array_index (diagnosis->findings, ScFinding, i);
      GString *list = !isnan (finding->share) && shown++ < EVIDENCE ? evidence : rest;

      if (finding->text != sentence && strstr (diagnosis->cause.text, finding->text) == NULL)
        g_string_append_printf (list, "%s• %s", list->len > 0 ? "\n" : "", finding->text);
    }
  sc_label_update (sc_child (self, "diagnosis-headline"), sc_diagnosis_headline (diagnosis));
  sc_label_update (sc_child (self, "diagnosis"), sentence);
  sc_label_update (sc_child (self, "evidence"), evidence->str);
  sc_label_update (sc_child (self, "other-findings"), rest->str);
  gtk_widget_set_visible (sc_child (self, "evidence"), evidence->len > 0);
  gtk_widget_set_visible (sc_child (self, "more-findings"), rest->len > 0);
}

static gboolean
show_progress (GtkWidget *bar, G_GNUC_UNUSED GdkFrameClock *clock, void *data)
{
  ScDiagnosisPage *self = data;
  double share = 0;
  const char *step = sc_findings_diagnosis_step (self->models->findings, &share);

  if (step == NULL)
    {
      self->ticker = 0;
      return G_SOURCE_REMOVE;
    }
  if (share != gtk_progress_bar_get_fraction (GTK_PROGRESS_BAR (bar)))
    gtk_progress_bar_set_fraction (GTK_PROGRESS_BAR (bar), share);
  sc_label_update (sc_child (self, "diagnosis-headline"), step);
  return G_SOURCE_CONTINUE;
}

static void
show_diagnosis (ScDiagnosisPage *self)
{
  const char *failure = NULL;
  const ScDiagnosis *diagnosis = sc_findings_diagnosis (self->models->findings, &failure);
  GtkWidget *bar = sc_child (self, "diagnosis-progress");

  gtk_widget_set_visible (sc_child (self, "findings"), diagnosis != NULL);
  gtk_widget_set_visible (bar, diagnosis == NULL && failure == NULL);
  if (diagnosis != NULL)
    {
      show_findings (self, diagnosis);
      return;
    }
  sc_label_update (sc_child (self, "diagnosis"), "");
  if (failure != NULL || self->ticker == 0)
    sc_label_update (sc_child (self, "diagnosis-headline"),
                     failure != NULL ? failure : _ ("Working out why…"));
  if (failure == NULL && self->ticker == 0)
    self->ticker = gtk_widget_add_tick_callback (bar, show_progress, self, NULL);
}

static void
show_case (ScDiagnosisPage *self)
{
  const Job *answer = sc_worker_answer (self->shrinker);
  const bool has_failed = answer != NULL && answer->error != NULL;
  GtkWidget *label = sc_child (self, "shrunk");

  if (answer == NULL)
    sc_label_update (label, _ ("Shrinking…"));
  else
    sc_label_update (label, has_failed ? answer->error->message : answer->text);
  sc_set_style (label, "error", has_failed);
  gtk_widget_set_visible (label, TRUE);
}

static void
show_cost (ScDiagnosisPage *self)
{
  const ScWeighing *weighing = sc_lattices_weighing (self->models->lattices);
  const bool has_cost =
      sc_weighing_lattice (weighing) != NULL && weighing->results[SC_SIDE_B] != NULL;
  g_autofree char *text = has_cost ? sc_weighing_text (weighing, false) : g_strdup ("");

  sc_label_update (sc_child (self, "cost"), text);
  gtk_widget_set_visible (sc_child (self, "cost"), has_cost);
  gtk_widget_set_opacity (sc_child (self, "cost"),
                          sc_lattices_are_current (self->models->lattices) ? 1 : 0.5);
}

/* It stays while a slider moves, so that the list below doesn't jump. */
static void
update (ScDiagnosisPage *self)
{
  const ScComparison *comparison = sc_pipeline_comparison (self->models->pipeline);
  const bool differ = comparison != NULL && !comparison->agree;

  show_cost (self);
  show_diagnosis (self);
  if (!sc_is_news (self, "sc-comparison", comparison, (GDestroyNotify) sc_comparison_unref))
    return;
  if (comparison != NULL
      && sc_is_news (self, "sc-frame", comparison->results[SC_SIDE_A]->frame,
                     (GDestroyNotify) sc_frame_unref))
    gtk_widget_set_visible (sc_child (self, "shrunk"), FALSE);
  if (comparison != NULL)
    gtk_stack_set_visible_child (sc_child (self, "outcome"),
                                 sc_child (self, differ ? "differing" : "agreeing"));
  gtk_widget_set_sensitive (sc_child (self, "shrink"),
                            differ && !comparison->results[SC_SIDE_A]->side.engine->is_recorded
                                && !comparison->results[SC_SIDE_B]->side.engine->is_recorded);
}

void
sc_diagnosis_page_shrink (GtkWidget *page, const char *path)
{
  ScDiagnosisPage *self = (void *) page;

  const ScComparison *comparison = sc_pipeline_comparison (self->models->pipeline);

  if (comparison == NULL || path == NULL)
    return;
  sc_worker_submit (self->shrinker, (ScJobClass){ shrink, .free = job_free },
                    job_new (comparison, path));
  show_case (self);
}

static void
case_chosen (GtkWindow *window, GListModel *files)
{
  g_autofree char *path = sc_first_path (files);

  sc_diagnosis_page_shrink (g_object_get_data (G_OBJECT (window), page_key), path);
}

static void
ask_for_case (ScDiagnosisPage *self)
{
  GtkWindow *window = GTK_WINDOW (gtk_widget_get_root (GTK_WIDGET (self)));

  g_object_set_data (G_OBJECT (window), page_key, self);
  sc_choose_files (window, _ ("Save the Case"), "case.h5", GTK_FILE_CHOOSER_ACTION_SAVE,
                   case_chosen);
}

static void
start (ScDiagnosisPage *self, ScModels *models)
{
  self->models = models;
  self->shrinker = sc_part_worker (GTK_WIDGET (self), "shrinker", G_CALLBACK (show_case), self);
  sc_page_watch (self, sc_child (self, "shrink"), "clicked", G_CALLBACK (ask_for_case));
  sc_page_follow (self, models, G_CALLBACK (update));
}

SC_DEFINE_PAGE (ScDiagnosisPage, sc_diagnosis_page, "compare/diagnosis.ui")
