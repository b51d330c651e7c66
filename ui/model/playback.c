#include "model/playback.h"
#include "core/system.h"

#define PLAY_TICK_MS 5
#define USUAL_PLAY_RATE 5

struct _ScPlayback
{
  ScModel parent;
  ScPipeline *pipeline;
  ScSource *source;
  ScSetupModel *setup;
  ScPreparation preparation; /* as the source has it; its shapes are not used */
  bool is_playing, is_following;
  uint32_t play_rate;
  guint play_timer;
  double last_step_ms;
  ScScanner *scanner;
  ScScanLook scan_look;
  ScMetric metric;
  ScRanking *ranking; /* made when it is asked for */
  bool was_following, scans_when_open;
  char *scan_to_load;
};

G_DEFINE_FINAL_TYPE (ScPlayback, sc_playback, SC_TYPE_MODEL)

void
sc_playback_step (ScPlayback *self, int32_t steps)
{
  sc_source_pause (self->source, true);

  const int64_t stride = MAX (self->preparation.frames, 1);
  const int64_t index = sc_source_wanted_index (self->source) + steps * stride;
  const int64_t last = MAX (sc_source_count (self->source) - stride, 0);

  sc_source_seek (self->source, (uint32_t) CLAMP (index, 0, last));
}

/* Every frame gets its headline, so slow reading or finding slows the playing. */
static gboolean
play (void *data)
{
  ScPlayback *self = data;
  const uint32_t step = MAX (self->preparation.frames, 1);
  const uint32_t next = sc_source_wanted_index (self->source) + step;
  const double period = 1e3 / self->play_rate;
  const double now = sc_now_ms ();

  if (now - self->last_step_ms < period || sc_source_is_loading (self->source)
      || !sc_pipeline_has_answered (self->pipeline))
    return G_SOURCE_CONTINUE;
  self->last_step_ms = fmax (self->last_step_ms + period, now - PLAY_TICK_MS);
  sc_source_seek (self->source, next + step <= sc_source_count (self->source) ? next : 0);
  return G_SOURCE_CONTINUE;
}

/* Below redrawing, so that each frame reaches the screen. */
static void
set_playing (void *model, G_GNUC_UNUSED uint32_t before)
{
  ScPlayback *self = model;

  g_clear_handle_id (&self->play_timer, g_source_remove);
  /* A live source plays by itself, so the same key pauses and resumes it. */
  if (self->is_playing)
    sc_source_pause (self->source, sc_source_is_live (self->source));
  self->is_playing = self->is_playing && sc_source_count (self->source) > 1
                     && sc_source_receiver (self->source) == NULL;
  if (self->is_playing)
    self->play_timer = g_timeout_add_full (G_PRIORITY_DEFAULT_IDLE, PLAY_TICK_MS, play, self, NULL);
}

bool
sc_playback_is_playing (ScPlayback *self)
{
  return self->is_playing || sc_source_is_live (self->source);
}

static void
set_following (void *model, G_GNUC_UNUSED uint32_t before)
{
  ScPlayback *self = model;

  if (self->is_following)
    sc_source_follow (self->source, NULL, NULL);
  else
    sc_source_stop_following (self->source);
  self->is_following = sc_source_is_following (self->source);
}

static void
prepare (void *model, G_GNUC_UNUSED uint32_t before)
{
  ScPlayback *self = model;
  ScPreparation preparation = self->preparation;

  preparation.shapes = sc_source_preparation (self->source)->shapes;
  sc_source_prepare (self->source, &preparation);
}

void
sc_playback_stop (ScPlayback *self)
{
  g_object_set (self, "playing", FALSE, "following", FALSE, NULL);
  sc_scanner_cancel (self->scanner);
  sc_source_disconnect (self->source);
}

ScScanner *
sc_playback_scanner (ScPlayback *self)
{
  return self->scanner;
}

/* Returns how many of them are worth scanning. */
static uint32_t
choose_sides (ScPlayback *self, ScSide *sides)
{
  const bool is_trial = sc_setup_baseline (self->setup) != NULL;

  sides[is_trial] = *sc_pipeline_side (self->pipeline, SC_SIDE_A);
  sides[!is_trial] = *sc_pipeline_side (self->pipeline, SC_SIDE_B);
  return sc_pipeline_runs_b (self->pipeline) && sc_sides_are_worth_comparing (sides) ? SC_N_SIDES
                                                                                     : 1;
}

void
sc_playback_scan (ScPlayback *self, uint32_t n_sides)
{
  ScSide sides[SC_N_SIDES];

  if (n_sides == SC_N_SIDES)
    g_object_set (self->setup, "view", "compare", NULL);

  const uint32_t usual = choose_sides (self, sides);

  sc_scanner_start (self->scanner, sides, n_sides > 0 ? n_sides : usual);
}

void
sc_playback_load_scan (ScPlayback *self, const char *path)
{
  g_free (self->scan_to_load);
  self->scan_to_load = g_strdup (path);
  sc_playback_follow_source (self);
}

bool
sc_playback_scan_is_stale (ScPlayback *self)
{
  ScSide sides[SC_N_SIDES];

  choose_sides (self, sides);
  return sc_scanner_is_stale (self->scanner, sides,
                              sc_pipeline_runs_b (self->pipeline) ? SC_N_SIDES : 1);
}

bool
sc_playback_seek_in_scan (ScPlayback *self, ScSeek what, int32_t step)
{
  ScScan *scan = sc_scanner_scan (self->scanner);
  uint32_t index = sc_source_wanted_index (self->source);

  if (scan == NULL
      || !sc_scan_seek (scan, what, self->scan_look.hit_spots, step < 0 ? -1 : 1, &index))
    return false;
  sc_source_seek (self->source, index);
  return true;
}

