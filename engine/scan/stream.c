#include "scan/stream.h"

#include "core/number.h"
#include "core/parallel.h"
#include "find/gpu.h"

#include <stdatomic.h>

/* Enough to keep one GPU fed from the page cache. */
#define WORKERS_PER_GPU 8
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

static uint32_t
count_gpus (const ScSide *side)
{
  return side->engine != &sc_cuda_engine ? 0 : side->argument != NULL ? 1 : sc_gpus ()->count;
}

uint32_t
sc_stream_workers (const ScStream *stream)
{
  const uint32_t gpus = stream->second == NULL ? count_gpus (&stream->side) : 0;
  const size_t affordable = MAX (BUDGET_BYTES / (stream->frame_pixels * BYTES_A_PIXEL + 1), 1);
  const uint32_t threads =
      (uint32_t) MIN (MIN (sc_thread_count (stream->threads), MAX (stream->count, 1)), affordable);

  return gpus > 0 && stream->threads == SC_ALL_THREADS ? MIN (threads, gpus * WORKERS_PER_GPU)
                                                       : threads;
}

/* Locating a chunk is quick, so the workers share one reader for that. */
static bool
find_in (const Worker *worker, uint32_t index, ScResult **results, GError **error)
{
  const ScStream *stream = worker->stream;
  g_auto (ScPacked) packed = { 0 };
  const bool is_packed =
      worker->n_sides == 1 && sc_side_takes_packed (worker->sides)
      && sc_locate_prepared (stream->dataset, index, &stream->preparation, &packed);
  g_autoptr (ScFrame) frame =
      is_packed ? NULL : sc_read_finished (worker->twin, index, &stream->preparation, error);

  if (!is_packed && frame == NULL)
    return false;
  for (uint32_t id = 0; id < worker->n_sides; id++)
    {
      results[id] =
          is_packed ? sc_finder_run_packed (worker->finders[id], &worker->sides[id], &packed, error)
                    : sc_finder_run (worker->finders[id], &worker->sides[id], frame, error);
      if (results[id] == NULL)
        {
          sc_error_name_file (error, sc_dataset_file (stream->dataset, index));
          return false;
        }
    }
  return true;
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
      if (count_gpus (&worker.sides[id]) > 1)
        worker.sides[id].argument =
            g_intern_string (sc_format_exact (number % sc_gpus ()->count).text);
    }
  for (uint32_t i = run->next++; i < stream->count && !run->ended; i = run->next++)
    {
      const uint32_t index =
          (uint32_t) (((uint64_t) stream->first + i) % sc_dataset_count (stream->dataset));
      g_autoptr (GError) error = NULL;
      ScResult *results[SC_N_SIDES] = { NULL, NULL };

      if (stream->skips != NULL && stream->skips (index, stream->data))
        continue;

      const bool found = find_in (&worker, index, results, &error);

      if (!stream->found (index, found ? results : NULL, error, stream->data))
        run->ended = true;
      g_clear_pointer (&results[SC_SIDE_A], sc_result_unref);
      g_clear_pointer (&results[SC_SIDE_B], sc_result_unref);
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

  for (uint32_t i = 0; i < workers; i++)
    threads[i] = g_thread_new ("stream", work, &run);
  for (uint32_t i = 0; i < workers; i++)
    g_thread_join (threads[i]);
}
