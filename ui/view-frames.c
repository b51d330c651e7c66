/* Going through a dataset: playing, following and scanning. */
#include "core/system.h"
#include "view-private.h"

#define PLAY_TICK_MS 5

/* Every frame is shown with side A's spots, so slow reading or finding slows the playing. */
static gboolean
play (void *data)
{
  ScView *self = data;
  ScSource *source = sc_view_source (self);
  const uint32_t step = MAX (sc_source_preparation (source)->frames, 1);
  const uint32_t next = sc_source_wanted_index (source) + step;
  const double period = 1e3 / self->play_rate;
  const double now = sc_now_ms ();

  if (now - self->last_step_ms < period || sc_source_is_loading (source)
      || sc_pipeline_side_is_busy (self->pipeline, SC_SIDE_A))
    return G_SOURCE_CONTINUE;
  self->last_step_ms = fmax (self->last_step_ms + period, now - PLAY_TICK_MS);
  sc_source_seek (source, next + step <= sc_source_count (source) ? next : 0);
  return G_SOURCE_CONTINUE;
}

void
sc_view_set_playing (ScView *self, bool playing)
{
  g_clear_handle_id (&self->play_timer, g_source_remove);
  /* Below redrawing, so that each frame reaches the screen. */
  if (playing)
    self->play_timer = g_timeout_add_full (G_PRIORITY_DEFAULT_IDLE, PLAY_TICK_MS, play, self, NULL);
}

ScScanner *
sc_view_scanner (ScView *self)
{
  return self->scanner;
}

ScScanLook
sc_view_scan_look (ScView *self)
{
  return self->scan_look;
}

void
sc_view_scan (ScView *self, uint32_t n_sides)
{
  const ScSetup setup = sc_view_setup (self);

  sc_scanner_start (self->scanner, setup.sides,
                    n_sides > 0                                  ? n_sides
                    : sc_sides_are_worth_comparing (setup.sides) ? SC_N_SIDES
                                                                 : 1);
}

bool
sc_view_scan_is_stale (ScView *self)
{
  const ScSetup setup = sc_view_setup (self);

  return sc_scanner_is_stale (self->scanner, setup.sides, SC_N_SIDES);
}

bool
sc_view_seek_in_scan (ScView *self, ScSeek what, int32_t step)
{
  ScScan *scan = sc_scanner_scan (self->scanner);
  uint32_t index = sc_source_wanted_index (sc_view_source (self));

  if (scan == NULL
      || !sc_scan_seek (scan, what, self->scan_look.hit_spots, step < 0 ? -1 : 1, &index))
    return false;
  sc_source_seek (sc_view_source (self), index);
  return true;
}

/* Following scans too, so that the plot grows. */
void
sc_view_update_following (ScView *self)
{
  ScSource *source = sc_view_source (self);

  if (self->was_following != sc_source_is_following (source))
    {
      self->was_following = self->scans_when_open = !self->was_following;
      g_object_notify (G_OBJECT (self), "following");
    }
  if (self->scans_when_open && sc_source_has_followed (source))
    {
      self->scans_when_open = false;
      sc_view_scan (self, 0);
    }
}

void
sc_view_stop (ScView *self)
{
  g_object_set (self, "playing", FALSE, "following", FALSE, NULL);
  sc_scanner_cancel (self->scanner);
}
