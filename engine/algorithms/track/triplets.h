/* Triplet seeding as an algorithm, and the φ–z grid that every engine starts from. */
#pragma once

#include "algorithms/spots/algorithm.h"
#include "algorithms/track/rule.h"
#include "core/event.h"

extern const ScAlgorithm sc_triplets_algorithm;

/* Owns the task's arrays. */
typedef struct
{
  ScSeedTask task;
  uint32_t *numbers; /* as sc_event_number_distinct(), or NULL if duplicates are kept */
  uint32_t n_kept;
} ScSeedGrid;

ScSeedCuts sc_seed_cuts (const ScSettings *settings, uint32_t n_middles);
/* Refuses an event whose neighbourhoods are too much work. Clear it either way. */
bool sc_seed_grid_init (ScSeedGrid *grid, const ScEvent *event, const ScSettings *settings,
                        uint32_t threads, GError **error);
void sc_seed_grid_clear (ScSeedGrid *grid);
bool sc_fail_too_much_work (const ScSeedCuts *cuts, GError **error);
/* pT in MeV for each mm of a helix's radius. */
double sc_momentum_a_mm (const ScSettings *settings);
