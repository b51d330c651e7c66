/* A finder's intermediate results, as images. */
#pragma once

#include "run/result.h"

typedef enum
{
  SC_MAP_COUNTS, /* the frame itself */
  SC_MAP_FIRST_PASS,
  SC_MAP_SECOND_PASS,
  SC_MAP_MEAN,
  SC_MAP_DEVIATION,
  SC_MAP_SNR,
  SC_MAP_DISPERSION,
  SC_MAP_THRESHOLD,
  SC_MAP_RESPONSE, /* SUSAN's only figure; for the others, their SNR */
  SC_N_MAPS,
} ScMap;

/* The masks are the result's own where it has them. The rest are the reference's last pass, with
 * the result's settings. @title says which. */
ScFrame *sc_map_new (const ScResult *result, ScMap map, char **title, GError **error);
