/* One spot, close up and on a scale of its own: the selected one, or else the strongest. */
#include "analysis/measure/depth.h"
#include "analysis/measure/spot.h"
#include "core/number.h"
#include "inspect/inspect.h"
#include "pipeline/worker.h"
#include "widgets/chart.h"
#include "widgets/page.h"
#include "widgets/spots.h"

#define LEAST_PIXELS 13
#define MARGIN_PIXELS 6

typedef struct
{
  ScPage parent;
  ScModels *models;
  const ScSpot *spot; /* of the result that is held as data, or NULL */
  bool is_selected;
  ScWorker *profiler;
  GtkWidget *chart;
} ScSpotCard;

typedef struct
{
  ScDataset *dataset;
  uint32_t index;
  ScSpot spot;
  ScProfile profile;
} Depth;

static void
measure_depth (void *data, GCancellable *cancellable)
{
  Depth *job = data;

  job->profile = sc_depth_profile (job->dataset, job->index, &job->spot, cancellable);
}

static void
depth_free (void *data)
{
  Depth *job = data;

  sc_dataset_unref (job->dataset);
  sc_profile_clear (&job->profile);
  g_free (job);
}

static void
show_depth (ScSpotCard *self)
{
  const Depth *job = sc_worker_answer (self->profiler);

  const uint32_t before = job != NULL ? MIN (job->index, SC_DEPTH_REACH) : 0;

  if (job != NULL)
    sc_chart_show (self->chart, &(ScChart){ job->profile.count,
                                            job->index + 1 - before,
                                            1,
                                            SC_AXIS_PLAIN,
                                            _ ("Frame"),
                                            _ ("Counts"),
                                            { { job->profile.values, 0x3584e4, NULL } },
                                            .has_bars = true,
                                            .marks = &(double){ before },
                                            .n_marks = 1 });
}

/* In a sweep, a selected spot shows how it rises and falls. */
static void
ask_for_depth (ScSpotCard *self, const ScResult *result)
{
  ScSource *source = self->models->source;
  const bool has_depth = self->is_selected && self->spot->right > 0 && sc_source_count (source) > 1
                         && sc_rotation_turns (result->frame->geometry.rotation);

  gtk_widget_set_visible (self->chart, has_depth);
  if (has_depth)
    sc_worker_submit (self->profiler,
                      (ScJobClass){ measure_depth, .free = depth_free, .delay_ms = SC_STILL_MS },
                      g_memdup2 (&(Depth){ sc_dataset_twin (sc_source_dataset (source)),
                                           result->frame->index,
                                           sc_stored_spot (self->spot, result->frame),
                                           { 0 } },
                                 sizeof (Depth)));
  else
    sc_worker_cancel (self->profiler);
}

static void
draw (GtkDrawingArea *area, cairo_t *cr, int width, int height, void *data)
{
  const ScSpotCard *self = data;
  const ScSpot *spot = self->spot;
  ScScene scene = sc_bare_scene (self->models);

  if (spot == NULL || scene.picture == NULL)
    return;

  const int32_t pixels =
      MAX (MAX (spot->right - spot->left, spot->bottom - spot->top) + MARGIN_PIXELS, LEAST_PIXELS)
      | 1;
  const ScViewport view = {
    (double) width / pixels, { round (spot->x), round (spot->y) }, width, height, NULL, NULL
  };
  const ScFrame *frame = scene.picture->frame;
  const ScRegion region = sc_viewport_visible (&view, frame->width, frame->height);
  ScContrast range = { INFINITY, -INFINITY };

  for (uint32_t y = region.top; y < region.bottom; y++)
    for (uint32_t x = region.left; x < region.right; x++)
      if (sc_frame_row (frame, y)[x] != SC_MASKED && sc_frame_row (frame, y)[x] != SC_SATURATED)
        {
          range.low = fmin (range.low, sc_frame_value (frame, (size_t) y * frame->width + x));
          range.high = fmax (range.high, sc_frame_value (frame, (size_t) y * frame->width + x));
        }
  scene.contrast = range.high > range.low ? range : scene.contrast;
  scene.scale = SC_SCALE_ROOT;
  sc_draw_cut_out (area, cr, &scene, &view);
}

/* An overloaded one would show nothing of its shape. */
static const ScSpot *
strongest_of (const ScResult *result)
{
  const ScSpotList *list = &result->list;
  const ScSpot *strongest = NULL;

  for (const ScSpot *spot = list->spots; spot < list->spots + list->n_spots; spot++)
    if (strongest == NULL
        || (spot->intensity > strongest->intensity
            && spot->max < result->task.params.spot_rule.saturated_from
            && !(spot->max >= result->frame->saturation_value)))
      strongest = spot;
  return strongest;
}

static void
show_facts (ScSpotCard *self, const ScResult *result)
{
  const ScSpot spot = sc_stored_spot (self->spot, result->frame);
  g_autofree char *peaks = sc_spot_peaks_text (sc_spot_peaks (result, self->spot));
  g_autofree char *figures = g_strdup_printf (
      "%s\n%s\n%.1f, %.1f\n%s\n%u",
      isnan (spot.intensity) ? "–" : sc_format_count (round (spot.intensity)).text,
      sc_format_figure (sc_round_to_digits (sc_spot_signal_to_noise (result, self->spot), 3)).text,
      spot.x, spot.y, sc_format_figure (sc_round_to_digits (spot.d_a, 3)).text, spot.pixels);

  sc_label_update (sc_child (self, "spot-figures"), figures);
  sc_label_update (sc_child (self, "spot-peaks"), peaks != NULL ? peaks : "");
}

static void
update (ScSpotCard *self)
{
  const ScResult *result = sc_models_result (self->models);
  const ScSpot *selected = sc_selection_spot (self->models->selection, result);

  gtk_widget_queue_draw (sc_child (self, "cut-out"));
  if (result == NULL
      || (!sc_is_news (self, "sc-result", result, (GDestroyNotify) sc_result_unref)
          && (selected != NULL ? selected == self->spot && self->is_selected : !self->is_selected)))
    return;
  self->is_selected = selected != NULL;
  self->spot = selected != NULL ? selected : strongest_of (result);
  sc_label_update (sc_child (self, "spot-title"),
                   self->is_selected ? _ ("Selected spot") : _ ("Strongest spot; click another"));
  ask_for_depth (self, result);
  if (self->spot != NULL)
    {
      show_facts (self, result);
      return;
    }
  sc_label_update (sc_child (self, "spot-figures"), "–\n–\n–\n–\n–");
  sc_label_update (sc_child (self, "spot-peaks"), _ ("No spots with these settings."));
}

static void
start (ScSpotCard *self, ScModels *models)
{
  self->models = models;
  self->profiler = sc_part_worker (GTK_WIDGET (self), "sc-profiler", G_CALLBACK (show_depth), self);
  self->chart = sc_chart_new ("spot-depth", _ ("The spot’s counts through the frames"));
  g_object_set (self->chart, "visible", FALSE, "height-request", 110, NULL);
  gtk_box_append (GTK_BOX (self), self->chart);
  gtk_drawing_area_set_draw_func (sc_child (self, "cut-out"), draw, self, NULL);
  sc_page_follow (self, models, G_CALLBACK (update));
}

SC_DEFINE_PAGE (ScSpotCard, sc_spot_card, "inspect/spot-card.ui")
