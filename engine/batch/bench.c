#include "batch/bench.h"

#include "core/number.h"
#include "core/parallel.h"
#include "core/system.h"
#include "run/runner.h"

#define COPIES 3
#define MIN_RUNS 3
#define MAX_RUNS 41
#define BUDGET_MS 2500

typedef struct
{
  ScFrame *frame;
  ScRunner *runner; /* holds the copy in the engine's memory */
} Copy;

static bool
measure (const ScSide *side, const Copy *copies, ScTiming *timing, GError **error)
{
  double threshold[MAX_RUNS];
  double total[MAX_RUNS];
  double reads[MAX_RUNS];
  const double start = sc_now_ms ();

  /* The first round only loads the copies. */
  for (uint32_t round = 0;
       timing->runs < MIN_RUNS || (timing->runs < MAX_RUNS && sc_now_ms () - start < BUDGET_MS);
       round++)
    {
      const Copy *copy = &copies[round % COPIES];
      g_autoptr (ScResult) result = sc_runner_find (copy->runner, side, copy->frame, error);

      if (result == NULL)
        return false;
      threshold[timing->runs] = result->threshold_ms;
      total[timing->runs] = result->time_ms;
      timing->runs += round >= COPIES;
      timing->waves = result->partition.waves;
      timing->strong_pixels = result->strong_pixels;
      timing->spots = result->list.n_spots;
    }
  for (uint32_t run = 0; run < MAX_RUNS; run++)
    {
      const Copy *copy = &copies[run % COPIES];

      reads[run] = NAN;
      if (!side->engine->is_foreign
          && !sc_runner_execute (
              copy->runner, &(ScWork){ SC_WORK_TIME_READ, .frame = copy->frame, .ms = &reads[run] },
              error))
        return false;
    }
  timing->threshold_ms = sc_median (threshold, timing->runs);
  timing->total_ms = sc_median (total, timing->runs);
  timing->floor_ms = sc_median (reads, MAX_RUNS);
  return true;
}

bool
sc_bench (const ScSide *side, const ScFrame *frame, uint32_t threads, ScTiming *timing,
          GError **error)
{
  Copy copies[COPIES] = { 0 };
  bool ok = true;

  *timing = (ScTiming){ .threads = side->engine->is_threaded ? sc_thread_count (threads) : 1 };
  for (size_t i = 0; ok && i < COPIES; i++)
    {
      copies[i] = (Copy){ sc_frame_tile (frame, frame->width, frame->height, error),
                          sc_runner_new (threads) };
      ok = copies[i].frame != NULL;
    }
  ok = ok && measure (side, copies, timing, error);
  for (size_t i = 0; i < COPIES; i++)
    {
      g_clear_pointer (&copies[i].runner, sc_runner_free);
      g_clear_pointer (&copies[i].frame, sc_frame_unref);
    }
  return ok;
}
