#include "model/live.h"

#include "core/system.h"

#define POLL_MS 8
#define TICK_MS 200
#define RATE_MS 2000
#define HIT_RATE_FRAMES 50

struct _ScLive
{
  ScModel parent;
  ScPipeline *pipeline;
  ScSource *source;
  ScPlayback *playback;
  bool is_paused;
  guint timer;
  ScLiveFigures figures;
  ScFrame *counted; /* the last frame among the points */
  uint64_t counted_arrival;

  /* Since the rates were last worked out. */
  double tick_ms, rate_ms;
  uint64_t received_before;
  uint32_t examined;
};

G_DEFINE_FINAL_TYPE (ScLive, sc_live, SC_TYPE_MODEL)

static void
add_point (ScLiveFigures *figures, ScLivePoint point)
{
  if (figures->count == SC_LIVE_POINTS)
    memmove (figures->points, figures->points + 1, --figures->count * sizeof point);
  figures->points[figures->count++] = point;

  const uint32_t recent = MIN (figures->count, HIT_RATE_FRAMES);
  uint32_t hits = 0;

  for (uint32_t i = figures->count - recent; i < figures->count; i++)
    hits += figures->points[i].is_hit;
  figures->points[figures->count - 1].hit_rate = (double) hits / recent;
}

/* An image that could not be read has left the frame before it in place. */
static void
count_shown (ScLive *self)
{
  const ScLiveImage *image = sc_source_live_image (self->source);
  const ScResult *result = sc_pipeline_result (self->pipeline, SC_SIDE_A);
  const ScComparison *comparison = sc_pipeline_comparison (self->pipeline);
  const bool disagrees = comparison != NULL && !comparison->agree && !comparison->is_tuning;

  if (image == NULL || result == NULL)
    return;
  if (result->frame == self->counted && image->arrival != self->counted_arrival)
    return;
  if (disagrees || sc_pipeline_failure (self->pipeline, SC_SIDE_B) != NULL)
    sc_source_keep_image (self->source);
  if (self->counted != NULL && image->arrival == self->counted_arrival)
    return;
  g_clear_pointer (&self->counted, sc_frame_unref);
  self->counted = sc_frame_ref (result->frame);
  self->counted_arrival = image->arrival;
  self->examined += sc_source_count (self->source);
  add_point (&self->figures, (ScLivePoint){ result->list.n_spots,
                                            result->list.n_spots
                                                >= sc_playback_scan_look (self->playback).hit_spots,
                                            disagrees, 0 });
}

static void
tick (ScLive *self, double now)
{
  const uint64_t received = sc_receiver_status (sc_source_receiver (self->source)).received;

  if (now - self->rate_ms >= RATE_MS)
    {
      self->figures.received =
          1e3 * (double) (received - self->received_before) / (now - self->rate_ms);
      self->figures.examined =
          fmin (1e3 * self->examined / (now - self->rate_ms), self->figures.received);
      self->received_before = received;
      self->examined = 0;
      self->rate_ms = now;
    }
  self->tick_ms = now;
  g_signal_emit_by_name (self, "ticked");
}

static gboolean
poll_source (void *data)
{
  ScLive *self = data;
  const double now = sc_now_ms ();

  if (sc_source_is_live (self->source) && !sc_source_is_loading (self->source)
      && (sc_source_picture (self->source) == NULL || sc_pipeline_has_answered (self->pipeline)))
    {
      count_shown (self);
      sc_source_catch_up (self->source);
    }
  if (now - self->tick_ms >= TICK_MS)
    tick (self, now);
  return G_SOURCE_CONTINUE;
}

static void
start_counting (ScLive *self)
{
  self->figures = (ScLiveFigures){ .received = NAN, .examined = NAN };
  self->rate_ms = sc_now_ms ();
  self->received_before = self->examined = 0;
  g_clear_pointer (&self->counted, sc_frame_unref);
}

/* The timer is below redrawing, so that each frame reaches the screen and input goes first. */
static void
source_changed (ScLive *self)
{
  const bool is_connected = sc_source_receiver (self->source) != NULL;
  const bool was_paused = self->is_paused;

  self->is_paused = is_connected && !sc_source_is_live (self->source);
  if (!is_connected || sc_source_dataset (self->source) == NULL)
    start_counting (self);
  if (!is_connected)
    g_clear_handle_id (&self->timer, g_source_remove);
  else if (self->timer == 0)
    self->timer = g_timeout_add_full (G_PRIORITY_DEFAULT_IDLE, POLL_MS, poll_source, self, NULL);
  if (self->is_paused != was_paused)
    sc_model_changed (self);
}

static void
set_paused (void *model, G_GNUC_UNUSED uint32_t before)
{
  ScLive *self = model;

  sc_source_pause (self->source, self->is_paused);
  source_changed (self);
}

const ScLiveFigures *
sc_live_figures (ScLive *self)
{
  return &self->figures;
}

static void
sc_live_finalize (GObject *object)
{
  ScLive *self = SC_LIVE (object);

  g_clear_handle_id (&self->timer, g_source_remove);
  g_clear_pointer (&self->counted, sc_frame_unref);
  g_object_unref (self->playback);
  g_object_unref (self->pipeline);
  G_OBJECT_CLASS (sc_live_parent_class)->finalize (object);
}

static void
sc_live_class_init (ScLiveClass *klass)
{
  static const ScProperty properties[] = { { "paused", offsetof (ScLive, is_paused),
                                             .react = set_paused } };

  G_OBJECT_CLASS (klass)->finalize = sc_live_finalize;
  sc_model_class_declare (klass, properties, G_N_ELEMENTS (properties));
  sc_model_class_add_signal (klass, "ticked");
}

static void
sc_live_init (ScLive *self)
{
  start_counting (self);
}

ScLive *
sc_live_new (ScPipeline *pipeline, ScPlayback *playback)
{
  ScLive *self = g_object_new (SC_TYPE_LIVE, NULL);

  self->pipeline = g_object_ref (pipeline);
  self->source = sc_pipeline_source (pipeline);
  self->playback = g_object_ref (playback);
  g_signal_connect_object (self->source, "changed", G_CALLBACK (source_changed), self,
                           G_CONNECT_SWAPPED);
  source_changed (self);
  return self;
}
