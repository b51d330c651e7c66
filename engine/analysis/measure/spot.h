/* A closer look at one spot. docs/window.md gives the methods. */
#pragma once

#include "run/result.h"

/* Its counts above the background round it, over their Poisson deviation; NAN for a listed spot. */
double sc_spot_signal_to_noise (const ScResult *result, const ScSpot *spot);

typedef struct
{
  uint32_t count; /* 0 for a listed or a huge spot */
  double apart;   /* pixels between the two highest */
} ScSpotPeaks;

/* The peaks that rise significantly above the saddle between them. */
ScSpotPeaks sc_spot_peaks (const ScResult *result, const ScSpot *spot);
/* "One peak", or "2 peaks, 3.2 px apart: it may be split"; NULL without a count. */
char *sc_spot_peaks_text (ScSpotPeaks peaks);

/* The spot that holds a pixel, or else the nearest within @reach; or NULL. */
const ScSpot *sc_spot_near (const ScResult *result, double x, double y, double reach);
