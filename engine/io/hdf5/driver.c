#include "io/hdf5/driver.h"

static H5FD_class_t plain;

/* While a chunk is being located: the buffer that stands for it, and what HDF5 asked for. */
static struct
{
  const void *buffer;
  haddr_t address;
} wanted;

static herr_t
read_or_note (H5FD_t *file, H5FD_mem_t type, hid_t transfer, haddr_t address, size_t size,
              void *buffer)
{
  if (buffer != wanted.buffer)
    return plain.read (file, type, transfer, address, size, buffer);
  wanted.address = address;
  return 0;
}

/* With this feature HDF5 insists on a file's real name, which one in /proc/self/fd may not have. */
static herr_t
query (const H5FD_t *file, unsigned long *features)
{
  const herr_t status = plain.query (file, features);

  if (features != NULL)
    *features &= ~(unsigned long) H5FD_FEAT_POSIX_COMPAT_HANDLE;
  return status;
}

hid_t
sc_h5_driver (void)
{
  static hid_t driver = H5I_INVALID_HID;

  if (driver >= 0)
    return driver;

  g_auto (ScHid) access = H5Pcreate (H5P_FILE_ACCESS);

  H5Pset_fapl_sec2 (access);

  /* A driver's functions can only be had from a file that it has opened. */
  H5FD_t *any = H5FDopen ("/dev/null", H5F_ACC_RDONLY, access, HADDR_UNDEF);

  if (any != NULL)
    {
      H5FD_class_t functions = plain = *any->cls;

      functions.cmp = NULL;
      functions.terminate = NULL;
      functions.read = read_or_note;
      functions.query = query;
      H5FDclose (any);
      driver = H5FDregister (&functions);
    }
  return driver >= 0 ? driver : H5FD_SEC2;
}

bool
sc_h5_read_chunk (hid_t dataset, const hsize_t *origin, uint32_t *skipped_filters, void *buffer)
{
#if H5_VERSION_GE(2, 0, 0)
  return H5Dread_chunk1 (dataset, H5P_DEFAULT, origin, skipped_filters, buffer) >= 0;
#else
  return H5Dread_chunk (dataset, H5P_DEFAULT, origin, skipped_filters, buffer) >= 0;
#endif
}

/* HDF5 1.10's own call for this walks all the chunks before the one asked for, while its reading
 * uses the index. So it is asked to read the chunk, and the driver only notes where. The buffer is
 * never touched, but has the chunk's size in case another version of HDF5 reads in another way. */
haddr_t
sc_h5_chunk_address (hid_t dataset, const hsize_t *origin, size_t size, uint32_t *skipped_filters)
{
  g_autofree void *buffer = g_try_malloc (size);

  wanted.buffer = buffer;
  wanted.address = HADDR_UNDEF;

  const bool found = buffer != NULL && sc_h5_read_chunk (dataset, origin, skipped_filters, buffer);

  wanted.buffer = NULL;
  return found ? wanted.address : HADDR_UNDEF;
}
