#include "canvas/canvas.h"

#include "analysis/measure/spot.h"
#include "widgets/parts.h"

#define BLINK_MS 650
#define REVEAL_ZOOM 12
/* In screen pixels. */
#define PICK_REACH 6
#define SPOT_REACH 12

struct _ScCanvas
{
  GtkWidget parent;
  ScModels *models;
  ScPlane plane;
  ScViewport viewport;
  bool fitted;
  ScViewport wanted; /* its zoom is 0 unless a place is waiting for its frame */
  uint32_t frame_width, frame_height;
  ScPoint pointer;
  cairo_surface_t *surface;
  ScImageCache *cache;
  guint blink_source;
  ScShown blink_side;
  ScScene last; /* what it points to is held by hold() */
  int32_t last_layout;
};

static guint zoomed_signal;

G_DEFINE_FINAL_TYPE (ScCanvas, sc_canvas, GTK_TYPE_WIDGET)

/* From the sides and not their results, so that the image doesn't jump while they are computed. */
int32_t
sc_canvas_gutter_width (ScCanvas *self)
{
  ScPipeline *pipeline = self->models->pipeline;
  const bool has_waves = sc_side_has_waves (sc_pipeline_side (pipeline, SC_SIDE_A))
                         || sc_side_has_waves (sc_pipeline_side (pipeline, SC_SIDE_B));

  return has_waves && (sc_models_scene (self->models).layers & SC_LAYER_WAVES) ? SC_GUTTER_WIDTH
                                                                               : 0;
}

static ScPoint
in_pane (ScCanvas *self, ScPoint at)
{
  if (sc_models_mode (self->models) == SC_MODE_SPLIT && at.x >= self->viewport.width + SC_SPLIT_GAP)
    at.x -= self->viewport.width + SC_SPLIT_GAP;
  return at;
}

ScPoint
sc_canvas_to_picture (ScCanvas *self, ScPoint at)
{
  const ScPoint local = in_pane (self, at);
  const double scale = gtk_widget_get_scale_factor (GTK_WIDGET (self));

  return sc_viewport_to_picture (&self->viewport,
                                 (ScPoint){ (floor (local.x * scale) + 0.5) / scale,
                                            (floor (local.y * scale) + 0.5) / scale });
}

static bool
is_on_frame (ScCanvas *self, ScPoint pixel)
{
  const ScArrangement *arrangement = self->viewport.arrangement;
  const ScRegion whole = { 0, self->frame_width, 0, self->frame_height };

  return sc_region_holds (arrangement != NULL
                              ? arrangement->detector
                                    ->panels[sc_detector_panel_at (arrangement->detector,
                                                                   SC_SET_APART, pixel.x, pixel.y)]
                                    .blocks[SC_SET_APART]
                              : whole,
                          pixel.x, pixel.y);
}

void
sc_canvas_point (ScCanvas *self, ScPoint at)
{
  const int32_t scale = gtk_widget_get_scale_factor (GTK_WIDGET (self));
  const ScViewport device = sc_viewport_scaled (&self->viewport, scale);
  const ScPoint local = in_pane (self, at);
  const ScPoint pixel =
      sc_viewport_pixel_at (&device, (ScPoint){ local.x * scale, local.y * scale });
  const bool on_frame = local.x < self->viewport.width && is_on_frame (self, pixel);

  const ScEvent *event = sc_models_event_scene (self->models).event;

  /* Of an event's two planes, only the one under the pointer reports it. */
  if (isnan (at.x) && isnan (self->pointer.x))
    return;
  self->pointer = at;
  if (event != NULL)
    sc_selection_set_pointer (
        self->models->selection, self->plane,
        sc_plane_coordinates (event, self->plane, sc_canvas_to_picture (self, at)));
  else
    sc_selection_set_pointer (self->models->selection, self->plane,
                              on_frame ? pixel : (ScPoint){ NAN, NAN });
}

