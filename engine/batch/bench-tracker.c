#include "batch/bench.h"
#include "core/number.h"
#include "core/parallel.h"
#include "core/system.h"
#include "run/track/fitting.h"

#define MAX_RUNS 41
#define BUDGET_MS 2500
#define BATCH 4096

static const char *const fit_works[] = { N_ ("4,096 tracks of 3 hits"),
                                         N_ ("4,096 tracks of 4 hits"),
                                         N_ ("4,096 tracks of 5 hits") };

/* Circles through the origin, with hits 4 cm apart. */
static GArray *
make_tracks (uint32_t hits)
{
  GArray *tracks = g_array_new (FALSE, FALSE, sizeof (ScTrack));

  for (uint32_t i = 0; i < BATCH; i++)
    {
      const double radius = i % 2 ? 60.0 + i % 700 : -60.0 - i % 700;
      ScTrack track = { .field = 0.0113921, .n_hits = hits };

      for (uint32_t h = 0; h < hits; h++)
        {
          const double r = 3 + 4.0 * h;
          const double turn = asin (r / (2 * radius));

          track.hits[h] = (ScHit){ r * cos (i + turn),
                                   r * sin (i + turn) + 0.002 * (h % 2),
                                   2 * radius * turn * (i % 41 - 20.5) / 10,
                                   .xx = 4e-6,
                                   .yy = 4e-6,
                                   .zz = 9e-6 };
        }
      g_array_append_val (tracks, track);
    }
  return tracks;
}

static bool
time_fits (ScRunner *runner, ScWorkTiming timing, GArray *timings, GError **error)
{
  for (uint32_t i = 0; i < 2 * G_N_ELEMENTS (fit_works); i++)
    {
      const ScFitMethod method = (ScFitMethod) (i / G_N_ELEMENTS (fit_works));
      g_autoptr (GArray) tracks =
          make_tracks (SC_MIN_HITS + i % (uint32_t) G_N_ELEMENTS (fit_works));
      double times[MAX_RUNS];

      for (uint32_t run = 0; run < MAX_RUNS; run++)
        {
          g_auto (ScFits) fits = { 0 };

          if (!sc_fit_tracks (runner, &timing.side, tracks, method, &fits, error))
            return false;
          times[run] = fits.ms;
        }
      timing.name = sc_fit_method_names[method];
      timing.work = _ (fit_works[i % G_N_ELEMENTS (fit_works)]);
      timing.ms = sc_median (times, MAX_RUNS);
      g_array_append_val (timings, timing);
    }
  return true;
}

bool
sc_bench_tracker (const ScSide *side, const ScEvent *event, uint32_t threads, GArray *timings,
                  GError **error)
{
  g_autoptr (ScRunner) runner = sc_runner_new (threads);
  const ScWorkTiming common = { .side = *side,
                                .floor_ms = NAN,
                                .seeds = NAN,
                                .threads = side->engine == &sc_reference_engine
                                               ? 1
                                               : sc_thread_count (threads) };
  ScWorkTiming timing = common;
  const double start = sc_now_ms ();
  double times[MAX_RUNS];
  uint32_t runs = 0;

  for (; runs < 3 || (runs < MAX_RUNS && sc_now_ms () - start < BUDGET_MS); runs++)
    {
      g_autoptr (ScSeeding) seeding = sc_runner_seed (runner, side, event, NULL, error);

      if (seeding == NULL)
        return false;
      times[runs] = seeding->time_ms;
      timing.seeds = seeding->n_seeds;
    }
  timing.name = side->algorithm->name;
  timing.work = _ ("the event, with its grid and all copies");
  timing.ms = sc_median (times, runs);
  g_array_append_val (timings, timing);
  return time_fits (runner, common, timings, error);
}
