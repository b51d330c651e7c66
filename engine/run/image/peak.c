#include "run/image/peak.h"

#define COARSE_REACH 3
#define FINE_REACH 8
#define MAX_TAPS (2 * FINE_REACH + 1)
#define COARSE_STEPS 32
#define FINE_STEPS 16

typedef struct
{
  const float *samples;
  int32_t size[3], top[3], reach[3];
  bool is_periodic;
  double values[MAX_TAPS * MAX_TAPS * MAX_TAPS];
} Window;

/* Returns false if it holds an invalid sample. */
static bool
fill_window (Window *window, int32_t reach)
{
  const int32_t *size = window->size;
  const int32_t *top = window->top;
  int32_t *h = window->reach;
  double *value = window->values;

  for (uint32_t axis = 0; axis < 3; axis++)
    h[axis] = MIN (reach, window->is_periodic ? (size[axis] - 1) / 2
                                              : MIN (top[axis], size[axis] - 1 - top[axis]));
  for (int32_t z = top[2] - h[2]; z <= top[2] + h[2]; z++)
    for (int32_t y = top[1] - h[1]; y <= top[1] + h[1]; y++)
      for (int32_t x = top[0] - h[0]; x <= top[0] + h[0]; x++)
        {
          *value =
              window
                  ->samples[((z + size[2]) % size[2] * size[1] + (y + size[1]) % size[1]) * size[0]
                            + (x + size[0]) % size[0]];
          if (!isfinite (*value++))
            return false;
        }
  return true;
}

static void
fill_weights (double *weights, int32_t reach, bool is_periodic, double offset)
{
  const double turn = G_PI / (2 * reach + 1);

  for (int32_t j = -reach; j <= reach; j++)
    {
      weights[j + reach] = 1;
      for (int32_t m = -reach; m <= reach; m++)
        if (m != j)
          weights[j + reach] *= is_periodic ? sin (turn * (offset - m)) / sin (turn * (j - m))
                                            : (offset - m) / (j - m);
    }
}

/* Moves the @offsets to the highest point of a grid about them. */
static bool
refine (ScRunner *runner, const Window *window, int32_t steps, double step, double *offsets,
        double *value, GError **error)
{
  double weights[3][(2 * COARSE_STEPS + 1) * MAX_TAPS];
  ScImageRequest request = { .kind = SC_STEP_REFINE, .refine.window = window->values };
  ScRefineStep *grid = &request.refine;

  for (uint32_t axis = 0; axis < 3; axis++)
    {
      const int32_t most = window->reach[axis] > 0 ? steps : 0;

      grid->weights[axis] = weights[axis];
      grid->taps[axis] = (uint32_t) (2 * window->reach[axis] + 1);
      grid->points[axis] = (uint32_t) (2 * most + 1);
      offsets[axis] -= most * step;
      for (uint32_t k = 0; k < grid->points[axis]; k++)
        fill_weights (weights[axis] + k * grid->taps[axis], window->reach[axis],
                      window->is_periodic, offsets[axis] + k * step);
    }
  if (!sc_runner_step (runner, NULL, &request, error))
    return false;
  for (uint32_t axis = 0; axis < 3; request.index /= grid->points[axis++])
    offsets[axis] += request.index % grid->points[axis] * step;
  *value = request.value;
  return true;
}

static bool
find_one (ScRunner *runner, const ScVolume *input, ScPeakSearch search, uint32_t plane,
          ScSummit *summit, GError **error)
{
  const uint32_t size[] = { input->size[0], input->size[1], search.is_batch ? 1 : input->size[2] };
  ScImageRequest request = { .kind = SC_STEP_TOP,
                             .first = plane * size[0] * size[1],
                             .count = (uint32_t) sc_size_of (size) };
  g_autofree Window *window = g_new (Window, 1);
  double offsets[3] = { 0, 0, 0 };

  *summit = (ScSummit){ .position = { NAN, NAN, NAN }, .value = NAN };
  if (!sc_runner_step (runner, input, &request, error))
    return false;
  if (request.index == UINT32_MAX)
    return true;
  window->samples = sc_volume_floats (input) + request.first;
  window->is_periodic = search.is_periodic;
  summit->exists = true;
  summit->value = window->samples[request.index];
  for (uint32_t axis = 0; axis < 3; request.index /= size[axis++])
    {
      window->size[axis] = (int32_t) size[axis];
      window->top[axis] = (int32_t) (request.index % size[axis]);
    }
  for (int32_t reach = search.mode == SC_PEAK_FINE     ? FINE_REACH
                       : search.mode == SC_PEAK_COARSE ? COARSE_REACH
                                                       : 0;
       !fill_window (window, reach);)
    reach--;
  if ((search.mode >= SC_PEAK_COARSE
       && !refine (runner, window, COARSE_STEPS, 1.0 / COARSE_STEPS, offsets, &summit->value,
                   error))
      || (search.mode == SC_PEAK_FINE
          && !refine (runner, window, FINE_STEPS, SC_PEAK_TOLERANCE, offsets, &summit->value,
                      error)))
    return false;
  for (uint32_t axis = 0; axis < 3; axis++)
    {
      summit->position[axis] = window->top[axis] + offsets[axis];
      summit->is_unrefined |=
          search.mode != SC_PEAK_INTEGER && size[axis] > 1 && window->reach[axis] == 0;
    }
  return true;
}

bool
sc_find_peak (ScRunner *runner, const ScVolume *input, ScPeakSearch search, ScSummit *summits,
              GError **error)
{
  g_return_val_if_fail (input->type == SC_VOXEL_FLOAT, false);
  for (uint32_t plane = 0; plane < (search.is_batch ? input->size[2] : 1); plane++)
    if (!find_one (runner, input, search, plane, &summits[plane], error))
      return false;
  return true;
}
