/* An engine is a place where work runs: the CPU, a GPU, someone's plugin. Only an ScRunner opens
 * one and gives it work. */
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

/* Every engine finds. The kinds after that are for those that are built in, and the last two only
 * for those that run kernels; but a plugin may be instrumented too. */
typedef enum
{
  SC_WORK_FIND, /* does the @result's task, and fills in its threshold, list, partition and times */
  SC_WORK_TIME_READ, /* the @ms of one read of the @frame in the engine's memory */
  SC_WORK_IMAGE,
  SC_WORK_SEED,
  SC_WORK_FIT,
  SC_WORK_LATTICE,
  SC_WORK_FIND_PACKED, /* from the @packed frame; the @result gets no mask and no runs */
  SC_WORK_INSTRUMENT,  /* the @result's @instruments, watching pixel (@x, @y) */
} ScWorkKind;

typedef struct
{
  ScWorkKind kind;
  ScResult *result; /* a built-in engine may find its threshold filled in, from the last run */
  const ScPacked *packed;
  const ScFrame *frame;
  double *ms;
  uint32_t x, y;
  ScInstruments *instruments;
  ScImageRequest *image;
  ScSeedRequest *seed;
  ScFitRequest *fit;
  const ScLatticeRequest *lattice;
} ScWork;

struct ScEngine
{
  const char *name;
  const char *short_label; /* untranslated, for the middle of a sentence */
  bool takes_argument;
  bool runs_kernels; /* and so has waves and faults */
  bool is_threaded;
  bool is_foreign;  /* it is someone else's work, and any argument is a path */
  bool is_recorded; /* it has answers for some frames only, and finds nothing itself */
  bool runs_user_code;
  char *(*label) (const char *argument);
  /* For a foreign engine whose argument is more than a path: its file, interned, or NULL. */
  const char *(*file) (const char *argument);

  void *(*open) (const char *argument, uint32_t threads, GError **error);
  void (*close) (void *state);
  bool (*execute) (void *state, const ScWork *work, GError **error);
};

extern const ScEngine sc_reference_engine, sc_cpu_engine, sc_cuda_engine, sc_emulated_engine,
    sc_plugin_engine, sc_python_engine, sc_file_engine, sc_receiver_engine;

/* The interpreter of the python engine, unless $SPOTCHECK_PYTHON names one. */
void sc_set_python (const char *program);

/* NULL-terminated. */
extern const ScEngine *const sc_engines[];

const ScEngine *sc_engine_lookup (const char *name, GError **error);

/* "cpu" for side A; for B, "cuda" if there is a GPU, else "emulated". May start the GPU's driver.
 */
const char *sc_default_engine (ScSideId side);

/* The partition that a foreign engine reports; where that is 0, what the side's settings state. */
ScPartition sc_stated_partition (const ScResult *result, ScPartition reported);
