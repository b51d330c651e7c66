/* The tuner, and the trade between real and other spots that it finds. Picking a point makes it the
 * trial. */
#include "batch/tuner.h"
#include "tune/tune.h"
#include "widgets/page.h"
#include "widgets/plot.h"

#include <stdatomic.h>

typedef struct
{
  ScTunerRun run;
  uint32_t document;
  _Atomic double share;
  ScTuning *tuning;
  GError *error;
} Job;

typedef struct
{
  ScPage parent;
  ScModels *models;
  ScWorker *tuner;
  GtkWidget *area;
} ScSearchPage;

static void
report (double share, void *job)
{
  ((Job *) job)->share = share;
}

static void
work (void *data, GCancellable *cancellable)
{
  Job *job = data;
  ScTunerRun run = job->run;

  run.cancellable = cancellable;
  run.data = job;
  job->tuning = sc_tune (&run, &job->error);
}

static void
job_free (void *data)
{
  Job *job = data;

  sc_dataset_unref (job->run.dataset);
  sc_shapes_unref (job->run.preparation.shapes);
  g_clear_pointer (&job->tuning, sc_tuning_free);
  g_clear_error (&job->error);
  g_free (job);
}

static const ScTuning *
tuning_of (const ScSearchPage *self)
{
  const Job *answer = sc_worker_answer (self->tuner);

  return answer != NULL ? answer->tuning : NULL;
}

static const ScTrial *
trial_at (const ScTuning *tuning, guint index)
{
  return &g_array_index (tuning->front, ScTrial, index);
}

static bool
is_tried (const ScSearchPage *self, const ScTrial *trial)
{
  const ScSettings *current = &sc_setup_current (self->models->setup)->settings;
  bool is_same = current->table == trial->settings.table;

  for (uint32_t i = 0; is_same && i < current->table->count; i++)
    is_same = current->table->specs[i].tries == NULL
              || sc_same_value (current->values[i], trial->settings.values[i]);
  return is_same;
}

static void
try_trial (ScSearchPage *self, const ScTrial *trial)
{
  ScSide side = *sc_setup_current (self->models->setup);

  if (side.settings.table != trial->settings.table)
    return;
  for (uint32_t i = 0; i < side.settings.table->count; i++)
    if (side.settings.table->specs[i].tries != NULL)
      side.settings.values[i] = trial->settings.values[i];
  sc_setup_set_side (self->models->setup, sc_setup_side_id (self->models->setup), &side);
}

/* The other spots run from none to three times the best's, and further trials are left out. */
typedef struct
{
  cairo_rectangle_t box;
  double most_others, least_real, most_real;
  guint count;
} Axes;

static Axes
axes_for (const ScTuning *tuning, int width, int height)
{
  const ScYield best = tuning->best.yield, baseline = tuning->baseline.yield;
  Axes axes = { { 44, 6, width - 54, height - 38 },
                3 * fmax (fmax (best.spots - best.real, baseline.spots - baseline.real), 10),
                0.8 * fmin (best.real, baseline.real),
                1.02 * fmax (best.real, baseline.real) + 1,
                0 };

  for (; axes.count < tuning->front->len; axes.count++)
    {
      const ScYield yield = trial_at (tuning, axes.count)->yield;

      if (yield.spots - yield.real > axes.most_others)
        break;
      axes.most_real = fmax (axes.most_real, 1.02 * yield.real);
    }
  return axes;
}

static ScPoint
place (const Axes *axes, ScYield yield)
{
  return (ScPoint){
    axes->box.x + axes->box.width * (yield.spots - yield.real) / axes->most_others,
    axes->box.y
        + axes->box.height
              * fmin ((axes->most_real - yield.real) / (axes->most_real - axes->least_real), 1)
  };
}

static void
dot (cairo_t *cr, ScPoint at, double radius, uint32_t colour, const char *label)
{
  sc_set_colour (cr, colour, 1);
  cairo_new_path (cr);
  cairo_arc (cr, at.x, at.y, radius, 0, 2 * G_PI);
  cairo_fill (cr);
  if (label != NULL)
    sc_plot_text (cr, label, at.x + 7, at.y + 12, 0);
}

