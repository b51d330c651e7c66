/* A dataset of files, of which one at a time is open. */
#include "io/dataset-class.h"

#include "io/format.h"
#include "io/geometry/expt.h"
#include "io/in-use.h"
#include "io/listing.h"
#include "io/live/address.h"

#include <fcntl.h>
#include <sys/stat.h>

/* A series may start with files that cannot be read, but not with many. */
#define MAX_BAD_FIRST_FILES 8

/* Files that could hold several frames, though the first has one, are all opened to count them if
 * there are no more than this. */
#define MAX_COUNTED_FILES 200
#define GROWING_FILES 2

typedef struct
{
  ScDataset base;
  GStrv paths;      /* as they were named */
  bool is_widened;  /* by the siblings of the one file named */
  GPtrArray *files; /* shared with its twins */
  ScInUse *in_use;
  uint32_t *starts; /* each file's first frame, and then the count of all */
  bool is_container;
  bool counted; /* else each file is taken to hold one frame */

  GMutex lock; /* for the rest */
  ScOpenOptions options;
  ScReader *reader;
  uint32_t open_file;
} Files;

static const ScDatasetClass files_class;

static bool
open_file (Files *self, uint32_t file, GError **error)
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
open_first (Files *self, GError **error)
{
  g_autoptr (GError) first_failure = NULL;

  for (uint32_t file = 0; file < MIN (self->files->len, MAX_BAD_FIRST_FILES); file++)
    if (open_file (self, file, file == 0 ? &first_failure : NULL))
      return true;
  g_propagate_error (error, g_steal_pointer (&first_failure));
  return false;
}

static uint32_t
frames_in (const Files *self, uint32_t file)
{
  return self->starts[file + 1] - self->starts[file];
}

static bool
has_same_file (const Files *self, const Files *earlier, uint32_t file)
{
  return earlier != NULL && file < MIN (earlier->files->len, self->files->len)
         && g_str_equal (earlier->files->pdata[file], self->files->pdata[file]);
}

/* A file that cannot be opened keeps one place, where reading says what is wrong with it. Of an
 * @earlier state, which may be NULL, only the last files are taken to be still growing. */
static bool
count_frames (Files *self, const Files *earlier, GError **error)
{
  uint64_t total = 0;

  self->in_use = sc_in_use_new_frames (self->files);
  self->starts = g_new (uint32_t, self->files->len + 1);
  for (uint32_t file = 0; file < self->files->len; file++)
    {
      const bool is_settled = earlier != NULL && has_same_file (self, earlier, file)
                              && file + GROWING_FILES < earlier->files->len;

      self->starts[file] = (uint32_t) total;
      if (is_settled)
        total += frames_in (earlier, file);
      else
        total += self->counted && open_file (self, file, NULL) ? self->reader->count : 1;
      if (!sc_check_frame_count (total, error))
        {
          sc_error_name_file (error, self->files->pdata[file]);
          return false;
        }
    }
  self->starts[self->files->len] = self->base.count = (uint32_t) total;
  return true;
}

/* A file of several frames may grow and still be the same one. */
static uint64_t
take_stamp (const Files *self)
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
add_siblings (Files *self)
{
  GPtrArray *siblings = sc_list_siblings (self->files->pdata[0], &self->open_file);

  g_ptr_array_unref (self->files);
  self->files = siblings;
}

static Files *
dataset_new (const char *const *paths, ScOpenOptions options)
{
  Files *self = g_atomic_rc_box_new0 (Files);

  self->base.klass = &files_class;

  g_mutex_init (&self->lock);
  self->paths = g_strdupv ((char **) paths);
  self->options = options;
  return self;
}

/* An experiment list stands for its images, and describes them. */
static GPtrArray *
list_files (Files *self, GError **error)
{
  const char *const *paths = (const char *const *) self->paths;

  /* So that no workspace, suite or remote command can make a connection. */
  for (const char *const *path = paths; *path != NULL; path++)
    if (sc_is_live_address (*path))
      {
        sc_fail (error, SC_ERROR_ARGUMENT,
                 _ ("%s: this is a live address, which is only connected to on its own, from the "
                    "command line or with Connect"),
                 *path);
        return NULL;
      }
  if (paths[0] == NULL || paths[1] != NULL || !sc_is_expt (paths[0]))
    return sc_list_files (paths, error);

  g_autoptr (ScExpt) expt = sc_expt_load (paths[0], error);
  GPtrArray *files = expt != NULL ? sc_expt_files (expt, error) : NULL;
  if (expt != NULL && files == NULL)
    sc_error_name_file (error, paths[0]);
  if (self->options.geometry == NULL)
    self->options.geometry = g_intern_string (paths[0]);
  return files;
}

