/* A line, a rectangle and the radial profile. */
#include "analysis/measure/area.h"
#include "analysis/measure/profile.h"
#include "core/number.h"
#include "core/table.h"
#include "inspect/operations.h"
#include "widgets/chart.h"
#include "widgets/page.h"

typedef struct
{
  ScPage parent;
  ScModels *models;
  GtkWidget *line_plot, *radial_plot;
  ScWorker *prober, *averager;
  ScProbe probe;
} ScProfilesPage;

typedef struct
{
  ScFrame *frame;
  const ScArrangement *arrangement;
  ScProbe probe;
  ScProfile profile;
  char *text;
} Job;

static void
measure_probe (void *data, G_GNUC_UNUSED GCancellable *cancellable)
{
  Job *job = data;
  const double *n = job->probe.points;
  g_autoptr (ScFrame) frame = sc_frame_as_pictured (job->frame, job->arrangement, NULL);
  ScFact facts[SC_N_AREA_FACTS];

  if (frame == NULL)
    return;

  const ScPoint from = sc_from_stored (frame, n[0], n[1]), to = sc_from_stored (frame, n[2], n[3]);
  const double binned[] = { from.x, from.y, to.x, to.y };

  if (job->probe.kind == SC_PROBE_LINE)
    {
      job->profile = sc_line_profile (frame, binned, job->probe.width);
      job->text = sc_line_profile_text (&job->profile);
      return;
    }

  g_autoptr (ScTable) table = sc_table_new ("lr");
  GString *text = g_string_new (NULL);

  sc_area_facts (frame, binned, facts);
  for (size_t i = 0; i < SC_N_AREA_FACTS; i++)
    sc_table_add_all (table, facts[i].label, sc_format_figure (facts[i].value).text, NULL);
  g_string_printf (text, _ ("(%g, %g) to (%g, %g)\n"), n[0], n[1], n[2], n[3]);
  sc_table_append (table, text);
  job->text = g_strchomp (g_string_free (text, FALSE));
}

static void
measure_radially (void *data, G_GNUC_UNUSED GCancellable *cancellable)
{
  Job *job = data;

  job->profile = sc_radial_profile (job->frame);
}

static void
job_free (void *data)
{
  Job *job = data;

  sc_frame_unref (job->frame);
  sc_profile_clear (&job->profile);
  g_free (job->text);
  g_free (job);
}

static void
submit (ScWorker *worker, void (*work) (void *, GCancellable *), const ScScene *scene)
{
  const Job job = { .frame = sc_frame_ref (scene->picture->frame),
                    .arrangement = sc_scene_arrangement (scene),
                    .probe = scene->probe };

  sc_worker_submit (worker, (ScJobClass){ work, .free = job_free }, g_memdup2 (&job, sizeof job));
}

static bool
same_probe (const ScProbe *a, const ScProbe *b)
{
  bool same = a->kind == b->kind && a->width == b->width;

  for (size_t i = 0; i < G_N_ELEMENTS (a->points); i++)
    same = same && a->points[i] == b->points[i];
  return same;
}

static void
update (ScProfilesPage *self)
{
  const ScScene scene = sc_models_scene (self->models);
  const Job *last = sc_worker_newest (self->averager);
  const bool is_new_frame =
      scene.picture != NULL && (last == NULL || scene.picture->frame != last->frame);

  if (scene.picture == NULL || (!is_new_frame && same_probe (&scene.probe, &self->probe)))
    return;
  self->probe = scene.probe;
  gtk_widget_set_visible (sc_child (self, "line"), self->probe.kind == SC_PROBE_LINE);
  if (self->probe.kind == SC_PROBE_NONE)
    {
      sc_label_update (sc_child (self, "measured"), _ ("Choose a tool, then drag on the image."));
      sc_worker_cancel (self->prober);
    }
  else
    submit (self->prober, measure_probe, &scene);
  if (is_new_frame)
    submit (self->averager, measure_radially, &scene);
}

/* Near the beam a shell is so small that one spot would flatten the rest of a radial profile. */
static double
usual_ceiling (const ScProfile *profile)
{
  g_autofree double *values = g_new (double, profile->count + 1);
  uint32_t count = 0;

  for (uint32_t i = 0; i < profile->count; i++)
    if (!isnan (profile->values[i]))
      values[count++] = profile->values[i];
  sc_sort_numbers (values, count);
  return count > 0 ? 2 * values[(size_t) (0.97 * (count - 1))] - fmin (values[0], 0) : 0;
}

static void
plot (GtkWidget *chart, const ScProfile *profile, bool is_line)
{
  sc_chart_show (
      chart,
      &(ScChart){ .count = profile->count,
                  .step = profile->step,
                  .axis = profile->is_reciprocal ? SC_AXIS_RECIPROCAL : SC_AXIS_PLAIN,
                  .x_title = profile->is_reciprocal ? _ ("Resolution (Å)") : _ ("Distance (px)"),
                  .y_title = _ ("Mean counts"),
                  .series = { { profile->values, is_line ? SC_PROBE_COLOUR : SC_BLUE, NULL } },
                  .ceiling = is_line ? 0 : usual_ceiling (profile),
                  .marks = profile->peaks,
                  .n_marks = profile->n_peaks });
}

static void
probed (ScProfilesPage *self)
{
  const Job *job = sc_worker_answer (self->prober);

  if (job == NULL)
    return;
  plot (self->line_plot, &job->profile, true);
  sc_label_update (sc_child (self, "measured"), job->text);
  sc_set_style (sc_child (self, "measured"), "monospace", job->probe.kind == SC_PROBE_RECTANGLE);
}

static void
averaged (ScProfilesPage *self)
{
  const Job *job = sc_worker_answer (self->averager);

  if (job != NULL)
    plot (self->radial_plot, &job->profile, false);
}

static void
start (ScProfilesPage *self, ScModels *models)
{
  self->models = models;
  self->line_plot = sc_chart_new ("line-plot", _ ("Line profile"));
  self->radial_plot = sc_chart_new ("radial-plot", _ ("Radial profile"));
  self->prober = sc_part_worker (GTK_WIDGET (self), "sc-prober", G_CALLBACK (probed), self);
  self->averager = sc_part_worker (GTK_WIDGET (self), "sc-averager", G_CALLBACK (averaged), self);
  sc_page_fill (self, "line-plot", self->line_plot);
  sc_page_fill (self, "radial-plot", self->radial_plot);
  sc_spin_bind (sc_child (self, "line-width"), models->display, "line-width");
  sc_page_follow (self, models, G_CALLBACK (update));
}

SC_DEFINE_PAGE (ScProfilesPage, sc_profiles_page, "inspect/profiles.ui")
