/* How far each frame has moved, over the dataset. */
#include "analysis/calibrate/drift.h"
#include "chart.h"
#include "core/number.h"
#include "measure/measure-parts.h"
#include "parts.h"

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
  ScView *view;
  GtkWidget *page, *button, *stepwise, *chart, *text;
  ScWorker *measurer;
  Job *running;
  guint ticker;
  uint32_t document;
} Page;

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
plot (const Page *self, const ScDrift *drift)
{
  const uint32_t count = drift->shifts->len;
  g_autofree double *values = g_new (double, 2 * (size_t) count);

  for (uint32_t i = 0; i < count; i++)
    {
      values[i] = g_array_index (drift->shifts, ScShift, i).x[SC_SIDE_A];
      values[count + i] = g_array_index (drift->shifts, ScShift, i).y[SC_SIDE_A];
    }
  sc_chart_show (self->chart,
                 &(ScChart){ .count = count,
                             .first = 1,
                             .step = drift->step,
                             .series = { { values, SC_BLUE, _ ("Shift x (px)") },
                                         { values + count, SC_ORANGE, _ ("Shift y (px)") } } });
}

static void
answered (Page *self)
{
  const Job *job = sc_worker_answer (self->measurer);

  self->running = NULL;
  g_clear_handle_id (&self->ticker, g_source_remove);
  gtk_button_set_label (GTK_BUTTON (self->button), _ ("Measure the Drift"));
  gtk_widget_set_visible (self->chart, job != NULL && job->error == NULL);
  sc_label_update (self->text,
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
  const Page *self = data;
  const ScDrift *drift = &self->running->drift;
  g_autofree char *text =
      g_strdup_printf (_ ("%s of %s frames"), sc_format_count (drift->done).text,
                       sc_format_count (ceil ((double) drift->end / drift->step)).text);

  sc_label_update (self->text, text);
  return G_SOURCE_CONTINUE;
}

static void
stop (Page *self)
{
  sc_worker_cancel (self->measurer);
  answered (self);
}

static void
toggle (Page *self)
{
  ScSource *source = sc_view_source (self->view);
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
  job->drift.is_stepwise = gtk_check_button_get_active (GTK_CHECK_BUTTON (self->stepwise));
  job->pair = sc_view_runners (self->view, self->page);
  job->text = g_string_new (NULL);
  sc_shapes_ref (job->drift.preparation.shapes);
  sc_worker_submit (self->measurer, (ScJobClass){ work, .free = job_free }, job);
  self->running = job;
  self->document = sc_source_document (source);
  self->ticker = g_timeout_add (TICK_MS, tick, self);
  gtk_button_set_label (GTK_BUTTON (self->button), _ ("Cancel"));
  tick (self);
}

static void
source_changed (Page *self)
{
  if (self->document == sc_source_document (sc_view_source (self->view)))
    return;
  self->document = sc_source_document (sc_view_source (self->view));
  stop (self);
}

static void
clicked (Page *self, G_GNUC_UNUSED int presses, double x)
{
  const double frame = sc_chart_position_at (self->chart, x);

  if (!isnan (frame))
    sc_source_seek (sc_view_source (self->view), (uint32_t) frame - 1);
}

static void
stop_ticking (Page *self)
{
  g_clear_handle_id (&self->ticker, g_source_remove);
}

GtkWidget *
sc_drift_page_new (ScView *view)
{
  GtkWidget *content = gtk_box_new (GTK_ORIENTATION_VERTICAL, 8);
  GtkWidget *page = sc_scrolled_page_new ("drift", content);
  Page *self = sc_part_state (page, sizeof *self);

  *self = (Page){ .view = view,
                  .page = page,
                  .button = sc_button_new ("measure-drift", "",
                                           _ ("The shift of every frame (spotcheck-cli drift)"),
                                           G_CALLBACK (toggle), self),
                  .stepwise = g_object_new (
                      GTK_TYPE_CHECK_BUTTON, "label", _ ("From the frame before"), "tooltip-text",
                      _ ("Instead of from the first (--against previous)"), NULL),
                  .chart = sc_chart_new ("drift-plot", _ ("Shift of each frame")),
                  .text = sc_paragraph_new ("drift-text"),
                  .measurer = sc_part_worker (page, "sc-measurer", G_CALLBACK (answered), self) };
  sc_box_append (content, self->button, self->stepwise, self->chart, self->text, NULL);
  sc_part_control (self->chart, gtk_gesture_click_new (), "pressed", G_CALLBACK (clicked), self);
  sc_part_watch (page, sc_view_source (view), "changed", G_CALLBACK (source_changed), self);
  g_signal_connect_swapped (page, "unrealize", G_CALLBACK (stop_ticking), self);
  answered (self);
  return page;
}
