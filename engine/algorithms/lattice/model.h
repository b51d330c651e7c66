/* A lattice as a model of a frame's spots: a share of them is Gaussian about its points, and the
 * rest lie anywhere. Every engine refines it with these steps, and differs only in how it sums. */
#pragma once

#include "algorithms/lattice/matrix.h"

/* The reciprocal basis, and the five corrections of the detector. */
#define SC_UNKNOWNS 14U
/* A row of the least-squares problem ends with its residual. */
#define SC_ROW (SC_UNKNOWNS + 1)
#define SC_LEAST_WEIGHT 1e-6

/* A spot's place in the laboratory, in pixels. */
typedef struct
{
  double p[3];
} ScPlace;

typedef struct
{
  ScMatrix basis, star; /* rows a, b and c in Å, and the inverse */
  double wavelength;
  double fix[5];   /* of places: a shift in x, y and z, and the slopes of z */
  double sigma[3]; /* outward, sideways and rocking, in pixels where |q|² = @q2 */
  double widest, q2, share;
  bool is_lost; /* too few spots fitted it */
} ScLattice;

/* What holds a refinement. */
typedef struct
{
  ScMatrix cell;
  bool has_cell;
  bool frees_detector; /* otherwise its distance and slopes stay */
  double distance;     /* in pixels */
} ScRestraints;

/* A spot as a lattice sees it. */
typedef struct
{
  double s[3], length; /* its corrected place */
  double q[3], q2;
  ScMatrix axes;  /* rows that turn a step in q into a residual */
  double density; /* lattice points in a unit volume of residual */
} ScSighting;

/* One spot's part in a round. */
typedef struct
{
  double rows[3][SC_ROW];
  double weight, q2;
} ScTerm;

/* The terms' sums: of products of rows, above the diagonal, and of the last two. */
typedef struct
{
  double products[SC_ROW][SC_ROW];
  double weight, q2;
} ScNormal;

SC_SHARED_CODE double
sc_lattice_spread (double q2, double usual_q2)
{
  return 0.3 + 0.7 * q2 / usual_q2;
}

SC_SHARED_CODE ScSighting
sc_lattice_sight (const ScLattice *lattice, ScPlace place)
{
  ScSighting seen;
  double (*axes)[3] = seen.axes.m;

  for (uint32_t i = 0; i < 3; i++)
    seen.s[i] = place.p[i] + lattice->fix[i];
  seen.s[2] += place.p[0] * lattice->fix[3] + place.p[1] * lattice->fix[4];
  seen.length = sc_length3 (seen.s);

  const double unit = lattice->wavelength * seen.length;
  const double per_pixel = 1 / unit;

  for (uint32_t i = 0; i < 3; i++)
    seen.q[i] = (seen.s[i] - (i == 2 ? seen.length : 0)) * per_pixel;
  seen.q2 = sc_dot3 (seen.q, seen.q);

  const double outward = 1 / sqrt (seen.q2 + 1e-24);
  const double sideways = 1 / sqrt (seen.q[0] * seen.q[0] + seen.q[1] * seen.q[1] + 1e-24);
  const double along_beam = fabs (seen.s[2]) * lattice->wavelength * per_pixel;
  const double slant = along_beam > 0.3 ? along_beam : 0.3;
  const double scale = unit / sqrt (sc_lattice_spread (seen.q2, lattice->q2));
  const double stretches[3] = { scale / slant, scale, scale * slant };

  for (uint32_t i = 0; i < 3; i++)
    axes[0][i] = seen.q[i] * outward;
  axes[1][0] = seen.q[1] * sideways;
  axes[1][1] = -seen.q[0] * sideways;
  axes[1][2] = 0;
  sc_cross3 (axes[0], axes[1], axes[2]);
  for (uint32_t i = 0; i < 9; i++)
    axes[i / 3][i % 3] *= stretches[i / 3];
  seen.density = fabs (sc_determinant (lattice->basis)) / (scale * scale * scale);
  return seen;
}

/* The nearest point @h of a lattice, and the @residual from it. False if that is the origin. */
SC_SHARED_CODE bool
sc_lattice_nearest (const ScMatrix *basis, const ScMatrix *star, const ScSighting *seen, double *h,
                    double *residual)
{
  double apart[3];

  for (uint32_t i = 0; i < 3; i++)
    h[i] = sc_nearest (sc_dot3 (basis->m[i], seen->q));
  for (uint32_t i = 0; i < 3; i++)
    apart[i] = seen->q[i] - sc_dot3 (star->m[i], h);
  for (uint32_t i = 0; i < 3; i++)
    residual[i] = sc_dot3 (seen->axes.m[i], apart);
  return sc_dot3 (h, h) > 0;
}

/* That the spot is one of the Gaussian share. */
SC_SHARED_CODE double
sc_lattice_odds (const ScLattice *lattice, const ScSighting *seen, double *h, double *residual)
{
  const double *sigma = lattice->sigma;
  double squares = 0;

  if (!sc_lattice_nearest (&lattice->basis, &lattice->star, seen, h, residual))
    return 0;
  for (uint32_t i = 0; i < 3; i++)
    squares += residual[i] * residual[i] / (sigma[i] * sigma[i]);
  return lattice->share * exp (-squares / 2)
         / (SC_TAU * sqrt (SC_TAU) * sigma[0] * sigma[1] * sigma[2] * seen->density
            * (1 - lattice->share));
}

