/* The file engine: a mask or a spot list that another program saved. */
#include "find/engine.h"
#include "find/measure.h"
#include "io/dataset.h"
#include "io/spots/spot-file.h"

#include <sys/stat.h>

/* Holds a list or masks, for as long as the file stays the same. */
typedef struct
{
  const char *path;
  struct timespec changed;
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
  return expected != NULL ? expected : sc_dataset_open (path, error);
}

static bool
load (File *self, GError **error)
{
  g_autoptr (GError) failure = NULL;
  struct stat now = { 0 };

  stat (self->path, &now);
  if ((self->list != NULL || self->masks != NULL) && now.st_ctim.tv_sec == self->changed.tv_sec
      && now.st_ctim.tv_nsec == self->changed.tv_nsec)
    return true;
  forget (self);
  self->changed = now.st_ctim;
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
  g_autoptr (ScFrame) image =
      sc_dataset_read (self->masks,
                       !isnan (entry)                       ? (uint32_t) entry
                       : sc_dataset_count (self->masks) > 1 ? result->frame->index
                                                            : 0,
                       error);

  if (image == NULL)
    return false;
  if (image->width != frame->width || image->height != frame->height)
    return sc_fail (error, SC_ERROR_ARGUMENT,
                    _ ("%s: the mask is %u × %u pixels, but the frame is %u × %u"), self->path,
                    image->width, image->height, frame->width, frame->height);
  result->strong = sc_mask_new (frame->width, frame->height);
  for (uint32_t y = 0; y < frame->height; y++)
    for (uint32_t x = 0; x < frame->width; x++)
      if (sc_frame_value (image, (size_t) y * frame->width + x) != 0)
        sc_mask_set (result->strong, x, y);
  sc_make_spots (result, sc_label);
  result->partition = sc_stated_partition (result, 0, 0);
  return true;
}

static bool
take_list (const File *self, double entry, ScResult *result, GError **error)
{
  const ScSpotFile *file = self->list;
  const double stated = sc_settings_get (&result->side.settings, "origin");
  const double origin = isnan (stated) ? file->origin : stated;

  if ((isnan (entry) && !sc_spot_file_entry (file, result->frame, &entry, error))
      || (file->n_entries > 0 && entry >= file->n_entries
          && !sc_fail (error, SC_ERROR_ARGUMENT, _ ("it has no entry %.0f: the last is %u"),
                       entry + 1, file->n_entries)))
    {
      sc_error_name_file (error, self->path);
      return false;
    }
  result->list.spots = g_new (ScSpot, file->spots->len);
  for (uint32_t i = 0; i < file->spots->len; i++)
    {
      const ScListedSpot *listed = &g_array_index (file->spots, ScListedSpot, i);
      const double x = sc_binned_x (result->frame, listed->x - origin);
      const double y = sc_binned_y (result->frame, listed->y - origin);

      if (!(fabs (listed->entry - entry) > 0))
        result->list.spots[result->list.n_spots++] = (ScSpot){
          .x = x,
          .y = y,
          .intensity = listed->intensity,
          .d_a = sc_geometry_resolution (&result->frame->geometry, x, y),
          .pixels = listed->pixels >= 1 && listed->pixels <= SC_MAX_PIXELS
                        ? (uint32_t) listed->pixels
                        : 0,
        };
    }
  result->note = isnan (entry) ? g_strdup_printf (_ ("%s, with origin=%g"), file->format, origin)
                               : g_strdup_printf (_ ("%s, with origin=%g and entry=%.0f"),
                                                  file->format, origin, entry + 1);
  return true;
}

static bool
run (void *state, ScResult *result, GError **error)
{
  File *self = state;

  result->threshold_ms = result->time_ms = NAN;
  return load (self, error)
         && (self->list != NULL ? take_list : take_mask) (
             self, sc_settings_get (&result->side.settings, "entry") - 1, result, error);
}

static void *
open_file (const char *argument, G_GNUC_UNUSED uint32_t threads, G_GNUC_UNUSED GError **error)
{
  return g_memdup2 (&(File){ .path = argument }, sizeof (File));
}

static void
close_file (void *state)
{
  forget (state);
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
  .label = label,
  .open = open_file,
  .close = close_file,
  .run = run,
};
