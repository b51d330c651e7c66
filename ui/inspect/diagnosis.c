#include "compare/diagnosis.h"
#include "compare/case.h"
#include "inspect/inspect.h"
#include "parts.h"
#include "pipeline/worker.h"

typedef struct
{
  ScView *view;
  GtkWidget *box, *text, *button, *progress;
  ScWorker *diagnoser, *shrinker;
} Box;

typedef struct
{
  ScComparison *comparison;
  char *path; /* of the case to make */
  char *text;
  GError *error;
} Job;

static void
diagnose (void *data, GCancellable *cancellable)
{
  Job *job = data;
  g_autoptr (ScDiagnosis) diagnosis = sc_diagnose (job->comparison, cancellable, &job->error);

  job->text = diagnosis != NULL ? sc_diagnosis_text (diagnosis) : NULL;
}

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

static void
show_diagnosis (Box *self)
{
  const Job *answer = sc_worker_answer (self->diagnoser);

  g_autoptr (GString) text = g_string_new (answer == NULL          ? _ ("Working out why…")
                                           : answer->error != NULL ? answer->error->message
                                                                   : answer->text);

  g_string_replace (text, "\n", "\n• ", 0);
  sc_label_update (self->text, text->str);
}

static void
show_case (Box *self)
{
  const Job *answer = sc_worker_answer (self->shrinker);

  sc_label_update (self->progress, answer == NULL          ? _ ("Shrinking…")
                                   : answer->error != NULL ? answer->error->message
                                                           : answer->text);
  sc_set_style (self->progress, "error", answer != NULL && answer->error != NULL);
  gtk_widget_set_visible (self->progress, TRUE);
}

/* It stays while a slider moves, so that the list below doesn't jump. */
static void
update (Box *self)
{
  const ScComparison *comparison = sc_pipeline_comparison (sc_view_pipeline (self->view));
  const bool differ = comparison != NULL && !comparison->agree;

  if (!sc_is_news (self->box, "sc-comparison", comparison, (GDestroyNotify) sc_comparison_unref))
    return;
  if (comparison != NULL
      && sc_is_news (self->box, "sc-frame", comparison->results[SC_SIDE_A]->frame,
                     (GDestroyNotify) sc_frame_unref))
    gtk_widget_set_visible (self->progress, FALSE);
  if (differ)
    sc_worker_submit (self->diagnoser, (ScJobClass){ diagnose, NULL, job_free, SC_STILL_MS },
                      job_new (comparison, NULL));
  else
    sc_worker_cancel (self->diagnoser);
  if (comparison != NULL)
    gtk_widget_set_visible (self->box, differ);
  gtk_widget_set_sensitive (self->button,
                            differ && comparison->results[SC_SIDE_A]->side.engine != &sc_file_engine
                                && comparison->results[SC_SIDE_B]->side.engine != &sc_file_engine);
  show_diagnosis (self);
}

void
sc_diagnosis_box_shrink (GtkWidget *box, const char *path)
{
  Box *self = sc_part_of (box);

  const ScComparison *comparison = sc_pipeline_comparison (sc_view_pipeline (self->view));

  if (comparison == NULL)
    return;
  sc_worker_submit (self->shrinker, (ScJobClass){ shrink, .free = job_free },
                    job_new (comparison, path));
  show_case (self);
}

GtkWidget *
sc_diagnosis_box_new (ScView *view)
{
  GtkWidget *text = sc_paragraph_new ("diagnosis");
  GtkWidget *progress = sc_paragraph_new ("shrunk");
  GtkWidget *button = g_object_new (
      GTK_TYPE_BUTTON, "label", _ ("Shrink to a Case…"), "action-name", "win.shrink",
      "tooltip-text",
      _ ("Save a small frame on which the sides still disagree (spotcheck-cli shrink)"), NULL);
  GtkWidget *holder = sc_box_new (GTK_ORIENTATION_VERTICAL, 0, button, NULL);
  GtkWidget *box = sc_box_new (GTK_ORIENTATION_VERTICAL, 8, text, holder, progress, NULL);
  Box *self = sc_part_state (box, sizeof *self);

  *self = (Box){ view,
                 box,
                 text,
                 holder,
                 progress,
                 sc_part_worker (box, "diagnoser", G_CALLBACK (show_diagnosis), self),
                 sc_part_worker (box, "shrinker", G_CALLBACK (show_case), self) };
  g_object_set (box, "name", "diagnosis-box", "visible", FALSE, "css-classes",
                (const char *[]){ "report", NULL }, NULL);
  gtk_label_set_selectable (GTK_LABEL (text), TRUE);
  gtk_widget_set_visible (progress, FALSE);
  sc_part_watch (box, view, "changed", G_CALLBACK (update), self);
  return box;
}
