/* Seeded inputs for testing and timing the operations. */
#pragma once

#include "run/image/ring-fit.h"

#define SC_SPECIMEN_RING ((ScCircle){ .x = 1231.5, .y = 1263.25, .radius = 600 })

/* Floats: noise under one broad peak, which lies at 0.37 of each side. A @share of them are
 * invalid. */
ScVolume *sc_specimen_blobs (const uint32_t *size, double share, GError **error);
/* Whole numbers below @limit, of which one in 19 is invalid and a few are saturated. */
ScVolume *sc_specimen_counts (const uint32_t *size, uint32_t limit, GError **error);
/* Points on a @share of SC_SPECIMEN_RING, off it by up to @noise; for g_free(). */
ScRingPoint *sc_specimen_arc (uint32_t count, double share, double noise);
