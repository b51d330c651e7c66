/* An algorithm and its settings as plain numbers, for any engine. Kernels include this too. */
#pragma once

#include "algorithms/spots/classic/rule.h"
#include "algorithms/spots/dispersion/rule.h"
#include "algorithms/spots/rings/peak.h"
#include "algorithms/spots/susan/rule.h"
#include "algorithms/spots/waves.h"
#include "core/runs.h"

typedef enum
{
  SC_METHOD_CLASSIC,
  SC_METHOD_DISPERSION,
  SC_METHOD_EXTENDED,
  SC_METHOD_RINGS,
  SC_METHOD_SUSAN,
} ScMethod;

typedef struct
{
  ScMethod method;
  ScPartition partition; /* its block is 0 for a method without a window */
  uint32_t faults;       /* of ScFault */
  uint32_t fault_block;  /* the columns that short-halo takes a block to have */
  ScSpotRule spot_rule;
  ScClassicParams classic;
  ScDispersionParams dispersion;
  ScRingParams rings;
  ScSusanParams susan;
} ScFindParams;

SC_SHARED_CODE bool
sc_job_measures_peaks (const ScFindParams *job)
{
  return job->method == SC_METHOD_RINGS && job->rings.kind == SC_RINGS_PEAKFINDER8;
}
