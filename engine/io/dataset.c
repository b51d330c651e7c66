#include "io/dataset.h"

#include "io/format.h"
#include "io/listing.h"

/* A series may start with files that cannot be read, but not with many. */
#define MAX_BAD_FIRST_FILES 8

/* Files that could hold several frames, though the first has one, are all opened to count them if
 * there are no more than this. */
#define MAX_COUNTED_FILES 200

struct ScDataset
{
  GPtrArray *files;
  uint32_t *starts; /* each file's first frame, and then the count of all */
  bool counted;     /* else each file is taken to hold one frame */
  uint32_t named_index;
  const char *format;

  GMutex lock; /* for the rest */
  ScOpenOptions options;
  ScReader *reader;
  uint32_t open_file;
};

static bool
open_file (ScDataset *self, uint32_t file, GError **error)
{
  if (self->reader != NULL && self->open_file == file)
    return true;
  g_clear_pointer (&self->reader, sc_reader_free);
  self->reader = sc_reader_open (self->files->pdata[file], &self->options, error);
  self->open_file = file;
  if (self->reader == NULL)
    sc_error_name_file (error, self->files->pdata[file]);
  return self->reader != NULL;
}

static bool
open_first (ScDataset *self, GError **error)
{
  g_autoptr (GError) first_failure = NULL;

  for (uint32_t file = 0; file < MIN (self->files->len, MAX_BAD_FIRST_FILES); file++)
    if (open_file (self, file, file == 0 ? &first_failure : NULL))
      return true;
  g_propagate_error (error, g_steal_pointer (&first_failure));
  return false;
}

/* A file that cannot be opened keeps one place, where reading says what is wrong with it. */
static bool
count_frames (ScDataset *self, GError **error)
{
  const ScReader *first = self->reader;
  uint64_t total = 0;

  self->counted =
      first->count > 1 || (first->may_hold_several && self->files->len <= MAX_COUNTED_FILES);
  self->starts = g_new (uint32_t, self->files->len + 1);
  for (uint32_t file = 0; file < self->files->len; file++)
    {
      self->starts[file] = (uint32_t) total;
      total += self->counted && open_file (self, file, NULL) ? self->reader->count : 1;
      if (!sc_check_frame_count (total, error))
        {
          sc_error_name_file (error, self->files->pdata[file]);
          return false;
        }
    }
  self->starts[self->files->len] = (uint32_t) total;
  return true;
}

static void
add_siblings (ScDataset *self)
{
  GPtrArray *siblings = sc_list_siblings (self->files->pdata[0], &self->open_file);

  g_ptr_array_unref (self->files);
  self->files = siblings;
}

ScDataset *
sc_dataset_open_all (const char *const *paths, const ScOpenOptions *options, GError **error)
{
  g_autoptr (ScDataset) self = g_atomic_rc_box_new0 (ScDataset);

  g_mutex_init (&self->lock);
  self->options = options != NULL ? *options : sc_open_options_default ();
  self->files = sc_list_files (paths, error);
  if (self->files == NULL || !open_first (self, error))
    return NULL;
  self->format = self->reader->format;

  const bool widen = self->options.with_siblings && self->files->len == 1
                     && self->reader->count == 1 && !self->reader->is_container;
  if (widen)
    add_siblings (self);

  const uint32_t named_file = widen ? self->open_file : 0;
  if (!count_frames (self, error))
    return NULL;
  self->named_index = self->starts[named_file];
  return g_steal_pointer (&self);
}

ScDataset *
sc_dataset_open (const char *path, GError **error)
{
  return sc_dataset_open_all ((const char *[]){ path, NULL }, NULL, error);
}

ScDataset *
sc_dataset_ref (ScDataset *dataset)
{
  return g_atomic_rc_box_acquire (dataset);
}

static void
dataset_clear (void *data)
{
  ScDataset *self = data;

  g_clear_pointer (&self->reader, sc_reader_free);
  g_clear_pointer (&self->files, g_ptr_array_unref);
  g_free (self->starts);
  g_mutex_clear (&self->lock);
}

void
sc_dataset_unref (ScDataset *dataset)
{
  g_atomic_rc_box_release_full (dataset, dataset_clear);
}

const char *
sc_dataset_format (const ScDataset *dataset)
{
  return dataset->format;
}

uint32_t
sc_dataset_count (const ScDataset *dataset)
{
  return dataset->starts[dataset->files->len];
}

uint32_t
sc_dataset_named_index (const ScDataset *dataset)
{
  return dataset->named_index;
}

static uint32_t
file_of (const ScDataset *self, uint32_t index)
{
  uint32_t low = 0;

  for (uint32_t high = self->files->len; high - low > 1;)
    {
      const uint32_t middle = (low + high) / 2;

      *(self->starts[middle] <= index ? &low : &high) = middle;
    }
  return low;
}

const char *
sc_dataset_file (const ScDataset *dataset, uint32_t index)
{
  return dataset->files->pdata[file_of (dataset, index)];
}

/* @index is within the open file. */
static bool
finish_frame (ScDataset *self, uint32_t index, ScFrame *frame, GError **error)
{
  if (!sc_open_options_apply (&self->options, frame, error))
    return false;
  frame->path = g_strdup (self->files->pdata[self->open_file]);
  frame->index = self->starts[self->open_file] + index;
  frame->index_in_file = index;
  frame->is_whole_file = self->reader->count == 1 && !self->reader->is_container;
  if (self->reader->count > self->starts[self->open_file + 1] - self->starts[self->open_file])
    sc_header_warn (frame->header, _ ("This file holds %u frames; open it alone to see them all"),
                    self->reader->count);
  return true;
}

static ScFrame *
read_open_file (ScDataset *self, uint32_t index, GError **error)
{
  if (index >= self->reader->count)
    {
      sc_fail (error, SC_ERROR_CORRUPT, _ ("the file has fewer frames than when it was opened"));
      return NULL;
    }

  g_autoptr (ScFrame) frame = self->reader->read (self->reader, index, error);
  return frame != NULL && finish_frame (self, index, frame, error) ? g_steal_pointer (&frame)
                                                                   : NULL;
}

bool
sc_dataset_locate (ScDataset *dataset, uint32_t index, ScPacked *packed)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&dataset->lock);
  const uint32_t file = file_of (dataset, index);
  const uint32_t within = index - dataset->starts[file];
  /* That has to be settled from a frame's pixels. */
  const bool needs_pixels =
      dataset->options.poni.name != NULL && dataset->options.poni.rows == SC_ROWS_UNSTATED;

  if (index < sc_dataset_count (dataset) && !needs_pixels && open_file (dataset, file, NULL)
      && dataset->reader->locate != NULL && within < dataset->reader->count)
    dataset->reader->locate (dataset->reader, within, packed);
  if (packed->frame != NULL && !finish_frame (dataset, within, packed->frame, NULL))
    sc_packed_clear (packed);
  return packed->frame != NULL;
}

ScFrame *
sc_dataset_read (ScDataset *dataset, uint32_t index, GError **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&dataset->lock);
  const uint32_t file = file_of (dataset, index);
  ScFrame *frame = NULL;

  if (index >= sc_dataset_count (dataset))
    sc_fail (error, SC_ERROR_ARGUMENT, _ ("there is no frame %u: the last is %u"), index + 1,
             sc_dataset_count (dataset));
  else if (!open_file (dataset, file, error))
    return NULL;
  else
    frame = read_open_file (dataset, index - dataset->starts[file], error);
  if (frame == NULL)
    sc_error_name_file (error, dataset->files->pdata[file]);
  return frame;
}
