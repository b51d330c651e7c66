/* Going through a dataset: stepping, playing, combining, following and scanning. */
#pragma once

#include "batch/ranking.h"
#include "model/setup.h"
#include "pipeline/scanner.h"

#define SC_TYPE_PLAYBACK (sc_playback_get_type ())
G_DECLARE_FINAL_TYPE (ScPlayback, sc_playback, SC, PLAYBACK, ScModel)

ScPlayback *sc_playback_new (ScPipeline *pipeline, ScSetupModel *setup);

/* By as many frames as are combined, @steps times. It pauses a live source. */
void sc_playback_step (ScPlayback *self, int32_t steps);
/* Also true while a live source is shown as it comes. */
bool sc_playback_is_playing (ScPlayback *self);
/* Ends playing, following, scanning and any connection. */
void sc_playback_stop (ScPlayback *self);

ScScanner *sc_playback_scanner (ScPlayback *self);
/* For @n_sides 0, a second side is scanned too if that could show anything. In Tune the first is
 * the trial, and the second its baseline. */
void sc_playback_scan (ScPlayback *self, uint32_t n_sides);
/* Shows a saved scan, once the data that are being opened are there. */
void sc_playback_load_scan (ScPlayback *self, const char *path);
bool sc_playback_scan_is_stale (ScPlayback *self);
/* Returns false if the scan has no such frame in that direction. */
bool sc_playback_seek_in_scan (ScPlayback *self, ScSeek what, int32_t step);

ScScanLook sc_playback_scan_look (ScPlayback *self);
void sc_playback_set_scan_look (ScPlayback *self, ScScanLook look);
ScMetric sc_playback_metric (ScPlayback *self);
void sc_playback_set_metric (ScPlayback *self, ScMetric metric);
/* By that metric; NULL without a scan. */
const ScRanking *sc_playback_ranking (ScPlayback *self);

/* For when the source has changed. */
void sc_playback_follow_source (ScPlayback *self);
