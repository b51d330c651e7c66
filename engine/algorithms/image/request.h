/* One step of an image operation as plain numbers, for any engine. Kernels include this too. */
#pragma once

#include "core/pixel.h"

#include <math.h>
#include <stddef.h>

/* Zeros round a prepared volume: the spline's tails, and room for every tap. */
#define SC_SPLINE_REACH 12
#define SC_ZERO_RIM 4U
#define SC_RING_SUMS 6U
/* Points are summed in order within chunks of this many, and then the chunks in order. */
#define SC_RING_CHUNK 64U

/* Samples are [z][y][x]: int32 with a frame's markers, or float, where NAN is invalid and +∞
 * saturated. */
typedef struct
{
  const void *samples;
  uint32_t size[3];
  bool is_float;
} ScSamples;

typedef enum
{
  SC_BIN_MEAN,
  SC_BIN_SUM,
  SC_BIN_MAX,
} ScBinOp;

/* The output is int32 with markers if it @is_narrow, and else double, marked as floats are. A
 * negative int32 is invalid. */
typedef struct
{
  uint32_t factors[3], size[3]; /* the output's */
  ScBinOp op;
  uint32_t min_valid;
  bool is_narrow;
} ScBinStep;

/* Along each axis the @window's @taps samples become @points, through a row of @weights each. */
typedef struct
{
  const double *window;
  const double *weights[3];
  uint32_t taps[3], points[3];
} ScRefineStep;

/* There are two slots for prepared volumes. */
typedef enum
{
  SC_SLOT_VALUES,
  SC_SLOT_WEIGHT,
  SC_N_SLOTS,
} ScSlot;

/* Pixel (u, v) looks along @origin + u·@axes[0] + v·@axes[1] + w·@axes[2]. */
typedef struct
{
  ScSlot slot;
  bool is_cubic;
  uint32_t padded[3]; /* the prepared volume's size, in whose indexes the origin is */
  double origin[3], axes[3][3];
  uint32_t width, height;
  float taps[SC_SPLINE_REACH + 1]; /* of the spline's filter, from its middle outwards */
} ScViewStep;

typedef struct
{
  double x, y, sigma;
} ScRingPoint;

/* Each stage needs what the ones before gave. */
typedef struct
{
  const ScRingPoint *points;
  uint32_t count, stage;
  double x, y;           /* the points' mean; in the last stage, the centre */
  double scale, mean[3]; /* of the lifted points */
} ScRingStep;

typedef enum
{
  SC_STEP_READ, /* reads the input once: the floor */
  SC_STEP_BIN,  /* to @output, @counts unless that is NULL, and @overflowed */
  SC_STEP_TOP,  /* the @index of the first largest of @count floats from @first on, or UINT32_MAX */
  SC_STEP_REFINE,  /* the @index and @value of the first largest point */
  SC_STEP_PREPARE, /* the input's floats into the view's slot */
  SC_STEP_PROJECT, /* to @output, as floats */
  SC_STEP_SLICE,   /* the input's central slice for the view, likewise */
  SC_STEP_RING,    /* to @sums */
} ScStepKind;

typedef struct
{
  ScStepKind kind;
  ScSamples input;
  bool input_is_new;
  ScBinStep bin;
  uint32_t first, count;
  ScRefineStep refine;
  ScViewStep view;
  ScRingStep ring;

  void *output;
  uint32_t *counts;
  bool overflowed; /* a narrow output could not hold a sum */
  uint32_t index;
  double value, sums[SC_RING_SUMS];
  double ms; /* with the input in the engine's memory, and the output left there */
} ScImageRequest;

SC_SHARED_CODE size_t
sc_size_of (const uint32_t *size)
{
  return (size_t) size[0] * size[1] * size[2];
}

SC_SHARED_CODE uint32_t
sc_padding (bool is_cubic)
{
  return SC_ZERO_RIM + (is_cubic ? SC_SPLINE_REACH : 0U);
}

/* What one point adds to a stage's sums. */
SC_SHARED_CODE void
sc_ring_add (const ScRingStep *step, ScRingPoint point, double *sums)
{
  const double weight = 1 / (point.sigma * point.sigma);
  const double dx = point.x - step->x;
  const double dy = point.y - step->y;
  const double squared = dx * dx + dy * dy;

  if (step->stage == 0)
    {
      sums[0] += point.x;
      sums[1] += point.y;
      sums[2] += weight;
    }
  else if (step->stage == 1)
    {
      sums[0] += weight * dx;
      sums[1] += weight * dy;
      sums[2] += weight * squared;
      sums[3] += squared;
    }
  else
    {
      const bool is_lifted = step->stage == 2;
      const double a = is_lifted ? step->scale * dx - step->mean[0] : dx / sqrt (squared);
      const double b = is_lifted ? step->scale * dy - step->mean[1] : dy / sqrt (squared);
      const double c = is_lifted ? step->scale * step->scale * squared - step->mean[2] : 1;

      sums[0] += weight * a * a;
      sums[1] += weight * a * b;
      sums[2] += weight * a * c;
      sums[3] += weight * b * b;
      sums[4] += weight * b * c;
      sums[5] += weight * c * c;
    }
}
