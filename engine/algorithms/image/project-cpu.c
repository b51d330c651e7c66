#include "algorithms/image/host.h"
#include "algorithms/image/sampling.h"
#include "core/parallel.h"
#include "core/system.h"

/* A tile's rays advance together, so that they share what is in the cache. */
#define TILE 16
/* Of a row, for the filter across rows and frames. */
#define STRIP 256

typedef float Four __attribute__ ((vector_size (16), aligned (4)));

typedef struct
{
  const ScImageRequest *request;
  float *volume;
  size_t stride, length; /* of the axis being filtered */
} Job;

/* @from has SC_SPLINE_REACH more samples on either side, each @stride apart. */
SC_VECTORISED static void
filter (float *restrict to, const float *from, size_t count, size_t stride, const float *taps)
{
  for (size_t i = 0; i < count; i++)
    {
      float sum = 0;

#pragma GCC unroll 12
      for (size_t k = SC_SPLINE_REACH; k > 0; k--)
        sum += taps[k] * (*(from + i - k * stride) + from[i + k * stride]);
      to[i] = sum + taps[0] * from[i];
    }
}

static void
fill_plane (uint32_t z, void *data)
{
  const Job *job = data;
  const ScViewStep *view = &job->request->view;
  const ScSamples *input = &job->request->input;
  const size_t pad = sc_padding (view->is_cubic);
  float *plane = job->volume + (size_t) z * view->padded[1] * view->padded[0];
  g_autofree float *line = g_new0 (float, view->padded[0] + 2 * SC_SPLINE_REACH);

  memset (plane, 0, (size_t) view->padded[1] * view->padded[0] * sizeof *plane);
  for (size_t y = 0; z - pad < input->size[2] && y < input->size[1]; y++)
    {
      const float *from =
          (const float *) input->samples + ((z - pad) * input->size[1] + y) * input->size[0];
      float *row = plane + (y + pad) * view->padded[0];
      float *to = (view->is_cubic ? line + SC_SPLINE_REACH : row) + pad;

      for (size_t x = 0; x < input->size[0]; x++)
        to[x] = !isfinite (from[x]) ? 0 : view->slot == SC_SLOT_WEIGHT ? 1 : from[x];
      if (view->is_cubic)
        filter (row, line + SC_SPLINE_REACH, view->padded[0], 1, view->taps);
    }
}

/* In place, through a copy of one strip. */
static void
filter_strip (uint32_t task, void *data)
{
  const Job *job = data;
  const size_t strips = (job->stride + STRIP - 1) / STRIP;
  const size_t width = MIN (STRIP, job->stride - task % strips * STRIP);
  float *start = job->volume + task / strips * job->stride * job->length + task % strips * STRIP;
  g_autofree float *copy = g_new0 (float, (job->length + 2 * SC_SPLINE_REACH) * width);

  for (size_t i = 0; i < job->length; i++)
    memcpy (copy + (i + SC_SPLINE_REACH) * width, start + i * job->stride, width * sizeof *copy);
  for (size_t i = 0; i < job->length; i++)
    filter (start + i * job->stride, copy + (i + SC_SPLINE_REACH) * width, width, width,
            job->request->view.taps);
}

bool
sc_prepare_cpu (ScHostOperations *host, const ScImageRequest *request, GError **error)
{
  const ScViewStep *view = &request->view;
  Job job = { .request = request, .stride = view->padded[0] };

  g_free (host->prepared[view->slot]);
  job.volume = host->prepared[view->slot] =
      sc_try_alloc (sc_size_of (view->padded), sizeof (float), error);
  if (job.volume == NULL)
    return false;
  sc_parallel_for (view->padded[2], host->threads, fill_plane, &job);
  for (uint32_t axis = 1; view->is_cubic && axis < 3; job.stride *= view->padded[axis++])
    {
      job.length = view->padded[axis];
      sc_parallel_for ((uint32_t) ((job.stride + STRIP - 1) / STRIP)
                           * (axis == 1 ? view->padded[2] : 1),
                       host->threads, filter_strip, &job);
    }
  return true;
}

/* sc_spline_weights(), as polynomials. */
static inline Four
spline_weights (float t)
{
  const Four cubic = { -1 / 6.0F, 0.5F, -0.5F, 1 / 6.0F };
  const Four square = { 0.5F, -1, 0.5F, 0 };
  const Four linear = { -0.5F, 0, 0.5F, 0 };
  const Four constant = { 1 / 6.0F, 2 / 3.0F, 1 / 6.0F, 0 };

  return ((cubic * t + square) * t + linear) * t + constant;
}

static inline float
sample_cubic (const float *at, size_t row, size_t plane, const float *past)
{
  const Four down = spline_weights (past[1]);
  const Four deep = spline_weights (past[2]);
  Four sum = { 0 };

  at -= plane + row + 1;
  for (uint32_t z = 0; z < 4; z++, at += plane)
    sum +=
        deep[z]
        * ((down[0] * *(const Four *) at + down[1] * *(const Four *) (at + row))
           + (down[2] * *(const Four *) (at + 2 * row) + down[3] * *(const Four *) (at + 3 * row)));
  sum *= spline_weights (past[0]);
  return (sum[0] + sum[2]) + (sum[1] + sum[3]);
}

SC_VECTORISED static void
cast_tile (uint32_t tile, void *data)
{
  const Job *job = data;
  const ScViewStep view = job->request->view;
  const uint32_t across = (view.width + TILE - 1) / TILE;
  const uint32_t left = tile % across * TILE;
  const uint32_t top = tile / across * TILE;
  const uint32_t width = MIN (TILE, view.width - left);
  const uint32_t count = width * MIN (TILE, view.height - top);
  const size_t row = view.padded[0];
  const size_t plane = row * view.padded[1];
  ScRay rays[TILE * TILE];
  double sums[TILE * TILE] = { 0 };
  int32_t first = INT32_MAX;
  int32_t end = INT32_MIN;

  for (uint32_t i = 0; i < count; i++)
    {
      rays[i] = sc_ray_of (&view, left + i % width, top + i / width);
      first = MIN (first, rays[i].first);
      end = MAX (end, rays[i].end);
    }
  for (int32_t w = first; w < end; w++)
    for (uint32_t i = 0; i < count; i++)
      if (w >= rays[i].first && w < rays[i].end)
        {
          float past[3];
          const float *at = job->volume + sc_ray_place (&view, &rays[i], w, past);

          sums[i] += view.is_cubic ? sample_cubic (at, row, plane, past)
                                   : sc_sample_linear (at, row, plane, past);
        }
  for (uint32_t i = 0; i < count; i++)
    ((float *) job->request->output)[(size_t) (top + i / width) * view.width + left + i % width] =
        (float) sums[i];
}

void
sc_project_cpu (const ScHostOperations *host, const ScImageRequest *request)
{
  const ScViewStep *view = &request->view;

  sc_parallel_for ((view->width + TILE - 1) / TILE * ((view->height + TILE - 1) / TILE),
                   host->threads, cast_tile,
                   &(Job){ .request = request, .volume = host->prepared[view->slot] });
}
