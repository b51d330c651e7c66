/* The cuda and emulated engines: the same jobs for two ScKernelModules. */
#include "core/parallel.h"
#include "core/system.h"
#include "io/hdf5/chunk.h"
#include "run/engine.h"
#include "run/gpu.h"
#include "run/measure.h"

/* With fewer rows a wave does little but prime. */
#define MIN_AUTO_ROWS 10

typedef struct
{
  const ScKernelModule *module;
  ScKernelContext *context;
  ScDeviceInfo device;
  ScFrame *frame; /* these four are on the device */
  ScMask *allowed, *masked;
  ScRingMap *rings;
  uint64_t warm; /* a bit for each set of kernels that has run on a frame of this size */
} Kernels;

static bool
fail (const Kernels *kernels, const ScKernelError *failure, GError **error)
{
  return sc_gpu_fail (kernels->device.name, failure, error);
}

static void *
open_module (const ScKernelModule *module, uint32_t device, uint32_t threads, GError **error)
{
  Kernels kernels = { .module = module, .device.name = "CUDA" };
  ScKernelError failure;

  if (module->describe (device, &kernels.device, &failure))
    kernels.context = module->open (
        device, (ScKernelHost){ sc_parallel_for, threads, sc_isa () >= SC_ISA_AVX2 }, &failure);
  if (kernels.context == NULL)
    {
      fail (&kernels, &failure, error);
      return NULL;
    }
  return g_memdup2 (&kernels, sizeof kernels);
}

static void *
open_emulated (G_GNUC_UNUSED const char *argument, uint32_t threads, GError **error)
{
  return open_module (sc_emulated_module (), 0, threads, error);
}

static bool
find_gpu (const char *argument, uint32_t *device, GError **error)
{
  const ScGpus *gpus = sc_gpus ();
  uint64_t number = (uint64_t) gpus->first;

  if (gpus->first < 0)
    return sc_fail (error, SC_ERROR_DEVICE, _ ("cuda needs a GPU, but %s"), gpus->why_none);
  if (argument != NULL
      && !g_ascii_string_to_unsigned (argument, 10, 0, gpus->count - 1, &number, NULL))
    return sc_fail (error, SC_ERROR_DEVICE, _ ("there is no GPU cuda:%s: the highest is cuda:%u"),
                    argument, gpus->count - 1);
  *device = (uint32_t) number;
  return sc_gpu_why_not (gpus, *device) == NULL
         || sc_fail (error, SC_ERROR_DEVICE, "cuda:%u: %s", *device,
                     sc_gpu_why_not (gpus, *device));
}

static void *
open_cuda (const char *argument, uint32_t threads, GError **error)
{
  uint32_t device = 0;

  return find_gpu (argument, &device, error)
             ? open_module (sc_gpus ()->module, device, threads, error)
             : NULL;
}

static void
close_kernels (void *state)
{
  Kernels *kernels = state;

  kernels->module->close (kernels->context);
  g_clear_pointer (&kernels->frame, sc_frame_unref);
  g_clear_pointer (&kernels->allowed, sc_mask_unref);
  g_clear_pointer (&kernels->rings, sc_ring_map_unref);
  g_clear_pointer (&kernels->masked, sc_mask_unref);
  g_free (kernels);
}

/* Call it before the device is given a new frame. */
static void
change_frame (Kernels *kernels, const ScFrame *frame)
{
  if (kernels->frame != NULL
      && (frame->width != kernels->frame->width || frame->height != kernels->frame->height))
    {
      kernels->warm = 0;
      g_clear_pointer (&kernels->allowed, sc_mask_unref);
    }
  g_clear_pointer (&kernels->frame, sc_frame_unref);
  kernels->frame = sc_frame_ref (frame);
}

static bool
load_frame (Kernels *kernels, const ScFrame *frame, ScKernelError *failure)
{
  if (frame == kernels->frame)
    return true;
  change_frame (kernels, frame);
  return kernels->module->load_frame (kernels->context, frame->pixels, frame->width, frame->height,
                                      failure);
}

static bool
load_allowed (Kernels *kernels, const ScMask *allowed, ScKernelError *failure)
{
  if (allowed == kernels->allowed)
    return true;
  g_clear_pointer (&kernels->allowed, sc_mask_unref);
  kernels->allowed = allowed != NULL ? sc_mask_ref (allowed) : NULL;
  return kernels->module->load_allowed (kernels->context, allowed != NULL ? allowed->words : NULL,
                                        failure);
}

