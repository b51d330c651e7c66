/* Each step by its definition, in double. */
#include "algorithms/image/host.h"
#include "core/system.h"

/* NAN if it is invalid or outside, and infinite if saturated. */
static double
sample_at (const ScSamples *input, int64_t x, int64_t y, int64_t z)
{
  if (x < 0 || y < 0 || z < 0 || x >= input->size[0] || y >= input->size[1] || z >= input->size[2])
    return NAN;

  const int64_t index = (z * input->size[1] + y) * input->size[0] + x;

  if (input->is_float)
    return ((const float *) input->samples)[index];

  const int32_t value = ((const int32_t *) input->samples)[index];

  return value < 0 ? NAN : value == SC_SATURATED ? INFINITY : (double) value;
}

static void
bin (ScImageRequest *request)
{
  const ScBinStep *step = &request->bin;
  const uint32_t *f = step->factors;

  for (size_t i = 0; i < sc_size_of (step->size); i++)
    {
      const int64_t x = (int64_t) (i % step->size[0] * f[0]);
      const int64_t y = (int64_t) (i / step->size[0] % step->size[1] * f[1]);
      const int64_t z = (int64_t) (i / step->size[0] / step->size[1] * f[2]);
      long double sum = 0; /* its 64 bits hold any sum of whole numbers exactly */
      double max = -INFINITY;
      uint32_t count = 0;

      for (int64_t j = 0; j < (int64_t) sc_size_of (f); j++)
        {
          const double value =
              sample_at (&request->input, x + j % f[0], y + j / f[0] % f[1], z + j / f[0] / f[1]);

          if (isnan (value))
            continue;
          sum += value;
          max = fmax (max, value);
          count++;
        }

      const double value = count < step->min_valid  ? NAN
                           : step->op == SC_BIN_MAX ? max
                           : step->op == SC_BIN_SUM ? (double) sum
                                                    : (double) sum / count;

      if (request->counts != NULL)
        request->counts[i] = count;
      if (step->is_narrow)
        ((int32_t *) request->output)[i] =
            isnan (value) ? SC_MASKED : (int32_t) fmin (value, SC_SATURATED);
      else
        ((double *) request->output)[i] = value;
      request->overflowed |= step->is_narrow && isfinite (value) && value >= SC_SATURATED;
    }
}

static void
find_top (ScImageRequest *request)
{
  const float *numbers = (const float *) request->input.samples + request->first;

  request->index = UINT32_MAX;
  for (uint32_t i = 0; i < request->count; i++)
    if (isfinite (numbers[i])
        && (request->index == UINT32_MAX || numbers[i] > numbers[request->index]))
      request->index = i;
}

/* One axis at a time. */
static void
refine (ScImageRequest *request)
{
  const ScRefineStep *step = &request->refine;
  uint32_t size[] = { step->taps[0], step->taps[1], step->taps[2] };
  g_autofree double *values = g_memdup2 (step->window, sc_size_of (size) * sizeof *values);
  size_t inner = 1;

  for (uint32_t axis = 0; axis < 3; inner *= size[axis++])
    {
      const size_t taps = size[axis];
      const size_t points = size[axis] = step->points[axis];
      g_autofree double *from = values;

      values = g_new0 (double, sc_size_of (size));
      for (size_t i = 0; i < sc_size_of (size); i++)
        for (size_t j = 0; j < taps; j++)
          values[i] += step->weights[axis][i / inner % points * taps + j]
                       * from[(i / inner / points * taps + j) * inner + i % inner];
    }
  request->index = 0;
  for (uint32_t i = 1; i < inner; i++)
    request->index = values[i] > values[request->index] ? i : request->index;
  request->value = values[request->index];
}

static bool
prepare (ScHostOperations *host, const ScImageRequest *request, GError **error)
{
  const ScViewStep *view = &request->view;
  const int64_t size[] = { view->padded[0], view->padded[1], view->padded[2] };
  const int64_t count = size[0] * size[1] * size[2];
  const int64_t pad = sc_padding (view->is_cubic);
  double *volume = host->prepared[view->slot] =
      sc_try_alloc ((size_t) count, sizeof *volume, error);
  g_autofree double *line = g_new (double, (size_t) (size[0] + size[1] + size[2]));
  double taps[SC_SPLINE_REACH + 1];

  for (int64_t i = 0; volume != NULL && i < count; i++)
    {
      const double value = sample_at (&request->input, i % size[0] - pad,
                                      i / size[0] % size[1] - pad, i / size[0] / size[1] - pad);

      volume[i] = !isfinite (value) ? 0 : view->slot == SC_SLOT_WEIGHT ? 1 : value;
    }
  for (int32_t k = 0; k <= SC_SPLINE_REACH; k++)
    taps[k] = sqrt (3) * pow (sqrt (3) - 2, k);
  for (int64_t axis = 0, stride = 1; volume != NULL && view->is_cubic && axis < 3;
       stride *= size[axis++])
    for (int64_t which = 0; which < count / size[axis]; which++)
      {
        double *start = volume + which / stride * stride * size[axis] + which % stride;

        for (int64_t i = 0; i < size[axis]; i++)
          line[i] = start[i * stride];
        for (int64_t i = 0; i < size[axis]; i++)
          {
            start[i * stride] = 0;
            for (int64_t j = MAX (i - SC_SPLINE_REACH, 0);
                 j <= i + SC_SPLINE_REACH && j < size[axis]; j++)
              start[i * stride] += taps[llabs (i - j)] * line[j];
          }
      }
  return volume != NULL;
}

