/* An engine runs algorithms. Use one through an ScFinder. */
#pragma once

#include "cuda/module.h"
#include "io/packed.h"
#include "run/result.h"

typedef struct
{
  ScPartition partition;
  ScKernelProbe probes[2]; /* for each pass */
  /* For each pass, wave that owns rows, and block, in that order; for g_free(). NULL when emulated.
   */
  ScWarpTime *times;
} ScInstruments;

struct ScEngine
{
  const char *name;
  const char *short_label; /* untranslated, for the middle of a sentence */
  bool takes_argument;
  bool runs_kernels; /* and so has waves and faults */
  bool is_threaded;
  bool is_foreign; /* its argument is the path of someone else's work */
  char *(*label) (const char *argument);

  void *(*open) (const char *argument, uint32_t threads, GError **error);
  void (*close) (void *state);
  /* Does the result's task, and fills in its threshold, list, partition and times. A built-in
   * engine may find the threshold filled in already, from its last run. */
  bool (*run) (void *state, ScResult *result, GError **error);
  /* Only where it runs kernels: the same from a compressed frame, but the result gets no mask and
   * no runs. */
  bool (*run_packed) (void *state, const ScPacked *packed, ScResult *result, GError **error);

  /* Only where it is built in: one step of an image operation. Use an ScOperator. */
  bool (*operate) (void *state, ScImageRequest *request, GError **error);
  /* Likewise, for tracker events. */
  bool (*seed) (void *state, ScSeedRequest *request, GError **error);
  bool (*fit) (void *state, ScFitRequest *request, GError **error);
  /* Times one read of the frame in the engine's memory. */
  bool (*time_read) (void *state, const ScFrame *frame, double *ms, GError **error);
  /* Only where it runs kernels. */
  bool (*instrument) (void *state, const ScResult *result, uint32_t x, uint32_t y,
                      ScInstruments *instruments, GError **error);
};

extern const ScEngine sc_reference_engine, sc_cpu_engine, sc_cuda_engine, sc_emulated_engine,
    sc_plugin_engine, sc_file_engine;

/* NULL-terminated. */
extern const ScEngine *const sc_engines[];

const ScEngine *sc_engine_lookup (const char *name, GError **error);

/* "cpu" for side A; for B, "cuda" if there is a GPU, else "emulated". May start the GPU's driver.
 */
const char *sc_default_engine (ScSideId side);

/* The partition that a foreign engine reports; where that is 0, what the side's settings state. */
ScPartition sc_stated_partition (const ScResult *result, uint32_t waves, uint32_t block);