static bool
load_rings (Kernels *kernels, const ScRingMap *map, ScKernelError *failure)
{
  if (map == NULL || map == kernels->rings)
    return true;
  g_clear_pointer (&kernels->rings, sc_ring_map_unref);
  kernels->rings = sc_ring_map_ref (map);
  return kernels->module->load_rings (
      kernels->context,
      &(ScKernelRings){ map->rings, map->pitch, map->height, map->first_ring, map->n_rings },
      failure);
}

static uint32_t
choose_waves (const Kernels *kernels, const ScSide *side, ScPartition partition)
{
  const double asked = sc_settings_get (&side->settings, "waves");

  if (!isnan (asked))
    return (uint32_t) asked;
  if (kernels->device.resident_warps == 0 || sc_side_faults (side) != 0)
    return SC_FIXED_WAVES;

  const uint32_t filling = kernels->device.resident_warps / sc_partition_blocks (partition);
  partition.waves = MIN (filling, partition.height / MIN_AUTO_ROWS);
  partition.waves = CLAMP (partition.waves, 1, SC_MAX_WAVES);
  return sc_partition_busy_waves (partition);
}

static ScFindParams
choose_params (const Kernels *kernels, const ScResult *result)
{
  ScFindParams params = result->task.params;

  if (params.partition.block > 0)
    params.partition.waves = choose_waves (kernels, &result->side, params.partition);
  return params;
}

/* A GPU's first job loads code and allocates, which says nothing about the finder's speed. */
static bool
warm_up (Kernels *kernels, const ScFindParams *params, ScKernelError *failure)
{
  G_STATIC_ASSERT (4 * SC_N_METHODS <= 64);
  const uint64_t kernel_set = UINT64_C (1) << (4 * params->method + 2U * params->has_first_pass
                                               + (params->faults != 0 || params->measures_peaks));
  ScKernelOutput unused;

  if ((kernels->warm & kernel_set) != 0 || kernels->device.resident_warps == 0)
    return true;
  kernels->warm |= kernel_set;
  return kernels->module->find (kernels->context, params, false, &unused, failure);
}

static bool
fetch (const Kernels *kernels, ScResult *result, bool with_threshold, ScKernelError *failure)
{
  const ScFindTask *task = &result->task;

  result->list.runs = g_new (ScRun, result->list.n_runs);
  if (!with_threshold)
    return kernels->module->fetch (kernels->context, &(ScKernelCopies){ .runs = result->list.runs },
                                   failure);

  result->strong = sc_mask_new (task->frame->width, task->frame->height);
  if (task->params.has_first_pass)
    result->first = sc_mask_new (task->frame->width, task->frame->height);
  if (task->rings != NULL)
    result->levels = g_new (ScRingLevel, task->rings->n_rings);
  return kernels->module->fetch (
      kernels->context,
      &(ScKernelCopies){ result->first != NULL ? result->first->words : NULL, result->strong->words,
                         result->list.runs, result->levels },
      failure);
}

/* Runs the job on the device's frame. With @fetches, the result also gets masks and runs. */
static bool
find (Kernels *kernels, ScResult *result, bool fetches, GError **error)
{
  const ScFindParams params = choose_params (kernels, result);
  const bool keeps_mask = result->strong != NULL;
  ScKernelOutput output;
  ScKernelError failure;

  if (!load_allowed (kernels, result->task.allowed, &failure)
      || !load_rings (kernels, result->task.rings, &failure)
      || (fetches && !warm_up (kernels, &params, &failure)))
    return fail (kernels, &failure, error);

  const double start = sc_now_ms () - result->threshold_ms;
  if (!kernels->module->find (kernels->context, &params, keeps_mask, &output, &failure))
    return fail (kernels, &failure, error);
  if (output.is_corrupt)
    return sc_chunk_fail_corrupt (error);
  result->list.n_spots = output.n_spots;

  g_autofree uint8_t *fates =
      sc_judge_components (result, (ScComponents){ output.spots, output.peaks }, &result->list);
  result->time_ms = sc_now_ms () - start;
  result->threshold_ms += output.threshold_ms;
  result->strong_pixels = output.strong_pixels;
  result->decoded_saturated = output.saturated;
  result->partition = params.partition;
  result->list.n_runs = fetches ? output.n_runs : 0;
  if (fetches && !fetch (kernels, result, !keeps_mask, &failure))
    return fail (kernels, &failure, error);

  const double fetched = sc_now_ms ();
  sc_keep_spots (result, fates);
  result->time_ms += sc_now_ms () - fetched;
  return true;
}

