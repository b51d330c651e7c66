/* One HDF5 dataset as planes of pixels. Its last two dimensions are rows and columns; a third,
 * first, counts frames, and a fourth between them counts channels. */
#pragma once

#include "io/hdf5/chunk.h"
#include "io/hdf5/library.h"
#include "io/in-use.h"
#include "io/packed.h"
#include "io/samples.h"

#define SC_H5_MAX_RANK 4

typedef struct
{
  ScHid dataset;
  ScInUse *in_use; /* of its file; may be NULL */
  int32_t rank;
  uint64_t frames, channels, height, width;
  ScSampleType type;
  bool is_virtual;
  bool has_frames_last; /* as Velox has: rows, columns, frames */

  bool chunked;
  bool direct; /* we decode its chunks, rather than HDF5 */
  hsize_t chunk[SC_H5_MAX_RANK];
  ScChunkFormat format;
} ScH5Array;

/* A rectangle of one plane, and where it goes in a frame. */
typedef struct
{
  uint64_t frame, channel;
  uint32_t x, y, width, height;
  uint32_t to_x, to_y, frame_width;
} ScH5Window;

/* Whether a dataset's path is where Velox keeps frames. */
bool sc_h5_is_velox_path (const char *path);

ScH5Array *sc_h5_array_open (hid_t from, const char *path, GError **error);
void sc_h5_array_free (ScH5Array *array);

/* @rank is from 2 to SC_H5_MAX_RANK. */
void sc_h5_array_set_shape (ScH5Array *array, int32_t rank, const hsize_t *dims);

/* For a trial run: has HDF5 walk the whole chunk index, and read a pixel if reading is up to it. */
void sc_h5_array_exercise (const ScH5Array *array);

/* A plane that was never written is an error, not a blank. Call it without the lock. */
bool sc_h5_array_read (const ScH5Array *array, const ScH5Window *window, ScSink *sink,
                       const ScMarkers *markers, GError **error);

/* Sets all of @packed but its frame, mask and markers, if the window is one whole chunk that a
 * kernel can decode. Then its descriptor is open. */
bool sc_h5_array_locate (const ScH5Array *array, const ScH5Window *window, ScPacked *packed);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ScH5Array, sc_h5_array_free)
