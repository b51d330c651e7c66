/* The broken-line fit (Blobel 2006), in Karimäki's parameters (1991), with the conventions of CMS's
 * pixel tracks. The track may kink at each inner hit. */
#pragma once

#include "algorithms/track/fit/common.h"

/* The hits beside the guessed helix. */
typedef struct
{
  ScPair normals[SC_MAX_HITS];
  double arcs[SC_MAX_HITS], outwards[SC_MAX_HITS]; /* in the transverse plane */
  double along[SC_MAX_HITS], across[SC_MAX_HITS];  /* on the unrolled cylinder */
  double scatter[SC_MAX_HITS];                     /* of the segment after each */
  double sine, cosine;
} ScBeside;

/* Finds the offsets @u, and if the track @bends also a change of curvature after them, with their
 * covariance. Returns χ². */
SC_SHARED_CODE double
sc_solve_kinks (const double *at, const double *measured, const double *weights,
                const double *kink_variances, bool bends, double *u, ScSquare cov, uint32_t n)
{
  const uint32_t size = n + bends;
  double kinks[SC_MAX_HITS][SC_MAX_UNKNOWNS];
  double chi2 = 0;

  SC_EACH (j, 0, size * size)
    cov[j / size][j % size] = j / size == j % size && j / size < n ? weights[j / size] : 0;
  SC_EACH (i, 1, n - 1)
    {
      const double before = 1 / (at[i] - at[i - 1]);
      const double after = 1 / (at[i + 1] - at[i]);
      const double stiffness = 1 / kink_variances[i];

      SC_EACH (j, 0, size)
        kinks[i][j] = j + 1 == i   ? before
                      : j == i     ? -before - after
                      : j == i + 1 ? after
                      : j == n     ? (at[i + 1] - at[i - 1]) / 2
                                   : 0;
      SC_EACH (j, 0, size * size)
        cov[j / size][j % size] += kinks[i][j / size] * kinks[i][j % size] * stiffness;
    }
  sc_invert (cov, size);
  SC_EACH (j, 0, size)
    {
      u[j] = 0;
      SC_EACH (i, 0, n)
        u[j] += cov[j][i] * weights[i] * measured[i];
    }
  SC_EACH (i, 0, n)
    chi2 += weights[i] * (measured[i] - u[i]) * (measured[i] - u[i]);
  SC_EACH (i, 1, n - 1)
    {
      double kink = 0;

      SC_EACH (j, 0, size)
        kink += kinks[i][j] * u[j];
      chi2 += kink * kink / kink_variances[i];
    }
  return chi2;
}

SC_SHARED_CODE void
sc_broken_line (const ScHit *hits, const ScBeside *beside, ScFit *fit, uint32_t n)
{
  const double c = beside->sine;
  const double e = beside->cosine;
  double weights[SC_MAX_HITS];
  double variances[SC_MAX_HITS] = { 0 };
  double u[SC_MAX_UNKNOWNS];
  ScSquare cov;

  SC_EACH (i, 0, n)
    weights[i] = 1
                 / sc_hit_variance (
                     &hits[i], sc_pair (-e * beside->normals[i].y, e * beside->normals[i].x), c);
  SC_EACH (i, 1, n - 1)
    variances[i] = beside->scatter[i - 1] + beside->scatter[i];
  fit->line_chi2 =
      sc_solve_kinks (beside->along, beside->across, weights, variances, false, u, cov, n);

  const double step = beside->along[1] - beside->along[0];
  const double slope = (u[1] - u[0]) / step;
  const double offset = u[0] - slope * beside->along[0];
  const double k = 1 / (c - slope * e);
  const double to_slope[] = { -1 / step, 1 / step, 1, 0 };
  const double to_offset[] = { 1, 0, -beside->along[0], 1 };
  const double to_result[] = { k * k, 0, offset * e * k * k, k };

  SC_EACH (at, 0, 4)
    fit->line_cov[at / 2][at % 2] = cov[at / 2][at % 2];
  sc_propagate ((double *) fit->line_cov, to_slope, 2);
  fit->line_cov[0][0] += beside->scatter[0];
  sc_propagate ((double *) fit->line_cov, to_offset, 2);
  sc_propagate ((double *) fit->line_cov, to_result, 2);
  fit->line[0] = k * (e + slope * c);
  fit->line[1] = k * offset;
}

/* Moves the origin of (φ, d, k), so that the old one lies at @to. */
SC_SHARED_CODE void
sc_shift_circle (ScCircleFit *circle, ScPair to)
{
  const double sine = sin (circle->par[0]);
  const double cosine = cos (circle->par[0]);
  const double d = circle->par[1];
  const double k = circle->par[2];
  const double a = to.x * cosine + to.y * sine;
  const double b = to.x * sine - to.y * cosine + d;
  const double u = 1 + k * d;
  const double v = 1 + k * b;
  const ScPair heading = sc_pair (u * cosine - k * to.y, u * sine + k * to.x);
  const double zeta = a * a + b * b;
  const double reach = 2 * b + k * zeta;
  const double w = sqrt (1 + k * reach);
  const double xi = 1 / sc_dot (heading, heading);
  const double lambda = reach / (2 * w * (1 + w) * (1 + w));
  const double mu = 1 / (w * (1 + w)) + k * lambda;
  const double jacobian[] = { xi * u * v, -xi * k * k * b,
                              xi * a,     2 * mu * u * a,
                              2 * mu * v, mu * zeta - lambda * reach,
                              0,          0,
                              1 };

  sc_propagate_circle (circle, atan2 (heading.y, heading.x), reach / (1 + w), k, jacobian);
}

