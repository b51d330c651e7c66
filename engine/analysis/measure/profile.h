/* Counts along a line, or against the distance from the beam. docs/window.md gives the methods. */
#pragma once

#include "core/frame.h"

#define SC_USUAL_LINE_WIDTH 3
#define SC_MAX_LINE_WIDTH 99

/* Owns its arrays. Starts zeroed. */
typedef struct
{
  uint32_t count;
  double *values; /* NAN where every pixel is masked */
  /* Value i stands at i · step: in pixels, or in 1/d (Å⁻¹) if @is_reciprocal. */
  double step;
  bool is_reciprocal;

  /* Along a line: its peaks, in steps, and what repeats among them. The rest are NAN if nothing
   * does, or for want of geometry. */
  uint32_t n_peaks;
  double *peaks;
  double period_px, spacing_a, spacing_error_a;
} ScProfile;

/* @ends are x and y of each. A value is the mean across @width pixels, and the step is about one.
 */
ScProfile sc_line_profile (const ScFrame *frame, const double *ends, uint32_t width);
/* The mean in shells about a pixel thick. Without a beam centre they lie about the frame's middle.
 */
ScProfile sc_radial_profile (const ScFrame *frame);
void sc_profile_clear (ScProfile *profile);

/* "Lattice spacing 57.8 ± 0.2 Å, from 9 peaks 7.90 px apart" */
char *sc_line_profile_text (const ScProfile *profile);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ScProfile, sc_profile_clear)
