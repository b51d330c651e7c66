#include "io/hdf5/driver.h"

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
      H5FD_class_t functions = *any->cls;

      functions.cmp = NULL;
      functions.terminate = NULL;
      H5FDclose (any);
      driver = H5FDregister (&functions);
    }
  return driver >= 0 ? driver : H5FD_SEC2;
}
