/* The Riemann fit (Strandlie, Wroldsen, Frühwirth and Lillekjendlie 2000; Frühwirth, Strandlie and
 * Waltenberger 2002), with the conventions of CMS's pixel tracks. */
#pragma once

#include "algorithms/track/fit/common.h"
#include "core/symmetric.h"

/* The hits as the circle fit sees them. */
typedef struct
{
  const ScHit *hits;
  ScSquare scatter;
  ScPair across[SC_MAX_HITS]; /* where scattering moves each */
  ScPair centred[SC_MAX_HITS];
  double weights[SC_MAX_HITS];
  double lifted[3][SC_MAX_HITS]; /* less their weighted mean */
  double scale, spread, spread_variance;
} ScLifting;

/* The covariance that kinks of the @variances, at positions @at, give to the later hits. */
SC_SHARED_CODE void
sc_scatter (ScSquare to, const double *at, const double *variances, uint32_t n)
{
  SC_EACH (k, 0, n)
    SC_EACH (l, 0, n)
      {
        to[k][l] = 0;
        SC_EACH (i, 0, n)
          if (i < k && i < l)
            to[k][l] += fabs (at[k] - at[i]) * fabs (at[l] - at[i]) * variances[i];
      }
}

/* Sets the scattering, and makes @g the weight matrix, with a sum of 1. Returns its sum before
 * that. */
SC_SHARED_CODE double
sc_weigh_hits (ScLifting *self, const ScGuess *guess, ScSquare g, uint32_t n)
{
  double radii[SC_MAX_HITS];
  double variances[SC_MAX_HITS];
  double path = 0;
  double sum = 0;

  SC_EACH (i, 0, n)
    {
      const ScHit *hit = &self->hits[i];
      const double before = path;

      path = sqrt (guess->stretch) * guess->radius
             * fabs (sc_angle (sc_pair (-guess->centre.x, -guess->centre.y),
                               sc_from (guess->centre, hit)));
      radii[i] = sqrt (hit->x * hit->x + hit->y * hit->y);
      variances[i] =
          0.015 * 0.015 / (guess->momentum * guess->momentum) * sc_material (path - before);
      self->across[i] = sc_pair (hit->y / radii[i], -hit->x / radii[i]);
    }
  sc_scatter (self->scatter, radii, variances, n);
  SC_EACH (i, 0, n)
    {
      const ScHit *hit = &self->hits[i];
      const ScPair outwards = sc_from (guess->centre, hit);
      const ScPair turned = sc_pair (sc_dot (sc_pair (hit->x, hit->y), outwards),
                                     -sc_cross (sc_pair (hit->x, hit->y), outwards));

      SC_EACH (j, 0, n)
        g[i][j] = self->scatter[i][j];
      g[i][i] +=
          radii[i] < 1e-4 ? hit->xx : sc_hit_form (hit, turned, turned) / sc_dot (turned, turned);
    }
  sc_invert (g, n);
  SC_EACH (at, 0, n * n)
    sum += g[at / n][at % n];
  SC_EACH (j, 0, n)
    {
      self->weights[j] = 0;
      SC_EACH (i, 0, n)
        self->weights[j] += g[i][j] *= 1 / sum;
    }
  return sum;
}

/* The covariance of two sums over the hits' positions, with the factors @a and @b. */
SC_SHARED_CODE double
sc_position_covariance (ScLifting *self, const ScPair *a, const ScPair *b, uint32_t n)
{
  double a_across[SC_MAX_HITS];
  double b_across[SC_MAX_HITS];
  double sum = 0;

  SC_EACH (i, 0, n)
    {
      sum += sc_hit_form (&self->hits[i], a[i], b[i]);
      a_across[i] = sc_dot (a[i], self->across[i]);
      b_across[i] = sc_dot (b[i], self->across[i]);
    }
  return sum + sc_form (self->scatter, a_across, b_across, n);
}

/* The same for the scaled positions, whose scale is uncertain too. */
SC_SHARED_CODE double
sc_scaled_covariance (ScLifting *self, const ScPair *a, const ScPair *b, uint32_t n)
{
  double a_out = 0;
  double b_out = 0;

  SC_EACH (i, 0, n)
    {
      a_out += sc_dot (a[i], self->centred[i]);
      b_out += sc_dot (b[i], self->centred[i]);
    }
  return self->scale * self->scale
         * (sc_position_covariance (self, a, b, n)
            + self->spread_variance * a_out * b_out / (self->spread * self->spread));
}

/* The covariance of the plane's normal and offset. To first order the normal tips towards each of
 * the other two eigenvectors by a sum over the hits, so no matrix over the hits is needed. */