/* Brings the viewport in line with the widget's size, the mode and the frame. */
static void
settle (ScCanvas *self)
{
  const int32_t room = gtk_widget_get_width (GTK_WIDGET (self)) - sc_canvas_gutter_width (self);

  self->viewport.width =
      MAX (sc_models_mode (self->models) == SC_MODE_SPLIT ? (room - SC_SPLIT_GAP) / 2 : room, 1);
  self->viewport.height = MAX (gtk_widget_get_height (GTK_WIDGET (self)), 1);
  if (self->frame_width == 0)
    return;
  /* A fitted frame leaves room for the gutter's heading, which would hide the first wave. */
  const int32_t margins = sc_canvas_gutter_width (self) > 0
                              ? MIN (2 * SC_GUTTER_HEADING, self->viewport.height - 1)
                              : 0;

  self->viewport.height -= margins;
  if (self->fitted)
    sc_viewport_fit (&self->viewport, self->frame_width, self->frame_height);
  self->viewport.height += margins;
  sc_viewport_confine (&self->viewport, self->frame_width, self->frame_height);
}

static void
moved (ScCanvas *self)
{
  settle (self);
  sc_canvas_point (self, self->pointer);
  g_signal_emit (self, zoomed_signal, 0);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

ScViewport
sc_canvas_viewport (ScCanvas *self)
{
  return self->viewport;
}

void
sc_canvas_fit (ScCanvas *self)
{
  self->fitted = true;
  moved (self);
}

void
sc_canvas_zoom (ScCanvas *self, double zoom, const ScPoint *anchor)
{
  const ScPoint middle = { self->viewport.width / 2.0, self->viewport.height / 2.0 };
  ScViewport whole = self->viewport;

  if (self->frame_width == 0)
    return;
  sc_viewport_fit (&whole, self->frame_width, self->frame_height);
  sc_viewport_zoom_about (&self->viewport, fmax (zoom, fmin (whole.zoom / 2, 1)),
                          anchor != NULL ? in_pane (self, *anchor) : middle);
  self->fitted = false;
  moved (self);
}

void
sc_canvas_pan (ScCanvas *self, double dx, double dy)
{
  self->viewport.centre.x -= dx / self->viewport.zoom;
  self->viewport.centre.y -= dy / self->viewport.zoom;
  self->fitted = false;
  moved (self);
}

double
sc_canvas_kept_zoom (ScCanvas *self)
{
  return self->fitted ? NAN : self->viewport.zoom;
}

void
sc_canvas_place (ScCanvas *self, double zoom, ScPoint centre)
{
  self->wanted = (ScViewport){ .zoom = zoom, .centre = centre };
}

/* Outside Compare a click means the spot beside it, and the key the nearest of all. */
static ScPoint
snap_to_spot (ScCanvas *self, ScPoint pixel, bool at_pointer)
{
  const ScResult *result = sc_models_result (self->models);

  if (result == NULL || sc_setup_view (self->models->setup) == SC_VIEW_COMPARE
      || sc_spot_near (result, pixel.x, pixel.y, 0) != NULL)
    return pixel;

  const ScSpot *spot =
      sc_spot_near (result, pixel.x, pixel.y,
                    (at_pointer ? SPOT_REACH : self->viewport.height) / self->viewport.zoom);

  return spot != NULL ? (ScPoint){ spot->x, spot->y } : pixel;
}

void
sc_canvas_inspect (ScCanvas *self, bool at_pointer)
{
  const ScPoint middle = sc_from_picture (self->viewport.arrangement, self->viewport.centre);
  const ScPoint pixel = at_pointer ? sc_selection_pointer (self->models->selection)
                                   : (ScPoint){ round (middle.x), round (middle.y) };

  const ScEventScene scene = sc_models_event_scene (self->models);

  if (scene.event != NULL)
    {
      const ScSeed *seed = sc_event_scene_pick (
          &scene, self->plane,
          at_pointer ? sc_canvas_to_picture (self, self->pointer) : self->viewport.centre,
          PICK_REACH / self->viewport.zoom);

      sc_selection_select_seed (self->models->selection, seed);
    }
  else if (is_on_frame (self, pixel))
    sc_selection_inspect (self->models->selection, snap_to_spot (self, pixel, at_pointer));
}

/* A seed is only brought into view if it is out of sight. */
static void
reveal (ScCanvas *self)
{
  const ScEventScene scene = sc_models_event_scene (self->models);
  const ScPoint at =
      scene.selected != NULL
          ? sc_plane_place (scene.event, self->plane, &scene.event->points[scene.selected->middle])
          : sc_models_scene (self->models).selected;
  const ScPoint shown = sc_viewport_to_view (&self->viewport, at);

  if (scene.event != NULL && shown.x >= 0 && shown.y >= 0 && shown.x < self->viewport.width
      && shown.y < self->viewport.height)
    return;
  self->viewport.centre = sc_to_picture (self->viewport.arrangement, at);
  self->viewport.zoom = fmax (self->viewport.zoom, scene.event != NULL ? 0 : REVEAL_ZOOM);
  self->fitted = false;
  moved (self);
}

/* Pans only if the row that the cursor is at would be out of sight. */
static void
reveal_wave (ScCanvas *self)
{
  const ScScene scene = sc_models_scene (self->models);
  const ScResult *result = sc_scene_wave_result (&scene);

  if (result == NULL || scene.focus.wave >= sc_partition_busy_waves (result->partition))
    return;

  const ScWave wave = sc_partition_wave (result->partition, scene.focus.wave);
  const ScWaveStep step = sc_wave_step (&wave, result->partition.halo,
                                        MIN (scene.focus.step, sc_wave_steps (&wave) - 1));
  const double row = sc_to_picture (self->viewport.arrangement,
                                    (ScPoint){ 0, step.decides >= 0 ? step.decides : step.reads })
                         .y;

  if (sc_is_assembled (self->viewport.arrangement)
      || fabs (row - self->viewport.centre.y) * self->viewport.zoom < self->viewport.height / 2.0)
    return;
  self->viewport.centre.y = row;
  moved (self);
}

static gboolean
blink (void *data)
{
  ScCanvas *self = data;

  self->blink_side = self->blink_side == SC_SHOW_A ? SC_SHOW_B : SC_SHOW_A;
  gtk_widget_queue_draw (GTK_WIDGET (self));
  return G_SOURCE_CONTINUE;
}

static void
hold (ScCanvas *self, const ScScene *scene)
{
  sc_is_news (self, "sc-picture", scene->picture, (GDestroyNotify) sc_picture_unref);
  sc_is_news (self, "sc-map", scene->map, (GDestroyNotify) sc_picture_unref);
  sc_is_news (self, "sc-a", scene->results[SC_SIDE_A], (GDestroyNotify) sc_result_unref);
  sc_is_news (self, "sc-b", scene->results[SC_SIDE_B], (GDestroyNotify) sc_result_unref);
  sc_is_news (self, "sc-comparison", scene->comparison, (GDestroyNotify) sc_comparison_unref);
  sc_is_news (self, "sc-shapes", scene->shapes, (GDestroyNotify) sc_shapes_unref);
  sc_is_news (self, "sc-survey",
              scene->rejected != NULL || scene->ice != NULL
                  ? sc_findings_survey (self->models->findings)
                  : NULL,
              (GDestroyNotify) sc_survey_unref);
}

/* Painting competes with the finders, so a request that changes nothing yet must not cause any. */
static void
view_changed (ScCanvas *self)
{
  const ScScene scene = sc_models_scene (self->models);
  const int32_t layout = sc_canvas_gutter_width (self) + (int32_t) sc_models_mode (self->models);
  const bool is_placed = self->wanted.zoom != 0 && !sc_source_is_loading (self->models->source);
  const ScEvent *event = sc_models_event_scene (self->models).event;
  uint32_t width = 0, height = 0;
  ScScene plain = scene;

  /* Otherwise a fast stream would mostly be seen without its spots. */
  if (sc_source_is_live (self->models->source) && scene.picture != NULL
      && self->last.picture != NULL && scene.picture != self->last.picture
      && !sc_pipeline_has_answered (self->models->pipeline))
    return;
  sc_scene_size (&scene, &width, &height);
  self->viewport.arrangement = sc_scene_arrangement (&scene);

  if (event != NULL)
    sc_plane_size (event, self->plane, &width, &height);

  if (scene.comparison != NULL && scene.comparison->agree)
    plain.comparison = NULL;
  if (event == NULL && !is_placed && layout == self->last_layout
      && sc_models_mode (self->models) == SC_MODE_OVERLAY && sc_scene_equal (&plain, &self->last))
    return;
  self->last = plain;
  hold (self, &plain);
  self->last_layout = layout;

  if (width > 0 && (width != self->frame_width || height != self->frame_height))
    {
      self->frame_width = width;
      self->frame_height = height;
      self->fitted = true;
    }
  if (is_placed)
    {
      self->fitted = isnan (self->wanted.zoom);
      self->viewport.zoom = self->fitted ? 1 : self->wanted.zoom;
      self->viewport.centre = isnan (self->wanted.centre.x)
                                  ? (ScPoint){ (width - 1.0) / 2, (height - 1.0) / 2 }
                                  : self->wanted.centre;
      self->wanted.zoom = 0;
    }
  if (sc_models_mode (self->models) != SC_MODE_BLINK)
    g_clear_handle_id (&self->blink_source, g_source_remove);
  else if (self->blink_source == 0)
    self->blink_source = g_timeout_add (BLINK_MS, blink, self);
  moved (self);
}

static void
paint_pane (ScCanvas *self, ScScene scene, ScShown shown, int32_t left, cairo_t *cr)
{
  const int32_t scale = gtk_widget_get_scale_factor (GTK_WIDGET (self));

  ScEventScene of_event = sc_models_event_scene (self->models);

  if (self->cache == NULL)
    self->cache = sc_image_cache_new ();
  scene.cache = self->cache;
  scene.shown = of_event.shown = shown;
  if (of_event.event != NULL)
    sc_event_scene_paint (&of_event, self->plane, &self->viewport, scale, self->surface,
                          left * scale);
  else
    sc_scene_paint (&scene, &self->viewport, scale, self->surface, left * scale);
  if (shown != SC_SHOW_BOTH)
    sc_draw_side_caption (cr, (ScSideId) shown,
                          sc_pipeline_side (self->models->pipeline, (ScSideId) shown),
                          &self->viewport, left);
}

static void
paint (ScCanvas *self, const ScScene *scene, int32_t width)
{
  const int32_t scale = gtk_widget_get_scale_factor (GTK_WIDGET (self));
  const ScMode mode = sc_models_mode (self->models);
  cairo_t *cr = cairo_create (self->surface);

  cairo_scale (cr, scale, scale);
  sc_set_colour (cr, SC_BACKDROP, 1);
  cairo_rectangle (cr, self->viewport.width, 0, width - self->viewport.width,
                   self->viewport.height);
  cairo_fill (cr);
  paint_pane (self, *scene,
              mode == SC_MODE_OVERLAY ? SC_SHOW_BOTH
              : mode == SC_MODE_BLINK ? self->blink_side
                                      : SC_SHOW_A,
              0, cr);
  if (mode == SC_MODE_SPLIT)
    paint_pane (self, *scene, SC_SHOW_B, self->viewport.width + SC_SPLIT_GAP, cr);
  cairo_translate (cr, width - SC_GUTTER_WIDTH, 0);
  if (sc_canvas_gutter_width (self) > 0 && scene->picture != NULL)
    sc_paint_gutter (scene, &self->viewport, cr, SC_GUTTER_WIDTH, 0);
  cairo_destroy (cr);
}

/* One viewport-sized surface is the fastest way to the screen without GL, and is always sharp. */
static void
sc_canvas_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  ScCanvas *self = SC_CANVAS (widget);
  const ScScene scene = sc_models_scene (self->models);
  const int32_t scale = gtk_widget_get_scale_factor (widget);
  const int32_t width = gtk_widget_get_width (widget);
  const int32_t height = gtk_widget_get_height (widget);

  if ((scene.picture == NULL && sc_models_event_scene (self->models).event == NULL)
      || width <= SC_GUTTER_WIDTH + 2 * SC_SPLIT_GAP || height == 0)
    return;
  if (self->surface == NULL || cairo_image_surface_get_width (self->surface) != width * scale
      || cairo_image_surface_get_height (self->surface) != height * scale)
    {
      g_clear_pointer (&self->surface, cairo_surface_destroy);
      self->surface =
          cairo_image_surface_create (CAIRO_FORMAT_RGB24, width * scale, height * scale);
    }
  if (cairo_surface_status (self->surface) != CAIRO_STATUS_SUCCESS)
    return;
  paint (self, &scene, width);

  cairo_t *cr = gtk_snapshot_append_cairo (
      snapshot, &GRAPHENE_RECT_INIT (0, 0, (float) width, (float) height));
  cairo_scale (cr, 1.0 / scale, 1.0 / scale);
  cairo_set_source_surface (cr, self->surface, 0, 0);
  cairo_paint (cr);
  cairo_destroy (cr);
}

