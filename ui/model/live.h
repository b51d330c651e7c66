/* Keeps the window on a live source's newest image, as fast as the sides answer, and counts what
 * they found. Its signal "ticked" comes a few times a second, when the figures are new. */
#pragma once

#include "model/playback.h"

#define SC_LIVE_POINTS 300

typedef struct
{
  uint32_t spots;
  bool is_hit, disagrees;
  double hit_rate; /* from 0 to 1, of the last frames up to this one */
} ScLivePoint;

typedef struct
{
  double received, examined; /* images a second */
  uint32_t count;
  ScLivePoint points[SC_LIVE_POINTS]; /* the frames last examined, the oldest first */
} ScLiveFigures;

#define SC_TYPE_LIVE (sc_live_get_type ())
G_DECLARE_FINAL_TYPE (ScLive, sc_live, SC, LIVE, ScModel)

ScLive *sc_live_new (ScPipeline *pipeline, ScPlayback *playback);
const ScLiveFigures *sc_live_figures (ScLive *self);
