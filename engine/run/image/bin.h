/* Binning. docs/image-operations.md defines it. */
#pragma once

#include "run/runner.h"

#define SC_BIN_TOLERANCE 1e-6

typedef struct
{
  uint32_t factors[3];
  ScBinOp op;
  bool keeps_remainder;
  uint32_t min_valid;
} ScBinning;

extern const char *const sc_bin_op_names[];

/* "2", "2x3" or "2x2x5": along x, y and frames. */
bool sc_parse_bin_factors (const char *flag, const char *text, uint32_t *factors, GError **error);

/* Whole numbers that are summed, or of which the largest is taken, stay whole if they fit; all else
 * becomes double. *@counts, unless that is NULL, takes each output's valid samples. */
ScVolume *sc_bin (ScRunner *runner, const ScVolume *input, const ScBinning *binning,
                  ScVolume **counts, GError **error);

/* The sum of each whole block of valid pixels, for finding, with the geometry to match. */
ScFrame *sc_frame_bin (ScRunner *runner, const ScFrame *frame, uint32_t x, uint32_t y,
                       GError **error);
/* The geometry of a frame's detector, from that of the frame. */
ScGeometry sc_stored_geometry (const ScFrame *frame, ScGeometry geometry);
