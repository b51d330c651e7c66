#include "pipeline/source-private.h"

#define READ_AHEAD 3

enum
{
  CHANGED,
  FAILED,
  AMBIGUOUS,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE (ScSource, sc_source, G_TYPE_OBJECT)

static void load_done (void *owner, void *job, bool is_overtaken);

static void
submit (ScSource *self, ScLoad load)
{
  load.opens = self->opens;
  load.revision = self->revision;
  load.preparation = self->preparation;
  sc_shapes_ref (load.preparation.shapes);
  sc_worker_submit (self->worker, (ScJobClass){ sc_load_work, load_done, sc_load_free, 0 },
                    g_memdup2 (&load, sizeof load));
}

static void
submit_read (ScSource *self, uint32_t index, bool ahead)
{
  const bool is_at_hand = self->unmasked != NULL && self->unmasked->index == index;

  submit (self, (ScLoad){ .dataset = sc_dataset_ref (self->dataset),
                          .index = index,
                          .end = sc_source_count (self),
                          .ahead = ahead,
                          .unmasked = is_at_hand ? sc_frame_ref (self->unmasked) : NULL });
}

/* Only combining frames takes long enough to be worth stopping. */
static void
cancel_other_than (ScSource *self, uint32_t index)
{
  const ScLoad *load = sc_worker_newest (self->worker);

  if (load != NULL && load->paths == NULL && load->index != index)
    sc_worker_cancel (self->worker);
}

static void
show (ScSource *self, const ScPicture *picture, uint32_t index)
{
  G_GNUC_UNUSED g_autoptr (ScPicture) old = self->picture;

  self->picture = sc_picture_ref (picture);
  self->index = index;
}

/* Shows the wanted frame if it is at hand, and starts whatever reading is most useful. */
static void
advance (ScSource *self)
{
  if (self->dataset == NULL || self->opening)
    return;

  const ScPicture *wanted = sc_picture_cache_find (&self->cache, self->wanted_index);

  if (self->waiting && wanted != NULL)
    {
      show (self, wanted, self->wanted_index);
      self->waiting = false;
    }
  if (sc_worker_is_busy (self->worker))
    return;
  if (self->waiting)
    {
      submit_read (self, self->wanted_index, false);
      return;
    }
  for (int64_t step = 1;
       self->direction != 0 && step <= READ_AHEAD && step < sc_picture_cache_room (self->picture);
       step++)
    {
      const int64_t index = self->wanted_index + step * self->direction;

      if (index < 0 || index >= sc_source_count (self))
        return;
      if (sc_picture_cache_find (&self->cache, (uint32_t) index) == NULL)
        {
          submit_read (self, (uint32_t) index, true);
          return;
        }
    }
}

void
sc_source_invalidate (ScSource *self)
{
  self->revision++;
  sc_picture_cache_clear (&self->cache);
}

void
sc_source_adopt (ScSource *self, ScDataset *dataset, GStrv paths, const ScOpenOptions *options)
{
  g_autoptr (ScDataset) old = self->dataset;

  g_clear_pointer (&self->event, sc_event_unref);
  self->document += old == NULL || dataset == NULL || options->dataset != self->options.dataset
                    || sc_dataset_stamp (old) != sc_dataset_stamp (dataset);
  g_strfreev (self->paths);
  self->paths = paths;
  self->options = *options;
  self->dataset = dataset != NULL ? sc_dataset_ref (dataset) : NULL;
  self->direction = 0;
  g_clear_pointer (&self->unmasked, sc_frame_unref);
  sc_picture_cache_clear (&self->cache);
}

/* An overtaken frame of the same dataset is still shown, so that scrubbing moves the picture. */
static void
take_picture (ScSource *self, ScLoad *load)
{
  const bool is_current = load->revision == self->revision;

  if (load->paths != NULL)
    {
      sc_source_adopt (self, load->dataset, g_strdupv (load->paths), &load->options);
      self->wanted_index = load->index;
      self->waiting = true;
    }
  if (is_current)
    sc_picture_cache_add (&self->cache, load->index, load->picture);
  if (!load->ahead && self->waiting)
    show (self, load->picture, load->index);
  if (is_current && load->index == self->wanted_index)
    {
      g_clear_pointer (&self->unmasked, sc_frame_unref);
      self->unmasked = g_steal_pointer (&load->unmasked);
    }
}

static void
take_event (ScSource *self, ScLoad *load)
{
  sc_source_adopt (self, NULL, g_strdupv (load->paths), &load->options);
  g_clear_pointer (&self->picture, sc_picture_unref);
  self->event = g_steal_pointer (&load->event);
  self->index = self->wanted_index = 0;
  self->waiting = false;
}

static void
load_done (void *owner, void *job, G_GNUC_UNUSED bool is_overtaken)
{
  ScSource *self = owner;
  ScLoad *load = job;
  const bool is_open = load->paths != NULL;
  const bool is_cancelled = g_error_matches (load->error, G_IO_ERROR, G_IO_ERROR_CANCELLED);

  if (load->opens != self->opens)
    {
      advance (self);
      return;
    }

  const bool is_wanted = self->waiting && !is_open && !is_cancelled
                         && load->index == self->wanted_index && load->revision == self->revision;

  self->opening = false;
  if (load->event != NULL)
    take_event (self, load);
  else if (load->picture != NULL)
    take_picture (self, load);
  else if (!is_open && !is_cancelled)
    {
      self->waiting = self->waiting && !is_wanted;
      self->direction = 0;
    }
  advance (self);
  g_signal_emit (self, signals[CHANGED], 0);
  if (load->paths != NULL && load->choices != NULL && load->choices[0] != NULL)
    g_signal_emit (self, signals[AMBIGUOUS], 0, load->paths[0], load->choices);
  else if (load->error != NULL && (is_open || is_wanted))
    g_signal_emit (self, signals[FAILED], 0, load->error->message);
}

static void
start_opening (ScSource *self, const char *const *paths, const ScOpenOptions *options,
               uint32_t index, uint32_t within)
{
  ScLoad load = { .paths = g_strdupv ((char **) paths),
                  .options = options != NULL ? *options : sc_open_options_default (),
                  .index = index,
                  .within = within };

  load.options.with_siblings = true;
  self->opens++;
  self->opening = true;
  submit (self, load);
  g_signal_emit (self, signals[CHANGED], 0);
}

void
sc_source_open_all (ScSource *self, const char *const *paths, const ScOpenOptions *options,
                    uint32_t index)
{
  if (g_strcmp0 (paths[0], SC_DEMO_LIVE) == 0
      && sc_source_connect (self, SC_DEMO_LIVE, false, options, NULL))
    return;
  sc_source_end_following (self);
  start_opening (self, paths, options, index, 0);
}

void
sc_source_open (ScSource *self, const char *path, uint32_t index)
{
  sc_source_open_all (self, (const char *[]){ path, NULL }, NULL, index);
}

void
sc_source_open_within (ScSource *self, const char *path, uint32_t within)
{
  ScOpenOptions options = self->options;

  if (self->dataset == NULL || !g_str_equal (path, sc_dataset_file (self->dataset, self->index)))
    options.dataset = options.channel = NULL;
  sc_source_end_following (self);
  start_opening (self, (const char *[]){ path, NULL }, &options, SC_NAMED_FRAME, within);
}

void
sc_source_reopen (ScSource *self, const ScOpenOptions *options)
{
  const bool has_gone_back =
      self->wanted_index + MAX (self->preparation.frames, 1) < self->following.complete;

  if (sc_source_live_image (self) != NULL && !self->following.on)
    sc_source_reopen_live (self, options);
  else if (self->paths != NULL && self->following.on)
    {
      sc_source_follow (self, sc_source_paths (self), options);
      self->following.stays = has_gone_back;
    }
  else if (self->paths != NULL)
    start_opening (self, sc_source_paths (self), options,
                   options->dataset == self->options.dataset ? self->index : 0, 0);
}

void
sc_source_want (ScSource *self, uint32_t index)
{
  self->wanted_index = index;
  self->waiting = true;
  advance (self);
  g_signal_emit (self, signals[CHANGED], 0);
}

void
sc_source_seek (ScSource *self, uint32_t index)
{
  const int32_t step = (int32_t) (index - self->wanted_index);

  if (self->opening || index >= sc_source_count (self) || step == 0)
    return;
  self->direction = ABS (step) == (int32_t) self->preparation.frames ? step : CLAMP (step, -1, 1);
  cancel_other_than (self, index);
  sc_source_want (self, index);
}

void
sc_source_prepare (ScSource *self, const ScPreparation *preparation)
{
  const ScPreparation old = self->preparation;
  const bool combines_alike = MAX (old.frames, 1) == MAX (preparation->frames, 1)
                              && (old.combine == preparation->combine || old.frames <= 1);

  self->preparation = *preparation;
  sc_shapes_ref (preparation->shapes);
  sc_shapes_unref (old.shapes);
  if (old.shapes == NULL && !sc_preparation_bins (&old) && self->picture != NULL
      && sc_picture_cache_find (&self->cache, self->index) == self->picture)
    {
      g_clear_pointer (&self->unmasked, sc_frame_unref);
      self->unmasked = sc_frame_ref (self->picture->frame);
    }
  if (!combines_alike)
    {
      g_clear_pointer (&self->unmasked, sc_frame_unref);
      cancel_other_than (self, SC_NAMED_FRAME);
    }
  if (!sc_preparation_equal (&old, &self->preparation))
    {
      sc_source_invalidate (self);
      self->waiting = self->dataset != NULL;
      self->direction = 0;
      advance (self);
    }
  g_signal_emit (self, signals[CHANGED], 0);
}

const ScPreparation *
sc_source_preparation (ScSource *self)
{
  return &self->preparation;
}

const ScEvent *
sc_source_event (ScSource *self)
{
  return self->event;
}

ScDataset *
sc_source_dataset (ScSource *self)
{
  return self->dataset;
}

const ScPicture *
sc_source_picture (ScSource *self)
{
  return self->picture;
}

const char *const *
sc_source_paths (ScSource *self)
{
  return (const char *const *) self->paths;
}

const ScOpenOptions *
sc_source_options (ScSource *self)
{
  return &self->options;
}

uint32_t
sc_source_count (ScSource *self)
{
  if (self->dataset == NULL)
    return 0;
  return self->following.complete > 0 ? self->following.complete : sc_dataset_count (self->dataset);
}

uint32_t
sc_source_document (ScSource *self)
{
  return self->document;
}

uint32_t
sc_source_index (ScSource *self)
{
  return self->index;
}

uint32_t
sc_source_wanted_index (ScSource *self)
{
  return self->wanted_index;
}

bool
sc_source_is_opening (ScSource *self)
{
  return self->opening;
}

bool
sc_source_is_loading (ScSource *self)
{
  return self->opening || self->waiting;
}

bool
sc_source_is_busy (ScSource *self)
{
  return sc_worker_is_busy (self->worker) || sc_worker_is_busy (self->following.worker);
}

static void
sc_source_finalize (GObject *object)
{
  ScSource *self = SC_SOURCE (object);

  sc_source_end_following (self);
  g_strfreev (self->paths);
  sc_shapes_unref (self->preparation.shapes);
  sc_picture_cache_clear (&self->cache);
  g_object_unref (self->worker);
  g_object_unref (self->following.worker);
  g_clear_pointer (&self->dataset, sc_dataset_unref);
  g_clear_pointer (&self->event, sc_event_unref);
  g_clear_pointer (&self->unmasked, sc_frame_unref);
  g_clear_pointer (&self->picture, sc_picture_unref);
  G_OBJECT_CLASS (sc_source_parent_class)->finalize (object);
}

static void
sc_source_class_init (ScSourceClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = sc_source_finalize;
  signals[CHANGED] = g_signal_new ("changed", SC_TYPE_SOURCE, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                   NULL, G_TYPE_NONE, 0);
  signals[FAILED] = g_signal_new ("failed", SC_TYPE_SOURCE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                  G_TYPE_NONE, 1, G_TYPE_STRING);
  signals[AMBIGUOUS] = g_signal_new ("ambiguous", SC_TYPE_SOURCE, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                     NULL, G_TYPE_NONE, 2, G_TYPE_STRING, G_TYPE_STRV);
  g_signal_new ("grown", SC_TYPE_SOURCE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                G_TYPE_UINT);
}

static void
sc_source_init (ScSource *self)
{
  self->worker = sc_worker_new (self);
  self->options = sc_open_options_default ();
  self->following.worker = sc_worker_new (self);
}

ScSource *
sc_source_new (void)
{
  return g_object_new (SC_TYPE_SOURCE, NULL);
}
