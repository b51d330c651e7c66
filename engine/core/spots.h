/* Spots, and the pixels that they own. */
#pragma once

#include "core/frame.h"
#include "core/runs.h"

typedef struct
{
  double x, y; /* centroid in pixels; the first pixel's centre is (0, 0) */
  double intensity;
  double d_a; /* NAN without geometry */
  uint32_t pixels;
  int32_t max;
  uint16_t left, right, top, bottom; /* right and bottom are exclusive */
} ScSpot;

/* Spots in raster order of their first pixel, and runs in raster order. Owns both arrays. */
typedef struct
{
  ScSpot *spots;
  uint32_t n_spots;
  ScRun *runs;
  uint32_t n_runs;
} ScSpotList;

/* What becomes of a component of strong pixels: it is a spot, or the first filter that it fails. */
typedef enum
{
  SC_FATE_KEPT,
  SC_FATE_TOO_SMALL,
  SC_FATE_TOO_LARGE,
  SC_FATE_OFF_CENTRE,
  SC_FATE_ON_RIM,
  SC_FATE_NO_WEIGHT,
  SC_FATE_LOW_SNR,
  SC_FATE_BELOW_BACKGROUND,
  SC_FATE_TOO_MANY,
  SC_N_FATES,
} ScFate;

ScInt128 sc_wide_sum_value (ScWideSum sum);

/* The sums of the list's @n_spots spots, from its runs; for g_free(). */
ScSpotSums *sc_spot_list_sum_runs (const ScSpotList *list, const ScFrame *frame, ScSpotRule rule);

/* Sets the list's @n_spots spots, without their resolution. The one place where sums become
 * floating point. */
void sc_spot_list_measure (ScSpotList *list, const ScSpotSums *sums);
void sc_spot_list_set_resolution (ScSpotList *list, const ScGeometry *geometry);

/* Removes the spots whose ScFate is not SC_FATE_KEPT. Their runs stay, without a spot. */
void sc_spot_list_filter (ScSpotList *list, const uint8_t *fates);

/* The run that holds a pixel, or NULL. */
const ScRun *sc_spot_list_run_at (const ScSpotList *list, uint32_t x, uint32_t y);

void sc_spot_list_clear (ScSpotList *list);

/* A spot of @frame with its position and bounds in the detector's pixels. */
ScSpot sc_stored_spot (const ScSpot *spot, const ScFrame *frame);
bool sc_spot_equal (const ScSpot *a, const ScSpot *b);