SC_SHARED_CODE void
sc_plane_covariance (ScLifting *self, double e[3][3], const double *values, const double *mean,
                     ScSquare m, uint32_t n)
{
  ScPair factors[3][SC_MAX_HITS];

  SC_EACH (i, 0, n)
    {
      double along[3] = { 0, 0, 0 };

      SC_EACH (at, 0, 9)
        along[at / 3] += self->lifted[at % 3][i] * e[at / 3][at % 3];
      SC_EACH (a, 0, 3)
        {
          double c[3];

          SC_EACH (k, 0, 3)
            c[k] = self->weights[i]
                   * (a == 0 ? e[0][k]
                             : (along[a] * e[0][k] + along[0] * e[a][k]) / (values[a] - values[0]));
          factors[a][i] = sc_pair (c[0] + 2 * self->scale * self->centred[i].x * c[2],
                                   c[1] + 2 * self->scale * self->centred[i].y * c[2]);
        }
    }

  const double first = sc_scaled_covariance (self, factors[1], factors[1], n);
  const double mixed = sc_scaled_covariance (self, factors[1], factors[2], n);
  const double second = sc_scaled_covariance (self, factors[2], factors[2], n);

  m[3][3] = sc_scaled_covariance (self, factors[0], factors[0], n);
  SC_EACH (i, 0, 3)
    {
      m[i][3] = 0;
      SC_EACH (j, 0, 3)
        {
          m[i][j] = first * e[1][i] * e[1][j] + mixed * (e[1][i] * e[2][j] + e[2][i] * e[1][j])
                    + second * e[2][i] * e[2][j];
          m[i][3] -= m[i][j] * mean[j];
        }
      m[3][i] = m[i][3];
      m[3][3] -= m[i][3] * mean[i];
    }
}

/* Returns the hits' own mean. */
SC_SHARED_CODE ScPair
sc_lift_hits (ScLifting *self, double *mean, uint32_t n)
{
  ScPair middle = { 0, 0 };

  SC_EACH (i, 0, n)
    middle = sc_pair (middle.x + self->hits[i].x / n, middle.y + self->hits[i].y / n);
  self->spread = 0;
  SC_EACH (i, 0, n)
    {
      self->centred[i] = sc_from (middle, &self->hits[i]);
      self->spread += sc_dot (self->centred[i], self->centred[i]);
    }
  self->scale = sqrt (n / self->spread);
  self->spread_variance = sc_position_covariance (self, self->centred, self->centred, n);
  SC_EACH (k, 0, 3)
    {
      mean[k] = 0;
      SC_EACH (i, 0, n)
        {
          const ScPair d = self->centred[i];

          self->lifted[k][i] = self->scale
                               * (k == 0   ? d.x
                                  : k == 1 ? d.y
                                           : self->scale * sc_dot (d, d));
          mean[k] += self->weights[i] * self->lifted[k][i];
        }
      SC_EACH (i, 0, n)
        self->lifted[k][i] -= mean[k];
    }
  return middle;
}

SC_SHARED_CODE void
sc_riemann_circle (const ScHit *hits, const ScGuess *guess, ScFit *fit, uint32_t n)
{
  ScLifting lifting;
  ScSquare matrix;
  double moments[3][3];
  double e[3][3];
  double values[3];
  double mean[3];

  lifting.hits = hits;

  const double total = sc_weigh_hits (&lifting, guess, matrix, n);
  const ScPair middle = sc_lift_hits (&lifting, mean, n);
  const double b = lifting.scale;

  SC_EACH (i, 0, 3)
    SC_EACH (j, 0, 3)
      if (j >= i)
        moments[i][j] = moments[j][i] = sc_form (matrix, lifting.lifted[i], lifting.lifted[j], n);
  sc_eigen_3 (moments, values, e);
  SC_EACH (k, 0, 3)
    e[0][k] *= e[0][2] < 0 ? -1 : 1;

  const double *v = e[0];
  const double c = -(v[0] * mean[0] + v[1] * mean[1] + v[2] * mean[2]);
  const double h = sqrt (1 - v[2] * v[2] - 4 * c * v[2]);
  const double k = 1 / (2 * v[2]);
  const double u[] = { -v[0] * k, -v[1] * k, h * k };
  const double jacobian[3][4] = { { -k, 0, 2 * k * k * v[0], 0 },
                                  { 0, -k, 2 * k * k * v[1], 0 },
                                  { k * v[0] / h, k * v[1] / h,
                                    -2 * k * k * h - k * (2 * c + v[2]) / h, -1 / h } };
  const ScPair first = sc_pair (hits[0].x, hits[0].y);
  ScCircleFit *circle = &fit->circle;

  sc_plane_covariance (&lifting, e, values, mean, matrix, n);
  SC_EACH (i, 0, 3)
    {
      circle->par[i] = u[i] / b + (i == 0 ? middle.x : i == 1 ? middle.y : 0);
      SC_EACH (j, 0, 3)
        circle->cov[i][j] = sc_form (matrix, jacobian[i], jacobian[j], 4) / (b * b)
                            + u[i] * u[j] * lifting.spread_variance * b * b / (n * n);
    }
  fit->circle_chi2 = fabs (values[0]) * total / (h * b * h * b);
  fit->charge = sc_cross (sc_from (first, &hits[1]),
                          sc_pair (circle->par[0] - first.x, circle->par[1] - first.y))
                        > 0
                    ? -1
                    : 1;
}

