/* An algorithm and its settings as plain numbers, for any engine. Kernels include this too. */
#pragma once

#include "algorithms/spots/rings/peak.h"
#include "algorithms/spots/waves.h"
#include "core/runs.h"
#include "method-rules.h"

typedef enum
{
#define SC_METHOD(constant, ...) SC_METHOD_##constant,
#include "algorithms/spots/methods.def"
#undef SC_METHOD
  SC_N_METHODS,
} ScMethod;

typedef struct
{
  ScMethod method;
  ScPartition partition; /* its block is 0 for a method without a window */
  uint32_t faults;       /* of ScFault */
  uint32_t fault_block;  /* the columns that short-halo takes a block to have */
  ScSpotRule spot_rule;
  bool has_first_pass; /* whose mask the kernels keep */
  bool has_rings;      /* about the beam, as @rings describes them */
  bool measures_peaks;
  double gain; /* that intensities are divided by, unless it is 0 */
#define SC_METHOD(constant, name, Params, ...) Params name;
#include "algorithms/spots/methods.def"
#undef SC_METHOD
} ScFindParams;
