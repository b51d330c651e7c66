/* The highest place of an array, to a fraction of a sample. docs/image-operations.md defines it. */
#pragma once

#include "run/runner.h"

/* Engines may differ by one step of the finest grid. */
#define SC_PEAK_TOLERANCE (1.0 / 512)

typedef enum
{
  SC_PEAK_INTEGER,
  SC_PEAK_COARSE,
  SC_PEAK_FINE,
} ScPeakMode;

typedef struct
{
  ScPeakMode mode;
  bool is_periodic;
  bool is_batch; /* each plane along z is an array of its own */
} ScPeakSearch;

typedef struct
{
  bool exists;
  double position[3], value;
  bool is_unrefined; /* along some axis, for a border or an invalid sample nearby */
} ScSummit;

/* @input is of floats. Fills one summit, or one for each plane of a batch. */
bool sc_find_peak (ScRunner *runner, const ScVolume *input, ScPeakSearch search, ScSummit *summits,
                   GError **error);
