#include "find/gpu.h"

#include "core/system.h"

#include <gmodule.h>

#define MODULE_FILE "libspotcheck-cuda.so"

/* The module stays loaded for good: CUDA's runtime does not survive unloading. */
static const ScKernelModule *
load_module (const char **why_not)
{
  g_autofree char *path =
      sc_find_own_file ("engine/cuda/" MODULE_FILE, SC_LIBDIR "/spotcheck/" MODULE_FILE);
  const ScKernelModule *(*entry) (void) = NULL;

  if (path == NULL)
    {
      *why_not = _ ("this copy of Spotcheck was built without CUDA");
      return NULL;
    }

  GModule *library = g_module_open (path, G_MODULE_BIND_LOCAL);
  if (library == NULL || !g_module_symbol (library, "sc_cuda_module", (void **) &entry))
    {
      *why_not = sc_printable (g_module_error ());
      return NULL;
    }
  if (entry ()->version != SC_MODULE_VERSION)
    {
      *why_not = _ ("the CUDA module belongs to another version of Spotcheck");
      return NULL;
    }
  return entry ();
}

static const char *
explain (const ScKernelError *failure)
{
  if (strstr (failure->text, "cudaErrorInsufficientDriver") != NULL)
    return _ ("the NVIDIA driver is missing or too old");
  if (strstr (failure->text, "cudaErrorNoDevice") != NULL)
    return _ ("no NVIDIA GPU is visible");
  return g_intern_string (failure->text);
}

static void *
probe (void *data)
{
  ScGpus *gpus = data;
  ScKernelError failure = { "cudaErrorNoDevice" };
  uint32_t count = 0;

  gpus->module = load_module (&gpus->why_none);
  if (gpus->module == NULL)
    return gpus;

  gpus->module->count_devices (&count, &failure);
  ScDeviceInfo *devices = g_new0 (ScDeviceInfo, count);
  gpus->devices = devices;
  while (gpus->count < count
         && gpus->module->describe (gpus->count, &devices[gpus->count], &failure))
    gpus->count++;
  if (gpus->count == 0)
    gpus->why_none = explain (&failure);
  return gpus;
}

const ScGpus *
sc_gpus (void)
{
  static GOnce once = G_ONCE_INIT;
  static ScGpus gpus;

  return g_once (&once, probe, &gpus);
}
