/* A series of frames. Views, sides and scans take any kind of dataset: files, files that are still
 * being written, or frames in memory. A new kind fills in dataset-class.h. Any thread may use a
 * dataset. */
#pragma once

#include "io/options.h"
#include "io/packed.h"

typedef struct ScDataset ScDataset;

/* Each of @paths is a file, a folder, a template such as name_####.cbf, or "demo:NAME". @options
 * may be NULL. Errors here and in reading begin with the file's name. */
ScDataset *sc_dataset_open_all (const char *const *paths, const ScOpenOptions *options,
                                GError **error);

/* One path, with the default options. */
ScDataset *sc_dataset_open (const char *path, GError **error);
/* The same for images of masks, which come in more formats. */
ScDataset *sc_dataset_open_masks (const char *path, GError **error);

/* Holds a reference to each of at least one frame. @name stands for their file. */
ScDataset *sc_dataset_from_frames (const char *name, ScFrame *const *frames, uint32_t count);

/* The same frames with a reader of its own, since a dataset reads one frame at a time. A twin
 * cannot be refreshed. */
ScDataset *sc_dataset_twin (ScDataset *dataset);
/* The dataset as it is on disk now, with new files in the order of their arrival. The first
 * *@unchanged frames are the same in both. */
ScDataset *sc_dataset_refresh (ScDataset *dataset, uint32_t *unchanged, GError **error);

ScDataset *sc_dataset_ref (ScDataset *dataset);
void sc_dataset_unref (ScDataset *dataset);

const char *sc_dataset_format (const ScDataset *dataset);
uint32_t sc_dataset_count (const ScDataset *dataset);

/* Tells runs apart by their first file: it changes when that is replaced, but not as the run grows.
 */
uint64_t sc_dataset_stamp (const ScDataset *dataset);
/* The file that holds a frame, and its frames [@begin, @end). Its name may not be printable. */
typedef struct
{
  const char *path;
  uint32_t begin, end;
} ScDatasetFile;

ScDatasetFile sc_dataset_file_of (const ScDataset *dataset, uint32_t index);

static inline const char *
sc_dataset_file (const ScDataset *dataset, uint32_t index)
{
  return sc_dataset_file_of (dataset, index).path;
}

/* The frame of the file that was named, among its siblings; otherwise 0. */
uint32_t sc_dataset_named_index (const ScDataset *dataset);

/* @index counts from 0; messages count from 1, as users do. */
ScFrame *sc_dataset_read (ScDataset *dataset, uint32_t index, GError **error);

/* Fills in @packed if the frame is stored so. Whatever stands in the way, sc_dataset_read() will
 * say. */
bool sc_dataset_locate (ScDataset *dataset, uint32_t index, ScPacked *packed);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ScDataset, sc_dataset_unref)
