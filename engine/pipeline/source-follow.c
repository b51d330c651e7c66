/* Following a dataset as it is written. It looks again and again, since no notice of a change comes
 * from a network file system. */
#include "core/system.h"
#include "io/newest.h"
#include "pipeline/source-private.h"

#define LEAST_PAUSE_MS 200
/* After a look that found nothing it waits this many times as long as that took. */
#define IDLE_PAUSE 5
#define MOST_PAUSE_MS 3000

typedef struct
{
  GStrv paths; /* NULL to refresh @dataset */
  ScOpenOptions options;

  ScDataset *dataset;
  uint32_t kept; /* frames that were complete, and are still the same */
  ScFrame *newest;
  GError *why_not;
  double ms;
} Look;

static void
look_work (void *job, G_GNUC_UNUSED GCancellable *cancellable)
{
  Look *look = job;
  const double start = sc_now_ms ();
  g_autoptr (ScDataset) old = look->dataset;
  uint32_t unchanged = 0;

  look->dataset = look->paths != NULL ? sc_dataset_open_all ((const char *const *) look->paths,
                                                             &look->options, &look->why_not)
                                      : sc_dataset_refresh (old, &unchanged, &look->why_not);
  if (look->dataset != NULL)
    {
      /* If frames have gone, the run was started afresh. */
      const uint32_t kept =
          sc_dataset_count (look->dataset) < look->kept ? 0 : MIN (look->kept, unchanged);

      look->newest = sc_dataset_read_newest (
          look->dataset,
          kept < look->kept && kept == sc_dataset_count (look->dataset) ? kept - 1 : kept,
          &look->why_not);
      look->kept = kept;
    }
  look->ms = sc_now_ms () - start;
}

static void look_done (void *owner, void *job, bool is_overtaken);
static void look_free (void *job);

static void
look_again (void *data)
{
  ScSource *self = data;
  ScFollowing *following = &self->following;
  const Look look = { .paths = g_strdupv (following->paths),
                      .options = following->options,
                      .dataset = following->paths == NULL ? sc_dataset_ref (self->dataset) : NULL,
                      .kept = following->paths == NULL ? following->complete : 0 };

  following->timer = 0;
  sc_worker_submit (following->worker, (ScJobClass){ look_work, look_done, look_free, 0 },
                    g_memdup2 (&look, sizeof look));
}

static void
take_growth (ScSource *self, Look *look)
{
  ScFollowing *following = &self->following;
  const uint32_t frames = MAX (self->preparation.frames, 1);
  const bool stays = following->stays && self->wanted_index <= look->newest->index;
  const bool is_at_end =
      !stays && (look->kept == 0 || self->wanted_index + frames >= following->complete);

  following->stays = false;

  if (look->paths != NULL)
    sc_source_adopt (self, look->dataset, g_steal_pointer (&following->paths), &look->options);
  else
    {
      sc_dataset_unref (self->dataset);
      self->dataset = sc_dataset_ref (look->dataset);
    }
  if (look->kept < following->complete || following->complete == 0 || frames > 1)
    {
      sc_source_invalidate (self);
      g_clear_pointer (&self->unmasked, sc_frame_unref);
    }
  following->complete = look->newest->index + 1;
  g_clear_pointer (&following->awaited, g_free);
  if (is_at_end && frames == 1)
    {
      g_clear_pointer (&self->unmasked, sc_frame_unref);
      self->unmasked = g_steal_pointer (&look->newest);
    }
  g_signal_emit_by_name (self, "grown", look->kept);
  if (stays)
    sc_source_want (self, self->wanted_index);
  else if (is_at_end || self->wanted_index >= following->complete)
    {
      self->direction = 0;
      sc_source_want (self, following->complete - MIN (frames, following->complete));
    }
}

static void
look_done (void *owner, void *job, bool is_overtaken)
{
  ScSource *self = owner;
  ScFollowing *following = &self->following;
  Look *look = job;
  const bool has_grown = look->newest != NULL;

  if (is_overtaken)
    return;
  g_clear_handle_id (&following->timer, g_source_remove);
  following->timer = g_timeout_add_once (
      (guint) CLAMP (has_grown ? 0 : IDLE_PAUSE * look->ms, LEAST_PAUSE_MS, MOST_PAUSE_MS),
      look_again, self);
  if (has_grown)
    take_growth (self, look);
  else if (look->paths != NULL && look->why_not != NULL)
    {
      g_free (following->awaited);
      following->awaited = g_strdup (look->why_not->message);
    }
  if (has_grown || look->paths != NULL)
    g_signal_emit_by_name (self, "changed");
}

static void
look_free (void *job)
{
  Look *look = job;

  g_strfreev (look->paths);
  g_clear_pointer (&look->dataset, sc_dataset_unref);
  g_clear_pointer (&look->newest, sc_frame_unref);
  g_clear_error (&look->why_not);
  g_free (look);
}

void
sc_source_end_following (ScSource *self)
{
  ScFollowing *following = &self->following;

  sc_source_end_watching (self);
  following->on = following->stays = false;
  following->complete = 0;
  g_clear_handle_id (&following->timer, g_source_remove);
  g_clear_pointer (&following->paths, g_strfreev);
  g_clear_pointer (&following->awaited, g_free);
  sc_worker_cancel (following->worker);
}

void
sc_source_follow (ScSource *self, const char *const *paths, const ScOpenOptions *options)
{
  ScFollowing *following = &self->following;
  g_auto (GStrv) own = g_strdupv ((char **) paths);

  if (paths == NULL
      && (self->dataset == NULL || self->opening || following->on
          || sc_source_live_image (self) != NULL))
    return;
  sc_source_end_following (self);
  self->opens++;
  self->opening = false;
  following->on = true;
  following->paths = g_steal_pointer (&own);
  following->options = options != NULL ? *options : sc_open_options_default ();
  following->options.with_siblings = true;
  look_again (self);
  g_signal_emit_by_name (self, "changed");
}

void
sc_source_stop_following (ScSource *self)
{
  if (self->following.on)
    sc_source_end_following (self);
  g_signal_emit_by_name (self, "changed");
}

bool
sc_source_is_following (ScSource *self)
{
  return self->following.on;
}

bool
sc_source_has_followed (ScSource *self)
{
  return self->following.complete > 0;
}

const char *
sc_source_awaited (ScSource *self)
{
  return self->following.awaited;
}
