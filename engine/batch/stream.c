#include "batch/stream.h"

#include "core/number.h"
#include "core/parallel.h"
#include "core/system.h"
#include "run/gpu.h"

#include <stdatomic.h>

/* Enough to keep one GPU fed from the page cache. */
#define WORKERS_PER_GPU 8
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
  uint32_t n_sides;
  ScSide sides[SC_N_SIDES];
  ScFinder *finders[SC_N_SIDES];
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
  g_auto (ScPacked) packed = { 0 };
  const bool is_packed =
      worker->n_sides == 1 && sc_side_takes_packed (worker->sides)
      && sc_locate_prepared (stream->dataset, index, &stream->preparation, &packed);
  g_autoptr (ScFrame) frame =
      is_packed ? NULL : sc_read_finished (worker->twin, index, &stream->preparation, error);

  if (!is_packed && frame == NULL)
    return;
  for (uint32_t id = 0; id < worker->n_sides && *error == NULL; id++)
    {
      results[id] =
          is_packed ? sc_finder_run_packed (worker->finders[id], &worker->sides[id], &packed, error)
                    : sc_finder_run (worker->finders[id], &worker->sides[id], frame, error);
      if (results[id] != NULL)
        continue;
      /* A packed frame is only read as it is run. */
      if (!is_packed
          || (!g_error_matches (*error, SC_ERROR, SC_ERROR_CORRUPT)
              && !g_error_matches (*error, SC_ERROR, SC_ERROR_IO)))
        {
          streamed->failed_side = (int32_t) id;
          sc_error_name_side (error, id);
        }
      sc_error_name_file (error, sc_dataset_file (stream->dataset, index));
    }
}

static void *
work (void *data)
{
  Run *run = data;
  const ScStream *stream = run->stream;
  const uint32_t number = run->started++;
  Worker worker = { .stream = stream,
                    .twin = sc_dataset_twin (stream->dataset),
                    .n_sides = stream->second != NULL ? SC_N_SIDES : 1 };

  for (uint32_t id = 0; id < worker.n_sides; id++)
    {
      worker.sides[id] = id == SC_SIDE_A ? stream->side : *stream->second;
      worker.finders[id] = sc_finder_new (run->threads_a_worker);
      uint32_t numbers[MAX_GPUS];
      const uint32_t gpus = count_gpus (&worker.sides[id], numbers);

      if (gpus > 1)
        worker.sides[id].argument = g_intern_string (sc_format_exact (numbers[number % gpus]).text);
    }
  for (uint32_t i = run->next++; i < stream->count && !run->ended; i = run->next++)
    {
      const uint32_t index =
          (uint32_t) (((uint64_t) stream->first + i) % sc_dataset_count (stream->dataset));
      ScStreamed streamed = { .index = index, .failed_side = -1 };

      if (stream->skips != NULL && stream->skips (index, stream->data))
        continue;
      find_in (&worker, &streamed);
      if (!stream->found (&streamed, stream->data))
        run->ended = true;
      g_clear_pointer (&streamed.results[SC_SIDE_A], sc_result_unref);
      g_clear_pointer (&streamed.results[SC_SIDE_B], sc_result_unref);
      g_clear_error (&streamed.error);
    }
  for (uint32_t id = 0; id < worker.n_sides; id++)
    sc_finder_free (worker.finders[id]);
  sc_dataset_unref (worker.twin);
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
