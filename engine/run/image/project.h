/* A volume summed along a direction. docs/image-operations.md defines it. */
#pragma once

#include "run/runner.h"

/* Between engines, as a share of the image's largest value. */
#define SC_PROJECTION_TOLERANCE 1e-5

typedef enum
{
  SC_PROJECT_SUM,
  SC_PROJECT_MEAN, /* the sum over the weight, where that is at least a half */
  SC_PROJECT_WEIGHT,
  SC_PROJECT_PSF, /* the central slice of a cube of Fourier weights */
} ScProjected;

typedef struct
{
  double angles[3]; /* φ, θ, ψ in degrees */
  double shift[2];
  bool is_linear;
  uint32_t width, height;
} ScProjection;

/* @volume is of floats, and stays prepared in the runner for the next view. */
ScVolume *sc_project (ScRunner *runner, const ScVolume *volume, const ScProjection *projection,
                      ScProjected what, GError **error);

/* The Fourier weights of a volume that lacks nothing. */
ScVolume *sc_cube_of_ones (uint32_t size, GError **error);
/* Turns the view about its own vertical and horizontal axes, by degrees. */
void sc_projection_turn (ScProjection *projection, double about_vertical, double about_horizontal);
/* Gives the picture the size of the volume's planes, or more where the volume is deeper than that.
 */
void sc_projection_fit (ScProjection *projection, const ScVolume *volume);
