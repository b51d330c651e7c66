/* A circle through points, by lifting them onto a paraboloid and fitting a plane (the Riemann fit).
 */
#pragma once

#include "run/runner.h"

/* Between engines, relative. */
#define SC_RING_TOLERANCE 1e-6

typedef struct
{
  double x, y, radius;
  double covariance[3][3]; /* of those three */
  double chi2;             /* with 3 degrees of freedom fewer than there are points */
} ScCircle;

/* Refuses fewer than 3 points, points on a line, and a sigma that is not above 0. */
bool sc_fit_ring (ScRunner *runner, const ScRingPoint *points, uint32_t count, ScCircle *circle,
                  GError **error);
