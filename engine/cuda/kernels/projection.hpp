/* Preparing a volume and summing it along rays. Interpolation is by hand, since a texture unit's
 * fractions have only 8 bits. */
#pragma once

#include "algorithms/image/sampling.h"
#include "cuda/kernels/frame.hpp"

#include <cfloat>

constexpr uint32_t TILE_WIDTH = 8;
constexpr uint32_t TILE_HEIGHT = WARP / TILE_WIDTH;

/* One item a padded voxel. */
struct PadVolume
{
  ScSamples input;
  ScViewStep view;
  float *to;

  SC_DEVICE void
  operator() (uint32_t item) const
  {
    const uint32_t pad = sc_padding (view.is_cubic);
    const uint32_t x = item % view.padded[0] - pad;
    const uint32_t y = item / view.padded[0] % view.padded[1] - pad;
    const uint32_t z = item / view.padded[0] / view.padded[1] - pad;
    const float value = x < input.size[0] && y < input.size[1] && z < input.size[2]
                            ? static_cast<const float *> (
                                input.samples)[(z * input.size[1] + y) * input.size[0] + x]
                            : NAN;

    to[item] = !(fabsf (value) <= FLT_MAX) ? 0 : view.slot == SC_SLOT_WEIGHT ? 1 : value;
  }
};

/* The spline's filter along one axis. One item a padded voxel. */
struct FilterAxis
{
  const float *from;
  uint32_t stride, length;
  float taps[SC_SPLINE_REACH + 1];
  float *to;

  SC_DEVICE void
  operator() (uint32_t item) const
  {
    const uint32_t position = item / stride % length;
    float sum = 0;

    SC_UNROLL_ALWAYS
    for (uint32_t k = SC_SPLINE_REACH; k > 0; k--)
      sum += taps[k]
             * ((position >= k ? from[item - k * stride] : 0)
                + (position + k < length ? from[item + k * stride] : 0));
    to[item] = sum + taps[0] * from[item];
  }
};

/* A warp takes a tile of pixels, whose rays stay close enough to share cache lines. */
template <bool CUBIC> struct CastRays
{
  using Shared = NothingShared;

  ScViewStep view;
  const float *volume;
  float *image;

  SC_DEVICE float
  sample (const ScRay &ray, int32_t w) const
  {
    float past[3];
    const float *at = volume + sc_ray_place (&view, &ray, w, past);

    return CUBIC ? sample_spline (at, past)
                 : sc_sample_linear (at, view.padded[0], view.padded[0] * view.padded[1], past);
  }

  SC_DEVICE float
  sample_spline (const float *at, const float *past) const
  {
    const uint32_t row = view.padded[0];
    const uint32_t plane = row * view.padded[1];
    float weights[3][4];
    float sum = 0;

    SC_UNROLL_ALWAYS
    for (uint32_t axis = 0; axis < 3; axis++)
      sc_spline_weights (past[axis], weights[axis]);
    at -= plane + row + 1;
    SC_UNROLL_ALWAYS
    for (uint32_t z = 0; z < 4; z++)
      {
        float of_plane = 0;

        SC_UNROLL_ALWAYS
        for (uint32_t y = 0; y < 4; y++)
          {
            const float *taps = at + (z * plane + y * row);

            of_plane += weights[1][y]
                        * (weights[0][0] * taps[0] + weights[0][1] * taps[1]
                           + weights[0][2] * taps[2] + weights[0][3] * taps[3]);
          }
        sum += weights[2][z] * of_plane;
      }
    return sum;
  }

  SC_DEVICE void
  operator() (uint32_t tile, Shared &) const
  {
    const uint32_t across = (view.width + TILE_WIDTH - 1) / TILE_WIDTH;

    for (const uint32_t lane : Lanes ())
      {
        const uint32_t u = tile % across * TILE_WIDTH + lane % TILE_WIDTH;
        const uint32_t v = tile / across * TILE_HEIGHT + lane / TILE_WIDTH;
        const ScRay ray = sc_ray_of (&view, u, v);
        double sum = 0;

        if (u >= view.width || v >= view.height)
          continue;
        for (int32_t w = ray.first; w < ray.end; w++)
          sum += sample (ray, w);
        image[v * view.width + u] = static_cast<float> (sum);
      }
  }
};

/* One item a pixel. */
struct CutSlice
{
  ScViewStep view;
  const float *cube;
  float *image;

  SC_DEVICE void
  operator() (uint32_t item) const
  {
    image[item] = sc_slice_pixel (&view, cube, item % view.width, item / view.width);
  }
};