SC_SHARED_CODE void
sc_broken_circle (const ScHit *hits, const ScGuess *guess, const ScBeside *beside, ScFit *fit,
                  uint32_t n)
{
  const ScPair *normals = beside->normals;
  const double q = fit->charge;
  double weights[SC_MAX_HITS];
  double variances[SC_MAX_HITS] = { 0 };
  double u[SC_MAX_UNKNOWNS];
  ScPair ends[2];
  ScSquare cov;

  SC_EACH (i, 0, n)
    weights[i] = 1 / sc_hit_form (&hits[i], normals[i], normals[i]);
  SC_EACH (i, 1, n - 1)
    variances[i] = guess->stretch * (beside->scatter[i - 1] + beside->scatter[i]);
  fit->circle_chi2 =
      sc_solve_kinks (beside->arcs, beside->outwards, weights, variances, true, u, cov, n);
  SC_EACH (i, 0, 2)
    ends[i] = sc_pair (hits[i].x + (u[i] - beside->outwards[i]) * normals[i].x,
                       hits[i].y + (u[i] - beside->outwards[i]) * normals[i].y);

  const ScPair chord = sc_pair (ends[1].x - ends[0].x, ends[1].y - ends[0].y);
  const double squared = sc_dot (chord, chord);
  const double h = sqrt (guess->radius * guess->radius - squared / 4);
  const double jacobian[] = { sc_cross (chord, normals[0]) / squared,
                              sc_cross (chord, normals[1]) / squared,
                              0,
                              q * sc_dot (chord, normals[0]) / h,
                              q * sc_dot (chord, normals[1]) / h,
                              0,
                              0,
                              0,
                              q };

  SC_EACH (at, 0, 9)
    fit->circle.cov[at / 3][at % 3] = cov[at / 3 < 2 ? at / 3 : n][at % 3 < 2 ? at % 3 : n];
  sc_propagate_circle (&fit->circle, atan2 (chord.y, chord.x), q * (h - guess->radius),
                       q * (1 / guess->radius + u[n]), jacobian);
  sc_shift_circle (&fit->circle, sc_pair (chord.x / 2, chord.y / 2));
  fit->circle.cov[0][0] += guess->stretch * beside->scatter[0];
  sc_shift_circle (&fit->circle, ends[0]);
}

SC_SHARED_CODE void
sc_broken_line_fit (const ScHit *hits, double field, ScFit *fit, uint32_t n)
{
  const ScPair halfway = sc_pair ((hits[0].x + hits[n - 1].x) / 2, (hits[0].y + hits[n - 1].y) / 2);
  const ScPair later = sc_from (halfway, &hits[n / 2]);
  const ScPair earlier = sc_from (halfway, &hits[n / 2 - 1]);
  const ScHit middle =
      n == 3 || sc_dot (later, later) < sc_dot (earlier, earlier) ? hits[n / 2] : hits[n / 2 - 1];
  const ScGuess guess = sc_fast_fit (&hits[0], &middle, &hits[n - 1], field, fit);
  const double q = sc_cross (sc_from (sc_pair (hits[0].x, hits[0].y), &middle),
                             sc_from (sc_pair (middle.x, middle.y), &hits[n - 1]))
                           > 0
                       ? -1
                       : 1;
  ScBeside beside;

  fit->charge = q;
  beside.sine = 1 / sqrt (guess.stretch);
  beside.cosine = -q * beside.sine / guess.t;
  SC_EACH (i, 0, n)
    {
      const ScPair rho = sc_from (guess.centre, &hits[i]);
      const double length = sqrt (sc_dot (rho, rho));

      beside.normals[i] = sc_pair (rho.x / length, rho.y / length);
      beside.arcs[i] =
          q * guess.radius * sc_angle (rho, sc_pair (-guess.centre.x, -guess.centre.y));
      beside.outwards[i] = length - guess.radius;
      beside.along[i] = beside.sine * beside.arcs[i] + beside.cosine * hits[i].z;
      beside.across[i] = beside.sine * hits[i].z - beside.cosine * beside.arcs[i];
    }
  SC_EACH (i, 0, n - 1)
    beside.scatter[i] = 0.7 * 0.0136 * 0.0136 / (guess.momentum * guess.momentum * guess.stretch)
                        * sc_material (beside.along[i + 1] - beside.along[i]);
  sc_broken_line (hits, &beside, fit, n);
  sc_broken_circle (hits, &guess, &beside, fit, n);

  const double k = fit->circle.par[2];
  const double jacobian[] = { 1, 0, 0, 0, 1, 0, 0, 0, -field / (k * fabs (k)) };

  fit->perigee = fit->circle;
  sc_propagate_circle (&fit->perigee, fit->circle.par[0], fit->circle.par[1], field / fabs (k),
                       jacobian);
}
