/* How to open a dataset, where the user knows better than the file. */
#pragma once

#include "io/poni.h"

/* Which dimension of an HDF5 dataset counts a frame's modules, if any does. */
typedef enum
{
  SC_NO_MODULES,
  SC_MODULES_FIRST,
  SC_MODULES_SECOND,
} ScModuleAxis;

/* A plain value. Its texts are interned, or NULL. */
typedef struct
{
  const char *dataset; /* a path within an HDF5 file */
  const char *channel; /* a name, or a number from 1 */
  const char *beam_convention, *rotation_axis;
  const char *geometry; /* the path of a .geom or an .expt */
  bool with_siblings;   /* a lone numbered file of one frame brings in the rest of its series */
  bool is_mask;         /* then it may also be in a format that only masks come in */

  /* A calibration replaces the file's geometry, and numbers that aren't NAN replace both. */
  ScPoni poni;
  double wavelength_a, distance_mm, pixel_mm, beam_x_px, beam_y_px;
  double saturation_value, gain, pedestal;

  /* What a .geom says of HDF5 data. A part "%" of the path runs over groups. */
  const char *arrays;
  ScModuleAxis modules;
} ScOpenOptions;

/* One of the numbers above, for the command line and the window. Texts are untranslated. */
typedef struct
{
  const char *flag, *label;
  size_t offset; /* in ScOpenOptions */
  bool may_be_negative;
} ScOverride;

#define SC_N_OVERRIDES 8
extern const ScOverride sc_overrides[SC_N_OVERRIDES];

/* Likewise one of the texts. */
typedef struct
{
  const char *flag, *label, *help, *example;
  size_t offset;
  bool (*check) (const char *text, GError **error); /* may be NULL */
  bool is_path;
} ScTextOption;

enum
{
  SC_TEXT_DATASET,
  SC_TEXT_CHANNEL,
  SC_TEXT_BEAM_CONVENTION,
  SC_TEXT_ROTATION_AXIS,
  SC_TEXT_GEOMETRY,
  SC_N_TEXT_OPTIONS
};
extern const ScTextOption sc_text_options[SC_N_TEXT_OPTIONS];

const char *sc_text_option_get (const ScTextOption *option, const ScOpenOptions *options);
/* A NULL or empty @text removes it. */
bool sc_text_option_parse (const ScTextOption *option, const char *text, ScOpenOptions *options,
                           GError **error);

ScOpenOptions sc_open_options_default (void);

double sc_override_get (const ScOverride *override, const ScOpenOptions *options);

/* An empty @text removes the override. */
bool sc_override_parse (const ScOverride *override, const char *text, ScOpenOptions *options,
                        GError **error);

/* Either kind of option, by its flag. */
bool sc_open_options_set (ScOpenOptions *options, const char *flag, const char *text,
                          GError **error);

/* A .poni, a .geom or an .expt, which replaces any earlier one. */
bool sc_open_options_take_geometry (ScOpenOptions *options, const char *path, GError **error);

bool sc_open_options_equal (const ScOpenOptions *a, const ScOpenOptions *b);

/* Changes a frame that is not yet shared. May settle @options->poni's row order. */
bool sc_open_options_apply (ScOpenOptions *options, ScFrame *frame, GError **error);
