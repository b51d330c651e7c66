/* The file engine: a mask or a spot list that another program saved. */
#include "io/dataset.h"
#include "io/in-use.h"
#include "io/paths.h"
#include "io/spots/spot-file.h"
#include "run/engine.h"
#include "run/measure.h"

/* Holds a list or masks, for as long as the file stays the same. */
typedef struct
{
  const char *path;
  ScInUse *in_use;
  struct stat loaded;
  ScSpotFile *list;
  ScDataset *masks;
} File;

static void
forget (File *self)
{
  g_clear_pointer (&self->list, sc_spot_file_free);
  g_clear_pointer (&self->masks, sc_dataset_unref);
}

/* A case's mask is the one that it expects. */
static ScDataset *
open_masks (const char *path, GError **error)
{
  const char *const paths[] = { path, NULL };
  ScOpenOptions options = sc_open_options_default ();

  options.dataset = "/entry/spotcheck/expected_mask";

  ScDataset *expected = sc_dataset_open_all (paths, &options, NULL);
  return expected != NULL ? expected : sc_dataset_open_masks (path, error);
}

static bool
load (File *self, GError **error)
{
  g_autoptr (GError) failure = NULL;
  struct stat now = { 0 };

  stat (self->path, &now);
  if ((self->list != NULL || self->masks != NULL) && sc_file_is_unchanged (&self->loaded, &now))
    return true;
  forget (self);
  self->loaded = now;
  self->list = sc_spot_file_load (self->path, &failure);
  if (g_error_matches (failure, SC_ERROR, SC_ERROR_UNSUPPORTED))
    self->masks = open_masks (self->path, error);
  else if (failure != NULL)
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      sc_error_name_file (error, self->path);
    }
  return self->list != NULL || self->masks != NULL;
}

static bool
take_mask (const File *self, double entry, ScResult *result, GError **error)
{
  const ScFrame *frame = result->frame;
  const uint32_t own = sc_dataset_count (self->masks) > 1 ? frame->index : 0;
  g_autoptr (ScFrame) image =
      sc_dataset_read (self->masks, isnan (entry) ? own : (uint32_t) entry, error);

  if (image == NULL)
    return false;
  if (sc_frame_is_apart (frame) && image->width == sc_stored_width (frame)
      && image->height == sc_stored_height (frame))
    {
      g_autoptr (ScFrame) stored = g_steal_pointer (&image);

      sc_geometry_set_detector (&stored->geometry, frame->geometry.detector);
      image = sc_frame_set_apart (stored, error);
      for (size_t i = 0; image != NULL && i < sc_frame_size (image); i++)
        image->pixels[i] = image->pixels[i] == SC_MASKED ? 0 : image->pixels[i];
      if (image == NULL)
        return false;
    }
  if (image->width != frame->width || image->height != frame->height)
    return sc_fail (error, SC_ERROR_ARGUMENT,
                    _ ("%s: the mask is %u × %u pixels, but the frame is %u × %u"), self->path,
                    image->width, image->height, frame->width, frame->height);
  result->strong = sc_frame_nonzero (image);
  sc_make_spots (result, sc_label);
  result->partition = sc_stated_partition (result, (ScPartition){ 0 });
  return true;
}

static bool
take_list (const File *self, double entry, ScResult *result, GError **error)
{
  const ScSpotFile *file = self->list;
  const double stated = sc_settings_get (&result->side.settings, "origin");
  const double origin = isnan (stated) ? file->origin : stated;
  uint32_t ranges[2][2];

  if ((isnan (entry) && !sc_spot_file_entry (file, result->frame, &entry, error))
      || (file->n_entries > 0 && entry >= file->n_entries
          && !sc_fail (error, SC_ERROR_ARGUMENT, _ ("it has no entry %.0f: the last is %u"),
                       entry + 1, file->n_entries)))
    {
      sc_error_name_file (error, self->path);
      return false;
    }
  sc_spot_file_ranges (file, entry, ranges);
  result->list.spots = g_new (ScSpot, ranges[0][1] - ranges[0][0] + ranges[1][1] - ranges[1][0]);
  for (size_t range = 0; range < G_N_ELEMENTS (ranges); range++)
    for (uint32_t i = ranges[range][0]; i < ranges[range][1]; i++)
      if (!sc_listed_spot_place (&g_array_index (file->spots, ScListedSpot, i), origin,
                                 result->frame, &result->list.spots[result->list.n_spots++], error))
        {
          sc_error_name_file (error, self->path);
          return false;
        }
  result->lists_own_spots = file->is_own && !file->is_joined;
  result->note = isnan (entry) ? g_strdup_printf (_ ("%s, with origin=%g"), file->format, origin)
                               : g_strdup_printf (_ ("%s, with origin=%g and entry=%.0f"),
                                                  file->format, origin, entry + 1);
  return true;
}

static bool
execute (void *state, const ScWork *work, GError **error)
{
  File *self = state;
  ScResult *result = work->result;

  result->threshold_ms = result->time_ms = NAN;
  return load (self, error)
         && (self->list != NULL ? take_list : take_mask) (
             self, sc_settings_get (&result->side.settings, "entry") - 1, result, error);
}

static void *
open_file (const char *argument, G_GNUC_UNUSED uint32_t threads, GError **error)
{
  if (!sc_check_exists (argument, error))
    return NULL;
  return g_memdup2 (&(File){ .path = argument, .in_use = sc_in_use_new (argument) }, sizeof (File));
}

static void
close_file (void *state)
{
  forget (state);
  sc_in_use_free (((File *) state)->in_use);
  g_free (state);
}

static char *
label (const char *argument)
{
  g_autofree char *name = g_filename_display_basename (argument);

  return g_strdup_printf (_ ("File %s"), name);
}

const ScEngine sc_file_engine = {
  .name = "file",
  .short_label = N_ ("file"),
  .takes_argument = true,
  .is_foreign = true,
  .is_recorded = true,
  .label = label,
  .open = open_file,
  .close = close_file,
  .execute = execute,
};
