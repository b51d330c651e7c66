/* How far each frame has moved, over the dataset. */
#include "analysis/calibrate/drift.h"
#include "core/number.h"
#include "inspect/operations.h"
#include "widgets/chart.h"
#include "widgets/page.h"

/* Of a longer run, frames are taken at even steps. */
#define MOST_FRAMES 500
#define TICK_MS 300

typedef struct
{
  ScDrift drift;
  ScRunnerPair *pair;
  GString *text;
  GError *error;
} Job;

typedef struct
{
  ScPage parent;
  ScModels *models;
  GtkWidget *chart;
  ScWorker *measurer;
  Job *running;
  guint ticker;
  uint32_t document;
} ScDriftPage;

static void
work (void *data, GCancellable *cancellable)
{
  Job *job = data;

  job->drift.pair = job->pair;
  if (!sc_drift_run (&job->drift, cancellable, &job->error))
    return;

  g_autofree char *text = sc_drift_text (&job->drift);

  g_string_append (job->text, text);
  if (job->drift.step > MAX (job->drift.preparation.frames, 1))
    g_string_append_printf (job->text, _ ("\nOne frame in %u was measured"), job->drift.step);
  sc_append_agreement (job->text, job->pair, sc_drift_deviation (&job->drift));
}

static void
job_free (void *data)
{
  Job *job = data;

  sc_drift_clear (&job->drift);
  sc_dataset_unref (job->drift.dataset);
  sc_shapes_unref (job->drift.preparation.shapes);
  sc_runner_pair_unref (job->pair);
  g_string_free (job->text, TRUE);
  g_clear_error (&job->error);
  g_free (job);
}

static void
plot (const ScDriftPage *self, const ScDrift *drift)
{
  const uint32_t count = drift->shifts->len;
  g_autofree double *values = g_new (double, 2 * (size_t) count);

  for (uint32_t i = 0; i < count; i++)
    {
      values[i] = g_array_index (drift->shifts, ScShift, i).x[SC_SIDE_A];
      values[count + i] = g_array_index (drift->shifts, ScShift, i).y[SC_SIDE_A];
    }
  sc_chart_show (self->chart, &(ScChart){ .count = count,
                                          .first = 1,
                                          .step = drift->step,
                                          .x_title = _ ("Frame"),
                                          .y_title = _ ("Shift (px)"),
                                          .series = { { values, SC_BLUE, "x" },
                                                      { values + count, SC_ORANGE, "y" } } });
}

static void
answered (ScDriftPage *self)
{
  const Job *job = sc_worker_answer (self->measurer);

  self->running = NULL;
  g_clear_handle_id (&self->ticker, g_source_remove);
  gtk_button_set_label (GTK_BUTTON (sc_child (self, "measure-drift")), _ ("Measure the Drift"));
  gtk_widget_set_visible (self->chart, job != NULL && job->error == NULL);
  sc_label_update (sc_child (self, "drift-text"),
                   job == NULL ? _ ("Has the beam, the sample or the detector moved? This needs "
                                    "frames that look alike, such as powder rings or a micrograph.")
                   : job->error != NULL ? job->error->message
                                        : job->text->str);
  if (job != NULL && job->error == NULL)
    plot (self, &job->drift);
}

static gboolean
tick (void *data)
{
  ScDriftPage *self = data;
  const ScDrift *drift = &self->running->drift;
  g_autofree char *text =
      g_strdup_printf (_ ("%s of %s frames"), sc_format_count (drift->done).text,
                       sc_format_count (ceil ((double) drift->end / drift->step)).text);

  sc_label_update (sc_child (self, "drift-text"), text);
  return G_SOURCE_CONTINUE;
}

static void
stop (ScDriftPage *self)
{
  sc_worker_cancel (self->measurer);
  answered (self);
}

static void
toggle (ScDriftPage *self)
{
  ScSource *source = self->models->source;
  const uint32_t count = sc_source_count (source);

  if (self->running != NULL || count == 0)
    {
      stop (self);
      return;
    }

  Job *job = g_new0 (Job, 1);

  job->drift.dataset = sc_dataset_twin (sc_source_dataset (source));
  job->drift.preparation = *sc_source_preparation (source);
  job->drift.end = count;
  job->drift.step = MAX ((count + MOST_FRAMES - 1) / MOST_FRAMES, job->drift.preparation.frames);
  job->drift.is_stepwise =
      gtk_check_button_get_active (GTK_CHECK_BUTTON (sc_child (self, "stepwise")));
  job->pair = sc_models_runners (self->models, GTK_WIDGET (self));
  job->text = g_string_new (NULL);
  sc_shapes_ref (job->drift.preparation.shapes);
  sc_worker_submit (self->measurer, (ScJobClass){ work, .free = job_free }, job);
  self->running = job;
  self->document = sc_source_document (source);
  self->ticker = g_timeout_add (TICK_MS, tick, self);
  gtk_button_set_label (GTK_BUTTON (sc_child (self, "measure-drift")), _ ("Cancel"));
  tick (self);
}

static void
source_changed (ScDriftPage *self)
{
  if (self->document == sc_source_document (self->models->source))
    return;
  self->document = sc_source_document (self->models->source);
  stop (self);
}

static void
clicked (ScDriftPage *self, G_GNUC_UNUSED int presses, double x)
{
  const double frame = sc_chart_position_at (self->chart, x);

  if (!isnan (frame))
    sc_source_seek (self->models->source, (uint32_t) frame - 1);
}

static void
stop_ticking (ScDriftPage *self)
{
  g_clear_handle_id (&self->ticker, g_source_remove);
}

static void
start (ScDriftPage *self, ScModels *models)
{
  self->models = models;
  self->chart = sc_chart_new ("drift-plot", _ ("Shift of each frame"));
  self->measurer = sc_part_worker (GTK_WIDGET (self), "sc-measurer", G_CALLBACK (answered), self);
  sc_page_fill (self, "chart", self->chart);
  sc_part_control (gtk_widget_get_last_child (self->chart), gtk_gesture_click_new (), "pressed",
                   G_CALLBACK (clicked), self);
  sc_page_watch (self, sc_child (self, "measure-drift"), "clicked", G_CALLBACK (toggle));
  sc_page_watch (self, models->source, "changed", G_CALLBACK (source_changed));
  g_signal_connect (self, "unrealize", G_CALLBACK (stop_ticking), NULL);
  answered (self);
}

SC_DEFINE_PAGE (ScDriftPage, sc_drift_page, "inspect/drift.ui")
