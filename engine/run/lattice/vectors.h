/* Vectors t of real space for which t·q is nearly a whole number, plus a common phase, on many of
 * the search spots. */
#pragma once

#include "algorithms/lattice/request.h"
#include "run/runner.h"

#define SC_PEAK_VECTORS 48U

typedef struct
{
  ScRunner *runner;
  uint32_t count;
  double q[SC_SEARCH_SPOTS][3];
  ScMatrix whitening; /* its product with t is as long as t·q varies */
} ScSearch;

typedef struct
{
  double t[3];
  double score;                   /* after polishing, the sum of: */
  float weights[SC_SEARCH_SPOTS]; /* how well each spot fits */
} ScCandidateAxis;

/* Once its spots are filled in. */
void sc_search_prepare (ScSearch *search);
/* The deviation of t·q, in cycles. */
double sc_search_spread (const ScSearch *search, const double *t);
/* The phase of Σ w · exp (2πi t·q), in cycles. @weights may be NULL, here and below. */
double sc_search_phase (const ScSearch *search, const double *t, const float *weights);
/* Those sums for many vectors, on the runner's engine. */
bool sc_search_waves (const ScSearch *search, const ScQuad *vectors, uint32_t count,
                      const float *weights, ScFloatPair *sums, GError **error);
void sc_search_polish (const ScSearch *search, ScCandidateAxis *axis, const float *weights);

/* Fills in up to SC_PEAK_VECTORS polished @axes, of about that @length, or of any if it is 0. */
bool sc_search_axes (const ScSearch *search, double length, ScCandidateAxis *axes, uint32_t *count,
                     GError **error);
/* Moves the best that lie @apart cycles from each other to the front, and returns how many. */
uint32_t sc_search_keep_distinct (const ScSearch *search, ScCandidateAxis *axes, uint32_t count,
                                  uint32_t most, double apart);
