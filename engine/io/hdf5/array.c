#include "io/hdf5/array.h"

#include "core/parallel.h"
#include "core/system.h"
#include "io/hdf5/driver.h"
#include "io/hdf5/filters.h"
#include "io/hdf5/values.h"
#include "io/hdf5/virtual.h"

#include <stdatomic.h>

#define MAX_CHUNK_BYTES ((double) (1 << 30))
#define EXERCISED_BYTES ((size_t) 1 << 20)
#define SLAB_BYTES ((size_t) 64 << 20)

/* Chunks decoded at once may take this much together. */
#define PARALLEL_BYTES ((size_t) 256 << 20)

typedef struct
{
  const ScH5Array *array;
  const ScH5Window *window;
  ScSink *sink;
  const ScMarkers *markers;
  hsize_t corner[SC_H5_MAX_RANK]; /* of the window, in the dataset */
  uint32_t tile_width, tile_height, across, tiles;
  atomic_uint unwritten;
  GError *error; /* the first; set atomically */
} Read;

typedef struct
{
  const Read *read;
  size_t plane_start; /* in the chunk's elements */
  uint64_t x, y;      /* of the chunk */
} Tile;

/* Returns whether the stored bytes are plain integers or IEEE floats. */
static bool
describe_type (hid_t type, ScSampleType *sample)
{
  const size_t bytes = H5Tget_size (type);
  const bool is_float = H5Tget_class (type) == H5T_FLOAT;
  const hid_t floats[] = { H5T_IEEE_F32LE, H5T_IEEE_F32BE, H5T_IEEE_F64LE, H5T_IEEE_F64BE };
  bool plain =
      !is_float && bytes <= 8 && (bytes & (bytes - 1)) == 0 && H5Tget_precision (type) == 8 * bytes;

  for (size_t i = 0; i < G_N_ELEMENTS (floats); i++)
    plain = plain || H5Tequal (type, floats[i]) > 0;
  sample->kind = is_float                             ? SC_SAMPLE_FLOAT
                 : H5Tget_sign (type) == H5T_SGN_NONE ? SC_SAMPLE_UNSIGNED
                                                      : SC_SAMPLE_SIGNED;
  sample->bytes = plain ? (uint32_t) bytes : 8;
  sample->big_endian = plain && H5Tget_order (type) == H5T_ORDER_BE;
  return plain;
}

static bool
describe_storage (ScH5Array *array, hid_t type, GError **error)
{
  g_auto (ScHid) creation = H5Dget_create_plist (array->dataset);
  const bool plain = describe_type (type, &array->type);
  double bytes = (double) H5Tget_size (type);
  unsigned options = 0;

  if (creation < 0)
    return sc_h5_fail (error, _ ("cannot read the dataset’s layout"));
  if (H5Pget_external_count (creation) > 0)
    return sc_fail (error, SC_ERROR_UNSUPPORTED,
                    _ ("datasets stored in external raw files are not supported"));
  array->is_virtual = H5Pget_layout (creation) == H5D_VIRTUAL;
  array->chunked = H5Pget_layout (creation) == H5D_CHUNKED;
  if (!array->chunked)
    return true;

  const bool same_rank = H5Pget_chunk (creation, SC_H5_MAX_RANK, array->chunk) == array->rank;
  for (int32_t i = 0; i < array->rank; i++)
    bytes *= (double) array->chunk[i];
  if (!same_rank || bytes == 0)
    return sc_fail (error, SC_ERROR_CORRUPT, _ ("the dataset’s chunks do not fit its shape"));
  if (bytes > MAX_CHUNK_BYTES)
    return sc_fail (error, SC_ERROR_TOO_LARGE,
                    _ ("its chunks of %.0f MB are too large: the limit is 1 GiB"), bytes / 1e6);

  array->format = (ScChunkFormat){ .element_bytes = array->type.bytes, .bytes = (size_t) bytes };
  H5Pget_chunk_opts (creation, &options);
  array->direct = plain && options == 0 && !array->has_frames_last
                  && sc_h5_filters_decodable (creation, &array->format);
  return array->direct || sc_h5_filters_provide (creation, error);
}

bool
sc_h5_is_velox_path (const char *path)
{
  return path != NULL && g_regex_match_simple ("^/Data/Image/[^/]+/Data$", path, G_REGEX_RAW, 0);
}