static double
weight_at (double distance, bool is_cubic)
{
  const double a = fabs (distance);

  return !is_cubic ? fmax (1 - a, 0)
         : a < 1   ? 2.0 / 3 - a * a + a * a * a / 2
         : a < 2   ? (2 - a) * (2 - a) * (2 - a) / 6
                   : 0;
}

static void
position_of (const ScViewStep *view, size_t pixel, double w, double *position)
{
  const size_t v = pixel / view->width;

  for (uint32_t axis = 0; axis < 3; axis++)
    position[axis] = view->origin[axis] + (double) (pixel % view->width) * view->axes[0][axis]
                     + (double) v * view->axes[1][axis] + w * view->axes[2][axis];
}

static double
interpolate (const ScViewStep *view, const double *volume, const double *position)
{
  double weights[3][4];
  int64_t first[3];
  double sum = 0;

  for (uint32_t axis = 0; axis < 3; axis++)
    {
      /* The rim is all zeros. */
      if (position[axis] < 1 || position[axis] >= view->padded[axis] - 2)
        return 0;
      first[axis] = (int64_t) position[axis] - 1;
      for (int64_t i = 0; i < 4; i++)
        weights[axis][i] = weight_at (position[axis] - (double) (first[axis] + i), view->is_cubic);
    }
  for (int64_t i = 0; i < 64; i++)
    sum += weights[0][i % 4] * weights[1][i / 4 % 4] * weights[2][i / 16]
           * volume[((first[2] + i / 16) * view->padded[1] + first[1] + i / 4 % 4) * view->padded[0]
                    + first[0] + i % 4];
  return sum;
}

static void
project (const ScHostOperations *host, const ScImageRequest *request)
{
  const ScViewStep *view = &request->view;
  const int32_t reach =
      (int32_t) (hypot (hypot (view->padded[0], view->padded[1]), view->padded[2]) / 2) + 2;

  for (size_t pixel = 0; pixel < (size_t) view->width * view->height; pixel++)
    {
      double position[3];
      double sum = 0;

      for (int32_t w = -reach; w <= reach; w++)
        {
          position_of (view, pixel, w, position);
          sum += interpolate (view, host->prepared[view->slot], position);
        }
      ((float *) request->output)[pixel] = (float) sum;
    }
}

static void
cut_slice (const ScImageRequest *request)
{
  const ScViewStep *view = &request->view;
  const int64_t n = view->padded[0];

  for (size_t pixel = 0; pixel < (size_t) view->width * view->height; pixel++)
    {
      const int64_t du = (int64_t) (pixel % view->width) - view->width / 2;
      const int64_t dv = (int64_t) (pixel / view->width) - view->height / 2;
      double p[3];
      double sum = 0;

      position_of (view, pixel, 0, p);
      for (int64_t i = 0; i < 8 && 4 * (du * du + dv * dv) < n * n; i++)
        {
          const int64_t at[] = { (int64_t) floor (p[0]) + i % 2, (int64_t) floor (p[1]) + i / 2 % 2,
                                 (int64_t) floor (p[2]) + i / 4 };
          const double value = sample_at (&request->input, (at[0] + 2 * n) % n, (at[1] + 2 * n) % n,
                                          (at[2] + 2 * n) % n);

          sum += isnan (value) ? 0
                               : value * weight_at (p[0] - (double) at[0], false)
                                     * weight_at (p[1] - (double) at[1], false)
                                     * weight_at (p[2] - (double) at[2], false);
        }
      ((float *) request->output)[pixel] = (float) sum;
    }
}

bool
sc_operate_reference (void *host, ScImageRequest *request, GError **error)
{
  const double start = sc_now_ms ();

  if (request->kind == SC_STEP_READ)
    return sc_operate_cpu (host, request, error);
  if (request->kind == SC_STEP_PREPARE)
    g_clear_pointer (&((ScHostOperations *) host)->prepared[request->view.slot], g_free);
  if (request->kind == SC_STEP_PREPARE && !prepare (host, request, error))
    return false;
  if (request->kind == SC_STEP_BIN)
    bin (request);
  else if (request->kind == SC_STEP_TOP)
    find_top (request);
  else if (request->kind == SC_STEP_REFINE)
    refine (request);
  else if (request->kind == SC_STEP_PROJECT)
    project (host, request);
  else if (request->kind == SC_STEP_SLICE)
    cut_slice (request);
  for (uint32_t i = 0; request->kind == SC_STEP_RING && i < request->ring.count; i++)
    sc_ring_add (&request->ring, request->ring.points[i], request->sums);
  request->ms = sc_now_ms () - start;
  return true;
}
