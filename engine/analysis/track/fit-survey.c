#include "analysis/track/fit-survey.h"

#include "core/parallel.h"

/* Fits are large, so only the seeds of so many middles are held at once. */
#define MIDDLES_A_TURN 50000

static void
count (ScFitHistogram *histogram, uint32_t id, double value)
{
  const double bin = floor ((log10 (value) - histogram->first) / histogram->step);

  histogram->counts[id][bin > 0 ? (size_t) MIN (bin, SC_FIT_BINS - 1) : 0]++;
}

static void
count_differences (ScFitSurvey *survey, const ScSeed *const *seeds, const ScFits *fits)
{
  for (uint32_t a = 0, b = 0; a < fits[SC_SIDE_A].count && b < fits[SC_SIDE_B].count;)
    {
      const int order = sc_compare_seed_points (&seeds[SC_SIDE_A][a], &seeds[SC_SIDE_B][b]);
      double largest = 0;

      for (uint32_t i = 0; order == 0 && i < SC_N_TRACK_PARAMETERS; i++)
        largest = fmax (largest,
                        sc_fit_difference (&fits[SC_SIDE_A].fits[a], &fits[SC_SIDE_B].fits[b], i));
      survey->shared += order == 0;
      survey->identical += order == 0 && largest == 0;
      survey->beyond += largest > SC_FIT_TOLERANCE;
      if (order == 0)
        count (&survey->histograms[SC_FIT_DIFFERENCE], 0, largest);
      a += order <= 0;
      b += order >= 0;
    }
}

static bool
fit_some (ScFitSurvey *survey, uint32_t id, ScRunner *runner, const ScSeeding *seeding,
          uint32_t end, ScFitMethod method, ScFits *fits, GError **error)
{
  g_autoptr (GArray) tracks = g_array_new (FALSE, FALSE, sizeof (ScTrack));

  for (uint32_t i = survey->fitted[id]; i < seeding->n_seeds && seeding->seeds[i].middle < end; i++)
    g_array_append_vals (tracks, (ScTrack[]){ sc_seed_track (seeding, &seeding->seeds[i]) }, 1);
  if (!sc_fit_tracks (runner, &seeding->side, tracks, method, fits, error))
    return false;
  survey->fitted[id] += fits->count;
  survey->failed[id] += fits->failed;
  for (const ScFit *fit = fits->fits; fit < fits->fits + fits->count; fit++)
    if (!sc_fit_failed (fit))
      {
        count (&survey->histograms[SC_FIT_PT], id, fit->perigee.par[2]);
        count (&survey->histograms[SC_FIT_CHI2], id, fit->circle_chi2 + fit->line_chi2);
      }
  return true;
}

bool
sc_survey_fits (const ScSeeding *const *seedings, ScFitMethod method, GCancellable *cancellable,
                ScFitSurvey *survey, GError **error)
{
  const ScSeeding *any = seedings[seedings[SC_SIDE_A] == NULL];
  g_autoptr (ScRunner) of_a = sc_runner_new (SC_ALL_THREADS);
  g_autoptr (ScRunner) of_b = sc_runner_new (SC_ALL_THREADS);
  bool ok = true;

  *survey = (ScFitSurvey){ .histograms = { { .first = -1, .step = 0.1 },
                                           { .first = -6, .step = 0.2 },
                                           { .first = -18, .step = 0.4 } } };
  for (uint32_t first = 0; ok && any != NULL && first < any->event->count; first += MIDDLES_A_TURN)
    {
      const ScSeed *seeds[SC_N_SIDES] = { NULL, NULL };
      ScFits fits[SC_N_SIDES] = { 0 };

      ok = !g_cancellable_set_error_if_cancelled (cancellable, error);
      for (uint32_t id = 0; ok && id < SC_N_SIDES; id++)
        if (seedings[id] != NULL)
          {
            seeds[id] = seedings[id]->seeds + survey->fitted[id];
            ok = fit_some (survey, id, id == SC_SIDE_A ? of_a : of_b, seedings[id],
                           first + MIDDLES_A_TURN, method, &fits[id], error);
          }
      if (ok)
        count_differences (survey, seeds, fits);
      sc_fits_clear (&fits[SC_SIDE_A]);
      sc_fits_clear (&fits[SC_SIDE_B]);
    }
  return ok;
}
