#include "batch/bench.h"
#include "core/number.h"
#include "core/parallel.h"
#include "core/system.h"
#include "run/engine.h"
#include "run/image/bin.h"
#include "run/image/peak.h"
#include "run/image/project.h"
#include "run/image/specimens.h"

#define COPIES 3
#define MAX_RUNS 41
#define BUDGET_MS 2500
#define VOLUME_SIDE 256
#define RING_POINTS 4096

typedef enum
{
  BIN,
  PEAK,
  PROJECT,
  RING_FIT,
} Kind;

const char *const sc_benched_operations[] = { "bin", "peak", "project", "ring-fit", NULL };
static const char *const works[] = { N_ ("the frame, 2 × 2, sum"), N_ ("the frame, fine"),
                                     N_ ("a prepared 256³ volume, cubic, oblique"),
                                     N_ ("4,096 points") };

typedef struct
{
  ScRunner *runner;
  ScVolume *input;
} Copy;

static bool
run (Kind kind, const Copy *copy, GError **error)
{
  if (kind == PEAK)
    return sc_find_peak (copy->runner, copy->input, (ScPeakSearch){ .mode = SC_PEAK_FINE },
                         &(ScSummit){ 0 }, error);
  if (kind == RING_FIT)
    {
      g_autofree ScRingPoint *points = sc_specimen_arc (RING_POINTS, 1, 0);

      return sc_fit_ring (copy->runner, points, RING_POINTS, &(ScCircle){ 0 }, error);
    }

  g_autoptr (ScVolume) output =
      kind == BIN ? sc_bin (copy->runner, copy->input,
                            &(ScBinning){ { 2, 2, 1 }, SC_BIN_SUM, true, 4 }, NULL, error)
                  : sc_project (copy->runner, copy->input,
                                &(ScProjection){ .angles = { 30, 50, -70 },
                                                 .width = VOLUME_SIDE,
                                                 .height = VOLUME_SIDE },
                                SC_PROJECT_SUM, error);

  return output != NULL;
}

static bool
measure (Kind kind, const Copy *copies, uint32_t n_copies, ScWorkTiming *timing, GError **error)
{
  double times[MAX_RUNS];
  uint32_t runs = 0;
  const double start = sc_now_ms ();

  /* The first round loads and prepares the copies. */
  for (uint32_t round = 0; runs == 0 || (runs < MAX_RUNS && sc_now_ms () - start < BUDGET_MS);
       round++)
    {
      if (!run (kind, &copies[round % n_copies], error))
        return false;
      times[runs] = sc_runner_take_ms (copies[round % n_copies].runner);
      runs += round >= n_copies;
    }
  timing->ms = sc_median (times, runs);
  for (uint32_t round = 0; kind != RING_FIT && round < MAX_RUNS; round++)
    {
      const Copy *copy = &copies[round % n_copies];

      if (!sc_runner_step (copy->runner, copy->input, &(ScImageRequest){ .kind = SC_STEP_READ },
                           error))
        return false;
      times[round] = sc_runner_take_ms (copy->runner);
    }
  timing->floor_ms = kind != RING_FIT ? sc_median (times, MAX_RUNS) : NAN;
  return true;
}

static ScVolume *
make_input (Kind kind, const ScFrame *frame, GError **error)
{
  if (kind >= PROJECT)
    return sc_specimen_blobs (kind == PROJECT
                                  ? (uint32_t[]){ VOLUME_SIDE, VOLUME_SIDE, VOLUME_SIDE }
                                  : (uint32_t[]){ 1, 1, 1 },
                              0, error);

  g_autoptr (ScFrame) own = sc_frame_copy (frame, error);
  g_autoptr (ScVolume) volume = own != NULL ? sc_volume_from_frame (own, false, error) : NULL;

  return volume != NULL && kind == PEAK ? sc_volume_to_floats (volume, NAN, error)
                                        : g_steal_pointer (&volume);
}

bool
sc_bench_operation (const ScSide *side, uint32_t index, const ScFrame *frame, uint32_t threads,
                    ScWorkTiming *timing, GError **error)
{
  const Kind kind = (Kind) index;
  const uint32_t n_copies = kind >= PROJECT ? 1 : COPIES;
  Copy copies[COPIES] = { 0 };
  bool ok = true;

  *timing = (ScWorkTiming){ *side,
                            sc_benched_operations[kind],
                            _ (works[kind]),
                            NAN,
                            NAN,
                            NAN,
                            side->engine->is_threaded ? sc_thread_count (threads) : 1 };
  for (size_t i = 0; ok && i < n_copies; i++)
    {
      copies[i].runner = sc_runner_new (threads);
      copies[i].input = sc_check_image_engine (side->engine, error)
                                && sc_runner_use (copies[i].runner, side, error)
                            ? make_input (kind, frame, error)
                            : NULL;
      ok = copies[i].input != NULL;
    }
  ok = ok && measure (kind, copies, n_copies, timing, error);
  for (size_t i = 0; i < COPIES; i++)
    {
      g_clear_pointer (&copies[i].runner, sc_runner_free);
      g_clear_pointer (&copies[i].input, sc_volume_unref);
    }
  return ok;
}
