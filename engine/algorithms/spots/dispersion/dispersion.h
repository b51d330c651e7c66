/* DIALS's dispersion and extended dispersion finders. See docs/algorithms.md. */
#pragma once

#include "algorithms/spots/box.h"
#include "algorithms/spots/method.h"

extern const ScAlgorithm sc_dispersion_algorithm, sc_extended_algorithm;

/* The window of the dispersion test, and that of the background, which leaves out the @core. */
ScBox sc_dispersion_box (const ScFrame *frame, const ScDispersionParams *params);
ScBox sc_background_box (const ScFrame *frame, const ScDispersionParams *params,
                         const ScMask *core);

/* The reference's steps: the valid pixels whose window is dispersed, and those of them that are
 * core. */
ScMask *sc_dispersed_reference (const ScFrame *frame, const ScDispersionParams *params);
ScMask *sc_core_reference (const ScFrame *frame, const ScMask *dispersed,
                           const ScDispersionParams *params);
