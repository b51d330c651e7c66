/* The selected seed: each side's fit of its points, or the cut that removed it. */
#include "core/number.h"
#include "core/parallel.h"
#include "core/table.h"
#include "event/event.h"
#include "widgets/parts.h"

typedef struct
{
  ScModels *models;
  GtkWidget *box, *story, *figures;
  ScWorker *fitter;
} Box;

typedef struct
{
  ScSeeding *seedings[SC_N_SIDES];
  ScSeed seed;
  ScFitMethod method;
  GString *story, *figures;
} Job;

static void
tell (Job *job, ScSideId id)
{
  const ScSeed *own = sc_seeding_find (job->seedings[id], &job->seed);
  g_autofree char *why = own == NULL ? sc_why_no_seed (job->seedings[id], &job->seed) : NULL;

  g_string_append_c (job->story, '\n');
  if (own != NULL)
    g_string_append_printf (job->story, _ ("%c has it, with weight %s."),
                            id == SC_SIDE_A ? 'A' : 'B', sc_format_figure (own->weight).text);
  else
    g_string_append_printf (job->story, _ ("%c lacks it: %s."), id == SC_SIDE_A ? 'A' : 'B', why);
}

static void
tabulate (Job *job, const ScFit *fits)
{
  static const char *const names[] = { "φ", "tip (cm)", "pT (GeV)", "cot θ", "zip (cm)" };
  g_autoptr (ScTable) table = sc_table_new ("lrrrl");

  sc_table_add_all (table, "", "A", "B", "±", "", NULL);
  for (uint32_t i = 0; i < SC_N_TRACK_PARAMETERS; i++)
    {
      sc_table_add (table, names[i]);
      for (size_t id = 0; id < SC_N_SIDES; id++)
        sc_table_addf (table, sc_fit_failed (&fits[id]) ? "–" : "%.5f",
                       sc_fit_parameter (&fits[id], i));
      sc_table_addf (table, isnan (sc_fit_deviation (fits, i)) ? "–" : "%.2g",
                     sc_fit_deviation (fits, i));
      sc_table_add (table, job->seedings[SC_SIDE_B] != NULL
                                   && sc_fit_difference (&fits[SC_SIDE_A], &fits[SC_SIDE_B], i)
                                          > SC_FIT_TOLERANCE
                               ? "≠"
                               : "");
    }
  for (size_t row = 0; row < 2; row++)
    {
      sc_table_add (table, row == 0 ? _ ("charge") : "χ²");
      for (size_t id = 0; id < SC_N_SIDES; id++)
        sc_table_addf (table,
                       sc_fit_failed (&fits[id]) ? "–"
                       : row == 0                ? "%+.0f"
                                                 : "%.3g",
                       row == 0 ? fits[id].charge : fits[id].circle_chi2 + fits[id].line_chi2);
      sc_table_add_all (table, "", "", NULL);
    }
  sc_table_append (table, job->figures);
  g_strchomp (job->figures->str);
}

static void
work (void *data, G_GNUC_UNUSED GCancellable *cancellable)
{
  Job *job = data;
  const ScSeeding *holder =
      job->seedings[job->seedings[SC_SIDE_A] == NULL
                    || (job->seedings[SC_SIDE_B] != NULL
                        && sc_seeding_find (job->seedings[SC_SIDE_A], &job->seed) == NULL)];
  const ScSeed numbered = sc_seeding_report (holder, job->seed);
  g_autoptr (ScRunner) runner = sc_runner_new (1);
  ScFit fits[SC_N_SIDES] = { 0 };

  g_string_printf (job->story, _ ("The seed of points %d, %d and %d"), (int32_t) numbered.bottom,
                   (int32_t) numbered.middle, (int32_t) numbered.top);
  for (ScSideId id = SC_SIDE_A; id < SC_N_SIDES; id++)
    if (job->seedings[id] != NULL)
      {
        g_autoptr (GArray) tracks =
            g_array_append_vals (g_array_new (FALSE, FALSE, sizeof (ScTrack)),
                                 (ScTrack[]){ sc_seed_track (job->seedings[id], &job->seed) }, 1);
        g_auto (ScFits) fitted = { 0 };
        g_autoptr (GError) error = NULL;

        tell (job, id);
        if (sc_fit_tracks (runner, &job->seedings[id]->side, tracks, job->method, &fitted, &error))
          fits[id] = *fitted.fits;
        else
          {
            sc_error_name_side (&error, id);
            g_string_append_printf (job->story, "\n%s", error->message);
          }
      }
  tabulate (job, fits);
}

static void
job_free (void *data)
{
  Job *job = data;

  g_clear_pointer (&job->seedings[SC_SIDE_A], sc_seeding_unref);
  g_clear_pointer (&job->seedings[SC_SIDE_B], sc_seeding_unref);
  g_string_free (job->story, TRUE);
  g_string_free (job->figures, TRUE);
  g_free (job);
}

static void
answered (Box *self)
{
  const Job *job = sc_worker_answer (self->fitter);

  gtk_widget_set_opacity (self->box, job != NULL ? 1 : 0.5);
  if (job == NULL)
    return;
  sc_label_update (self->story, job->story->str);
  sc_label_update (self->figures, job->figures->str);
}

static void
update (Box *self)
{
  const ScEventScene scene = sc_models_event_scene (self->models);
  const bool has_seed = scene.selected != NULL
                        && (scene.seedings[SC_SIDE_A] != NULL || scene.seedings[SC_SIDE_B] != NULL);
  const Job *last = sc_worker_newest (self->fitter);
  Job job = { .method = scene.method };

  gtk_widget_set_visible (self->box, has_seed);
  if (!has_seed || !gtk_widget_get_mapped (gtk_widget_get_parent (self->box))
      || (last != NULL && sc_compare_seed_points (scene.selected, &last->seed) == 0
          && scene.method == last->method
          && memcmp (scene.seedings, last->seedings, sizeof last->seedings) == 0))
    return;
  job.seed = *scene.selected;
  for (size_t id = 0; id < SC_N_SIDES; id++)
    job.seedings[id] = scene.seedings[id] != NULL ? sc_seeding_ref (scene.seedings[id]) : NULL;
  job.story = g_string_new (NULL);
  job.figures = g_string_new (NULL);
  sc_worker_submit (self->fitter, (ScJobClass){ work, .free = job_free },
                    g_memdup2 (&job, sizeof job));
}

GtkWidget *
sc_seed_box_new (ScModels *models)
{
  GtkWidget *box =
      g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 6, "visible",
                    FALSE, "css-classes", (const char *[]){ "report", NULL }, NULL);
  Box *self = sc_part_state (box, sizeof *self);

  *self = (Box){ .models = models,
                 .box = box,
                 .story = sc_paragraph_new ("seed-story"),
                 .figures = g_object_new (GTK_TYPE_LABEL, "name", "seed-figures", "xalign", 0.0,
                                          "ellipsize", PANGO_ELLIPSIZE_END, "css-classes",
                                          (const char *[]){ "monospace", NULL }, NULL),
                 .fitter = sc_part_worker (box, "sc-fitter", G_CALLBACK (answered), self) };
  sc_box_append (box, self->story, self->figures, NULL);
  sc_part_watch (box, models, "changed", G_CALLBACK (update), self);
  sc_part_watch (box, box, "map", G_CALLBACK (update), self);
  return box;
}
