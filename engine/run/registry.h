/* The algorithms by name, and each method's parts, from the lines of methods.def. */
#pragma once

#include "algorithms/spots/method.h"

typedef struct ScExplainer ScExplainer;

/* Its kernels are launchers::NAME, in the module that the engine loads. */
typedef struct
{
  void (*reference) (const ScFindTask *task, ScThreshold *threshold);
  void (*cpu) (const ScFindTask *task, ScThreshold *threshold, uint32_t threads);
  ScConformCases (*cases) (const ScFindParams *params);
  const ScExplainer *explainer;
} ScMethodInfo;

#define SC_METHOD(constant, name, ...) extern const ScExplainer sc_##name##_explainer;
#include "algorithms/spots/methods.def"
#undef SC_METHOD

extern const ScMethodInfo sc_methods[SC_N_METHODS];

/* Those for frames, up to a NULL; the first is the default. */
extern const ScAlgorithm *const sc_algorithms[];
const ScAlgorithm *sc_algorithm_lookup (const char *name, GError **error);
