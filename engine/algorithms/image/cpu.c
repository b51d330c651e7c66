/* The tuned engine's small steps. */
#include "algorithms/image/host.h"
#include "algorithms/image/sampling.h"
#include "core/parallel.h"
#include "core/system.h"

#include <float.h>
#include <stdatomic.h>

#define SHARE (1U << 16)
#define RING_CHUNKS_A_TASK 64

typedef struct
{
  ScImageRequest *request;
  void *parts;
  atomic_uint sink;
} Job;

void
sc_host_operations_clear (ScHostOperations *host)
{
  for (size_t slot = 0; slot < SC_N_SLOTS; slot++)
    g_clear_pointer (&host->prepared[slot], g_free);
}

/* One value from each cache line brings in all of it. */
static void
read_share (uint32_t share, void *data)
{
  Job *job = data;
  const size_t end = MIN ((size_t) (share + 1) * SHARE, sc_size_of (job->request->input.size));
  uint32_t sum = 0;

  for (size_t i = (size_t) share * SHARE; i < end; i += 64 / sizeof sum)
    sum += ((const uint32_t *) job->request->input.samples)[i];
  job->sink += sum;
}

static void
find_top_of_share (uint32_t share, void *data)
{
  const Job *job = data;
  const float *numbers = (const float *) job->request->input.samples + job->request->first;
  const uint32_t end = MIN ((share + 1) * SHARE, job->request->count);
  float top = -INFINITY;
  uint32_t index = UINT32_MAX;

  for (uint32_t i = share * SHARE; i < end; i++)
    if (G_UNLIKELY (numbers[i] > top) && numbers[i] <= FLT_MAX)
      top = numbers[index = i];
  ((uint32_t *) job->parts)[share] = index;
}

static void
find_top (ScImageRequest *request, uint32_t threads)
{
  const float *numbers = (const float *) request->input.samples + request->first;
  const uint32_t shares = (request->count + SHARE - 1) / SHARE;
  g_autofree uint32_t *tops = g_new (uint32_t, shares);

  sc_parallel_for (shares, threads, find_top_of_share, &(Job){ .request = request, .parts = tops });
  request->index = UINT32_MAX;
  for (uint32_t i = 0; i < shares; i++)
    if (tops[i] != UINT32_MAX
        && (request->index == UINT32_MAX || numbers[tops[i]] > numbers[request->index]))
      request->index = tops[i];
}

SC_VECTORISED static void
contract (double *restrict to, const double *from, const double *weights, size_t outer, size_t taps,
          size_t points, size_t inner)
{
  for (size_t row = 0; row < outer * points; row++)
    for (size_t j = 0; j < taps; j++)
      for (size_t i = 0; i < inner; i++)
        to[row * inner + i] +=
            weights[row % points * taps + j] * from[(row / points * taps + j) * inner + i];
}

static void
refine (ScImageRequest *request)
{
  const ScRefineStep *step = &request->refine;
  g_autofree double *values = NULL;
  size_t outer = sc_size_of (step->taps);
  size_t inner = 1;

  for (uint32_t axis = 0; axis < 3; inner *= step->points[axis++])
    {
      g_autofree double *from = values;

      outer /= step->taps[axis];
      values = g_new0 (double, outer * step->points[axis] * inner);
      contract (values, axis == 0 ? step->window : from, step->weights[axis], outer,
                step->taps[axis], step->points[axis], inner);
    }
  request->value = -INFINITY;
  for (uint32_t i = 0; i < inner; i++)
    if (values[i] > request->value)
      request->value = values[request->index = i];
}

static void
cut_row (uint32_t v, void *data)
{
  const ScImageRequest *request = data;

  for (uint32_t u = 0; u < request->view.width; u++)
    ((float *) request->output)[(size_t) v * request->view.width + u] =
        sc_slice_pixel (&request->view, request->input.samples, u, v);
}

static void
sum_chunks (uint32_t task, void *data)
{
  const Job *job = data;
  const ScRingStep step = job->request->ring;
  const uint32_t end = MIN ((task + 1) * RING_CHUNKS_A_TASK * SC_RING_CHUNK, step.count);

  for (uint32_t i = task * RING_CHUNKS_A_TASK * SC_RING_CHUNK; i < end; i++)
    sc_ring_add (&step, step.points[i], (double *) job->parts + i / SC_RING_CHUNK * SC_RING_SUMS);
}

static void
sum_ring (ScImageRequest *request, uint32_t threads)
{
  const uint32_t chunks = (request->ring.count + SC_RING_CHUNK - 1) / SC_RING_CHUNK;
  g_autofree double *sums = g_new0 (double, chunks *SC_RING_SUMS);

  sc_parallel_for ((chunks + RING_CHUNKS_A_TASK - 1) / RING_CHUNKS_A_TASK, threads, sum_chunks,
                   &(Job){ .request = request, .parts = sums });
  for (uint32_t i = 0; i < chunks * SC_RING_SUMS; i++)
    request->sums[i % SC_RING_SUMS] += sums[i];
}

bool
sc_operate_cpu (void *host, ScImageRequest *request, GError **error)
{
  const uint32_t threads = ((const ScHostOperations *) host)->threads;
  const double start = sc_now_ms ();

  switch (request->kind)
    {
    case SC_STEP_READ:
      sc_parallel_for ((uint32_t) ((sc_size_of (request->input.size) + SHARE - 1) / SHARE), threads,
                       read_share, &(Job){ .request = request });
      break;
    case SC_STEP_BIN:
      sc_bin_cpu (request, threads);
      break;
    case SC_STEP_TOP:
      find_top (request, threads);
      break;
    case SC_STEP_REFINE:
      refine (request);
      break;
    case SC_STEP_PREPARE:
      if (!sc_prepare_cpu (host, request, error))
        return false;
      break;
    case SC_STEP_PROJECT:
      sc_project_cpu (host, request);
      break;
    case SC_STEP_SLICE:
      sc_parallel_for (request->view.height, threads, cut_row, request);
      break;
    default:
      sum_ring (request, threads);
    }
  request->ms = sc_now_ms () - start;
  return true;
}
