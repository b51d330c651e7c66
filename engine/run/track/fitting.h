/* Fitting lists of tracks, and comparing two sides' fits. */
#pragma once

#include "run/track/seeding.h"

/* Relative, and also in deviations. */
#define SC_FIT_TOLERANCE 1e-6
#define SC_N_TRACK_PARAMETERS 5

extern const char *const sc_fit_method_names[], *const sc_track_parameter_names[];

typedef struct
{
  ScFit *fits; /* for g_free() */
  uint32_t count, failed;
  double ms; /* with the tracks in the engine's memory */
} ScFits;

/* @tracks is an array of ScTrack. They are fitted on the side's engine, or on the CPU if that is
 * foreign. */
bool sc_fit_tracks (ScRunner *runner, const ScSide *side, const GArray *tracks, ScFitMethod method,
                    ScFits *fits, GError **error);
/* On this thread. */
ScFit sc_fit_track (const ScTrack *track, ScFitMethod method);
void sc_fits_clear (ScFits *fits);

/* About the side's beam. A point's radial variance stands for that along x and y. */
ScTrack sc_seed_track (const ScSeeding *seeding, const ScSeed *seed);
/* With the field and the beam of @about, a seeding of the same event. */
GArray *sc_seeding_tracks (const ScSeeding *seeding, const ScSeeding *about);
/* JSON with "tracks". An error names the file. */
GArray *sc_tracks_load (const char *path, GError **error);

static inline bool
sc_fit_failed (const ScFit *fit)
{
  return fit->charge == 0;
}

/* φ, tip, pT, cot θ or zip, and its deviation, which is NAN where rounding has made the variance
 * negative. */
double sc_fit_parameter (const ScFit *fit, uint32_t index);
double sc_fit_deviation (const ScFit *fit, uint32_t index);
/* |B − A| over the larger of A's value and its deviation; +∞ if only one fit failed, or the charges
 * differ. */
double sc_fit_difference (const ScFit *a, const ScFit *b, uint32_t index);
/* Adds its keys to an open object. */
void sc_json_fit (ScJson *json, const ScFit *fit);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ScFits, sc_fits_clear)
