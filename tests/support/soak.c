#include "support/soak.h"

#include "core/parallel.h"
#include "core/system.h"
#include "run/gpu.h"
#include "support/files.h"

#include <malloc.h>

#define PARTS 5
/* Caches are bounded, but fill at random. */
#define MOST_GROWTH_MB 10

ScRandom soak_random;

/* NOLINTNEXTLINE(bugprone-reserved-identifier): the sanitizers' own. */
size_t __sanitizer_get_current_allocated_bytes (void) __attribute__ ((weak));

static double
allocated_mb (void)
{
  const struct mallinfo2 heap = mallinfo2 ();

  return (__sanitizer_get_current_allocated_bytes != NULL
              ? __sanitizer_get_current_allocated_bytes ()
              : heap.uordblks + heap.hblkhd)
         / 1e6;
}

/* The least use in a part of the run shows what is never given back. */
bool
soak_goes_on (uint32_t step, uint32_t usual_steps)
{
  static double start_ms, least_mb[PARTS];
  const char *seconds = g_getenv ("SPOTCHECK_SOAK");
  const char *seed = g_getenv ("SPOTCHECK_SEED");

  if (step == 0)
    {
      start_ms = sc_now_ms ();
      soak_random = sc_random_new (seed != NULL ? g_ascii_strtoull (seed, NULL, 10) : 1, 0);
    }

  const double done = seconds != NULL
                          ? (sc_now_ms () - start_ms) / 1000 / g_ascii_strtod (seconds, NULL)
                          : (double) step / usual_steps;

  if (done < 1)
    {
      double *least = &least_mb[(size_t) (done * PARTS)];

      *least = *least > 0 ? MIN (*least, allocated_mb ()) : allocated_mb ();
      return true;
    }
  g_test_message ("%u steps; the least heap in each fifth: %.1f, %.1f, %.1f, %.1f and %.1f MB",
                  step, least_mb[0], least_mb[1], least_mb[2], least_mb[3], least_mb[4]);
  if (seconds == NULL)
    return false;
  /* A part without a step was spent in a stall. */
  for (size_t part = 0; part < PARTS; part++)
    g_assert_cmpfloat (least_mb[part], >, 0);
  g_assert_cmpfloat (least_mb[PARTS - 1], <, MAX (least_mb[1], least_mb[2]) + MOST_GROWTH_MB);
  return false;
}

uint32_t
below (uint32_t limit)
{
  return sc_random_below (&soak_random, limit);
}

static const char *
write_noisy_series (void)
{
  for (int i = 1; i <= 40; i++)
    {
      g_autoptr (ScFrame) frame = noisy_frame (300, 420, 4, i);
      g_autoptr (GString) cbf = make_cbf (frame, PILATUS_HEADER);

      write_file (format ("noisy_%03d.cbf", i), cbf->str, i == 7 ? cbf->len / 2 : cbf->len);
    }
  return scratch ("noisy_###.cbf");
}

const char *
any_document (void)
{
  static const char *documents[] = { NULL,          NULL,         NULL,
                                     "demo:powder", "demo:tall",  "demo:three",
                                     "demo:target", "demo:event", "/nonexistent.cbf" };

  if (documents[0] == NULL)
    {
      documents[0] = documents[1] = write_noisy_series ();
      documents[2] = write_spotted_series ("spotted", 30);
    }
  return ANY (documents);
}

const char *
any_engine (void)
{
  static const char *const engines[] = { "cpu", "cpu", "emulated", "cuda", "cuda", "cuda" };

  return engines[below (sc_gpus ()->first >= 0 ? 6 : 3)];
}

void
change_any_setting (ScSide *side)
{
  const ScSettingSpec *spec = &side->settings.table->specs[below (side->settings.table->count)];
  const double share = pow (sc_random_uniform (&soak_random), spec->slider_logarithmic ? 4 : 1);

  if (spec->slider_min != spec->slider_max)
    sc_side_set (side, spec->name,
                 ceil (spec->slider_min + share * (spec->slider_max - spec->slider_min)));
}

void
assert_not_stale (ScPipeline *pipeline, bool is_trial)
{
  const ScPicture *picture = sc_source_picture (sc_pipeline_source (pipeline));
  const ScJudgement judgement = sc_pipeline_judgement (pipeline);

  for (ScSideId id = SC_SIDE_A; id < SC_N_SIDES; id++)
    {
      const ScAnswer answer = sc_pipeline_answer (pipeline, id);

      g_assert_true (answer.result == NULL || answer.result->frame == picture->frame);
      g_assert_true (answer.seeding == NULL
                     || answer.seeding->event == sc_source_event (sc_pipeline_source (pipeline)));
      if (is_trial && id == SC_SIDE_B)
        continue;
      g_assert_true (judgement.of_spots == NULL
                     || judgement.of_spots->results[id] == answer.result);
      g_assert_true (judgement.of_seeds == NULL
                     || judgement.of_seeds->seedings[id] == answer.seeding);
      if (sc_judgement_standing (judgement).exists)
        g_assert_true (sc_side_equal (sc_answer_side (answer), sc_pipeline_side (pipeline, id)));
    }
}

uint32_t
assert_up_to_date (ScPipeline *pipeline)
{
  ScSource *source = sc_pipeline_source (pipeline);
  const ScPicture *picture = sc_source_picture (source);
  g_autoptr (ScRunner) runner = sc_runner_new (SC_ALL_THREADS);
  uint32_t count = 0;

  if (picture == NULL && sc_source_event (source) == NULL)
    return 0;
  for (int id = sc_pipeline_runs_b (pipeline); id >= 0; id--)
    {
      const ScAnswer shown = sc_pipeline_answer (pipeline, id);
      ScAnswer fresh = sc_answer_find (runner, sc_pipeline_side (pipeline, id),
                                       (ScQuestion){ picture != NULL ? picture->frame : NULL,
                                                     (ScEvent *) sc_source_event (source) },
                                       NULL, NULL);

      g_assert_true ((sc_answer_side (fresh) == NULL)
                     == (sc_pipeline_failure (pipeline, id) != NULL));
      if (sc_answer_side (fresh) != NULL)
        {
          ScJudgement judgement = sc_judge (shown, fresh);

          g_assert_true (sc_judgement_standing (judgement).agree);
          count = fresh.result != NULL ? fresh.result->list.n_spots : fresh.seeding->n_seeds;
          sc_judgement_clear (&judgement);
        }
      sc_answer_clear (&fresh);
    }
  return count;
}
