#include "run/inventory.h"

#include "core/system.h"
#include "io/hdf5/library.h"
#include "run/engine.h"
#include "run/gpu.h"

#include <cairo.h>
#include <lz4.h>
#include <sys/utsname.h>
#include <zstd.h>

static void
append_libraries (GString *text)
{
  SC_H5_LOCKED;
  unsigned hdf5[3] = { 0 };

  H5get_libversion (&hdf5[0], &hdf5[1], &hdf5[2]);
  g_string_append_printf (
      text, "Libraries: HDF5 %u.%u.%u, GLib %u.%u.%u, cairo %s, LZ4 %s, zstd %s\n", hdf5[0],
      hdf5[1], hdf5[2], glib_major_version, glib_minor_version, glib_micro_version,
      cairo_version_string (), LZ4_versionString (), ZSTD_versionString ());
}

char *
sc_inventory (void)
{
  GString *text = g_string_new ("Spotcheck " SC_VERSION "\n");
  g_autofree char *system = g_get_os_info (G_OS_INFO_KEY_PRETTY_NAME);
  g_autofree char *processor = sc_processor_name ();
  const ScGpus *gpus = sc_gpus ();
  struct utsname kernel = { 0 };

  uname (&kernel);
  g_string_append_printf (text, "System: %s, %s %s\n", system != NULL ? system : kernel.sysname,
                          kernel.release, kernel.machine);
  g_string_append_printf (text, "Engine cpu: %s, %u threads, %s\n", processor,
                          g_get_num_processors (), sc_isa_name (sc_isa ()));
  for (uint32_t i = 0; i < gpus->count; i++)
    if (sc_gpu_why_not (gpus, i) == NULL)
      g_string_append_printf (text, "Engine cuda:%u: %s\n", i, gpus->devices[i].info.name);
    else if (gpus->first >= 0 || i > 0)
      g_string_append_printf (text, "Engine cuda:%u: passed over, because %s\n", i,
                              sc_gpu_why_not (gpus, i));
  if (gpus->first < 0)
    g_string_append_printf (text, "Engine cuda: none, because %s\n", gpus->why_none);
  g_string_append (text, "Engines everywhere:");
  for (const ScEngine *const *engine = sc_engines; *engine != NULL; engine++)
    if (*engine != &sc_cuda_engine)
      g_string_append_printf (text, " %s", (*engine)->name);
  g_string_append_c (text, '\n');
  append_libraries (text);
  return g_string_free (text, FALSE);
}
