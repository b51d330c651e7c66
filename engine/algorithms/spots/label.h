/* From strong pixels to components on the host, filtered by size. */
#pragma once

#include "core/mask.h"
#include "core/spots.h"

/* Only pixels set in @allowed take part, or all if it is NULL. The list has its runs and the number
 * of its spots, which are still to be measured. */
typedef ScSpotList ScLabelFunc (const ScMask *strong, const ScMask *allowed, ScSpotRule rule);

/* The reference's is a flood fill, as the judge of the others. */
ScLabelFunc sc_label, sc_label_reference;
