#include "io/hdf5/copies.h"

#include "io/hdf5/chunk.h"
#include "io/hdf5/driver.h"
#include "io/hdf5/writer.h"

#include <unistd.h>

#define BITSHUFFLE_FILTER 32008

GBytes *
sc_encode_as_detector (const ScFrame *frame)
{
  g_autofree uint16_t *counts = g_new (uint16_t, sc_frame_size (frame));

  for (size_t i = 0; i < sc_frame_size (frame); i++)
    counts[i] =
        frame->pixels[i] < 0 ? UINT16_MAX : (uint16_t) MIN (frame->pixels[i], UINT16_MAX - 1);
  return sc_chunk_encode (counts, sc_frame_size (frame), sizeof *counts);
}

static bool
write_file (const char *path, const ScFrame *frame, const GBytes *chunk, uint32_t count,
            GError **error)
{
  /* The filter's version, the element's size, the default block, and LZ4. */
  static const unsigned options[] = { 0, 4, sizeof (uint16_t), 0, 2 };
  size_t size = 0;
  const void *bytes = g_bytes_get_data ((GBytes *) chunk, &size);

  SC_H5_LOCKED;
  g_auto (ScHid) access = H5Pcreate (H5P_FILE_ACCESS);

  H5Pset_driver (access, sc_h5_driver (), NULL);

  g_auto (ScHid) file = H5Fcreate (path, H5F_ACC_TRUNC, H5P_DEFAULT, access);
  g_auto (ScHid) space =
      H5Screate_simple (3, (hsize_t[]){ count, frame->height, frame->width }, NULL);
  g_auto (ScHid) layout = H5Pcreate (H5P_DATASET_CREATE);
  H5Pset_chunk (layout, 3, (hsize_t[]){ 1, frame->height, frame->width });
  H5Pset_filter (layout, BITSHUFFLE_FILTER, H5Z_FLAG_OPTIONAL, G_N_ELEMENTS (options), options);

  g_auto (ScHid) dataset =
      sc_h5_create_dataset (file, "/entry/data/data", H5T_STD_U16LE, space, layout);
  bool written = sc_h5_put_geometry (file, &frame->geometry);
  for (hsize_t i = 0; written && i < count; i++)
    written = H5Dwrite_chunk (dataset, H5P_DEFAULT, 0, (hsize_t[]){ i, 0, 0 }, size, bytes) >= 0;
  return (written && H5Fflush (file, H5F_SCOPE_LOCAL) >= 0) || sc_h5_fail (error, g_get_tmp_dir ());
}

int
sc_write_copies (const ScFrame *frame, uint32_t count, char **path, GError **error)
{
  g_autoptr (GBytes) chunk = sc_encode_as_detector (frame);
  g_autofree char *name = NULL;
  const int fd = g_file_open_tmp ("spotcheck-XXXXXX.h5", &name, error);

  if (fd < 0)
    return -1;
  unlink (name);
  *path = g_strdup_printf ("/proc/self/fd/%d", fd);
  if (write_file (*path, frame, chunk, count, error))
    return fd;
  close (fd);
  return -1;
}
