#include "run/track/fitting.h"

#include "algorithms/track/host.h"

#define TRACKS_A_BATCH 65536U
#define GEV_A_MEV_CM_A_MM 0.01

const char *const sc_fit_method_names[] = { "riemann", "broken-line", NULL };
const char *const sc_track_parameter_names[] = { "phi", "tip", "pt", "cot_theta", "zip", NULL };

static void
pack (const ScTrack *track, double *input, size_t step)
{
  double numbers[SC_MAX_HITS * SC_HIT_NUMBERS];

  memcpy (numbers, track->hits, sizeof numbers);
  input[0] = track->field;
  for (size_t i = 0; i < (size_t) track->n_hits * SC_HIT_NUMBERS; i++)
    input[(1 + i) * step] = numbers[i];
}

static ScFit
unpack (const double *output, size_t step)
{
  double numbers[SC_FIT_NUMBERS];
  ScFit fit;

  for (size_t i = 0; i < SC_FIT_NUMBERS; i++)
    numbers[i] = output[i * step];
  memcpy (&fit, numbers, sizeof fit);
  return fit;
}

ScFit
sc_fit_track (const ScTrack *track, ScFitMethod method)
{
  double input[1 + SC_MAX_HITS * SC_HIT_NUMBERS];
  double output[SC_FIT_NUMBERS];

  pack (track, input, 1);
  sc_fit_on_host (&(ScFitRequest){ method, track->n_hits, 1, input, output, 0 }, 1);
  return unpack (output, 1);
}

static bool
fit_batch (ScRunner *runner, const GArray *tracks, const uint32_t *chosen, ScFitRequest request,
           ScFits *fits, GError **error)
{
  g_autofree double *input =
      g_new (double, (size_t) request.count *(1 + request.hits * SC_HIT_NUMBERS));
  g_autofree double *output = g_new (double, request.count *SC_FIT_NUMBERS);

  request.input = input;
  request.output = output;
  for (uint32_t i = 0; i < request.count; i++)
    pack (&g_array_index (tracks, ScTrack, chosen[i]), input + i, request.count);
  for (int32_t run = 0,
               runs = 1 + sc_runner_needs_warming (runner, 2 * request.hits + request.method);
       run < runs; run++)
    if (!sc_runner_execute (runner, &(ScWork){ SC_WORK_FIT, .fit = &request }, error))
      return false;
  for (uint32_t i = 0; i < request.count; i++)
    {
      fits->fits[chosen[i]] = unpack (output + i, request.count);
      fits->failed += sc_fit_failed (&fits->fits[chosen[i]]);
    }
  fits->ms += request.ms;
  return true;
}

bool
sc_fit_tracks (ScRunner *runner, const ScSide *side, const GArray *tracks, ScFitMethod method,
               ScFits *fits, GError **error)
{
  g_autofree uint32_t *chosen = g_new0 (uint32_t, TRACKS_A_BATCH);

  *fits = (ScFits){ .fits = g_new0 (ScFit, tracks->len + 1), .count = tracks->len };
  if (!sc_runner_use (
          runner, side->engine->is_foreign ? &(ScSide){ .engine = &sc_cpu_engine } : side, error))
    return false;
  for (uint32_t hits = SC_MIN_HITS; hits <= SC_MAX_HITS; hits++)
    for (uint32_t next = 0; next < tracks->len;)
      {
        ScFitRequest request = { .method = method, .hits = hits };

        for (; next < tracks->len && request.count < TRACKS_A_BATCH; next++)
          if (g_array_index (tracks, ScTrack, next).n_hits == hits)
            chosen[request.count++] = next;
        if (request.count > 0 && !fit_batch (runner, tracks, chosen, request, fits, error))
          return false;
      }
  return true;
}

void
sc_fits_clear (ScFits *fits)
{
  g_clear_pointer (&fits->fits, g_free);
}