void
sc_h5_array_set_shape (ScH5Array *array, int32_t rank, const hsize_t *dims)
{
  array->rank = rank;
  array->frames = rank >= 3 ? dims[0] : 1;
  array->channels = rank == 4 ? dims[1] : 1;
  array->height = dims[rank - 2];
  array->width = dims[rank - 1];
}

/* Takes @dataset, also when it fails. */
static ScH5Array *
array_new (ScHid dataset, GError **error)
{
  SC_H5_LOCKED;
  g_autoptr (ScH5Array) array = g_new0 (ScH5Array, 1);
  hsize_t dims[H5S_MAX_RANK];

  array->dataset = dataset;
  array->rank = sc_h5_shape (dataset, dims);

  /* h5py writes booleans as an enumeration. */
  g_auto (ScHid) stored = array->rank >= 0 ? H5Dget_type (dataset) : H5I_INVALID_HID;
  g_auto (ScHid) type =
      H5Tget_class (stored) == H5T_ENUM ? H5Tget_super (stored) : H5Tcopy (stored);
  if (array->rank < 2 || array->rank > SC_H5_MAX_RANK || !sc_h5_is_number_type (type))
    {
      g_autofree char *path = sc_h5_path (dataset);

      sc_fail (error, SC_ERROR_UNSUPPORTED,
               _ ("%s is not a dataset of numbers in 2 to 4 dimensions"), path);
      return NULL;
    }
  g_autofree char *path = array->rank == 3 ? sc_h5_path (dataset) : NULL;
  array->has_frames_last = sc_h5_is_velox_path (path);
  sc_h5_array_set_shape (array, array->rank,
                         array->has_frames_last ? (hsize_t[]){ dims[2], dims[0], dims[1] } : dims);
  return describe_storage (array, type, error) ? g_steal_pointer (&array) : NULL;
}

ScH5Array *
sc_h5_array_open (hid_t from, const char *path, GError **error)
{
  SC_H5_LOCKED;
  const hid_t dataset = sc_h5_open (from, path, error);

  return dataset >= 0 ? array_new (dataset, error) : NULL;
}

void
sc_h5_array_free (ScH5Array *array)
{
  g_clear_pointer (&array->in_use, sc_in_use_free);
  sc_h5_close (array->dataset);
  g_free (array);
}

static bool
fail_unwritten (GError **error)
{
  return sc_fail (error, SC_ERROR_CORRUPT, _ ("the frame’s data were never written"));
}

/* Passes on the part of some decoded bytes that lies in the plane and the window. NULL bytes mask.
 */
static void
place (void *data, size_t byte_offset, const uint8_t *bytes, size_t count)
{
  const Tile *tile = data;
  const Read *read = tile->read;
  const ScH5Window *window = read->window;
  const ScSampleType type = read->array->type;
  const size_t first = byte_offset / type.bytes;
  const size_t end = MIN (first + count / type.bytes,
                          tile->plane_start + (size_t) read->tile_width * read->tile_height);

  for (size_t at = MAX (first, tile->plane_start); at < end;)
    {
      const uint64_t y = tile->y + (at - tile->plane_start) / read->tile_width;
      const uint64_t x = tile->x + (at - tile->plane_start) % read->tile_width;
      const size_t length = MIN (end - at, tile->x + read->tile_width - x);
      const uint64_t left = MAX (x, window->x);
      const uint64_t right = MIN (x + length, (uint64_t) window->x + window->width);

      if (y >= window->y && y < (uint64_t) window->y + window->height && left < right)
        {
          const size_t to = (window->to_y + y - window->y) * window->frame_width + window->to_x
                            + left - window->x;

          if (bytes == NULL)
            sc_sink_mask (read->sink, to, right - left);
          else
            sc_sink_write (read->sink, to, bytes + (at - first + left - x) * type.bytes,
                           right - left, type, read->markers);
        }
      at += length;
    }
}

/* Leaves @bytes NULL for a chunk that was never written. A filter may have been skipped for a
 * chunk. */
