#include "pipeline/stream.h"

#include "core/number.h"
#include "core/parallel.h"
#include "find/gpu.h"

#include <stdatomic.h>

/* Enough to keep one GPU fed from the page cache. */
#define WORKERS_PER_GPU 8

typedef struct
{
  const ScStream *stream;
  atomic_uint next, started;
  atomic_bool ended;
  GMutex lock; /* for the callback */
} Run;

static uint32_t
count_gpus (const ScSide *side)
{
  return side->engine != &sc_cuda_engine ? 0 : side->argument != NULL ? 1 : sc_gpus ()->count;
}

uint32_t
sc_stream_workers (const ScStream *stream)
{
  const uint32_t gpus = count_gpus (&stream->side);
  const uint32_t threads = MIN (sc_thread_count (stream->threads), MAX (stream->count, 1));

  return gpus > 0 && stream->threads == SC_ALL_THREADS ? MIN (threads, gpus * WORKERS_PER_GPU)
                                                       : threads;
}

static ScResult *
find_in (ScDataset *dataset, uint32_t index, ScFinder *finder, const ScSide *side, GError **error)
{
  g_auto (ScPacked) packed = { 0 };
  const bool is_packed = sc_side_takes_packed (side) && sc_dataset_locate (dataset, index, &packed);
  g_autoptr (ScFrame) frame = is_packed ? NULL : sc_dataset_read (dataset, index, error);

  if (!is_packed && frame == NULL)
    return NULL;

  ScResult *result = is_packed ? sc_finder_run_packed (finder, side, &packed, error)
                               : sc_finder_run (finder, side, frame, error);
  if (result == NULL)
    sc_error_name_file (error, sc_dataset_file (dataset, index));
  return result;
}

static void *
work (void *data)
{
  Run *run = data;
  const ScStream *stream = run->stream;
  const uint32_t gpus = count_gpus (&stream->side);
  g_autoptr (ScFinder) finder = sc_finder_new (1);
  ScSide side = stream->side;

  if (gpus > 1)
    side.argument = g_intern_string (sc_format_exact (run->started++ % gpus).text);
  for (uint32_t i = run->next++; i < stream->count && !run->ended; i = run->next++)
    {
      const uint32_t index =
          (uint32_t) (((uint64_t) stream->first + i) % sc_dataset_count (stream->dataset));
      g_autoptr (GError) error = NULL;
      g_autoptr (ScResult) result = find_in (stream->dataset, index, finder, &side, &error);

      g_mutex_lock (&run->lock);
      if (!run->ended && !stream->found (index, result, error, stream->data))
        run->ended = true;
      g_mutex_unlock (&run->lock);
    }
  return NULL;
}

void
sc_stream_run (const ScStream *stream)
{
  const uint32_t workers = sc_stream_workers (stream);
  g_autofree GThread **threads = g_new (GThread *, workers);
  Run run = { .stream = stream };

  g_mutex_init (&run.lock);
  for (uint32_t i = 0; i < workers; i++)
    threads[i] = g_thread_new ("stream", work, &run);
  for (uint32_t i = 0; i < workers; i++)
    g_thread_join (threads[i]);
  g_mutex_clear (&run.lock);
}
