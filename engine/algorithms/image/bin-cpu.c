/* Whole numbers are first added in 32 bits, with their bits or-ed together. That shows which few
 * blocks hold a marker or a large value, and only those are done again with care. */
#include "algorithms/image/host.h"
#include "algorithms/image/sampling.h"
#include "core/parallel.h"
#include "core/system.h"

#include <stdatomic.h>

#define ROWS_A_TASK 16
#define STRETCH 8

typedef struct
{
  const ScImageRequest *request;
  uint32_t unsafe_bits;
  atomic_bool overflowed;
} Job;

static inline __attribute__ ((always_inline)) void
gather (uint32_t *restrict totals, uint32_t *restrict bits, const uint32_t *row, size_t count,
        size_t factor, bool is_max)
{
  for (size_t x = 0; x < count; x++)
    {
      uint32_t total = totals[x];
      uint32_t seen = bits[x];

      for (size_t i = 0; i < factor; i++)
        {
          total = is_max ? MAX (total, row[x * factor + i]) : total + row[x * factor + i];
          seen |= row[x * factor + i];
        }
      totals[x] = total;
      bits[x] = seen;
    }
}

/* Constant factors let the compiler vectorise across blocks. */
SC_VECTORISED static void
gather_row (uint32_t *restrict totals, uint32_t *restrict bits, const uint32_t *row, size_t count,
            size_t factor, bool is_max)
{
  if (factor == 2)
    is_max ? gather (totals, bits, row, count, 2, true)
           : gather (totals, bits, row, count, 2, false);
  else if (factor == 3)
    is_max ? gather (totals, bits, row, count, 3, true)
           : gather (totals, bits, row, count, 3, false);
  else if (factor == 4)
    is_max ? gather (totals, bits, row, count, 4, true)
           : gather (totals, bits, row, count, 4, false);
  else
    is_max ? gather (totals, bits, row, count, factor, true)
           : gather (totals, bits, row, count, factor, false);
}

SC_VECTORISED static void
widen (double *restrict to, const uint32_t *totals, size_t count, double divisor)
{
  for (size_t x = 0; x < count; x++)
    to[x] = (int32_t) totals[x] / divisor;
}

static inline __attribute__ ((always_inline)) uint32_t
sum_squares (uint32_t *restrict totals, uint32_t *restrict bits, const uint32_t *rows, size_t pitch,
             size_t count, size_t side)
{
  uint32_t all = 0;

  for (size_t x = 0; x < count; x++)
    {
      uint32_t total = 0;
      uint32_t seen = 0;

#pragma GCC unroll 16
      for (size_t i = 0; i < side * side; i++)
        {
          total += rows[i / side * pitch + x * side + i % side];
          seen |= rows[i / side * pitch + x * side + i % side];
        }
      totals[x] = (int32_t) seen < 0 ? (uint32_t) SC_MASKED : total;
      bits[x] = (int32_t) seen < 0 ? 0 : seen;
      all |= bits[x];
    }
  return all;
}

/* What comes before finding, in one pass: the sum of a small square, which any invalid pixel
 * spoils. Returns all the bits. */
SC_VECTORISED static uint32_t
sum_whole_squares (uint32_t *restrict totals, uint32_t *restrict bits, const uint32_t *rows,
                   size_t pitch, size_t count, size_t side)
{
  return side == 2   ? sum_squares (totals, bits, rows, pitch, count, 2)
         : side == 3 ? sum_squares (totals, bits, rows, pitch, count, 3)
                     : sum_squares (totals, bits, rows, pitch, count, 4);
}

/* The input's rows and frames of one row of the output. */
typedef struct
{
  size_t top, bottom, front, back, first_output;
} Rows;

static void
bin_with_care (Job *job, const Rows *rows, size_t x)
{
  const ScImageRequest *request = job->request;
  const ScSamples *input = &request->input;
  const ScBinStep *step = &request->bin;
  const size_t right = MIN ((x + 1) * step->factors[0], input->size[0]);
  ScBlock block = { 0 };

  for (size_t z = rows->front; z < rows->back; z++)
    for (size_t y = rows->top; y < rows->bottom; y++)
      for (size_t start = (z * input->size[1] + y) * input->size[0],
                  i = start + x * step->factors[0];
           i < start + right; i++)
        if (input->is_float)
          sc_block_add_real (&block, step->op, ((const float *) input->samples)[i]);
        else
          sc_block_add_whole (&block, step->op, ((const int32_t *) input->samples)[i]);
  if (!sc_block_store (block, step, request->output, rows->first_output + x))
    job->overflowed = true;
  if (request->counts != NULL)
    request->counts[rows->first_output + x] = block.count;
}

