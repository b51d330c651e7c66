/* Seeding and fitting on the host. */
#pragma once

#include "algorithms/track/request.h"
#include "core/error.h"

/* What became of one triplet. Set its @bottom and @top, and zero the rest. */
typedef struct
{
  uint32_t bottom, top;
  bool was_tried, was_weighed, was_ranked;
  float weight;
  uint32_t rank;
} ScSeedWatch;

/* Appends one middle's seeds. Returns false if it exceeds a limit of work. @watch may be NULL. */
bool sc_seed_middle (const ScSeedTask *task, uint32_t middle, GArray *seeds, ScMiddleWork *work,
                     ScSeedWatch *watch);
void sc_seed_reference (ScSeedRequest *request);
void sc_seed_cpu (ScSeedRequest *request, uint32_t threads);
/* How many steps sc_seed_cpu() would take, going by a sample of the middles. A step is about what
 * trying one triplet costs. */
double sc_seed_estimate_steps (const ScSeedTask *task, uint32_t threads);
void sc_fit_on_host (ScFitRequest *request, uint32_t threads);
