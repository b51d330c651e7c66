/* The C interface to the kernels. The CUDA module, loaded at run time, and the emulation, linked
 * into the engine, each provide it from the same source. */
#pragma once

#include "core/runs.h"
#include "find/classic/rule.h"
#include "find/waves.h"

#ifdef __cplusplus
extern "C"
{
#endif

/* Changes with any type in this interface. */
#define SC_MODULE_VERSION 2U

  typedef struct ScKernelContext ScKernelContext;

  typedef struct
  {
    char text[256];
  } ScKernelError;

  typedef struct
  {
    char name[256];
    uint32_t resident_warps; /* threshold warps that run at once; 0 when emulated */
  } ScDeviceInfo;

  /* What the emulation may use. */
  typedef struct
  {
    void (*parallel_for) (uint32_t count, uint32_t threads, void (*task) (uint32_t, void *),
                          void *data);
    uint32_t threads;
    bool has_avx2;
  } ScKernelHost;

  typedef struct
  {
    ScPartition partition;
    uint32_t faults; /* of ScFault */
    ScSpotRule spot_rule;
    ScClassicParams classic;
    uint32_t fault_block; /* the columns that short-halo takes a block to have */
  } ScKernelJob;

  /* What the kernel held as it decided one pixel. */
  typedef struct
  {
    ScMoments around; /* without the pixel */
    int32_t value;
    uint32_t reached; /* 0 if the pass never ran */
  } ScKernelProbe;

  typedef struct
  {
    uint64_t start_ns, end_ns;
    uint64_t multiprocessor;
  } ScWarpTime;

  typedef struct
  {
    const ScSpotSums *spots; /* on the host, until the context's next call */
    uint32_t n_spots, n_runs;
    double threshold_ms;
  } ScKernelOutput;

  /* One thread at a time uses a context. A failed call fills in the error. Masks are laid out as
   * ScMask's words. */
  typedef struct
  {
    uint32_t version;
    bool (*count_devices) (uint32_t *count, ScKernelError *error);
    bool (*describe) (uint32_t device, ScDeviceInfo *info, ScKernelError *error);
    ScKernelContext *(*open) (uint32_t device, ScKernelHost host, ScKernelError *error);
    void (*close) (ScKernelContext *context);

    /* The frame stays on the device until the next one. Loading it lifts the limits. */
    bool (*load_frame) (ScKernelContext *context, const int32_t *pixels, uint32_t width,
                        uint32_t height, ScKernelError *error);
    /* Limits spots to the pixels of a mask, or lifts the limits for NULL. */
    bool (*load_allowed) (ScKernelContext *context, const uint64_t *allowed, ScKernelError *error);
    bool (*find) (ScKernelContext *context, const ScKernelJob *job, ScKernelOutput *output,
                  ScKernelError *error);
    /* Copies out the last job's masks and runs. */
    bool (*fetch) (ScKernelContext *context, uint64_t *first, uint64_t *strong, ScRun *runs,
                   ScKernelError *error);
    /* Runs the job's passes in the kernel that also has the faults, and fills in two @probes and,
     * unless it is NULL, the @times of both passes' warps. */
    bool (*instrument) (ScKernelContext *context, const ScKernelJob *job, uint32_t x, uint32_t y,
                        ScKernelProbe *probes, ScWarpTime *times, ScKernelError *error);
    /* Times one read of the frame. */
    bool (*time_read) (ScKernelContext *context, double *ms, ScKernelError *error);
  } ScKernelModule;

  /* The CUDA module's only export. */
  const ScKernelModule *sc_cuda_module (void);

  const ScKernelModule *sc_emulated_module (void);

#ifdef __cplusplus
}
#endif
