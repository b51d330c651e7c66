/* The reference and cpu engines. */
#include "algorithms/image/host.h"
#include "algorithms/lattice/host.h"
#include "algorithms/track/host.h"
#include "core/parallel.h"
#include "core/system.h"
#include "run/engine.h"
#include "run/measure.h"

#include <stdatomic.h>

#define READ_SHARE ((size_t) 1 << 18)

typedef ScHostOperations Host;

typedef struct
{
  const ScFrame *frame;
  atomic_uint sum;
} Read;

static void *
open_cpu (G_GNUC_UNUSED const char *argument, uint32_t threads, G_GNUC_UNUSED GError **error)
{
  return g_memdup2 (&(Host){ .threads = threads }, sizeof (Host));
}

static void *
open_reference (const char *argument, G_GNUC_UNUSED uint32_t threads, GError **error)
{
  return open_cpu (argument, 1, error);
}

static void
find (const Host *host, ScResult *result, bool tuned)
{
  const ScMethodInfo *method = &sc_methods[result->task.params.method];
  const double start = sc_now_ms ();

  if (result->strong == NULL)
    {
      ScThreshold found = { 0 };

      if (tuned)
        method->cpu (&result->task, &found, host->threads);
      else
        method->reference (&result->task, &found);
      result->strong = found.strong;
      result->first = found.first;
      result->levels = found.levels;
      result->threshold_ms = sc_now_ms () - start;
    }
  sc_make_spots (result, tuned ? sc_label : sc_label_reference);
}

/* One value from each cache line brings in all of the frame, with no arithmetic in the way. */
static void
read_share (uint32_t index, void *data)
{
  Read *read = data;
  const size_t end = MIN ((index + 1) * READ_SHARE, sc_frame_size (read->frame));
  uint32_t sum = 0;

  for (size_t i = index * READ_SHARE; i < end; i += 64 / sizeof (int32_t))
    sum += (uint32_t) read->frame->pixels[i];
  read->sum += sum;
}

static double
time_read (const Host *host, const ScFrame *frame)
{
  Read read = { .frame = frame };
  const double start = sc_now_ms ();

  sc_parallel_for ((uint32_t) ((sc_frame_size (frame) + READ_SHARE - 1) / READ_SHARE),
                   host->threads, read_share, &read);
  return sc_now_ms () - start;
}

static bool
execute (Host *host, const ScWork *work, bool tuned, GError **error)
{
  if (work->kind == SC_WORK_IMAGE)
    return (tuned ? sc_operate_cpu : sc_operate_reference) (host, work->image, error);
  if (work->kind == SC_WORK_FIND)
    find (host, work->result, tuned);
  else if (work->kind == SC_WORK_TIME_READ)
    *work->ms = time_read (host, work->frame);
  else if (work->kind == SC_WORK_FIT)
    sc_fit_on_host (work->fit, host->threads);
  else if (work->kind == SC_WORK_LATTICE && tuned)
    sc_lattice_cpu (work->lattice, host->threads);
  else if (work->kind == SC_WORK_LATTICE)
    sc_lattice_reference (work->lattice);
  else if (tuned)
    sc_seed_cpu (work->seed, host->threads);
  else
    sc_seed_reference (work->seed);
  return true;
}

static bool
execute_reference (void *state, const ScWork *work, GError **error)
{
  return execute (state, work, false, error);
}

static bool
execute_cpu (void *state, const ScWork *work, GError **error)
{
  return execute (state, work, true, error);
}

static void
close_host (void *state)
{
  sc_host_operations_clear (state);
  g_free (state);
}

static char *
label_reference (G_GNUC_UNUSED const char *argument)
{
  return g_strdup (_ ("Reference"));
}

static char *
label_cpu (G_GNUC_UNUSED const char *argument)
{
  return g_strdup (_ ("CPU"));
}

const ScEngine sc_reference_engine = {
  .name = "reference",
  .short_label = N_ ("reference"),
  .label = label_reference,
  .open = open_reference,
  .close = close_host,
  .execute = execute_reference,
};

const ScEngine sc_cpu_engine = {
  .name = "cpu",
  .short_label = N_ ("CPU"),
  .is_threaded = true,
  .label = label_cpu,
  .open = open_cpu,
  .close = close_host,
  .execute = execute_cpu,
};
