/* The machine's GPUs, through the CUDA module. */
#pragma once

#include "cuda/module.h"

typedef struct
{
  const ScKernelModule *module;
  const ScDeviceInfo *devices;
  uint32_t count;
  const char *why_none; /* translated; NULL if there is one */
} ScGpus;

/* The first call loads the module and starts the driver, which can take a second. Thread-safe. */
const ScGpus *sc_gpus (void);