static void
draw (GtkDrawingArea *area, cairo_t *cr, int width, int height, void *data)
{
  const ScSearchPage *self = data;
  const ScTuning *tuning = tuning_of (self);

  if (tuning == NULL)
    return;

  const Axes axes = axes_for (tuning, width, height);

  sc_plot_draw_y_axis (GTK_WIDGET (area), cr, axes.box, axes.least_real, axes.most_real);
  sc_use_plot_ink (GTK_WIDGET (area), cr, 0.8);
  sc_plot_draw_x_axis (cr, axes.box, 0, axes.most_others, 1);
  sc_plot_text (cr, _ ("Other spots"), axes.box.x + axes.box.width / 2, height - 4, 0.5);
  for (guint i = 0; i < axes.count; i++)
    if (trial_at (tuning, i)->yield.real >= axes.least_real)
      dot (cr, place (&axes, trial_at (tuning, i)->yield), 2.5, SC_GREEN, NULL);
  dot (cr, place (&axes, tuning->baseline.yield), 4, SC_BLUE, _ ("Start"));
  dot (cr, place (&axes, tuning->best.yield), 4, SC_GREEN, _ ("Best"));
  for (guint i = 0; i < axes.count; i++)
    if (is_tried (self, trial_at (tuning, i)))
      dot (cr, place (&axes, trial_at (tuning, i)->yield), 5, SC_ORANGE, NULL);
}

static void
print (FILE *file, const void *state)
{
  const ScTuning *tuning = tuning_of (state);

  fputs ("point,spots,real,blank_spots,settings\n", file);
  for (guint i = 0; tuning != NULL && i < tuning->front->len; i++)
    {
      const ScYield yield = trial_at (tuning, i)->yield;
      g_autofree char *settings = sc_trial_text (trial_at (tuning, i));

      fprintf (file, "%u,%.0f,%.0f,%.0f,%s\n", i, yield.spots, yield.real, yield.blank_spots,
               settings);
    }
}

static void
clicked (ScSearchPage *self, G_GNUC_UNUSED int presses, double x, double y)
{
  const ScTuning *tuning = tuning_of (self);
  const Axes axes =
      axes_for (tuning, gtk_widget_get_width (self->area), gtk_widget_get_height (self->area));
  const ScTrial *nearest = NULL;
  double least = INFINITY;

  for (guint i = 0; i < axes.count; i++)
    {
      const ScPoint at = place (&axes, trial_at (tuning, i)->yield);

      if (hypot (at.x - x, at.y - y) < least)
        nearest = trial_at (tuning, i);
      least = fmin (least, hypot (at.x - x, at.y - y));
    }
  gtk_widget_grab_focus (self->area);
  if (nearest != NULL)
    try_trial (self, nearest);
}

static gboolean
key_pressed (ScSearchPage *self, guint key)
{
  const ScTuning *tuning = tuning_of (self);
  const int32_t step = (key == GDK_KEY_Right) - (key == GDK_KEY_Left);
  int64_t at = 0;

  if (step == 0 || tuning->front->len == 0)
    return GDK_EVENT_PROPAGATE;
  for (guint i = 0; i < tuning->front->len; i++)
    at = is_tried (self, trial_at (tuning, i)) ? i : at;
  try_trial (self, trial_at (tuning, (guint) CLAMP (at + step, 0, tuning->front->len - 1)));
  return GDK_EVENT_STOP;
}