/* Returns how many blocks from the left are done, apart from those with unsafe @bits. */
static size_t
bin_quickly (const Job *job, const Rows *rows, uint32_t *spare, uint32_t *bits, uint32_t *all_bits)
{
  const ScImageRequest *request = job->request;
  const ScSamples *input = &request->input;
  const ScBinStep *step = &request->bin;
  const size_t count = input->size[0] / step->factors[0];
  const uint32_t samples =
      (uint32_t) ((rows->back - rows->front) * (rows->bottom - rows->top)) * step->factors[0];
  uint32_t *totals = step->is_narrow ? (uint32_t *) request->output + rows->first_output : spare;

  if (input->is_float || samples < step->min_valid)
    return 0;
  if (step->is_narrow && step->op == SC_BIN_SUM && request->counts == NULL
      && samples == step->min_valid && step->factors[0] >= 2 && step->factors[0] <= 4
      && rows->bottom - rows->top == step->factors[0] && rows->back - rows->front == 1)
    {
      *all_bits =
          sum_whole_squares (totals, bits,
                             (const uint32_t *) input->samples
                                 + (rows->front * input->size[1] + rows->top) * input->size[0],
                             input->size[0], count, step->factors[0]);
      return count;
    }
  memset (totals, 0, count * sizeof *totals);
  memset (bits, 0, count * sizeof *bits);
  for (size_t z = rows->front; z < rows->back; z++)
    for (size_t y = rows->top; y < rows->bottom; y++)
      gather_row (totals, bits,
                  (const uint32_t *) input->samples + (z * input->size[1] + y) * input->size[0],
                  count, step->factors[0], step->op == SC_BIN_MAX);
  if (!step->is_narrow)
    widen ((double *) request->output + rows->first_output, totals, count,
           step->op == SC_BIN_MEAN ? samples : 1);
  for (size_t x = 0; request->counts != NULL && x < count; x++)
    request->counts[rows->first_output + x] = samples;
  return count;
}

static void
bin_rows (uint32_t task, void *data)
{
  Job *job = data;
  const ScBinStep *step = &job->request->bin;
  const uint32_t *size = job->request->input.size;
  g_autofree uint32_t *spare = g_new (uint32_t, step->size[0]);
  g_autofree uint32_t *bits = g_new0 (uint32_t, step->size[0] + STRETCH);

  for (size_t row = (size_t) task * ROWS_A_TASK;
       row < MIN ((size_t) (task + 1) * ROWS_A_TASK, (size_t) step->size[1] * step->size[2]); row++)
    {
      const size_t top = row % step->size[1] * step->factors[1];
      const size_t front = row / step->size[1] * step->factors[2];
      const Rows rows = { top, MIN (top + step->factors[1], size[1]), front,
                          MIN (front + step->factors[2], size[2]), row * step->size[0] };
      uint32_t all_bits = UINT32_MAX;
      const size_t done = bin_quickly (job, &rows, spare, bits, &all_bits);

      for (size_t left = 0; (all_bits & job->unsafe_bits) != 0 && left < done; left += STRETCH)
        {
          uint32_t seen = 0;

          for (size_t i = 0; i < STRETCH; i++)
            seen |= bits[left + i];
          for (size_t x = left; (seen & job->unsafe_bits) != 0 && x < MIN (left + STRETCH, done);
               x++)
            if (bits[x] & job->unsafe_bits)
              bin_with_care (job, &rows, x);
        }
      for (size_t x = done; x < step->size[0]; x++)
        bin_with_care (job, &rows, x);
    }
}

void
sc_bin_cpu (ScImageRequest *request, uint32_t threads)
{
  const uint32_t block_bits = g_bit_storage (sc_size_of (request->bin.factors));
  Job job = { .request = request,
              .unsafe_bits = block_bits < 31 ? UINT32_MAX << (31 - block_bits) : UINT32_MAX };

  sc_parallel_for ((request->bin.size[1] * request->bin.size[2] + ROWS_A_TASK - 1) / ROWS_A_TASK,
                   threads, bin_rows, &job);
  request->overflowed = job.overflowed;
}
