/* Most pixels have so many near neighbours that their response is 0. A vectorised count finds
 * those, and only the rest are weighed. */
#include "algorithms/spots/susan/susan.h"
#include "core/parallel.h"
#include "core/system.h"

#define BAND_ROWS 64

typedef struct
{
  const ScFrame *frame;
  const ScSusanParams *params;
  ScSusanTable table;
  uint32_t near;   /* a difference… */
  uint32_t enough; /* …of which this many reach the limit */
  ScMask *strong;
} Job;

SC_VECTORISED static void
count_near (uint32_t *restrict counts, const int32_t *own, const int32_t *other, uint32_t length,
            uint32_t near)
{
  for (uint32_t x = 0; x < length; x++)
    counts[x] += (uint32_t) MAX (own[x], other[x]) - (uint32_t) MIN (own[x], other[x]) <= near;
}

/* Returns whether any is above 0. */
static bool
respond (const Job *job, uint32_t y, uint32_t *responses)
{
  const ScSusanParams *params = job->params;
  const int64_t pitch = job->frame->width;
  const uint32_t length = job->frame->width - 2 * params->edge;
  const int32_t *row = sc_frame_row (job->frame, y) + params->edge;
  bool has_any = false;

  memset (responses, 0, job->frame->width * sizeof *responses);
  responses += params->edge;
  for (int32_t dy = 1 - params->radius, taken = 0; dy < params->radius && taken < 1.4 * job->enough;
       dy++)
    for (int32_t dx = -params->reach[ABS (dy)]; dx <= params->reach[ABS (dy)]; dx++, taken++)
      count_near (responses, row, row + dy * pitch + dx, length, job->near);
  for (uint32_t x = 0; x < length; x++)
    {
      responses[x] =
          responses[x] >= job->enough ? 0 : sc_susan_response (params, job->table, row + x, pitch);
      has_any |= responses[x] > 0;
    }
  return has_any;
}

static void
find_in_band (uint32_t band, void *data)
{
  const Job *job = data;
  const ScFrame *frame = job->frame;
  const uint32_t rim = job->params->edge + 1;
  const uint32_t top = rim + band * BAND_ROWS;
  const uint32_t bottom = MIN (top + BAND_ROWS, frame->height - rim);
  g_autofree uint32_t *rows = g_new (uint32_t, 3 * frame->width);
  bool has_any[3] = { false, false, false };

  for (uint32_t y = top - 1; top < bottom && y <= bottom; y++)
    {
      const uint32_t *middle = rows + (y + 2) % 3 * frame->width;

      has_any[y % 3] = respond (job, y, rows + y % 3 * frame->width);
      for (uint32_t x = rim; y > top && has_any[(y + 2) % 3] && x + rim < frame->width; x++)
        if (middle[x] > 0
            && sc_susan_is_corner (job->params,
                                   (const uint32_t *[]){ rows + (y + 1) % 3 * frame->width + x,
                                                         middle + x,
                                                         rows + y % 3 * frame->width + x },
                                   sc_frame_row (frame, y - 1) + x, frame->width))
          sc_mask_set (job->strong, x, y - 1);
    }
}

void
sc_susan_cpu (const ScFindTask *task, ScThreshold *threshold, uint32_t threads)
{
  const ScSusanParams *params = &task->params.susan;
  Job job = { .frame = task->frame, .params = params, .near = (uint32_t) (0.6 * params->t) };
  G_GNUC_UNUSED g_autoptr (GBytes) weights = sc_susan_weights (params->t, &job.table);

  job.enough = (params->limit - 1) / job.table.weights[job.near] + 1;
  job.strong = threshold->strong = sc_mask_new (task->frame->width, task->frame->height);
  sc_parallel_for ((task->frame->height + BAND_ROWS - 1) / BAND_ROWS, threads, find_in_band, &job);
}
