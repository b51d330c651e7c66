/* Searches a finder's settings for the most real spots, less twice the others. Each sample frame is
 * indexed once with the starting settings, and that lattice judges every trial. The grid is that of
 * the settings table's "tries", and is searched whole, since the best settings form a ridge. */
#pragma once

#include "analysis/prepare/preparation.h"
#include "run/lattice/indexing.h"

typedef struct
{
  double spots, real, blank_spots; /* NAN for a trial that gave far too many */
} ScYield;

typedef struct
{
  ScSettings settings;
  ScYield yield;
} ScTrial;

typedef struct
{
  ScDataset *dataset;
  ScPreparation preparation;
  uint32_t begin, end;
  ScSide side;
  ScIndexOptions index;
  GCancellable *cancellable;
  void (*report) (double share, void *data); /* optional; from any thread */
  void *data;
} ScTunerRun;

typedef struct
{
  ScTrial baseline, best;
  GArray *front; /* of ScTrial: those that no other beats in both ways, by rising counts */
  uint32_t frames, blanks; /* that it tuned on, of which these */
  /* On other frames; or where there are none, on each frame with what is best for the rest. */
  uint32_t checked_frames;
  bool is_cross_check;
  ScYield checked_baseline, checked_best;
} ScTuning;

ScTuning *sc_tune (const ScTunerRun *run, GError **error);
void sc_tuning_free (ScTuning *tuning);
/* "sigma_strong=1.5 min_spot_size=6": the settings that are searched. */
char *sc_trial_text (const ScTrial *trial);
/* Sentences on the gain, the check and what it means. */
char *sc_tuning_text (const ScTuning *tuning);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ScTuning, sc_tuning_free)