static void
update (ScSearchPage *self)
{
  const Job *job = sc_worker_newest (self->tuner);

  if (job != NULL
      && (job->document != sc_source_document (self->models->source)
          || job->run.side.algorithm != sc_setup_current (self->models->setup)->algorithm))
    sc_worker_cancel (self->tuner);

  const Job *answer = sc_worker_answer (self->tuner);
  const bool is_running = answer == NULL && sc_worker_newest (self->tuner) != NULL;
  g_autofree char *text = tuning_of (self) != NULL ? sc_tuning_text (tuning_of (self)) : NULL;

  gtk_widget_set_visible (sc_child (self, "search"), !is_running);
  gtk_widget_set_visible (sc_child (self, "searching"), is_running);
  gtk_widget_set_visible (sc_child (self, "trade"), text != NULL);
  sc_set_style (sc_child (self, "search-outcome"), "error", answer != NULL && text == NULL);
  if (answer != NULL)
    sc_label_update (sc_child (self, "search-outcome"),
                     text != NULL ? text : answer->error->message);
  else
    sc_label_update (sc_child (self, "search-outcome"),
                     _ ("Tries a grid of settings on a sample of frames, and counts the spots on "
                        "each crystal’s lattice."));
  gtk_widget_queue_draw (self->area);
}

static void
answered (ScSearchPage *self)
{
  const ScTuning *tuning = tuning_of (self);

  update (self);
  if (tuning != NULL && tuning == tuning_of (self)
      && sc_setup_view (self->models->setup) == SC_VIEW_TUNE)
    try_trial (self, &tuning->best);
}

static gboolean
show_progress (GtkWidget *bar, G_GNUC_UNUSED GdkFrameClock *clock, void *data)
{
  Job *job = sc_worker_newest (((ScSearchPage *) data)->tuner);

  if (job != NULL)
    gtk_progress_bar_set_fraction (GTK_PROGRESS_BAR (bar), job->share);
  return job != NULL && sc_worker_answer (((ScSearchPage *) data)->tuner) == NULL;
}

static void
search (ScSearchPage *self)
{
  ScSource *source = self->models->source;
  const ScSide *baseline = sc_setup_baseline (self->models->setup);
  Job *job = g_new0 (Job, 1);

  job->run = (ScTunerRun){ sc_dataset_ref (sc_source_dataset (source)),
                           *sc_source_preparation (source),
                           0,
                           sc_source_count (source),
                           *sc_pipeline_side (self->models->pipeline, SC_SIDE_A),
                           sc_lattices_options (self->models->lattices),
                           .report = report };
  job->document = sc_source_document (source);
  if (baseline == NULL || baseline->algorithm != sc_setup_current (self->models->setup)->algorithm)
    sc_side_follow (&job->run.side, sc_setup_current (self->models->setup));
  sc_shapes_ref (job->run.preparation.shapes);
  sc_worker_submit (self->tuner, (ScJobClass){ work, .free = job_free }, job);
  gtk_widget_add_tick_callback (sc_child (self, "search-progress"), show_progress, self, NULL);
  update (self);
}

static void
cancel (ScSearchPage *self)
{
  sc_worker_cancel (self->tuner);
  update (self);
}

static void
start (ScSearchPage *self, ScModels *models)
{
  self->models = models;
  self->tuner = sc_part_worker (GTK_WIDGET (self), "tuner", G_CALLBACK (answered), self);
  self->area = g_object_new (GTK_TYPE_DRAWING_AREA, "name", "trade-plot", "content-height", 150,
                             "focusable", TRUE, NULL);
  sc_describe (self->area, _ ("Real against other spots"),
               _ ("Click a point, or press Left or Right, to try its settings"));
  sc_page_fill (self, "trade",
                sc_plot_new (self->area, _ ("Real spots"), (ScPlotContent){ draw, print, self }));
  sc_part_control (self->area, gtk_gesture_click_new (), "pressed", G_CALLBACK (clicked), self);
  sc_part_control (self->area, gtk_event_controller_key_new (), "key-pressed",
                   G_CALLBACK (key_pressed), self);
  sc_page_watch (self, sc_child (self, "search"), "clicked", G_CALLBACK (search));
  sc_page_watch (self, sc_child (self, "cancel-search"), "clicked", G_CALLBACK (cancel));
  sc_page_follow (self, models, G_CALLBACK (update));
}

SC_DEFINE_PAGE (ScSearchPage, sc_search_page, "tune/search.ui")
