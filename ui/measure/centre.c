/* The beam centre from the frame's own counts, beside the header's. */
#include "analysis/calibrate/centre.h"
#include "chart.h"
#include "core/number.h"
#include "measure/measure-parts.h"
#include "parts.h"

typedef struct
{
  ScView *view;
  GtkWidget *page, *calibrant, *text, *residuals, *caveat, *apply;
  ScWorker *finder;
  ScCentreQuery query;
  uint32_t document;
} Page;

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
answered (Page *self)
{
  const Job *job = sc_worker_answer (self->finder);
  const ScCentre *centre = job != NULL && job->error == NULL ? job->centres : NULL;
  const char *caveat = centre != NULL ? sc_centre_caveat (centre) : NULL;

  sc_label_update (self->text,
                   centre != NULL ? job->text->str
                   : job != NULL
                       ? job->error->message
                       : _ ("Where is the beam? Fit a powder or ice ring, or match the frame with "
                            "its half-turn. Nothing changes until you apply the estimate."));
  sc_label_update (self->caveat, caveat != NULL ? caveat : "");
  gtk_widget_set_visible (self->caveat, caveat != NULL);
  gtk_widget_set_visible (self->apply, centre != NULL);
  gtk_widget_set_visible (self->residuals, centre != NULL && centre->method == SC_CENTRE_RING);
  if (centre == NULL)
    return;
  gtk_button_set_label (GTK_BUTTON (self->apply), isnan (centre->distance_mm)
                                                      ? _ ("Apply This Centre")
                                                      : _ ("Apply This Centre and Distance"));
  sc_chart_show (self->residuals, &(ScChart){ .count = SC_RING_SECTORS,
                                              .step = 360.0 / SC_RING_SECTORS,
                                              .unit = "°",
                                              .series = { { centre->residuals_px, SC_BLUE,
                                                            _ ("Residuals (px)") } } });
  sc_view_set_draft (self->view,
                     (ScShape){ SC_SHAPE_CIRCLE,
                                (double[]){ centre->beam_x_px - 0.5, centre->beam_y_px - 0.5,
                                            isnan (centre->radius_px) ? 5 : centre->radius_px },
                                3 });
}

static void
ask (Page *self, ScCentreMethod method, ScPoint near)
{
  const ScPicture *picture = sc_view_scene (self->view).picture;
  const guint chosen = gtk_drop_down_get_selected (GTK_DROP_DOWN (self->calibrant));

  if (picture == NULL)
    return;
  self->query = (ScCentreQuery){ .method = method,
                                 .near_x = near.x,
                                 .near_y = near.y,
                                 .calibrant = chosen > 0 ? &sc_calibrants[chosen - 1] : NULL,
                                 .spacing_a = NAN };
  self->document = sc_source_document (sc_view_source (self->view));

  const Job job = { .frame = sc_frame_ref (picture->frame),
                    .pair = sc_view_runners (self->view, self->page),
                    .query = self->query,
                    .text = g_string_new (NULL) };

  sc_worker_submit (self->finder, (ScJobClass){ work, .free = job_free },
                    g_memdup2 (&job, sizeof job));
  sc_label_update (self->text, _ ("Looking for the centre…"));
}

static void
find_ring (Page *self)
{
  ask (self, SC_CENTRE_RING, (ScPoint){ NAN, NAN });
}

static void
ring_picked (Page *self, double x, double y)
{
  ask (self, SC_CENTRE_RING, (ScPoint){ x, y });
}

static void
use_symmetry (Page *self)
{
  ask (self, SC_CENTRE_SYMMETRY, (ScPoint){ NAN, NAN });
}

static void
calibrant_chosen (Page *self)
{
  if (sc_worker_answer (self->finder) != NULL && self->query.method == SC_CENTRE_RING)
    ring_picked (self, self->query.near_x, self->query.near_y);
}

static void
hide_outline (Page *self)
{
  if (sc_worker_answer (self->finder) != NULL && sc_view_tool (self->view) > SC_TOOL_BAND)
    sc_view_set_draft (self->view, (ScShape){ 0 });
}

