/* The C interface to the kernels. The CUDA module, loaded at run time, and the emulation, linked
 * into the engine, each provide it from the same source. */
#pragma once

#include "algorithms/image/request.h"
#include "algorithms/lattice/request.h"
#include "algorithms/spots/params.h"
#include "algorithms/track/request.h"
#include "core/packing.h"

#ifdef __cplusplus
extern "C"
{
#endif

/* Changes with any type in this interface. */
#define SC_MODULE_VERSION 11U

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

  /* As in ScRingMap. */
  typedef struct
  {
    const uint16_t *rings;
    uint32_t pitch, height, first_ring, n_rings;
  } ScKernelRings;

  /* Pinned memory for a chunk, and for where each of its blocks starts. */
  typedef struct
  {
    uint8_t *chunk;
    uint32_t *starts;
  } ScKernelStage;

  /* Where the last job's results should go. Any may be NULL. */
  typedef struct
  {
    uint64_t *first, *strong;
    ScRun *runs;
    ScRingLevel *levels;
  } ScKernelCopies;

  /* What the kernel held as it decided one pixel. */
  typedef struct
  {
    ScMoments around; /* its window's sums, as that pass defines them */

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
    const ScPeak *peaks;     /* likewise, if the job measures them */
    uint32_t n_spots, n_runs, strong_pixels;
    double threshold_ms;
    bool is_corrupt;    /* the staged chunk was, so the rest means nothing */
    uint32_t saturated; /* pixels of the staged chunk */
  } ScKernelOutput;

  /* One thread at a time uses a context. A failed call fills in the error. Masks are laid out as
   * ScMask's words. */
  typedef struct
  {
    uint32_t version;
    bool (*count_devices) (uint32_t *count, ScKernelError *error);
    bool (*describe) (uint32_t device, ScDeviceInfo *info, ScKernelError *error);
    /* Whether the device and its driver can run the kernels. */
    bool (*try_kernels) (uint32_t device, ScKernelError *error);
    ScKernelContext *(*open) (uint32_t device, ScKernelHost host, ScKernelError *error);
    void (*close) (ScKernelContext *context);

    /* The frame stays on the device until the next one. One of another size lifts the limits. */
    bool (*load_frame) (ScKernelContext *context, const int32_t *pixels, uint32_t width,
                        uint32_t height, ScKernelError *error);
    /* The other way to load a frame: fill in the stage, then load that. The pixels set in @mask,
     * which may be NULL, are masked. */
    bool (*stage) (ScKernelContext *context, uint32_t bytes, uint32_t most_blocks,
                   ScKernelStage *stage, ScKernelError *error);
    bool (*load_staged) (ScKernelContext *context, const ScPacking *packing, const uint64_t *mask,
                         bool mask_is_new, ScKernelError *error);

    /* Limits spots to the pixels of a mask, or lifts the limits for NULL. */
    bool (*load_allowed) (ScKernelContext *context, const uint64_t *allowed, ScKernelError *error);
    /* The map stays until the next one, and must fit the frame of each job that uses it. */
    bool (*load_rings) (ScKernelContext *context, const ScKernelRings *rings, ScKernelError *error);

    /* With @keeps_mask it starts from the last job's strong pixels. */
    bool (*find) (ScKernelContext *context, const ScFindParams *params, bool keeps_mask,
                  ScKernelOutput *output, ScKernelError *error);
    bool (*fetch) (ScKernelContext *context, const ScKernelCopies *to, ScKernelError *error);
    /* Runs a windowed job's passes, the classic ones in the kernel that also has the faults, and
     * fills in two @probes and, unless it is NULL, the @times of both passes' warps. */
    bool (*instrument) (ScKernelContext *context, const ScFindParams *params, uint32_t x,
                        uint32_t y, ScKernelProbe *probes, ScWarpTime *times, ScKernelError *error);
    /* Times one read of the frame. */
    bool (*time_read) (ScKernelContext *context, double *ms, ScKernelError *error);
    /* A new input stays on the device until the next. It needs no frame. */
    bool (*operate) (ScKernelContext *context, ScImageRequest *request, ScKernelError *error);
    /* These need no frame either. */
    bool (*seed) (ScKernelContext *context, ScSeedRequest *request, ScKernelError *error);
    bool (*fit) (ScKernelContext *context, ScFitRequest *request, ScKernelError *error);
    bool (*index) (ScKernelContext *context, const ScLatticeRequest *request, ScKernelError *error);
  } ScKernelModule;

  /* The CUDA module's only export. */
  const ScKernelModule *sc_cuda_module (void);

  const ScKernelModule *sc_emulated_module (void);

#ifdef __cplusplus
}
#endif