static void
forget_ranking (void *model, G_GNUC_UNUSED uint32_t before)
{
  g_clear_pointer (&SC_PLAYBACK (model)->ranking, sc_ranking_unref);
}

static void
scan_changed (ScPlayback *self)
{
  forget_ranking (self, 0);
  sc_model_changed (self);
}

ScScanLook
sc_playback_scan_look (ScPlayback *self)
{
  return self->scan_look;
}

void
sc_playback_set_scan_look (ScPlayback *self, ScScanLook look)
{
  self->scan_look = look;
  scan_changed (self);
}

ScMetric
sc_playback_metric (ScPlayback *self)
{
  return self->metric;
}

void
sc_playback_set_metric (ScPlayback *self, ScMetric metric)
{
  self->metric = metric;
  scan_changed (self);
}

const ScRanking *
sc_playback_ranking (ScPlayback *self)
{
  ScScan *scan = sc_scanner_scan (self->scanner);
  const uint32_t count = MAX (sc_source_count (self->source), 1);
  const ScScanGrid grid = { .count = count,
                            .columns = self->scan_look.grid_columns > 0
                                           ? MIN (self->scan_look.grid_columns, count)
                                           : count,
                            .snakes = self->scan_look.grid_snakes };

  if (scan != NULL && self->ranking == NULL)
    self->ranking = sc_scan_rank (scan, &grid, self->metric, self->scan_look.hit_spots);
  return scan != NULL ? self->ranking : NULL;
}

/* Following scans too, so that the plot grows. */
void
sc_playback_follow_source (ScPlayback *self)
{
  const ScPreparation *preparation = sc_source_preparation (self->source);
  const bool has_news = self->is_following != sc_source_is_following (self->source)
                        || !sc_preparation_equal (preparation, &self->preparation);

  self->preparation = *preparation;
  self->is_following = sc_source_is_following (self->source);
  if (self->was_following != self->is_following)
    self->was_following = self->scans_when_open = self->is_following;
  if (self->scans_when_open && sc_source_has_followed (self->source))
    {
      self->scans_when_open = false;
      sc_playback_scan (self, 0);
    }
  if (self->scan_to_load != NULL && sc_source_picture (self->source) != NULL
      && !sc_source_is_opening (self->source))
    {
      g_autofree char *path = g_steal_pointer (&self->scan_to_load);

      sc_scanner_load (self->scanner, path);
    }
  if (has_news)
    sc_model_changed (self);
}

static void
sc_playback_finalize (GObject *object)
{
  ScPlayback *self = SC_PLAYBACK (object);

  g_clear_handle_id (&self->play_timer, g_source_remove);
  g_clear_pointer (&self->ranking, sc_ranking_unref);
  g_free (self->scan_to_load);
  g_object_unref (self->scanner);
  g_object_unref (self->setup);
  g_object_unref (self->pipeline);
  G_OBJECT_CLASS (sc_playback_parent_class)->finalize (object);
}

static void
sc_playback_class_init (ScPlaybackClass *klass)
{
  static const char *combine_names[SC_N_COMBINES + 1];
  static const ScProperty properties[] = {
    { "playing", offsetof (ScPlayback, is_playing), .react = set_playing },
    { "play-rate", offsetof (ScPlayback, play_rate), .least = 1, .most = 100 },
    { "following", offsetof (ScPlayback, is_following), .react = set_following },
    { "combine", offsetof (ScPlayback, preparation.combine), prepare, .choices = combine_names },
    { "combined-frames", offsetof (ScPlayback, preparation.frames), prepare, .least = 1,
      .most = SC_MAX_COMBINED },
    { "bin-x", offsetof (ScPlayback, preparation.bin_x), prepare, .least = 1, .most = SC_MAX_SIDE },
    { "bin-y", offsetof (ScPlayback, preparation.bin_y), prepare, .least = 1, .most = SC_MAX_SIDE },
    { "hit-spots", offsetof (ScPlayback, scan_look.hit_spots), forget_ranking, .most = UINT32_MAX },
    { "grid-columns", offsetof (ScPlayback, scan_look.grid_columns), forget_ranking,
      .most = SC_MAX_FRAMES },
    { "grid-snakes", offsetof (ScPlayback, scan_look.grid_snakes), .react = forget_ranking },
  };

  for (ScCombine combine = 0; combine < SC_N_COMBINES; combine++)
    combine_names[combine] = sc_combine_name (combine);
  G_OBJECT_CLASS (klass)->finalize = sc_playback_finalize;
  sc_model_class_declare (klass, properties, G_N_ELEMENTS (properties));
}

static void
sc_playback_init (ScPlayback *self)
{
  self->scan_look.hit_spots = SC_USUAL_HIT_SPOTS;
  self->play_rate = USUAL_PLAY_RATE;
}

ScPlayback *
sc_playback_new (ScPipeline *pipeline, ScSetupModel *setup)
{
  ScPlayback *self = g_object_new (SC_TYPE_PLAYBACK, NULL);

  self->pipeline = g_object_ref (pipeline);
  self->source = sc_pipeline_source (pipeline);
  self->setup = g_object_ref (setup);
  self->scanner = sc_scanner_new (self->source);
  g_signal_connect_object (self->scanner, "failed", G_CALLBACK (sc_model_fail), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (self->scanner, "changed", G_CALLBACK (scan_changed), self,
                           G_CONNECT_SWAPPED);
  return self;
}