static bool
fetch_chunk (const ScH5Array *array, const hsize_t *origin, ScChunkFormat *format, uint8_t **bytes,
             hsize_t *size, GError **error)
{
  SC_H5_LOCKED;
  uint32_t skipped = 0;

  if (H5Dget_chunk_storage_size (array->dataset, origin, size) < 0 || *size == 0)
    return true;
  if (*size > 2 * format->bytes + 4096)
    return sc_fail (error, SC_ERROR_CORRUPT, _ ("a compressed chunk is corrupt"));
  *bytes = sc_try_alloc (*size, 1, error);
  if (*bytes == NULL)
    return false;
  if (!sc_h5_read_chunk (array->dataset, origin, &skipped, *bytes))
    return sc_h5_fail (error, _ ("cannot read a chunk"));
  if (skipped >> format->byte_shuffled & 1)
    format->codec = SC_CODEC_NONE;
  format->byte_shuffled = format->byte_shuffled && !(skipped & 1);
  return true;
}

static void
read_tile (uint32_t index, void *data)
{
  Read *read = data;
  const ScH5Array *array = read->array;
  const int32_t rank = array->rank;
  hsize_t origin[SC_H5_MAX_RANK] = { 0 };
  ScChunkFormat format = array->format;
  Tile tile = { .read = read };
  g_autofree uint8_t *bytes = NULL;
  g_autoptr (GError) error = NULL;
  hsize_t size = 0;

  if (g_atomic_pointer_get (&read->error) != NULL)
    return;
  for (int32_t i = 0; i < rank; i++)
    {
      origin[i] = read->corner[i] / array->chunk[i] * array->chunk[i];
      tile.plane_start =
          tile.plane_start * array->chunk[i] + (i < rank - 2 ? read->corner[i] - origin[i] : 0);
    }
  tile.y = origin[rank - 2] += (hsize_t) (index / read->across) * read->tile_height;
  tile.x = origin[rank - 1] += (hsize_t) (index % read->across) * read->tile_width;

  if (fetch_chunk (array, origin, &format, &bytes, &size, &error) && bytes == NULL)
    {
      read->unwritten++;
      place (&tile, 0, NULL, format.bytes);
    }
  else if (error == NULL)
    sc_chunk_decode (&format, bytes, size, read->tiles == 1 ? SC_ALL_THREADS : 1, place, &tile,
                     &error);
  if (error != NULL && g_atomic_pointer_compare_and_exchange (&read->error, NULL, error))
    error = NULL;
}

static uint32_t
tiles_over (uint32_t start, uint32_t length, uint32_t tile)
{
  return (start + length - 1) / tile - start / tile + 1;
}

static bool
read_chunks (Read *read, GError **error)
{
  const ScH5Array *array = read->array;
  const ScH5Window *window = read->window;
  const uint32_t affordable = (uint32_t) MAX (PARALLEL_BYTES / array->format.bytes, 1);

  read->tile_width = (uint32_t) array->chunk[array->rank - 1];
  read->tile_height = (uint32_t) array->chunk[array->rank - 2];
  read->across = tiles_over (window->x, window->width, read->tile_width);
  read->tiles = read->across * tiles_over (window->y, window->height, read->tile_height);
  sc_parallel_for (read->tiles, MIN (sc_thread_count (SC_ALL_THREADS), affordable), read_tile,
                   read);
  if (read->error != NULL)
    {
      g_propagate_error (error, read->error);
      return false;
    }
  return read->unwritten < read->tiles || fail_unwritten (error);
}

static hid_t
memory_type (ScSampleType type)
{
  const hid_t unsigned_types[] = { H5T_NATIVE_UINT8, H5T_NATIVE_UINT16, H5T_NATIVE_UINT32,
                                   H5T_NATIVE_UINT64 };
  const hid_t signed_types[] = { H5T_NATIVE_INT8, H5T_NATIVE_INT16, H5T_NATIVE_INT32,
                                 H5T_NATIVE_INT64 };

  if (type.kind == SC_SAMPLE_FLOAT)
    return type.bytes == 4 ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE;
  return (type.kind == SC_SAMPLE_SIGNED ? signed_types
                                        : unsigned_types)[__builtin_ctz (type.bytes)];
}

