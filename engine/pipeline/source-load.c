/* A source's work off the main loop. */
#include "io/event-file.h"
#include "io/hdf5/hdf5.h"
#include "pipeline/source-private.h"

/* If the first frame of a dataset cannot be read, this many others are tried, further and further
 * on. */
#define MAX_FALLBACKS 24

static ScFrame *
mask_copy (const ScFrame *unmasked, const ScShapes *shapes, GError **error)
{
  ScFrame *frame = shapes != NULL ? sc_frame_copy (unmasked, error) : sc_frame_ref (unmasked);
  g_autoptr (GError) misfit = NULL;

  if (frame == NULL)
    return NULL;
  sc_frame_mask_shapes (frame, shapes);
  if (!sc_shapes_check_fit (shapes, frame, &misfit))
    sc_header_warn (frame->header, _ ("Check the mask: %s"), misfit->message);
  return frame;
}

static ScFrame *
as_shown (const ScFrame *frame, const ScPreparation *preparation, GError **error)
{
  g_autoptr (ScFrame) binned = sc_frame_bin_as_prepared (frame, preparation, error);

  return binned != NULL ? sc_frame_set_apart (binned, error) : NULL;
}

static void
read_picture (ScLoad *load, GError **error)
{
  if (load->unmasked == NULL)
    load->unmasked = sc_read_combined (load->dataset, load->index, load->end, &load->preparation,
                                       load->cancellable, error);
  if (load->unmasked == NULL)
    return;

  g_autoptr (ScFrame) masked = mask_copy (load->unmasked, load->preparation.shapes, error);
  g_autoptr (ScFrame) frame = masked != NULL ? as_shown (masked, &load->preparation, error) : NULL;

  g_autoptr (ScFrame) beneath = frame != NULL && load->preparation.shapes != NULL
                                    ? as_shown (load->unmasked, &load->preparation, NULL)
                                    : NULL;

  load->picture = frame != NULL ? sc_picture_new_over (frame, beneath, error) : NULL;
  if (load->picture == NULL)
    {
      sc_error_name_file (error, load->unmasked->path);
      g_clear_pointer (&load->unmasked, sc_frame_unref);
    }
}

/* A missing data file must not lock the user out of the frames that exist. */
static void
fall_back (ScLoad *load)
{
  for (uint32_t tries = 0;
       load->picture == NULL && load->index + 1 < load->end && tries < MAX_FALLBACKS; tries++)
    {
      load->index = MIN (1U << tries, load->end - 1);
      read_picture (load, NULL);
    }
}

static bool
open_dataset (ScLoad *load)
{
  load->dataset =
      sc_dataset_open_all ((const char *const *) load->paths, &load->options, &load->error);
  if (g_error_matches (load->error, SC_ERROR, SC_ERROR_AMBIGUOUS) && load->paths[1] == NULL)
    load->choices = sc_hdf5_datasets (load->paths[0]);
  if (load->dataset == NULL)
    return false;
  load->end = sc_dataset_count (load->dataset);
  if (load->index != SC_NAMED_FRAME)
    return true;

  const uint32_t start = sc_dataset_named_index (load->dataset);
  const uint32_t frames = sc_dataset_file_of (load->dataset, start).end - start;

  load->index = frames == 1 && load->within > 0 ? load->within : start + load->within;
  return frames == 1 || load->within < frames
         || sc_fail (&load->error, SC_ERROR_ARGUMENT,
                     _ ("%s: there is no frame %u: the last is %u"), load->paths[0],
                     load->within + 1, frames);
}

void
sc_load_work (void *load, GCancellable *cancellable)
{
  ScLoad *self = load;
  const bool named = self->index == SC_NAMED_FRAME;

  self->cancellable = cancellable;
  if (self->paths != NULL && self->paths[1] == NULL && sc_is_event_file (self->paths[0]))
    {
      self->event = sc_event_load (self->paths[0], &self->error);
      return;
    }
  if (self->paths != NULL && !open_dataset (self))
    return;
  read_picture (self, &self->error);
  if (self->picture == NULL && named && self->index == 0)
    fall_back (self);
}

void
sc_load_free (void *load)
{
  ScLoad *self = load;

  g_strfreev (self->paths);
  g_strfreev (self->choices);
  sc_shapes_unref (self->preparation.shapes);
  g_clear_pointer (&self->dataset, sc_dataset_unref);
  g_clear_pointer (&self->unmasked, sc_frame_unref);
  g_clear_pointer (&self->picture, sc_picture_unref);
  g_clear_pointer (&self->event, sc_event_unref);
  g_clear_error (&self->error);
  g_free (self);
}