SC_SHARED_CODE void
sc_lattice_term (const ScLattice *lattice, ScPlace place, ScTerm *term)
{
  const ScSighting seen = sc_lattice_sight (lattice, place);
  const double per_pixel = 1 / (seen.length * lattice->wavelength);
  double h[3], residual[3];
  const double odds = sc_lattice_odds (lattice, &seen, h, residual);

  term->weight = odds > SC_LEAST_WEIGHT ? odds / (1 + odds) : 0;
  term->q2 = seen.q2;
  for (uint32_t i = 0; i < 3; i++)
    {
      const double *axis = seen.axes.m[i];
      const double along = sc_dot3 (axis, seen.s) / (seen.length * seen.length);
      double *row = term->rows[i];

      for (uint32_t j = 0; j < 9; j++)
        row[j] = axis[j / 3] * h[j % 3];
      for (uint32_t j = 0; j < 3; j++)
        row[9 + j] = (along * seen.s[j] - axis[j]) * per_pixel;
      row[12] = row[11] * place.p[0];
      row[13] = row[11] * place.p[1];
      row[SC_UNKNOWNS] = residual[i];
    }
}

/* Solves @count equations by elimination. They are positive definite, and each row of @system has
 * its entries from the diagonal on, up to a right-hand side in column @count. */
SC_SHARED_CODE void
sc_solve (double (*system)[SC_ROW], uint32_t count, double *solution)
{
  for (uint32_t i = 0; i < count; i++)
    {
      solution[i] = 1 / system[i][i];
      for (uint32_t j = i + 1; j < count; j++)
        {
          const double factor = system[i][j] * solution[i];

          for (uint32_t k = j; k <= count; k++)
            system[j][k] -= factor * system[i][k];
        }
    }
  for (uint32_t i = count; i-- > 0;)
    {
      double rest = system[i][count];

      for (uint32_t j = i + 1; j < count; j++)
        rest -= system[i][j] * solution[j];
      solution[i] *= rest;
    }
}

/* Takes one damped Gauss–Newton @step, and uses up the products of @normal. */
SC_SHARED_CODE void
sc_lattice_step (ScLattice *lattice, const ScRestraints *restraints, ScNormal *normal, double *step)
{
  const ScMatrix axes = sc_transposed (lattice->star);
  const double freedom = restraints->frees_detector ? 1 : 1e-4;
  const double slacks[5] = { 2, 2, 0.01 * restraints->distance * freedom, 0.005 * freedom,
                             0.005 * freedom };
  ScMatrix goal = lattice->star;

  lattice->is_lost = !(normal->weight >= 6);
  if (lattice->is_lost)
    return;
  if (restraints->has_cell)
    goal = sc_inverse (sc_scaled (
        sc_turned_onto (restraints->cell, lattice->basis),
        cbrt (fabs (sc_determinant (lattice->basis) / sc_determinant (restraints->cell)))));

  const double give = restraints->has_cell ? 0.005 : 0.05;

  for (uint32_t i = 0; i < 9; i++)
    {
      const double prior = 1 / (give * give * sc_dot3 (axes.m[i % 3], axes.m[i % 3]));

      normal->products[i][i] += prior;
      normal->products[i][SC_UNKNOWNS] +=
          prior * (goal.m[i / 3][i % 3] - lattice->star.m[i / 3][i % 3]);
    }
  for (uint32_t i = 0; i < 5; i++)
    {
      const double prior = 1 / (slacks[i] * slacks[i]);

      normal->products[9 + i][9 + i] += prior;
      normal->products[9 + i][SC_UNKNOWNS] -= i < 2 ? 0 : prior * lattice->fix[i];
    }
  sc_solve (normal->products, SC_UNKNOWNS, step);
  for (uint32_t i = 0; i < 9; i++)
    lattice->star.m[i / 3][i % 3] += step[i];
  for (uint32_t i = 0; i < 5; i++)
    lattice->fix[i] += step[9 + i];
  lattice->basis = sc_inverse (lattice->star);
}

/* Adds a term's three weighted @squares of what the @step leaves of its residuals. */
SC_SHARED_CODE void
sc_lattice_add_squares (const ScLattice *lattice, const ScNormal *normal, const ScTerm *term,
                        const double *step, double *squares)
{
  const double weight = term->weight * sc_lattice_spread (term->q2, lattice->q2)
                        / sc_lattice_spread (term->q2, normal->q2 / normal->weight);

  for (uint32_t i = 0; i < 3; i++)
    {
      double left = term->rows[i][SC_UNKNOWNS];

      for (uint32_t j = 0; j < SC_UNKNOWNS; j++)
        left -= term->rows[i][j] * step[j];
      squares[i] += weight * left * left;
    }
}

/* Ends a round of @count spots. */
SC_SHARED_CODE void
sc_lattice_settle (ScLattice *lattice, const ScNormal *normal, const double *squares,
                   uint32_t count)
{
  for (uint32_t i = 0; i < 3; i++)
    lattice->sigma[i] =
        fmax (fmin (sqrt (squares[i] / (normal->weight - 5)), lattice->widest), 0.2);
  lattice->q2 = normal->q2 / normal->weight;
  lattice->share = fmin (fmax (normal->weight / count, 0.02), 0.98);
}
