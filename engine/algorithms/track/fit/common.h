/* What both fits use. The number of hits, n, is a constant wherever these are inlined, so that
 * their loops unroll and their arrays stay in registers. */
#pragma once

#include "algorithms/track/fit/track.h"

#include <math.h>

#ifdef __CUDA_ARCH__
#define SC_EACH(i, from, to) _Pragma ("unroll") for (uint32_t i = (from); i < (to); i++)
#else
#define SC_EACH(i, from, to) for (uint32_t i = (from); (i) < (to); (i)++)
#endif

#define SC_MAX_UNKNOWNS (SC_MAX_HITS + 1)

typedef double ScSquare[SC_MAX_UNKNOWNS][SC_MAX_UNKNOWNS];

typedef struct
{
  double x, y;
} ScPair;

/* The first guess, and what follows from it. */
typedef struct
{
  ScPair centre;
  double radius, t;
  double stretch;  /* 1 / sin²θ */
  double momentum; /* as far as it lessens scattering */
} ScGuess;

SC_SHARED_CODE ScPair
sc_pair (double x, double y)
{
  const ScPair pair = { x, y };

  return pair;
}

SC_SHARED_CODE ScPair
sc_from (ScPair origin, const ScHit *hit)
{
  return sc_pair (hit->x - origin.x, hit->y - origin.y);
}

SC_SHARED_CODE double
sc_cross (ScPair a, ScPair b)
{
  return a.x * b.y - a.y * b.x;
}

SC_SHARED_CODE double
sc_dot (ScPair a, ScPair b)
{
  return a.x * b.x + a.y * b.y;
}

SC_SHARED_CODE double
sc_angle (ScPair from, ScPair to)
{
  return atan2 (sc_cross (from, to), sc_dot (from, to));
}

/* aᵀ·V·b within the transverse plane. */
SC_SHARED_CODE double
sc_hit_form (const ScHit *hit, ScPair a, ScPair b)
{
  return a.x * (hit->xx * b.x + hit->xy * b.y) + a.y * (hit->xy * b.x + hit->yy * b.y);
}

/* The hit's variance along (@a, @z). */
SC_SHARED_CODE double
sc_hit_variance (const ScHit *hit, ScPair a, double z)
{
  return sc_hit_form (hit, a, a) + z * (2 * (a.x * hit->xz + a.y * hit->yz) + z * hit->zz);
}

/* What a path of uniform material adds to the variance of an angle, but for the momentum's factor.
 */
SC_SHARED_CODE double
sc_material (double length)
{
  const double thickness = fabs (length) * 0.06 / 16;
  const double correction = 1 + 0.038 * log (thickness);

  return thickness * correction * correction;
}

SC_SHARED_CODE ScGuess
sc_fast_fit (const ScHit *first, const ScHit *middle, const ScHit *last, double field, ScFit *fit)
{
  const ScPair b = sc_from (sc_pair (first->x, first->y), middle);
  const ScPair c = sc_from (sc_pair (first->x, first->y), last);
  /* Points on a line miss it by their rounding. */
  const double area = fabs (sc_cross (b, c)) > 1e-14 * sqrt (sc_dot (b, b) * sc_dot (c, c))
                          ? 2 * sc_cross (b, c)
                          : NAN;
  const ScPair e = sc_pair ((c.y * sc_dot (b, b) - b.y * sc_dot (c, c)) / area,
                            (b.x * sc_dot (c, c) - c.x * sc_dot (b, b)) / area);
  ScGuess guess = { sc_pair (first->x + e.x, first->y + e.y), sqrt (sc_dot (e, e)), 0, 0, 0 };

  guess.t = guess.radius * sc_angle (sc_from (guess.centre, first), sc_from (guess.centre, last))
            / (last->z - first->z);
  guess.stretch = 1 + 1 / (guess.t * guess.t);
  guess.momentum = fmin (20.0, field * guess.radius);
  fit->fast[0] = guess.centre.x;
  fit->fast[1] = guess.centre.y;
  fit->fast[2] = guess.radius;
  fit->fast[3] = guess.t;
  return guess;
}

/* In place, by Gauss and Jordan. A matrix that isn't positive definite becomes NAN. */
SC_SHARED_CODE void
sc_invert (ScSquare m, uint32_t n)
{
  SC_EACH (p, 0, n)
    {
      const double inverse = m[p][p] > 0 ? 1 / m[p][p] : NAN;

      m[p][p] = 1;
      SC_EACH (j, 0, n)
        m[p][j] *= inverse;
      SC_EACH (i, 0, n)
        if (i != p)
          {
            const double factor = m[i][p];

            m[i][p] = 0;
            SC_EACH (j, 0, n)
              m[i][j] -= factor * m[p][j];
          }
    }
}

/* aᵀ·M·b */
SC_SHARED_CODE double
sc_form (ScSquare m, const double *a, const double *b, uint32_t n)
{
  double sum = 0;

  SC_EACH (i, 0, n)
    {
      double row = 0;

      SC_EACH (j, 0, n)
        row += m[i][j] * b[j];
      sum += a[i] * row;
    }
  return sum;
}

/* C becomes J·C·Jᵀ. Both are n × n, row after row, for n of 2 or 3. */
SC_SHARED_CODE void
sc_propagate (double *c, const double *j, uint32_t n)
{
  double half[9] = { 0 };

  SC_EACH (at, 0, n * n)
    SC_EACH (k, 0, n)
      half[at] += j[at / n * n + k] * c[k * n + at % n];
  SC_EACH (at, 0, n * n)
    {
      c[at] = 0;
      SC_EACH (k, 0, n)
        c[at] += half[at / n * n + k] * j[at % n * n + k];
    }
}

SC_SHARED_CODE void
sc_propagate_circle (ScCircleFit *circle, double a, double b, double c, const double *jacobian)
{
  circle->par[0] = a;
  circle->par[1] = b;
  circle->par[2] = c;
  sc_propagate ((double *) circle->cov, jacobian, 3);
}
