#include "algorithms/track/host.h"

#include "algorithms/track/fit/batch.h"
#include "core/parallel.h"
#include "core/system.h"

#define TRACKS_A_TASK 256

static void
fit_some (uint32_t number, void *data)
{
  const ScFitRequest *request = data;
  const uint32_t hits = CLAMP (request->hits, SC_MIN_HITS, SC_MAX_HITS);

  for (uint32_t track = number * TRACKS_A_TASK;
       track < MIN ((number + 1) * TRACKS_A_TASK, request->count); track++)
    sc_fit_in_batch (request, track, request->method, hits);
}

void
sc_fit_on_host (ScFitRequest *request, uint32_t threads)
{
  const double start = sc_now_ms ();

  sc_parallel_for ((request->count + TRACKS_A_TASK - 1) / TRACKS_A_TASK, threads, fit_some,
                   request);
  request->ms = sc_now_ms () - start;
}
