#include "batch/stream.h"

#include "core/number.h"
#include "core/parallel.h"
#include "core/system.h"
#include "run/gpu.h"

#include <stdatomic.h>

/* Enough to keep one GPU fed from the page cache. */
#define WORKERS_PER_GPU 16
#define MAX_GPUS 64
/* Past this, further cores help with a frame instead of taking their own. */
#define BUDGET_BYTES ((size_t) 4 << 30)
/* A worker holds a frame, the one before it, and their files' bytes and masks. */
#define BYTES_A_PIXEL 12

typedef struct
{
  const ScStream *stream;
  uint32_t threads_a_worker;
  atomic_uint next, started;
  atomic_bool ended;
} Run;

typedef struct
{
  const ScStream *stream;
  ScDataset *twin;
  ScRunnerPair *pair;
} Worker;

/* Plain "cuda" takes every GPU that can run the kernels, and fills in their @numbers. */
static uint32_t
count_gpus (const ScSide *side, uint32_t numbers[MAX_GPUS])
{
  if (side->engine != &sc_cuda_engine)
    return 0;
  return side->argument != NULL ? 1 : sc_gpus_list (sc_gpus (), numbers, MAX_GPUS);
}

uint32_t
sc_stream_workers (const ScStream *stream)
{
  const uint32_t gpus =
      stream->second == NULL ? count_gpus (&stream->side, (uint32_t[MAX_GPUS]){ 0 }) : 0;
  const size_t affordable = MAX (BUDGET_BYTES / (stream->frame_pixels * BYTES_A_PIXEL + 1), 1);
  const uint32_t threads =
      (uint32_t) MIN (MIN (sc_thread_count (stream->threads), MAX (stream->count, 1)), affordable);

  return gpus > 0 && stream->threads == SC_ALL_THREADS ? MIN (threads, gpus * WORKERS_PER_GPU)
                                                       : threads;
}

/* Locating a chunk is quick, so the workers share one reader for that. */
static void
find_in (const Worker *worker, ScStreamed *streamed)
{
  const uint32_t index = streamed->index;
  ScResult **results = streamed->results;
  GError **error = &streamed->error;
  const ScStream *stream = worker->stream;
  ScRunnerPair *pair = worker->pair;
  g_auto (ScPacked) packed = { 0 };
  const bool is_packed =
      pair->count == 1 && !stream->needs_pixels && sc_side_takes_packed (pair->sides)
      && sc_locate_prepared (streamed->dataset, index, &stream->preparation, &packed);
  g_autoptr (ScFrame) frame =
      is_packed ? NULL : sc_read_finished (worker->twin, index, &stream->preparation, error);

  if (!is_packed && frame == NULL)
    return;
  if (is_packed)
    *results = sc_runner_find_packed (*pair->runners, pair->sides, &packed, error);
  else
    sc_runner_pair_find (pair, frame, results, error);
  if (*error == NULL)
    return;
  /* A packed frame is only read as it is run. */
  if (!is_packed
      || (!g_error_matches (*error, SC_ERROR, SC_ERROR_CORRUPT)
          && !g_error_matches (*error, SC_ERROR, SC_ERROR_IO)))
    {
      streamed->failed_side = (int32_t) pair->last;
      sc_error_name_side (error, pair->last);
    }
  sc_error_name_file (error, sc_dataset_file (streamed->dataset, index));
}

static void
examine (Run *run, const Worker *worker, ScDataset *dataset, uint32_t index)
{
  ScStreamed streamed = { .dataset = dataset, .index = index, .failed_side = -1 };

  find_in (worker, &streamed);
  if (!run->stream->found (&streamed, run->stream->data))
    run->ended = true;
  g_clear_pointer (&streamed.results[SC_SIDE_A], sc_result_unref);
  g_clear_pointer (&streamed.results[SC_SIDE_B], sc_result_unref);
  g_clear_error (&streamed.error);
}

static void
work_through_dataset (Run *run, ScRunnerPair *pair)
{
  const ScStream *stream = run->stream;
  g_autoptr (ScDataset) twin = sc_dataset_twin (stream->dataset);

  for (uint32_t i = run->next++; i < stream->count && !run->ended; i = run->next++)
    {
      const uint32_t index =
          (uint32_t) (((uint64_t) stream->first + i) % sc_dataset_count (stream->dataset));

      if (stream->skips == NULL || !stream->skips (index, stream->data))
        examine (run, &(Worker){ stream, twin, pair }, stream->dataset, index);
    }
}

static void
work_on_arrivals (Run *run, ScRunnerPair *pair)
{
  while (!run->ended)
    {
      g_autoptr (ScDataset) arrived = run->stream->next (run->stream->data);

      if (arrived == NULL)
        return;
      examine (run, &(Worker){ run->stream, arrived, pair }, arrived, 0);
    }
}

static void *
work (void *data)
{
  Run *run = data;
  const ScStream *stream = run->stream;
  const uint32_t number = run->started++;
  const ScSide sides[] = { stream->side, stream->second != NULL ? *stream->second : stream->side };
  g_autoptr (ScRunnerPair) pair =
      sc_runner_pair_new (sides, stream->second != NULL ? SC_N_SIDES : 1, run->threads_a_worker);

  for (uint32_t id = 0; id < pair->count; id++)
    {
      uint32_t numbers[MAX_GPUS];
      const uint32_t gpus = count_gpus (&pair->sides[id], numbers);

      if (gpus > 1)
        pair->sides[id].argument = g_intern_string (sc_format_exact (numbers[number % gpus]).text);
    }
  (stream->next != NULL ? work_on_arrivals : work_through_dataset) (run, pair);
  return NULL;
}

void
sc_stream_run (const ScStream *stream)
{
  const uint32_t workers = sc_stream_workers (stream);
  g_autofree GThread **threads = g_new (GThread *, workers);
  Run run = { .stream = stream,
              .threads_a_worker = (sc_thread_count (stream->threads) + workers - 1) / workers };

  uint32_t started = 0;

  /* The caller is one of them. A thread that took the last of the memory could do no work. */
  for (; started + 1 < workers
         && sc_has_memory_for ((started + 2) * stream->frame_pixels * BYTES_A_PIXEL);
       started++)
    {
      threads[started] = g_thread_try_new ("stream", work, &run, NULL);
      if (threads[started] == NULL)
        break;
    }
  work (&run);
  while (started > 0)
    g_thread_join (threads[--started]);
}
