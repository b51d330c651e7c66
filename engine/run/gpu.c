#include "run/gpu.h"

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

static bool
is_error (const ScKernelError *failure, const char *name)
{
  g_autofree char *whole = g_strdup_printf ("(cudaError%s)", name);

  return strstr (failure->text, whole) != NULL;
}

static const char *
explain (const ScKernelError *failure)
{
  static const char *const reasons[][2] = {
    { "InsufficientDriver", N_ ("the NVIDIA driver is missing or too old") },
    { "NoDevice", N_ ("no NVIDIA GPU is visible") },
    { "NoKernelImageForDevice", N_ ("the kernels need compute capability 7.5 or later") },
    { "UnsupportedPtxVersion",
      N_ ("the NVIDIA driver is too old to compile the kernels for this GPU; update it") },
    { "JitCompilationDisabled",
      N_ ("the kernels must be compiled for this GPU, and CUDA_DISABLE_PTX_JIT forbids that") },
    { "DevicesUnavailable", N_ ("another program has the GPU to itself") },
  };

  for (size_t i = 0; i < G_N_ELEMENTS (reasons); i++)
    if (is_error (failure, reasons[i][0]))
      return _ (reasons[i][1]);
  return g_intern_string (failure->text);
}

/* After these, CUDA's documentation says that the process must be started again. */
static bool
is_sticky (const ScKernelError *failure)
{
  static const char *const names[] = {
    "IllegalAddress",      "LaunchTimeout",      "Assert",
    "HardwareStackError",  "IllegalInstruction", "MisalignedAddress",
    "InvalidAddressSpace", "InvalidPc",          "LaunchFailure",
    "TensorMemoryLeak",    "Contained",          "MpsClientTerminated",
    "ExternalDevice",
  };

  for (size_t i = 0; i < G_N_ELEMENTS (names); i++)
    if (is_error (failure, names[i]))
      return true;
  return false;
}

bool
sc_gpu_fail (const char *name, const ScKernelError *failure, GError **error)
{
  return sc_fail (error, SC_ERROR_DEVICE,
                  is_sticky (failure)
                      ? _ ("%s: %s. CUDA cannot recover from this: save your work and restart "
                           "Spotcheck, or go on with the engine cpu or emulated")
                      : "%s: %s",
                  name, failure->text);
}

const char *
sc_gpu_why_not (const ScGpus *gpus, uint32_t device)
{
  g_return_val_if_fail (device < gpus->count, "");

  ScGpu *gpu = &gpus->devices[device];
  ScKernelError failure;

  if (g_once_init_enter (&gpu->is_tried))
    {
      if (!gpus->module->try_kernels (device, &failure))
        {
          g_autofree char *reason =
              g_strdup_printf (_ ("%s cannot be used: %s"), gpu->info.name, explain (&failure));

          gpu->why_not = g_intern_string (reason);
        }
      g_once_init_leave (&gpu->is_tried, 1);
    }
  return gpu->why_not;
}

uint32_t
sc_gpus_list (const ScGpus *gpus, uint32_t *numbers, uint32_t room)
{
  uint32_t count = 0;

  for (uint32_t device = 0; device < gpus->count && count < room; device++)
    if (sc_gpu_why_not (gpus, device) == NULL)
      numbers[count++] = device;
  return count;
}

ScGpus
sc_gpus_of (const ScKernelModule *module)
{
  ScGpus gpus = { .module = module, .first = -1 };
  ScKernelError failure = { "(cudaErrorNoDevice)" };
  uint32_t first = 0;

  module->count_devices (&gpus.count, &failure);
  gpus.devices = g_new0 (ScGpu, gpus.count);
  for (uint32_t device = 0; device < gpus.count; device++)
    if (!module->describe (device, &gpus.devices[device].info, &failure))
      gpus.devices[device] = (ScGpu){ { .name = "CUDA" }, 1, explain (&failure) };
  if (sc_gpus_list (&gpus, &first, 1) > 0)
    gpus.first = (int32_t) first;
  else
    gpus.why_none = gpus.count > 0 ? gpus.devices[0].why_not : explain (&failure);
  return gpus;
}

static void *
probe (void *data)
{
  ScGpus *gpus = data;
  const ScKernelModule *module = load_module (&gpus->why_none);

  if (module != NULL)
    *gpus = sc_gpus_of (module);
  return gpus;
}

const ScGpus *
sc_gpus (void)
{
  static GOnce once = G_ONCE_INIT;
  static ScGpus gpus = { .first = -1 };

  return g_once (&once, probe, &gpus);
}
