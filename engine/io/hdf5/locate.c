/* Where a chunk lies in its file, so that it can be read without HDF5's lock. */
#include "io/hdf5/array.h"
#include "io/hdf5/driver.h"

#include <fcntl.h>
#include <unistd.h>

static bool
is_one_plain_chunk (const ScH5Array *array, const ScH5Window *window)
{
  return array->direct && array->format.codec == SC_CODEC_BITSHUFFLE_LZ4
         && !array->format.byte_shuffled && array->type.kind != SC_SAMPLE_FLOAT
         && array->type.bytes <= 4 && !array->type.big_endian && window->frame < array->frames
         && window->channel < array->channels && window->x == 0 && window->y == 0
         && window->width == array->width && window->height == array->height
         && array->chunk[array->rank - 1] == array->width
         && array->chunk[array->rank - 2] == array->height
         && array->format.bytes == array->width * array->height * array->type.bytes;
}

/* −1 unless HDF5's addresses are plain offsets into one file. Its versions differ on whether they
 * count a user block. */
static int
copy_descriptor (hid_t dataset)
{
  g_auto (ScHid) file = H5Iget_file_id (dataset);
  g_auto (ScHid) creation = H5Fget_create_plist (file);
  g_auto (ScHid) access = H5Fget_access_plist (file);
  hsize_t user_block = 1;
  int *fd = NULL;

  H5Pget_userblock (creation, &user_block);
  return user_block == 0 && H5Pget_driver (access) == sc_h5_driver ()
                 && H5Fget_vfd_handle (file, access, (void **) &fd) >= 0 && fd != NULL
             ? fcntl (*fd, F_DUPFD_CLOEXEC, 0)
             : -1;
}

bool
sc_h5_array_locate (const ScH5Array *array, const ScH5Window *window, ScPacked *packed)
{
  SC_H5_LOCKED;
  const hsize_t origin[SC_H5_MAX_RANK] = { array->rank > 2 ? window->frame : 0,
                                           array->rank > 3 ? window->channel : 0 };
  uint32_t skipped_filters = 0;
  hsize_t size = 0;

  if (!is_one_plain_chunk (array, window)
      || H5Dget_chunk_storage_size (array->dataset, origin, &size) < 0 || size == 0
      || size > 2 * array->format.bytes + 4096)
    return false;

  const haddr_t address = sc_h5_chunk_address (array->dataset, origin, size, &skipped_filters);

  if (skipped_filters != 0 || address > INT64_MAX / 2)
    return false;
  packed->packing = (ScPacking){ .width = window->width,
                                 .height = window->height,
                                 .element_bytes = array->type.bytes,
                                 .is_signed = array->type.kind == SC_SAMPLE_SIGNED,
                                 .bytes = (uint32_t) size };
  packed->offset = address;
  packed->fd = copy_descriptor (array->dataset);
  if (packed->fd < 0)
    return false;
  if (sc_packed_read_header (packed))
    return true;
  close (packed->fd);
  return false;
}
