#include "io/dataset.h"

#include "io/format.h"
#include "io/in-use.h"
#include "io/listing.h"

#include <fcntl.h>
#include <sys/stat.h>

/* A series may start with files that cannot be read, but not with many. */
#define MAX_BAD_FIRST_FILES 8

/* Files that could hold several frames, though the first has one, are all opened to count them if
 * there are no more than this. */
#define MAX_COUNTED_FILES 200
#define GROWING_FILES 2

struct ScDataset
{
  GStrv paths;      /* as they were named */
  bool is_widened;  /* by the siblings of the one file named */
  GPtrArray *files; /* shared with its twins */
  ScInUse *in_use;
  uint32_t *starts; /* each file's first frame, and then the count of all */
  bool is_container;
  bool counted; /* else each file is taken to hold one frame */
  uint32_t named_index;
  const char *format;
  uint64_t stamp;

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

static uint32_t
frames_in (const ScDataset *self, uint32_t file)
{
  return self->starts[file + 1] - self->starts[file];
}

static bool
has_same_file (const ScDataset *self, const ScDataset *earlier, uint32_t file)
{
  return earlier != NULL && file < MIN (earlier->files->len, self->files->len)
         && g_str_equal (earlier->files->pdata[file], self->files->pdata[file]);
}

/* A file that cannot be opened keeps one place, where reading says what is wrong with it. Of an
 * @earlier state, which may be NULL, only the last files are taken to be still growing. */
static bool
count_frames (ScDataset *self, const ScDataset *earlier, GError **error)
{
  uint64_t total = 0;

  self->in_use = sc_in_use_new_frames (self->files);
  self->starts = g_new (uint32_t, self->files->len + 1);
  for (uint32_t file = 0; file < self->files->len; file++)
    {
      const bool is_settled = earlier != NULL && has_same_file (self, earlier, file)
                              && file + GROWING_FILES < earlier->files->len;

      self->starts[file] = (uint32_t) total;
      total += is_settled                                      ? frames_in (earlier, file)
               : self->counted && open_file (self, file, NULL) ? self->reader->count
                                                               : 1;
      if (!sc_check_frame_count (total, error))
        {
          sc_error_name_file (error, self->files->pdata[file]);
          return false;
        }
    }
  self->starts[self->files->len] = (uint32_t) total;
  return true;
}

/* A file of several frames may grow and still be the same one. */
static uint64_t
take_stamp (const ScDataset *self)
{
  g_autofree char *path = g_canonicalize_filename (self->files->pdata[0], NULL);
  struct statx status = { 0 };

  statx (AT_FDCWD, path, 0, STATX_INO | STATX_BTIME | STATX_MTIME, &status);

  const struct statx_timestamp time =
      self->counted || self->is_container ? status.stx_btime : status.stx_mtime;

  return ((uint64_t) g_str_hash (path) << 32) + status.stx_ino
         + 1000000007U * (uint64_t) time.tv_sec + time.tv_nsec;
}

static void
add_siblings (ScDataset *self)
{
  GPtrArray *siblings = sc_list_siblings (self->files->pdata[0], &self->open_file);

  g_ptr_array_unref (self->files);
  self->files = siblings;
}

static ScDataset *
dataset_new (const char *const *paths, ScOpenOptions options)
{
  ScDataset *self = g_atomic_rc_box_new0 (ScDataset);

  g_mutex_init (&self->lock);
  self->paths = g_strdupv ((char **) paths);
  self->options = options;
  return self;
}

ScDataset *
sc_dataset_open_all (const char *const *paths, const ScOpenOptions *options, GError **error)
{
  g_autoptr (ScDataset) self =
      dataset_new (paths, options != NULL ? *options : sc_open_options_default ());

  self->files = sc_list_files (paths, error);
  if (self->files == NULL || !open_first (self, error))
    return NULL;
  self->format = self->reader->format;
  self->is_container = self->reader->is_container;
  self->is_widened = self->options.with_siblings && self->files->len == 1
                     && g_str_equal (paths[0], self->files->pdata[0]) && self->reader->count == 1
                     && !self->reader->is_container;
  if (self->is_widened)
    add_siblings (self);

  const uint32_t named_file = self->is_widened ? self->open_file : 0;

  self->counted = self->reader->count > 1
                  || (self->reader->may_hold_several && self->files->len <= MAX_COUNTED_FILES);
  if (!count_frames (self, NULL, error))
    return NULL;
  self->named_index = self->starts[named_file];
  self->stamp = take_stamp (self);
  return g_steal_pointer (&self);
}

/* All but the files and their frames. */
static ScDataset *
dataset_like (ScDataset *other, const char *const *paths)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&other->lock);
  ScDataset *self = dataset_new (paths, other->options);

  self->is_widened = other->is_widened;
  self->counted = other->counted;
  self->format = other->format;
  self->is_container = other->is_container;
  self->stamp = other->stamp;
  return self;
}

ScDataset *
sc_dataset_twin (ScDataset *dataset)
{
  ScDataset *self = dataset_like (dataset, NULL);

  self->files = g_ptr_array_ref (dataset->files);
  self->starts = g_memdup2 (dataset->starts, (dataset->files->len + 1) * sizeof *self->starts);
  return self;
}

ScDataset *
sc_dataset_refresh (ScDataset *dataset, uint32_t *unchanged, GError **error)
{
  const char *const *paths = (const char *const *) dataset->paths;
  g_autoptr (ScDataset) self = dataset_like (dataset, paths);
  uint32_t file = 0;
  g_autoptr (GPtrArray) now =
      self->is_widened ? sc_list_siblings (paths[0], &file) : sc_list_files (paths, error);

  if (now == NULL)
    return NULL;
  self->files = sc_list_arrivals (dataset->files, now);
  self->stamp = take_stamp (self);
  if (!count_frames (self, self->stamp == dataset->stamp ? dataset : NULL, error))
    return NULL;
  *unchanged = 0;
  for (file = 0; self->stamp == dataset->stamp && has_same_file (self, dataset, file)
                 && self->starts[file] == dataset->starts[file];
       file++)
    *unchanged = MIN (self->starts[file + 1], dataset->starts[file + 1]);
  return g_steal_pointer (&self);
}

ScDataset *
sc_dataset_open (const char *path, GError **error)
{
  return sc_dataset_open_all ((const char *[]){ path, NULL }, NULL, error);
}

ScDataset *
sc_dataset_open_masks (const char *path, GError **error)
{
  ScOpenOptions options = sc_open_options_default ();

  options.is_mask = true;
  return sc_dataset_open_all ((const char *[]){ path, NULL }, &options, error);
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
  g_clear_pointer (&self->in_use, sc_in_use_free);
  g_clear_pointer (&self->files, g_ptr_array_unref);
  g_strfreev (self->paths);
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

uint64_t
sc_dataset_stamp (const ScDataset *dataset)
{
  return dataset->stamp;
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

uint32_t
sc_dataset_file_start (const ScDataset *dataset, uint32_t index)
{
  return dataset->starts[file_of (dataset, index)];
}

uint32_t
sc_dataset_file_end (const ScDataset *dataset, uint32_t index)
{
  return dataset->starts[file_of (dataset, index) + 1];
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
  if (!self->counted && self->reader->count > 1)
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
