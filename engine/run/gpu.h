/* The machine's GPUs, through the CUDA module. A GPU is tried when it is first asked about, since
 * that takes some of its memory, and one that cannot run the kernels is passed over. */
#pragma once

#include "core/error.h"
#include "cuda/module.h"

typedef struct
{
  ScDeviceInfo info;
  gsize is_tried;
  const char *why_not;
} ScGpu;

typedef struct
{
  const ScKernelModule *module;
  ScGpu *devices; /* all that the driver shows, by their numbers */
  uint32_t count;
  int32_t first;        /* the first that can run the kernels, or −1 */
  const char *why_none; /* translated; NULL if there is one */
} ScGpus;

/* The first call loads the module and starts the driver, which can take a second. Thread-safe, like
 * the rest. */
const ScGpus *sc_gpus (void);

/* Looks at the devices of another module than CUDA's. Free its devices with g_free(). */
ScGpus sc_gpus_of (const ScKernelModule *module);

/* Translated; NULL if it can run the kernels. */
const char *sc_gpu_why_not (const ScGpus *gpus, uint32_t device);

/* Fills in the numbers of up to @room GPUs that can. Returns how many there are. */
uint32_t sc_gpus_list (const ScGpus *gpus, uint32_t *numbers, uint32_t room);

/* Sets @error for a failed call, with what to do about it. */
bool sc_gpu_fail (const char *name, const ScKernelError *failure, GError **error);
