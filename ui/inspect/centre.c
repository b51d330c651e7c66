/* The beam centre from the frame's own counts, beside the header's. */
#include "analysis/calibrate/centre.h"
#include "core/number.h"
#include "inspect/operations.h"
#include "widgets/chart.h"
#include "widgets/page.h"

typedef struct
{
  ScPage parent;
  ScModels *models;
  GtkWidget *residuals;
  ScWorker *finder;
  ScCentreQuery query;
  uint32_t document;
} ScCentrePage;

typedef struct
{
  ScFrame *frame;
  ScRunnerPair *pair;
  ScCentreQuery query;
  ScCentre centres[SC_N_SIDES];
  GString *text;
  GError *error;
} Job;

static void
work (void *data, G_GNUC_UNUSED GCancellable *cancellable)
{
  Job *job = data;

  for (ScSideId id = SC_SIDE_A; sc_runner_pair_turn (job->pair, id, &job->error); id++)
    sc_find_centre (job->pair->runners[id], job->frame, &job->query, &job->centres[id],
                    &job->error);
  if (job->error != NULL)
    return;

  g_autofree char *text = sc_centre_text (job->centres);

  g_string_append (job->text, text);
  sc_append_agreement (job->text, job->pair,
                       sc_centre_deviation (job->centres, &job->centres[job->pair->count - 1]));
}

static void
job_free (void *data)
{
  Job *job = data;

  sc_frame_unref (job->frame);
  sc_runner_pair_unref (job->pair);
  g_string_free (job->text, TRUE);
  g_clear_error (&job->error);
  g_free (job);
}

static void
answered (ScCentrePage *self)
{
  const Job *job = sc_worker_answer (self->finder);
  const ScCentre *centre = job != NULL && job->error == NULL ? job->centres : NULL;
  const char *caveat = centre != NULL ? sc_centre_caveat (centre) : NULL;

  sc_label_update (sc_child (self, "centre-text"),
                   centre != NULL ? job->text->str
                   : job != NULL
                       ? job->error->message
                       : _ ("Where is the beam? Fit a powder or ice ring, or match the frame with "
                            "its half-turn. Nothing changes until you apply the estimate."));
  sc_label_update (sc_child (self, "centre-caveat"), caveat != NULL ? caveat : "");
  gtk_widget_set_visible (sc_child (self, "centre-caveat"), caveat != NULL);
  gtk_widget_set_visible (sc_child (self, "apply-centre"), centre != NULL);
  gtk_widget_set_visible (self->residuals, centre != NULL && centre->method == SC_CENTRE_RING);
  if (centre == NULL)
    return;
  gtk_button_set_label (GTK_BUTTON (sc_child (self, "apply-centre")),
                        isnan (centre->distance_mm) ? _ ("Apply This Centre")
                                                    : _ ("Apply This Centre and Distance"));
  sc_chart_show (self->residuals,
                 &(ScChart){ .count = SC_RING_SECTORS,
                             .step = 360.0 / SC_RING_SECTORS,
                             .x_title = _ ("Azimuth (°)"),
                             .y_title = _ ("Residuals (px)"),
                             .series = { { centre->residuals_px, SC_BLUE, NULL } } });
  sc_editor_set_draft (self->models->editor,
                       (ScShape){ SC_SHAPE_CIRCLE,
                                  (double[]){ centre->beam_x_px - 0.5, centre->beam_y_px - 0.5,
                                              isnan (centre->radius_px) ? 5 : centre->radius_px },
                                  3 });
}

static void
ask (ScCentrePage *self, ScCentreMethod method, ScPoint near)
{
  const ScPicture *picture = sc_models_scene (self->models).picture;
  const guint chosen = gtk_drop_down_get_selected (GTK_DROP_DOWN (sc_child (self, "calibrant")));

  if (picture == NULL)
    return;
  self->query = (ScCentreQuery){ .method = method,
                                 .near_x = near.x,
                                 .near_y = near.y,
                                 .calibrant = chosen > 0 ? &sc_calibrants[chosen - 1] : NULL,
                                 .spacing_a = NAN };
  self->document = sc_source_document (self->models->source);

  const Job job = { .frame = sc_frame_ref (picture->frame),
                    .pair = sc_models_runners (self->models, GTK_WIDGET (self)),
                    .query = self->query,
                    .text = g_string_new (NULL) };

  sc_worker_submit (self->finder, (ScJobClass){ work, .free = job_free },
                    g_memdup2 (&job, sizeof job));
  sc_label_update (sc_child (self, "centre-text"), _ ("Looking for the centre…"));
}

