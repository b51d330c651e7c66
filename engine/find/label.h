/* From strong pixels to spots on the host: 8-connected components, filtered by size. */
#pragma once

#include "core/mask.h"
#include "core/spots.h"

/* Only pixels set in @allowed take part, or all if it is NULL. */
ScSpotList sc_label (const ScFrame *frame, const ScMask *strong, const ScMask *allowed,
                     ScSpotRule rule);

/* The same by flood fill, as the judge of the others. */
ScSpotList sc_label_reference (const ScFrame *frame, const ScMask *strong, const ScMask *allowed,
                               ScSpotRule rule);
