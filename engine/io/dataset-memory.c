#include "io/dataset-class.h"

typedef struct
{
  ScDataset base;
  char *name;
  ScFrame *frames[];
} Memory;

/* A copy, since the reader of a frame may mask it. */
static ScFrame *
read_frame (ScDataset *dataset, uint32_t index, GError **error)
{
  ScFrame *frame = sc_frame_copy (((Memory *) dataset)->frames[index], error);

  if (frame == NULL)
    return NULL;
  g_free (frame->path);
  frame->path = g_strdup (((Memory *) dataset)->name);
  frame->index = frame->index_in_file = index;
  return frame;
}

static ScDatasetFile
file_of (const ScDataset *dataset, G_GNUC_UNUSED uint32_t index)
{
  return (ScDatasetFile){ ((const Memory *) dataset)->name, 0, dataset->count };
}

static void
clear (void *dataset)
{
  Memory *self = dataset;

  for (uint32_t i = 0; i < self->base.count; i++)
    sc_frame_unref (self->frames[i]);
  g_free (self->name);
}

ScDataset *
sc_dataset_from_frames (const char *name, ScFrame *const *frames, uint32_t count)
{
  g_return_val_if_fail (count > 0, NULL);

  static const ScDatasetClass klass = { read_frame, file_of, .clear = clear };
  Memory *self = g_atomic_rc_box_alloc (sizeof (Memory) + count * sizeof (ScFrame *));

  self->base = (ScDataset){ &klass, "memory", count, 0, g_random_int () };
  self->name = g_strdup (name);
  for (uint32_t i = 0; i < count; i++)
    self->frames[i] = sc_frame_ref (frames[i]);
  return &self->base;
}
