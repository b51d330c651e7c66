/* A spot-finding algorithm: its settings, and how each kind of engine runs it. */
#pragma once

#include "core/frame.h"
#include "core/mask.h"
#include "core/settings.h"
#include "cuda/module.h"

typedef struct
{
  const char *name;
  ScSettingTable settings;
  ScSpotRule (*spot_rule) (const ScFrame *frame, const ScSettings *settings);

  /* These two return the strong-pixel mask. */
  ScMask *(*reference) (const ScFrame *frame, const ScSettings *settings);
  ScMask *(*cpu) (const ScFrame *frame, const ScSettings *settings, uint32_t threads);

  /* Fills in the algorithm's own part of a job for the kernels. */
  void (*describe_job) (const ScSettings *settings, ScKernelJob *job);
} ScAlgorithm;

/* NULL-terminated; the first is the default. */
extern const ScAlgorithm *const sc_algorithms[];

const ScAlgorithm *sc_algorithm_lookup (const char *name, GError **error);
