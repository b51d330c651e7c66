/* How to open a dataset, where the user knows better than the file. */
#pragma once

#include "io/poni.h"

/* A plain value. */
typedef struct
{
  const char *dataset; /* interned: a path within an HDF5 file, or NULL to find one */
  const char *channel; /* interned: a name or a number from 1, or NULL for the file's default */
  bool with_siblings;  /* a lone numbered file of one frame brings in the rest of its series */
  bool is_mask;        /* then it may also be in a format that only masks come in */

  /* A calibration replaces the file's geometry, and numbers that aren't NAN replace both. */
  ScPoni poni;
  double wavelength_a, distance_mm, pixel_mm, beam_x_px, beam_y_px;
  double saturation_value;
} ScOpenOptions;

/* One of the numbers above, for the command line and the window. Texts are untranslated. */
typedef struct
{
  const char *flag, *label;
  size_t offset; /* in ScOpenOptions */
  bool may_be_negative;
} ScOverride;

#define SC_N_OVERRIDES 6
extern const ScOverride sc_overrides[SC_N_OVERRIDES];

ScOpenOptions sc_open_options_default (void);

double sc_override_get (const ScOverride *override, const ScOpenOptions *options);

/* An empty @text removes the override. */
bool sc_override_parse (const ScOverride *override, const char *text, ScOpenOptions *options,
                        GError **error);

bool sc_open_options_equal (const ScOpenOptions *a, const ScOpenOptions *b);

/* Changes a frame that is not yet shared. May settle @options->poni's row order. */
bool sc_open_options_apply (ScOpenOptions *options, ScFrame *frame, GError **error);