ScTrack
sc_seed_track (const ScSeeding *seeding, const ScSeed *seed)
{
  const uint32_t indexes[] = { seed->bottom, seed->middle, seed->top };
  ScTrack track = { .field = GEV_A_MEV_CM_A_MM * sc_momentum_a_mm (&seeding->side.settings),
                    .n_hits = G_N_ELEMENTS (indexes) };

  for (size_t i = 0; i < G_N_ELEMENTS (indexes); i++)
    {
      const ScGridPoint *p = &seeding->grid.task.points[indexes[i]];

      track.hits[i] = (ScHit){ p->x / 10.0,
                               p->y / 10.0,
                               p->z / 10.0,
                               .xx = p->var_r / 100.0,
                               .yy = p->var_r / 100.0,
                               .zz = p->var_z / 100.0 };
    }
  return track;
}

GArray *
sc_seeding_tracks (const ScSeeding *seeding, const ScSeeding *about)
{
  GArray *tracks = g_array_sized_new (FALSE, FALSE, sizeof (ScTrack), seeding->n_seeds);

  for (uint32_t i = 0; i < seeding->n_seeds; i++)
    g_array_append_vals (tracks, (ScTrack[]){ sc_seed_track (about, &seeding->seeds[i]) }, 1);
  return tracks;
}

double
sc_fit_parameter (const ScFit *fit, uint32_t index)
{
  if (sc_fit_failed (fit))
    return NAN;
  return index < 3 ? fit->perigee.par[index] : fit->line[index - 3];
}

double
sc_fit_deviation (const ScFit *fit, uint32_t index)
{
  const double variance =
      index < 3 ? fit->perigee.cov[index][index] : fit->line_cov[index - 3][index - 3];

  return variance > 0 ? sqrt (variance) : NAN;
}

double
sc_fit_difference (const ScFit *a, const ScFit *b, uint32_t index)
{
  const double apart = sc_fit_parameter (b, index) - sc_fit_parameter (a, index);

  if (a->charge != b->charge)
    return INFINITY;
  return sc_fit_failed (a) || apart == 0
             ? 0
             : fabs (index == 0 ? remainder (apart, 2 * G_PI) : apart)
                   / fmax (fabs (sc_fit_parameter (a, index)), sc_fit_deviation (a, index));
}

/* The row and column of a negative variance are not available. */
static void
json_part (ScJson *json, const char *key, const double *par, const double *cov, uint32_t count,
           double chi2)
{
  sc_json_begin_object (json, key);
  sc_json_numbers (json, "par", par, count);
  sc_json_begin_array (json, "cov");
  for (size_t i = 0; i < count; i++)
    {
      double row[3];

      for (size_t j = 0; j < count; j++)
        row[j] = cov[i * (count + 1)] < 0 || cov[j * (count + 1)] < 0 ? NAN : cov[i * count + j];
      sc_json_numbers (json, NULL, row, count);
    }
  sc_json_end (json);
  sc_json_number (json, "chi2", chi2);
  sc_json_end (json);
}

void
sc_json_fit (ScJson *json, const ScFit *fit)
{
  const bool failed = sc_fit_failed (fit);

  sc_json_string (json, "status", failed ? "failed" : "ok");
  sc_json_number (json, "charge", failed ? NAN : fit->charge);
  for (uint32_t i = 0; i < SC_N_TRACK_PARAMETERS; i++)
    sc_json_number (json, sc_track_parameter_names[i], sc_fit_parameter (fit, i));
  sc_json_number (json, "chi2", failed ? NAN : fit->circle_chi2 + fit->line_chi2);
  for (const char *const *key = (const char *[]){ "fast", "circle", "perigee", "line", NULL };
       failed && *key != NULL; key++)
    sc_json_string (json, *key, NULL);
  if (failed)
    return;
  sc_json_numbers (json, "fast", fit->fast, G_N_ELEMENTS (fit->fast));
  json_part (json, "circle", fit->circle.par, (const double *) fit->circle.cov, 3,
             fit->circle_chi2);
  json_part (json, "perigee", fit->perigee.par, (const double *) fit->perigee.cov, 3,
             fit->circle_chi2);
  json_part (json, "line", fit->line, (const double *) fit->line_cov, 2, fit->line_chi2);
}
