/* Symmetric 3 × 3 matrices. Kernels include this too. */
#pragma once

#include "core/pixel.h"

#include <math.h>

#define SC_JACOBI_SWEEPS 6

/* Jacobi's method. Eigenvalues rise, and row i of @vectors belongs to value i. It spoils @a. */
SC_SHARED_CODE void
sc_eigen_3 (double a[3][3], double *values, double vectors[3][3])
{
  for (uint32_t i = 0; i < 9; i++)
    vectors[i / 3][i % 3] = i % 4 == 0;
  for (uint32_t sweep = 0; sweep < SC_JACOBI_SWEEPS; sweep++)
    for (uint32_t p = 0; p < 3; p++)
      {
        const uint32_t q = (p + 1) % 3;
        const uint32_t r = (p + 2) % 3;

        if (fabs (a[p][q]) <= 1e-20 * sqrt (fabs (a[p][p] * a[q][q])))
          continue;

        const double half = (a[q][q] - a[p][p]) / 2;
        const double t = a[p][q] / (half + copysign (sqrt (half * half + a[p][q] * a[p][q]), half));
        const double c = 1 / sqrt (t * t + 1);
        const double rp = a[r][p];

        a[p][p] -= t * a[p][q];
        a[q][q] += t * a[p][q];
        a[p][q] = a[q][p] = 0;
        a[r][p] = a[p][r] = c * (rp - t * a[r][q]);
        a[r][q] = a[q][r] = c * (t * rp + a[r][q]);
        for (uint32_t k = 0; k < 3; k++)
          {
            const double first = vectors[p][k];

            vectors[p][k] = c * (first - t * vectors[q][k]);
            vectors[q][k] = c * (t * first + vectors[q][k]);
          }
      }
  for (uint32_t i = 0; i < 3; i++)
    values[i] = a[i][i];
  for (uint32_t pass = 0; pass < 3; pass++)
    {
      const uint32_t i = pass % 2;

      for (uint32_t k = 0; k < 4 && values[i] > values[i + 1]; k++)
        {
          double *lower = k < 3 ? &vectors[i][k] : &values[i];
          double *upper = k < 3 ? &vectors[i + 1][k] : &values[i + 1];
          const double held = *lower;

          *lower = *upper;
          *upper = held;
        }
    }
}