static void
announce_zoom (void *data)
{
  g_autoptr (ScCanvas) self = data;

  g_signal_emit (self, zoomed_signal, 0);
}

/* Labels must not change while the window is being laid out, so the news waits. */
static void
sc_canvas_size_allocate (GtkWidget *widget, G_GNUC_UNUSED int width, G_GNUC_UNUSED int height,
                         G_GNUC_UNUSED int baseline)
{
  ScCanvas *self = SC_CANVAS (widget);
  const double before = self->viewport.zoom;

  settle (self);
  if (self->viewport.zoom != before)
    g_idle_add_once (announce_zoom, g_object_ref (self));
}

static void
sc_canvas_dispose (GObject *object)
{
  ScCanvas *self = SC_CANVAS (object);

  g_clear_handle_id (&self->blink_source, g_source_remove);
  g_clear_pointer (&self->surface, cairo_surface_destroy);
  g_clear_pointer (&self->cache, sc_image_cache_free);
  g_clear_object (&self->models);
  G_OBJECT_CLASS (sc_canvas_parent_class)->dispose (object);
}

static void
sc_canvas_class_init (ScCanvasClass *klass)
{
  GtkWidgetClass *widgets = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sc_canvas_dispose;
  widgets->snapshot = sc_canvas_snapshot;
  widgets->size_allocate = sc_canvas_size_allocate;
  gtk_widget_class_set_css_name (widgets, "canvas");
  gtk_widget_class_set_accessible_role (widgets, GTK_ACCESSIBLE_ROLE_IMG);
  zoomed_signal = g_signal_new ("zoomed", SC_TYPE_CANVAS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 0);
}

