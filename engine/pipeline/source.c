#include "pipeline/source.h"

#include "pipeline/lane.h"

struct _ScSource
{
  GObject parent;
  ScLane lane;
  ScDataset *dataset;
  ScPicture *picture;
  uint32_t index, wanted_index;
  uint32_t opens; /* requests to open, ever */
  bool opening;
};

typedef struct
{
  char *path; /* NULL to read from @dataset */
  uint32_t opens;
  ScDataset *dataset;
  uint32_t index;
  ScPicture *picture;
  GError *error;
} Load;

enum
{
  CHANGED,
  FAILED,
  N_SIGNALS
};
static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE (ScSource, sc_source, G_TYPE_OBJECT)

static void
load_work (void *job)
{
  Load *load = job;

  if (load->path != NULL)
    load->dataset = sc_dataset_open (load->path, &load->error);
  if (load->dataset == NULL)
    return;

  g_autoptr (ScFrame) frame = sc_dataset_read (load->dataset, load->index, &load->error);
  if (frame == NULL)
    return;
  load->picture = sc_picture_new (frame, &load->error);
  if (load->picture == NULL)
    sc_error_name_file (&load->error, sc_dataset_name (load->dataset));
}

/* An overtaken frame of the same dataset is still shown, so that scrubbing moves the picture. */
static void
load_done (void *owner, void *job)
{
  ScSource *self = owner;
  Load *load = job;

  if (load->opens != self->opens)
    return;
  self->opening = false;
  if (load->picture != NULL)
    {
      g_clear_pointer (&self->dataset, sc_dataset_unref);
      g_clear_pointer (&self->picture, sc_picture_unref);
      self->dataset = g_steal_pointer (&load->dataset);
      self->picture = g_steal_pointer (&load->picture);
      self->index = load->index;
      if (load->path != NULL)
        self->wanted_index = load->index;
    }
  g_signal_emit (self, signals[CHANGED], 0);
  if (load->error != NULL)
    g_signal_emit (self, signals[FAILED], 0, load->error->message);
}

static void
load_free (void *job)
{
  Load *load = job;

  g_free (load->path);
  g_clear_pointer (&load->dataset, sc_dataset_unref);
  g_clear_pointer (&load->picture, sc_picture_unref);
  g_clear_error (&load->error);
  g_free (load);
}

static void
submit (ScSource *self, Load load)
{
  load.opens = self->opens;
  sc_lane_submit (&self->lane, g_memdup2 (&load, sizeof load));
  g_signal_emit (self, signals[CHANGED], 0);
}

void
sc_source_open (ScSource *self, const char *path, uint32_t index)
{
  self->opens++;
  self->opening = true;
  submit (self, (Load){ .path = g_strdup (path), .index = index });
}

void
sc_source_seek (ScSource *self, uint32_t index)
{
  if (self->dataset == NULL || self->opening || index >= sc_dataset_count (self->dataset)
      || index == self->wanted_index)
    return;
  self->wanted_index = index;
  submit (self, (Load){ .dataset = sc_dataset_ref (self->dataset), .index = index });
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
  return sc_lane_is_busy (&self->lane);
}

static void
sc_source_finalize (GObject *object)
{
  ScSource *self = SC_SOURCE (object);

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
}

static void
sc_source_init (ScSource *self)
{
  static const ScJobClass loads = { load_work, load_done, load_free };

  self->lane = (ScLane){ .jobs = &loads, .owner = self };
}

ScSource *
sc_source_new (void)
{
  return g_object_new (SC_TYPE_SOURCE, NULL);
}
