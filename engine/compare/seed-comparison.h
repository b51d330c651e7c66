/* Side A's seeds against side B's. Immutable and shared between threads. */
#pragma once

#include "compare/verdict.h"
#include "run/track/seeding.h"

typedef struct
{
  ScMatch kind; /* changed for the same points with another weight or origin */
  ScSeed seed;  /* A's, unless only B has it */
} ScSeedDifference;

typedef struct
{
  ScSeeding *seedings[SC_N_SIDES];
  bool agree;
  uint32_t counts[SC_N_MATCHES];
  uint8_t *matches[SC_N_SIDES]; /* an ScMatch for each seed */
  ScSeedDifference *differences;
  uint32_t n_differences;
} ScSeedComparison;

ScSeedComparison *sc_compare_seeds (const ScSeeding *a, const ScSeeding *b);
ScSeedComparison *sc_seed_comparison_ref (const ScSeedComparison *comparison);
void sc_seed_comparison_unref (ScSeedComparison *comparison);
/* 100 · the seeds in both / A's seeds. */
double sc_seed_agreement (const ScSeedComparison *comparison);
char *sc_seed_verdict (const ScSeedComparison *comparison);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ScSeedComparison, sc_seed_comparison_unref)
