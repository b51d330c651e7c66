/* Binning one block, and sampling a volume along a ray, for the tuned engine and the kernels. */
#pragma once

#include "algorithms/image/request.h"

/* Whole numbers add up exactly, and floats in double. */
typedef struct
{
  int64_t whole;
  double real;
  uint32_t count;
  bool is_saturated;
} ScBlock;

SC_SHARED_CODE void
sc_block_add_whole (ScBlock *block, ScBinOp op, int32_t value)
{
  const int64_t valid = value < 0 ? 0 : value;

  block->whole = op != SC_BIN_MAX       ? block->whole + valid
                 : valid > block->whole ? valid
                                        : block->whole;
  block->count += value >= 0;
  block->is_saturated |= value == SC_SATURATED;
}

SC_SHARED_CODE void
sc_block_add_real (ScBlock *block, ScBinOp op, float value)
{
  if (isnan (value))
    return;
  block->real = op != SC_BIN_MAX                           ? block->real + value
                : block->count == 0 || value > block->real ? value
                                                           : block->real;
  block->count++;
}

/* Returns false if a narrow output cannot hold it. */
SC_SHARED_CODE bool
sc_block_store (ScBlock block, const ScBinStep *step, void *output, size_t index)
{
  const bool is_valid = block.count >= step->min_valid;

  if (step->is_narrow)
    {
      ((int32_t *) output)[index] = !is_valid            ? SC_MASKED
                                    : block.is_saturated ? SC_SATURATED
                                                         : (int32_t) block.whole;
      return !is_valid || block.is_saturated || block.whole < SC_SATURATED;
    }

  const double total = (double) block.whole + block.real;

  ((double *) output)[index] = !is_valid                 ? (double) NAN
                               : block.is_saturated      ? (double) INFINITY
                               : step->op == SC_BIN_MEAN ? total / block.count
                                                         : total;
  return true;
}

/* Of the samples at −1, 0, 1 and 2, for a position @t past 0. */
SC_SHARED_CODE void
sc_spline_weights (float t, float *weights)
{
  const float s = 1 - t;

  weights[0] = s * s * s * (1 / 6.0F);
  weights[1] = 2 / 3.0F - t * t * (1 - 0.5F * t);
  weights[2] = 2 / 3.0F - s * s * (1 - 0.5F * s);
  weights[3] = t * t * t * (1 / 6.0F);
}

/* Steps [first, end) from @start keep every tap inside the prepared volume, and miss only zeros. */
typedef struct
{
  double start[3];
  int32_t first, end;
} ScRay;

SC_SHARED_CODE ScRay
sc_ray_of (const ScViewStep *view, uint32_t u, uint32_t v)
{
  ScRay ray;
  double first = -1e9;
  double last = 1e9;

  for (uint32_t axis = 0; axis < 3; axis++)
    {
      const double step = view->axes[2][axis];
      const double start = view->origin[axis] + u * view->axes[0][axis] + v * view->axes[1][axis];
      const double low = 1.5 - start;
      const double high = view->padded[axis] - 2.5 - start;

      ray.start[axis] = start;
      if (fabs (step) > 1e-12)
        {
          first = fmax (first, fmin (low / step, high / step));
          last = fmin (last, fmax (low / step, high / step));
        }
      else if (low > 0 || high < 0)
        last = -2e9;
    }
  ray.first = first <= last ? (int32_t) ceil (first) : 0;
  ray.end = first <= last ? (int32_t) floor (last) + 1 : 0;
  return ray;
}

/* The index of the sample at or before step @w, and how far past it that is on each axis. */
SC_SHARED_CODE uint32_t
sc_ray_place (const ScViewStep *view, const ScRay *ray, int32_t w, float *past)
{
  uint32_t index = 0;

  for (uint32_t i = 0; i < 3; i++)
    {
      const double position = ray->start[2 - i] + w * view->axes[2][2 - i];
      const int32_t before = (int32_t) position;

      past[2 - i] = (float) (position - before);
      index = index * view->padded[2 - i] + (uint32_t) before;
    }
  return index;
}

SC_SHARED_CODE float
sc_sample_linear (const float *at, size_t row, size_t plane, const float *past)
{
  float planes[2];

  for (uint32_t z = 0; z < 2; z++, at += plane)
    {
      const float upper = at[0] + past[0] * (at[1] - at[0]);
      const float lower = at[row] + past[0] * (at[row + 1] - at[row]);

      planes[z] = upper + past[1] * (lower - upper);
    }
  return planes[0] + past[2] * (planes[1] - planes[0]);
}

/* A pixel of a cube's central slice: trilinear, wrapping, and 0 from half the cube's size outwards.
 */
SC_SHARED_CODE float
sc_slice_pixel (const ScViewStep *view, const float *cube, uint32_t u, uint32_t v)
{
  const int32_t n = (int32_t) view->padded[0];
  const double du = (double) u - (uint32_t) (view->width / 2);
  const double dv = (double) v - (uint32_t) (view->height / 2);
  double sum = 0;

  for (uint32_t corner = 0; corner < 8 && 4 * (du * du + dv * dv) < (double) n * n; corner++)
    {
      double weight = 1;
      int32_t index = 0;

      for (uint32_t axis = 3; axis-- > 0;)
        {
          const double position =
              view->origin[axis] + u * view->axes[0][axis] + v * view->axes[1][axis];
          const double sample = floor (position) + (corner >> axis & 1);

          weight *= 1 - fabs (position - sample);
          index = index * n + ((int32_t) sample + 2 * n) % n;
        }
      sum += isnan (cube[index]) ? 0 : weight * cube[index];
    }
  return (float) sum;
}
