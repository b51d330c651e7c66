/* pyFAI's calibration files. */
#pragma once

#include "core/frame.h"

/* Which end of the frame the calibration counts rows from. Older files don't say: pyFAI counts from
 * the first stored row, and Dioptas, which writes the same format, from the last. */
typedef enum
{
  SC_ROWS_UNSTATED,
  SC_ROWS_FROM_FIRST,
  SC_ROWS_FROM_LAST,
} ScRowOrder;

/* A plain value, in the file's metres and radians. Axis 1 runs down columns, and 2 along rows. */
typedef struct
{
  const char *name; /* interned; NULL for no calibration */
  const char *path; /* interned: where it was loaded from */
  double distance, poni1, poni2, rot1, rot2, rot3;
  double pixel1, pixel2, wavelength; /* these may be NAN */
  ScRowOrder rows;
  const char *rows_reason; /* if we settled that ourselves */
  bool columns_from_last;
  bool has_spline, has_parallax;
  const char *uneven_detector; /* static: its name, if its pixels are not an even, flat grid */
} ScPoni;

/* Errors name the file. */
bool sc_poni_load (const char *path, ScPoni *poni, GError **error);
bool sc_poni_parse (const char *text, ScPoni *poni, GError **error);

/* Replaces the frame's geometry. An unstated row order is settled from the frame's rings, and kept.
 * @pixel_mm, unless NAN, is the pixel size to use. */
bool sc_poni_apply (ScPoni *poni, double pixel_mm, ScFrame *frame, GError **error);