static void
source_changed (Page *self)
{
  if (self->document == 0 || self->document == sc_source_document (sc_view_source (self->view)))
    return;
  self->document = 0;
  hide_outline (self);
  sc_worker_cancel (self->finder);
  answered (self);
}

static void
apply (Page *self)
{
  const Job *job = sc_worker_answer (self->finder);
  ScSource *source = sc_view_source (self->view);
  ScOpenOptions options = *sc_source_options (source);

  if (job == NULL)
    return;
  options.beam_x_px = round (100 * job->centres->beam_x_px) / 100;
  options.beam_y_px = round (100 * job->centres->beam_y_px) / 100;
  if (!isnan (job->centres->distance_mm))
    options.distance_mm = sc_round_to_digits (job->centres->distance_mm, 5);
  sc_source_reopen (source, &options);
  gtk_widget_set_visible (self->apply, FALSE);
  hide_outline (self);
}

static GtkWidget *
calibrants_new (void)
{
  GtkStringList *names = gtk_string_list_new ((const char *[]){ _ ("Unknown"), NULL });

  for (const ScCalibrant *calibrant = sc_calibrants; calibrant->name != NULL; calibrant++)
    gtk_string_list_append (names, _ (calibrant->label));

  GtkWidget *choice = gtk_drop_down_new (G_LIST_MODEL (names), NULL);

  g_object_set (choice, "name", "calibrant", "hexpand", TRUE, NULL);
  sc_describe (choice, _ ("Material"),
               _ ("A known material also gives the distance (--calibrant)"));
  return choice;
}

GtkWidget *
sc_centre_page_new (ScView *view)
{
  GtkWidget *content = gtk_box_new (GTK_ORIENTATION_VERTICAL, 8);
  GtkWidget *page = sc_scrolled_page_new ("centre", content);
  Page *self = sc_part_state (page, sizeof *self);

  *self = (Page){
    .view = view,
    .page = page,
    .calibrant = calibrants_new (),
    .text = sc_paragraph_new ("centre-text"),
    .residuals = sc_chart_new ("residuals", _ ("Residuals of the ring fit")),
    .caveat = sc_paragraph_new ("centre-caveat"),
    .apply = sc_button_new (
        "apply-centre", "",
        _ ("Use it instead of the header’s, which is not changed (--beam-x, --beam-y, --distance)"),
        G_CALLBACK (apply), self),
    .finder = sc_part_worker (page, "sc-finder", G_CALLBACK (answered), self)
  };
  gtk_widget_add_css_class (self->caveat, "untried");
  gtk_label_set_selectable (GTK_LABEL (self->text), TRUE);
  sc_box_append (
      content,
      sc_tools_new (
          sc_button_new ("find-ring", _ ("Find a Ring"),
                         _ ("Fit the clearest inner ring (spotcheck-cli centre --method ring)"),
                         G_CALLBACK (find_ring), self),
          sc_toggle_new (_ ("Click a Ring"), "win.tool::ring",
                         _ ("Fit the ring nearest to where you click (--near)")),
          sc_button_new (
              "use-symmetry", _ ("Symmetry"),
              _ ("Match the frame with its half-turn; best for electrons (--method symmetry)"),
              G_CALLBACK (use_symmetry), self),
          NULL),
      sc_box_new (GTK_ORIENTATION_HORIZONTAL, 8, sc_label_new (_ ("Material"), NULL),
                  self->calibrant, NULL),
      self->text, self->apply, self->residuals, self->caveat, NULL);
  sc_part_watch (page, view, "ring-picked", G_CALLBACK (ring_picked), self);
  sc_part_watch (page, self->calibrant, "notify::selected", G_CALLBACK (calibrant_chosen), self);
  sc_part_watch (page, sc_view_source (view), "changed", G_CALLBACK (source_changed), self);
  sc_part_watch (page, page, "unmap", G_CALLBACK (hide_outline), self);
  answered (self);
  return page;
}
