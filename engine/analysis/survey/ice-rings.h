/* Whether a frame shows ice. docs/tuning.md gives the method. */
#pragma once

#include "core/spots.h"

#define SC_MAX_ICE_RINGS 16
/* Half the width of a ring that is looked for, in 1/d². */
#define SC_ICE_REACH 0.001

typedef struct
{
  double inverse_d_squared;
  double excess; /* of its counts over those beside it, as a fraction */
  uint32_t spots;
} ScIceRing;

typedef struct
{
  ScIceRing rings[SC_MAX_ICE_RINGS];
  uint32_t count;
} ScIce;

/* None without geometry. */
ScIce sc_detect_ice (const ScFrame *frame, const ScSpotList *list);