ScDataset *
sc_dataset_open_all (const char *const *paths, const ScOpenOptions *options, GError **error)
{
  Files *self = dataset_new (paths, options != NULL ? *options : sc_open_options_default ());
  g_autoptr (ScDataset) dataset = &self->base;

  self->files = list_files (self, error);
  if (self->files == NULL || !open_first (self, error))
    return NULL;
  self->base.format = self->reader->format;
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
  self->base.named_index = self->starts[named_file];
  self->base.stamp = take_stamp (self);
  return g_steal_pointer (&dataset);
}

/* All but the files and their frames. */
static Files *
dataset_like (Files *other, const char *const *paths)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&other->lock);
  Files *self = dataset_new (paths, other->options);

  self->is_widened = other->is_widened;
  self->counted = other->counted;
  self->base = other->base;
  self->is_container = other->is_container;
  return self;
}

static ScDataset *
twin (ScDataset *dataset)
{
  Files *other = (Files *) dataset;
  Files *self = dataset_like (other, NULL);

  self->files = g_ptr_array_ref (other->files);
  self->starts = g_memdup2 (other->starts, (other->files->len + 1) * sizeof *self->starts);
  return &self->base;
}

static ScDataset *
refresh (ScDataset *base, uint32_t *unchanged, GError **error)
{
  Files *dataset = (Files *) base;
  const char *const *paths = (const char *const *) dataset->paths;
  Files *self = dataset_like (dataset, paths);
  g_autoptr (ScDataset) fresh = &self->base;
  uint32_t file = 0;
  g_autoptr (GPtrArray) now =
      self->is_widened ? sc_list_siblings (paths[0], &file) : list_files (self, error);

  if (now == NULL)
    return NULL;
  self->files = sc_list_arrivals (dataset->files, now);
  self->base.stamp = take_stamp (self);
  if (!count_frames (self, self->base.stamp == base->stamp ? dataset : NULL, error))
    return NULL;
  *unchanged = 0;
  for (file = 0; self->base.stamp == base->stamp && has_same_file (self, dataset, file)
                 && self->starts[file] == dataset->starts[file];
       file++)
    *unchanged = MIN (self->starts[file + 1], dataset->starts[file + 1]);
  return g_steal_pointer (&fresh);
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

static void
dataset_clear (void *data)
{
  Files *self = data;

  g_clear_pointer (&self->reader, sc_reader_free);
  g_clear_pointer (&self->in_use, sc_in_use_free);
  g_clear_pointer (&self->files, g_ptr_array_unref);
  g_strfreev (self->paths);
  g_free (self->starts);
  g_mutex_clear (&self->lock);
}

static uint32_t
find_file (const Files *self, uint32_t index)
{
  uint32_t low = 0;

  for (uint32_t high = self->files->len; high - low > 1;)
    {
      const uint32_t middle = (low + high) / 2;

      *(self->starts[middle] <= index ? &low : &high) = middle;
    }
  return low;
}

static ScDatasetFile
file_of (const ScDataset *dataset, uint32_t index)
{
  const Files *self = (const Files *) dataset;
  const uint32_t file = find_file (self, index);

  return (ScDatasetFile){ self->files->pdata[file], self->starts[file], self->starts[file + 1] };
}

/* @index is within the open file. */
static bool
finish_frame (Files *self, uint32_t index, ScFrame *frame, GError **error)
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
read_open_file (Files *self, uint32_t index, GError **error)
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

static bool
locate (ScDataset *base, uint32_t index, ScPacked *packed)
{
  Files *dataset = (Files *) base;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&dataset->lock);
  const uint32_t file = find_file (dataset, index);
  const uint32_t within = index - dataset->starts[file];
  /* That has to be settled from a frame's pixels. */
  const bool needs_pixels =
      dataset->options.poni.name != NULL && dataset->options.poni.rows == SC_ROWS_UNSTATED;

  if (!needs_pixels && open_file (dataset, file, NULL) && dataset->reader->locate != NULL
      && within < dataset->reader->count)
    dataset->reader->locate (dataset->reader, within, packed);
  if (packed->frame != NULL && !finish_frame (dataset, within, packed->frame, NULL))
    sc_packed_clear (packed);
  return packed->frame != NULL;
}

static ScFrame *
read_frame (ScDataset *dataset, uint32_t index, GError **error)
{
  Files *self = (Files *) dataset;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  const uint32_t file = find_file (self, index);

  if (!open_file (self, file, error))
    return NULL;

  ScFrame *frame = read_open_file (self, index - self->starts[file], error);

  if (frame == NULL)
    sc_error_name_file (error, self->files->pdata[file]);
  return frame;
}

static const ScDatasetClass files_class = { read_frame, file_of, dataset_clear,
                                            locate,     twin,    refresh };
