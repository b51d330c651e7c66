/* How to open a dataset, where the user knows better than the file. */
#pragma once

#include "core/frame.h"

/* A plain value. */
typedef struct
{
  const char *dataset; /* interned: a path within an HDF5 file, or NULL to find one */
  const char *channel; /* interned: a name or a number from 1, or NULL for the file's default */
  /* Numbers that aren't NAN replace the file's. */
  double saturation_value;
  ScGeometry geometry;
} ScOpenOptions;

ScOpenOptions sc_open_options_default (void);
