/* 3 × 3 matrices, for the host and the GPU. */
#pragma once

#include "core/pixel.h"

#include <math.h>

#define SC_TAU 6.283185307179586

typedef struct
{
  double m[3][3];
} ScMatrix;

/* rint(), without a call on processors that lack the instruction. */
SC_SHARED_CODE double
sc_nearest (double value)
{
  return value + 0x1.8p52 - 0x1.8p52;
}

SC_SHARED_CODE double
sc_dot3 (const double *a, const double *b)
{
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

SC_SHARED_CODE double
sc_length3 (const double *a)
{
  return sqrt (sc_dot3 (a, a));
}

SC_SHARED_CODE void
sc_cross3 (const double *a, const double *b, double *to)
{
  to[0] = a[1] * b[2] - a[2] * b[1];
  to[1] = a[2] * b[0] - a[0] * b[2];
  to[2] = a[0] * b[1] - a[1] * b[0];
}

SC_SHARED_CODE double
sc_determinant (ScMatrix a)
{
  double across[3];

  sc_cross3 (a.m[1], a.m[2], across);
  return sc_dot3 (a.m[0], across);
}

SC_SHARED_CODE ScMatrix
sc_transposed (ScMatrix a)
{
  ScMatrix to;

  for (uint32_t i = 0; i < 9; i++)
    to.m[i / 3][i % 3] = a.m[i % 3][i / 3];
  return to;
}

SC_SHARED_CODE ScMatrix
sc_scaled (ScMatrix a, double factor)
{
  for (uint32_t i = 0; i < 9; i++)
    a.m[i / 3][i % 3] *= factor;
  return a;
}

SC_SHARED_CODE ScMatrix
sc_inverse (ScMatrix a)
{
  ScMatrix cofactors;

  for (uint32_t i = 0; i < 3; i++)
    sc_cross3 (a.m[(i + 1) % 3], a.m[(i + 2) % 3], cofactors.m[i]);
  return sc_scaled (sc_transposed (cofactors), 1 / sc_dot3 (a.m[0], cofactors.m[0]));
}

SC_SHARED_CODE ScMatrix
sc_product (ScMatrix a, ScMatrix b)
{
  const ScMatrix columns = sc_transposed (b);
  ScMatrix to;

  for (uint32_t i = 0; i < 9; i++)
    to.m[i / 3][i % 3] = sc_dot3 (a.m[i / 3], columns.m[i % 3]);
  return to;
}

/* The rows of @cell, turned as near to those of @basis as they go. Newton's iteration finds the
 * turn, as the orthogonal factor of a polar decomposition. */
SC_SHARED_CODE ScMatrix
sc_turned_onto (ScMatrix cell, ScMatrix basis)
{
  ScMatrix turn = sc_product (sc_transposed (cell), basis);

  turn = sc_scaled (turn, 1 / cbrt (fabs (sc_determinant (turn))));
  for (uint32_t round = 0; round < 12; round++)
    {
      const ScMatrix other = sc_inverse (turn);

      for (uint32_t i = 0; i < 9; i++)
        turn.m[i / 3][i % 3] = (turn.m[i / 3][i % 3] + other.m[i % 3][i / 3]) / 2;
    }
  return sc_product (cell, turn);
}