/* HDF5 reads what was never written as fill values, and says nothing. */
static bool
check_written (const Read *read, GError **error)
{
  const ScH5Array *array = read->array;
  hsize_t origin[SC_H5_MAX_RANK] = { 0 };
  hsize_t size = 0;

  if (array->is_virtual)
    return sc_h5_virtual_check (array->dataset, array->rank > 2 ? (int64_t) read->corner[0] : -1,
                                error);
  if (!array->chunked)
    return H5Dget_storage_size (array->dataset) > 0 || fail_unwritten (error);
  for (int32_t i = 0; i < array->rank; i++)
    origin[i] = read->corner[i] / array->chunk[i] * array->chunk[i];
  return (H5Dget_chunk_storage_size (array->dataset, origin, &size) >= 0 && size > 0)
         || fail_unwritten (error);
}

static int32_t
row_axis (const ScH5Array *array)
{
  return array->has_frames_last ? 0 : array->rank - 2;
}

static bool
read_through_hdf5 (const Read *read, GError **error)
{
  SC_H5_LOCKED;
  const ScH5Array *array = read->array;
  const ScH5Window *window = read->window;
  const ScSampleType type = { array->type.kind, array->type.bytes, false };
  const size_t row_bytes = (size_t) window->width * type.bytes;
  const uint32_t slab_rows = (uint32_t) MIN (SLAB_BYTES / row_bytes, window->height);
  g_autofree uint8_t *slab =
      check_written (read, error) ? sc_try_alloc (slab_rows, row_bytes, error) : NULL;

  for (uint32_t top = 0; slab != NULL && top < window->height; top += slab_rows)
    {
      hsize_t start[SC_H5_MAX_RANK];
      hsize_t count[SC_H5_MAX_RANK] = { 1, 1, 1, 1 };
      const uint32_t rows = MIN (slab_rows, window->height - top);

      memcpy (start, read->corner, sizeof start);
      start[row_axis (array)] += top;
      count[row_axis (array)] = rows;
      count[row_axis (array) + 1] = window->width;

      g_auto (ScHid) memory = H5Screate_simple (array->rank, count, NULL);
      g_auto (ScHid) space = H5Dget_space (array->dataset);
      if (H5Sselect_hyperslab (space, H5S_SELECT_SET, start, NULL, count, NULL) < 0
          || H5Dread (array->dataset, memory_type (type), memory, space, H5P_DEFAULT, slab) < 0)
        return sc_h5_fail (error, _ ("cannot read the frame"));
      for (uint32_t y = 0; y < rows; y++)
        sc_sink_write (read->sink,
                       (size_t) (window->to_y + top + y) * window->frame_width + window->to_x,
                       slab + y * row_bytes, window->width, type, read->markers);
    }
  return slab != NULL
         && (!array->is_virtual || sc_h5_virtual_mask_uncovered (array, window, read->sink, error));
}

bool
sc_h5_array_read (const ScH5Array *array, const ScH5Window *window, ScSink *sink,
                  const ScMarkers *markers, GError **error)
{
  Read read = { .array = array,
                .window = window,
                .sink = sink,
                .markers = markers,
                .corner = { window->frame, window->channel } };

  if (window->frame >= array->frames)
    return fail_unwritten (error);
  if (window->channel >= array->channels || (uint64_t) window->x + window->width > array->width
      || (uint64_t) window->y + window->height > array->height)
    return sc_fail (error, SC_ERROR_CORRUPT, _ ("its frames are smaller than the dataset says"));
  read.corner[row_axis (array)] = window->y;
  read.corner[row_axis (array) + 1] = window->x;
  if (array->has_frames_last)
    read.corner[2] = window->frame;
  return array->direct ? read_chunks (&read, error) : read_through_hdf5 (&read, error);
}

void
sc_h5_array_exercise (const ScH5Array *array)
{
  const hsize_t origin[SC_H5_MAX_RANK] = { 0 };
  const hsize_t one[SC_H5_MAX_RANK] = { 1, 1, 1, 1 };
  const Read read = { .array = array };
  uint64_t pixel = 0;

  H5Dget_storage_size (array->dataset);
  /* A large chunk may rightly take a filter longer than a trial run allows. */
  if (array->direct || array->format.bytes > EXERCISED_BYTES || !check_written (&read, NULL))
    return;

  g_auto (ScHid) memory = H5Screate_simple (array->rank, one, NULL);
  g_auto (ScHid) space = H5Dget_space (array->dataset);
  H5Sselect_hyperslab (space, H5S_SELECT_SET, origin, NULL, one, NULL);
  H5Dread (array->dataset, memory_type (array->type), memory, space, H5P_DEFAULT, &pixel);
}
