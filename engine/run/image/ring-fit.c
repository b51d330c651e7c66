#include "run/image/ring-fit.h"

#include "core/symmetric.h"

/* The plane of points on a line stands upright. */
#define LEAST_LEAN 1e-9

static bool
next_sums (ScRunner *runner, ScImageRequest *request, GError **error)
{
  memset (request->sums, 0, sizeof request->sums);

  const bool has_run = sc_runner_step (runner, NULL, request, error);

  request->ring.stage++;
  return has_run;
}

static void
decompose (const double *s, double *values, double vectors[3][3])
{
  double matrix[3][3] = { { s[0], s[1], s[2] }, { s[1], s[3], s[4] }, { s[2], s[4], s[5] } };

  sc_eigen_3 (matrix, values, vectors);
}

static bool
check_points (const ScRingPoint *points, uint32_t count, GError **error)
{
  for (uint32_t i = 0; i < count; i++)
    if (!isfinite (points[i].x + points[i].y + points[i].sigma) || points[i].sigma <= 0)
      return sc_fail (error, SC_ERROR_ARGUMENT,
                      _ ("point %u needs a finite x and y, and a sigma above 0"), i + 1);
  return count >= 3
         || sc_fail (error, SC_ERROR_ARGUMENT, _ ("a ring needs at least 3 points, not %u"), count);
}

bool
sc_fit_ring (ScRunner *runner, const ScRingPoint *points, uint32_t count, ScCircle *circle,
             GError **error)
{
  ScImageRequest request = { .kind = SC_STEP_RING, .ring = { .points = points, .count = count } };
  ScRingStep *step = &request.ring;
  const double *sums = request.sums;
  double values[3];
  double vectors[3][3];

  if (!check_points (points, count, error) || !next_sums (runner, &request, error))
    return false;

  const double weight = sums[2];

  step->x = sums[0] / count;
  step->y = sums[1] / count;
  if (!next_sums (runner, &request, error))
    return false;

  const double b = step->scale = sqrt (count / sums[3]);

  for (uint32_t i = 0; i < 3; i++)
    step->mean[i] = (i < 2 ? b : b * b) * sums[i] / weight;
  if (!next_sums (runner, &request, error))
    return false;
  decompose (sums, values, vectors);

  const double sign = copysign (1, vectors[0][2]);
  const double v[] = { sign * vectors[0][0], sign * vectors[0][1], sign * vectors[0][2] };
  const double c = -(v[0] * step->mean[0] + v[1] * step->mean[1] + v[2] * step->mean[2]);
  const double h = sqrt (1 - v[2] * v[2] - 4 * c * v[2]);

  if (!(v[2] > LEAST_LEAN && values[1] > LEAST_LEAN * values[2] && h > 0))
    return sc_fail (error, SC_ERROR_ARGUMENT, _ ("the points lie on a line, so no ring fits them"));
  *circle = (ScCircle){ .x = step->x - v[0] / (2 * v[2] * b),
                        .y = step->y - v[1] / (2 * v[2] * b),
                        .radius = h / (2 * v[2] * b),
                        .chi2 = fabs (values[0]) / (h * b * h * b) };
  step->x = circle->x;
  step->y = circle->y;
  if (!next_sums (runner, &request, error))
    return false;
  decompose (sums, values, vectors);
  for (uint32_t i = 0; i < 27; i++)
    circle->covariance[i / 9][i / 3 % 3] +=
        vectors[i % 3][i / 9] * vectors[i % 3][i / 3 % 3] / values[i % 3];
  return true;
}