SC_SHARED_CODE void
sc_riemann_perigee (ScFit *fit, double field)
{
  const double q = fit->charge;
  const double *par = fit->circle.par;
  const double squared = par[0] * par[0] + par[1] * par[1];
  const double away = sqrt (squared);
  const double jacobian[] = {
    -par[1] / squared, par[0] / squared, 0, q * par[0] / away, q * par[1] / away, -q, 0, 0, field
  };

  fit->perigee = fit->circle;
  sc_propagate_circle (&fit->perigee, atan2 (q * par[0], -q * par[1]), q * (away - par[2]),
                       field * par[2], jacobian);
}

/* On the unrolled cylinder, turned so that the guessed track is level. */
SC_SHARED_CODE void
sc_riemann_line (const ScHit *hits, const ScGuess *guess, ScFit *fit, uint32_t n)
{
  const double q = fit->charge;
  const ScPair centre = sc_pair (fit->circle.par[0], fit->circle.par[1]);
  const double radius = fit->circle.par[2];
  const double signed_theta = -q * atan (guess->t);
  const double sine = fabs (sin (signed_theta));
  const double cosine = signed_theta < 0 ? -cos (signed_theta) : cos (signed_theta);
  double ones[SC_MAX_HITS];
  double x[SC_MAX_HITS];
  double y[SC_MAX_HITS];
  double paths[SC_MAX_HITS];
  double kinks[SC_MAX_HITS];
  double variances[SC_MAX_HITS];
  ScSquare w;

  SC_EACH (i, 0, n)
    {
      const ScPair rho = sc_from (centre, &hits[i]);
      const double psi = sc_angle (sc_pair (-centre.x, -centre.y), rho);
      const double s = -q * radius * psi;
      const ScPair gradient =
          sc_pair (q * radius * rho.y / sc_dot (rho, rho), -q * radius * rho.x / sc_dot (rho, rho));
      const double eta[] = { -gradient.x - q * radius * centre.y / sc_dot (centre, centre),
                             -gradient.y + q * radius * centre.x / sc_dot (centre, centre),
                             -q * psi };

      variances[i] =
          sc_hit_variance (&hits[i], sc_pair (-gradient.x * cosine, -gradient.y * cosine), sine);
      SC_EACH (at, 0, 9)
        variances[i] +=
            cosine * cosine * eta[at / 3] * fit->circle.cov[at / 3][at % 3] * eta[at % 3];
      paths[i] = sqrt (s * s + hits[i].z * hits[i].z);
      kinks[i] = 0.015 * 0.015 / (guess->momentum * guess->momentum * guess->stretch)
                 * sc_material (paths[i] - (i > 0 ? paths[i - 1] : 0));
      ones[i] = 1;
      x[i] = s * sine + hits[i].z * cosine;
      y[i] = hits[i].z * sine - s * cosine;
    }
  sc_scatter (w, paths, kinks, n);
  SC_EACH (i, 0, n)
    w[i][i] += variances[i];
  sc_invert (w, n);

  const double s1 = sc_form (w, ones, ones, n);
  const double sx = sc_form (w, ones, x, n);
  const double sxx = sc_form (w, x, x, n);
  const double sy = sc_form (w, ones, y, n);
  const double sxy = sc_form (w, x, y, n);
  const double determinant = s1 * sxx - sx * sx;
  const double offset = (sxx * sy - sx * sxy) / determinant;
  const double slope = (s1 * sxy - sx * sy) / determinant;
  const double k = 1 / (sine - slope * cosine);
  const double jacobian[] = { 0, k * k, k, k * k * offset * cosine };

  SC_EACH (i, 0, n)
    y[i] -= offset + slope * x[i];
  fit->line_chi2 = sc_form (w, y, y, n);
  fit->line[0] = k * (slope * sine + cosine);
  fit->line[1] = k * offset;
  fit->line_cov[0][0] = sxx / determinant;
  fit->line_cov[0][1] = fit->line_cov[1][0] = -sx / determinant;
  fit->line_cov[1][1] = s1 / determinant;
  sc_propagate ((double *) fit->line_cov, jacobian, 2);
}

SC_SHARED_CODE void
sc_riemann_fit (const ScHit *hits, double field, ScFit *fit, uint32_t n)
{
  const ScGuess guess = sc_fast_fit (&hits[0], &hits[n / 2], &hits[n - 1], field, fit);

  sc_riemann_circle (hits, &guess, fit, n);
  sc_riemann_perigee (fit, field);
  sc_riemann_line (hits, &guess, fit, n);
}
