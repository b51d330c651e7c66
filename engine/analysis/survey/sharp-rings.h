/* Sharp rings of any spacing, as from ice, salt or a window. They are looked for in pixels, so no
 * geometry is needed. docs/tuning.md gives the method. */
#pragma once

#include "core/spots.h"

#define SC_MAX_SHARP_RINGS 32

typedef struct
{
  double x, y; /* their centre, if that is not the geometry's; else NAN */
  uint32_t count;
  double radii[SC_MAX_SHARP_RINGS]; /* in pixels, as on a detector square to the beam */
} ScSharpRings;

/* Unless it @is_thorough, it only looks at the spots, and only about the geometry's centre. */
ScSharpRings sc_find_sharp_rings (const ScFrame *frame, const ScSpotList *list, bool is_thorough);
bool sc_is_on_sharp_ring (const ScSharpRings *rings, const ScFrame *frame, const ScSpot *spot);
/* In Å; NAN unless the rings lie about the geometry's centre. */
double sc_sharp_ring_spacing (const ScSharpRings *rings, const ScFrame *frame, uint32_t index);