static void
sc_canvas_init (ScCanvas *self)
{
  self->viewport = (ScViewport){ .zoom = 1, .width = 1, .height = 1 };
  self->pointer = (ScPoint){ NAN, NAN };
}

GtkWidget *
sc_canvas_new (ScModels *models, ScPlane plane)
{
  ScCanvas *self =
      g_object_new (SC_TYPE_CANVAS, "name", plane == SC_PLANE_XY ? "canvas" : "side-canvas",
                    "hexpand", TRUE, "vexpand", TRUE, "focusable", TRUE, "width-request", 320,
                    "height-request", plane == SC_PLANE_XY ? 200 : 190, NULL);

  self->models = g_object_ref (models);
  self->plane = plane;
  sc_describe (GTK_WIDGET (self),
               plane == SC_PLANE_XY
                   ? _ ("Detector image with both sides’ spots, or the event from the front")
                   : _ ("The event from the side"),
               NULL);
  sc_canvas_add_gestures (self, models);
  g_signal_connect_object (models, "changed", G_CALLBACK (view_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (models->selection, "reveal", G_CALLBACK (reveal), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (models->selection, "reveal-wave", G_CALLBACK (reveal_wave), self,
                           G_CONNECT_SWAPPED);
  view_changed (self);
  return GTK_WIDGET (self);
}