static bool
find_packed (Kernels *kernels, const ScPacked *packed, ScResult *result, GError **error)
{
  const bool mask_is_new = packed->masked != kernels->masked;
  ScKernelError failure;
  ScKernelStage stage;

  if (!kernels->module->stage (kernels->context, packed->packing.bytes, packed->packing.n_blocks,
                               &stage, &failure))
    return fail (kernels, &failure, error);
  if (!sc_packed_read (packed, stage.chunk, stage.starts, error))
    return false;
  change_frame (kernels, packed->frame);
  g_clear_pointer (&kernels->masked, sc_mask_unref);
  kernels->masked = packed->masked != NULL ? sc_mask_ref (packed->masked) : NULL;
  return kernels->module->load_staged (kernels->context, &packed->packing,
                                       packed->masked != NULL ? packed->masked->words : NULL,
                                       mask_is_new, &failure)
             ? find (kernels, result, false, error)
             : fail (kernels, &failure, error);
}

static bool
instrument (Kernels *kernels, const ScWork *work, GError **error)
{
  const ScResult *result = work->result;
  ScInstruments *instruments = work->instruments;
  const ScFindParams params = choose_params (kernels, result);
  const bool timed = kernels->device.resident_warps > 0;
  g_autofree ScWarpTime *times =
      timed ? g_new0 (ScWarpTime, (size_t) 2 * sc_partition_busy_waves (params.partition)
                                      * sc_partition_blocks (params.partition))
            : NULL;
  ScKernelError failure;

  if (!load_frame (kernels, result->task.frame, &failure))
    return fail (kernels, &failure, error);
  /* The first launch on a GPU would mostly time the loading of its code. */
  for (int32_t launch = 0; launch <= timed; launch++)
    if (!kernels->module->instrument (kernels->context, &params, work->x, work->y,
                                      instruments->probes, times, &failure))
      return fail (kernels, &failure, error);
  instruments->partition = params.partition;
  instruments->times = g_steal_pointer (&times);
  return true;
}

static bool
execute (void *state, const ScWork *work, GError **error)
{
  Kernels *kernels = state;
  const ScKernelModule *module = kernels->module;
  ScKernelError failure = { "" };
  bool ok = false;

  switch (work->kind)
    {
    case SC_WORK_FIND:
      if (load_frame (kernels, work->result->task.frame, &failure))
        return find (kernels, work->result, true, error);
      break;
    case SC_WORK_FIND_PACKED:
      return find_packed (kernels, work->packed, work->result, error);
    case SC_WORK_INSTRUMENT:
      return instrument (kernels, work, error);
    case SC_WORK_TIME_READ:
      ok = load_frame (kernels, work->frame, &failure)
           && module->time_read (kernels->context, work->ms, &failure);
      break;
    case SC_WORK_IMAGE:
      ok = module->operate (kernels->context, work->image, &failure);
      break;
    case SC_WORK_SEED:
      ok = module->seed (kernels->context, work->seed, &failure);
      break;
    case SC_WORK_LATTICE:
      ok = module->index (kernels->context, work->lattice, &failure);
      break;
    case SC_WORK_FIT:
      ok = module->fit (kernels->context, work->fit, &failure);
    }
  return ok || fail (kernels, &failure, error);
}

static char *
label_cuda (const char *argument)
{
  uint32_t device = 0;

  return g_strdup (find_gpu (argument, &device, NULL) ? sc_gpus ()->devices[device].info.name
                                                      : _ ("GPU"));
}

static char *
label_emulated (G_GNUC_UNUSED const char *argument)
{
  return g_strdup (_ ("GPU kernel, emulated on CPU"));
}

const ScEngine sc_cuda_engine = {
  .name = "cuda",
  .short_label = N_ ("GPU"),
  .takes_argument = true,
  .runs_kernels = true,
  .label = label_cuda,
  .open = open_cuda,
  .close = close_kernels,
  .execute = execute,
};

const ScEngine sc_emulated_engine = {
  .name = "emulated",
  .short_label = N_ ("emulated GPU kernel"),
  .runs_kernels = true,
  .is_threaded = true,
  .label = label_emulated,
  .open = open_emulated,
  .close = close_kernels,
  .execute = execute,
};