static void
find_ring (ScCentrePage *self)
{
  ask (self, SC_CENTRE_RING, (ScPoint){ NAN, NAN });
}

static void
ring_picked (ScCentrePage *self, double x, double y)
{
  ask (self, SC_CENTRE_RING, (ScPoint){ x, y });
}

static void
use_symmetry (ScCentrePage *self)
{
  ask (self, SC_CENTRE_SYMMETRY, (ScPoint){ NAN, NAN });
}

static void
calibrant_chosen (ScCentrePage *self)
{
  if (sc_worker_answer (self->finder) != NULL && self->query.method == SC_CENTRE_RING)
    ring_picked (self, self->query.near_x, self->query.near_y);
}

static void
hide_outline (ScCentrePage *self)
{
  if (sc_worker_answer (self->finder) != NULL
      && sc_editor_tool (self->models->editor) > SC_TOOL_SELECT)
    sc_editor_set_draft (self->models->editor, (ScShape){ 0 });
}

static void
source_changed (ScCentrePage *self)
{
  if (self->document == 0 || self->document == sc_source_document (self->models->source))
    return;
  self->document = 0;
  hide_outline (self);
  sc_worker_cancel (self->finder);
  answered (self);
}

static void
apply (ScCentrePage *self)
{
  const Job *job = sc_worker_answer (self->finder);
  ScSource *source = self->models->source;
  ScOpenOptions options = *sc_source_options (source);

  if (job == NULL)
    return;
  options.beam_x_px = round (100 * job->centres->beam_x_px) / 100;
  options.beam_y_px = round (100 * job->centres->beam_y_px) / 100;
  if (!isnan (job->centres->distance_mm))
    options.distance_mm = sc_round_to_digits (job->centres->distance_mm, 5);
  sc_source_reopen (source, &options);
  gtk_widget_set_visible (sc_child (self, "apply-centre"), FALSE);
  hide_outline (self);
}

static void
start (ScCentrePage *self, ScModels *models)
{
  g_autoptr (GtkStringList) names = gtk_string_list_new ((const char *[]){ _ ("Unknown"), NULL });

  for (const ScCalibrant *calibrant = sc_calibrants; calibrant->name != NULL; calibrant++)
    gtk_string_list_append (names, _ (calibrant->label));
  gtk_drop_down_set_model (sc_child (self, "calibrant"), G_LIST_MODEL (names));
  sc_describe (sc_child (self, "calibrant"), _ ("Material"), NULL);
  self->models = models;
  self->residuals = sc_chart_new ("residuals", _ ("Residuals of the ring fit"));
  self->finder = sc_part_worker (GTK_WIDGET (self), "sc-finder", G_CALLBACK (answered), self);
  sc_page_fill (self, "residuals", self->residuals);
  sc_page_watch (self, sc_child (self, "find-ring"), "clicked", G_CALLBACK (find_ring));
  sc_page_watch (self, sc_child (self, "use-symmetry"), "clicked", G_CALLBACK (use_symmetry));
  sc_page_watch (self, sc_child (self, "apply-centre"), "clicked", G_CALLBACK (apply));
  sc_page_watch (self, sc_child (self, "calibrant"), "notify::selected",
                 G_CALLBACK (calibrant_chosen));
  sc_page_watch (self, models->editor, "ring-picked", G_CALLBACK (ring_picked));
  sc_page_watch (self, models->source, "changed", G_CALLBACK (source_changed));
  sc_page_watch (self, self, "unmap", G_CALLBACK (hide_outline));
  answered (self);
}

SC_DEFINE_PAGE (ScCentrePage, sc_centre_page, "inspect/centre.ui")
