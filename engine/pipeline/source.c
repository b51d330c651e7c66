#include "pipeline/source.h"

#include "io/hdf5/hdf5.h"
#include "pipeline/lane.h"
#include "pipeline/picture-cache.h"

#define READ_AHEAD 3

/* If the first frame of a dataset cannot be read, this many others are tried, further and further
 * on. */
#define MAX_FALLBACKS 24

struct _ScSource
{
  GObject parent;
  ScLane lane;
  uint32_t opens; /* requests to open, ever */
  bool opening;

  GStrv paths;
  ScOpenOptions options;
  ScDataset *dataset;
  ScPictureCache cache;
  ScPicture *picture;
  uint32_t index, wanted_index;
  bool waiting;      /* for the wanted frame */
  int32_t direction; /* of the last step; 0 stops reading ahead */
};

typedef struct
{
  GStrv paths; /* NULL to read from @dataset */
  ScOpenOptions options;
  uint32_t opens;
  bool ahead;
  ScDataset *dataset;
  uint32_t index;
  ScPicture *picture;
  GStrv choices;
  GError *error;
} Load;

enum
{
  CHANGED,
  FAILED,
  AMBIGUOUS,
  N_SIGNALS
};
static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE (ScSource, sc_source, G_TYPE_OBJECT)

static ScPicture *
read_picture (ScDataset *dataset, uint32_t index, GError **error)
{
  g_autoptr (ScFrame) frame = sc_dataset_read (dataset, index, error);
  ScPicture *picture = frame != NULL ? sc_picture_new (frame, error) : NULL;

  if (frame != NULL && picture == NULL)
    sc_error_name_file (error, sc_dataset_file (dataset, index));
  return picture;
}

/* A missing data file must not lock the user out of the frames that exist. */
static void
fall_back (Load *load)
{
  const uint32_t last = sc_dataset_count (load->dataset) - 1;

  for (uint32_t tries = 0, index = 0;
       load->picture == NULL && index < last && tries < MAX_FALLBACKS; tries++)
    {
      index = MIN (1U << tries, last);
      load->picture = read_picture (load->dataset, index, NULL);
      load->index = index;
    }
}

static void
load_work (void *job)
{
  Load *load = job;
  const bool named = load->index == SC_NAMED_FRAME;

  if (load->paths != NULL)
    load->dataset =
        sc_dataset_open_all ((const char *const *) load->paths, &load->options, &load->error);
  if (load->dataset == NULL)
    {
      if (load->paths != NULL && g_error_matches (load->error, SC_ERROR, SC_ERROR_AMBIGUOUS)
          && load->paths[1] == NULL)
        load->choices = sc_hdf5_datasets (load->paths[0]);
      return;
    }
  if (named)
    load->index = sc_dataset_named_index (load->dataset);
  load->picture = read_picture (load->dataset, load->index, &load->error);
  if (load->picture == NULL && named && load->index == 0)
    fall_back (load);
}

static void
submit (ScSource *self, Load load)
{
  load.opens = self->opens;
  sc_lane_submit (&self->lane, g_memdup2 (&load, sizeof load));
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
  if (sc_lane_is_busy (&self->lane))
    return;
  if (self->waiting)
    {
      submit (self,
              (Load){ .dataset = sc_dataset_ref (self->dataset), .index = self->wanted_index });
      return;
    }
  for (int64_t step = 1;
       self->direction != 0 && step <= READ_AHEAD && step < sc_picture_cache_room (self->picture);
       step++)
    {
      const int64_t index = self->wanted_index + step * self->direction;

      if (index < 0 || index >= sc_dataset_count (self->dataset))
        return;
      if (sc_picture_cache_find (&self->cache, (uint32_t) index) == NULL)
        {
          submit (self, (Load){ .dataset = sc_dataset_ref (self->dataset),
                                .index = (uint32_t) index,
                                .ahead = true });
          return;
        }
    }
}

static void
adopt (ScSource *self, Load *load)
{
  G_GNUC_UNUSED g_autoptr (ScDataset) old = self->dataset;

  g_strfreev (self->paths);
  self->paths = g_steal_pointer (&load->paths);
  self->options = load->options;
  self->dataset = sc_dataset_ref (load->dataset);
  self->wanted_index = load->index;
  self->waiting = true;
  self->direction = 0;
  sc_picture_cache_clear (&self->cache);
}

/* An overtaken frame of the same dataset is still shown, so that scrubbing moves the picture. */
static void
load_done (void *owner, void *job)
{
  ScSource *self = owner;
  Load *load = job;
  const bool is_open = load->paths != NULL;

  if (load->opens != self->opens)
    return;

  const bool is_wanted = self->waiting && !is_open && load->index == self->wanted_index;
  self->opening = false;
  if (load->picture != NULL)
    {
      if (is_open)
        adopt (self, load);
      sc_picture_cache_add (&self->cache, load->index, load->picture);
      if (!load->ahead && self->waiting)
        show (self, load->picture, load->index);
    }
  else if (!is_open)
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
load_free (void *job)
{
  Load *load = job;

  g_strfreev (load->paths);
  g_strfreev (load->choices);
  g_clear_pointer (&load->dataset, sc_dataset_unref);
  g_clear_pointer (&load->picture, sc_picture_unref);
  g_clear_error (&load->error);
  g_free (load);
}

void
sc_source_open_all (ScSource *self, const char *const *paths, const ScOpenOptions *options,
                    uint32_t index)
{
  Load load = { .paths = g_strdupv ((char **) paths),
                .options = options != NULL ? *options : sc_open_options_default (),
                .index = index };

  load.options.with_siblings = true;
  self->opens++;
  self->opening = true;
  submit (self, load);
  g_signal_emit (self, signals[CHANGED], 0);
}

void
sc_source_open (ScSource *self, const char *path, uint32_t index)
{
  sc_source_open_all (self, (const char *[]){ path, NULL }, NULL, index);
}

void
sc_source_reopen (ScSource *self, const ScOpenOptions *options)
{
  if (self->paths != NULL)
    sc_source_open_all (self, (const char *const *) self->paths, options,
                        options->dataset == self->options.dataset ? self->index : 0);
}

void
sc_source_seek (ScSource *self, uint32_t index)
{
  if (self->dataset == NULL || self->opening || index >= sc_dataset_count (self->dataset)
      || index == self->wanted_index)
    return;
  self->direction = index > self->wanted_index ? 1 : -1;
  self->wanted_index = index;
  self->waiting = true;
  advance (self);
  g_signal_emit (self, signals[CHANGED], 0);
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

const ScOpenOptions *
sc_source_options (ScSource *self)
{
  return &self->options;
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
sc_source_is_loading (ScSource *self)
{
  return self->opening || self->waiting;
}

bool
sc_source_is_busy (ScSource *self)
{
  return sc_lane_is_busy (&self->lane);
}

static void
sc_source_finalize (GObject *object)
{
  ScSource *self = SC_SOURCE (object);

  g_strfreev (self->paths);
  sc_picture_cache_clear (&self->cache);
  g_clear_pointer (&self->dataset, sc_dataset_unref);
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
}

static void
sc_source_init (ScSource *self)
{
  static const ScJobClass loads = { load_work, load_done, load_free };

  self->lane = (ScLane){ .jobs = &loads, .owner = self };
  self->options = sc_open_options_default ();
}

ScSource *
sc_source_new (void)
{
  return g_object_new (SC_TYPE_SOURCE, NULL);
}
