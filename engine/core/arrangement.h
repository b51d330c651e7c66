/* Between a frame whose panels are set apart and a picture of its detector. Each panel has an
 * affine map of its own. */
#pragma once

#include "core/frame.h"

/* Fills in the detector's two pictures. */
void sc_detector_arrange (ScDetector *detector);

/* NULL for a frame that is shown as it is. Panels are assembled if all of them face the beam,
 * unless they are wanted @as_stored. */
const ScArrangement *sc_frame_arrangement (const ScFrame *frame, bool as_stored);

static inline bool
sc_is_assembled (const ScArrangement *arrangement)
{
  return arrangement != NULL && arrangement == &arrangement->detector->assembled;
}

/* By one panel's map. */
ScPoint sc_panel_to_picture (const ScArrangement *arrangement, uint32_t panel, ScPoint at);
ScPoint sc_panel_from_picture (const ScArrangement *arrangement, uint32_t panel, ScPoint at);

/* By that of the nearest panel. With a NULL @arrangement a position stays as it is. */
ScPoint sc_to_picture (const ScArrangement *arrangement, ScPoint at);
ScPoint sc_from_picture (const ScArrangement *arrangement, ScPoint at);

/* The picture as a flat frame, for measuring. Each pixel has the value under its centre. */
ScFrame *sc_frame_as_pictured (const ScFrame *frame, const ScArrangement *arrangement,
                               GError **error);
