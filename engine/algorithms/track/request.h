/* Seeding and fitting as an engine is asked for them. Kernels include this too. */
#pragma once

#include "algorithms/track/fit/track.h"
#include "algorithms/track/rule.h"

typedef struct
{
  ScSeedTask task;
  double memory_share; /* of a device's memory */
  ScMiddleWork *work;  /* to fill in, for each middle */
  /* Gets the seeds of the next middles, in their order, though not sorted within one. */
  void (*take) (const ScSeed *seeds, uint32_t count, void *data);
  /* Any thread may ask, now and then. If so, the engine may end early. */
  bool (*is_abandoned) (void *data);
  void *data;
  bool is_too_much; /* a middle exceeded a limit of work, so the rest means nothing */
  uint32_t batches;
} ScSeedRequest;

/* Tracks with the same number of hits. Number i of track t is at [i · count + t], so that a warp's
 * loads and stores are coalesced. */
typedef struct
{
  ScFitMethod method;
  uint32_t hits, count;
  const double *input; /* the field, and then nine numbers for each hit */
  double *output;      /* SC_FIT_NUMBERS for each track */
  double ms;           /* with the input in the engine's memory, and the output left there */
} ScFitRequest;
