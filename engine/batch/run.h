/* Fills in a scan, saving it as it goes. */
#pragma once

#include "batch/scan.h"
#include "batch/stream.h"

typedef struct
{
  uint32_t finished, total; /* frames of the scan, with those that it started from */
  double frames_per_s;      /* these two are NAN until a few frames are in */
  double seconds_left;
} ScScanProgress;

typedef struct
{
  ScScan *scan;
  ScDataset *dataset;
  ScPreparation preparation;
  ScSide sides[SC_N_SIDES]; /* as many as the scan has */
  uint32_t threads;         /* may be SC_ALL_THREADS */
  bool is_background;       /* it gives way to other threads */
  uint32_t retry_from;      /* failed frames from this one on are tried again */
  const char *path;         /* where to save it every few seconds and at the end, or NULL */

  /* Optional: called a few times a second on the calling thread. Returning false stops the run. */
  bool (*report) (const ScScanProgress *progress, void *data);
  /* Optional: called for each new record, on any thread. */
  void (*found) (ScScan *scan, uint32_t index, void *data);
  void *data;
} ScScanRun;

/* A copy of a frame's @error if that must end a scan, as a failed GPU or a lack of memory must. */
GError *sc_fatal_error (const GError *error, size_t frame_pixels);
/* Whether the @run's sides can work on a @frame like this one. An unreadable one is NULL. */
bool sc_scan_check_sides (const ScScanRun *run, uint32_t n_sides, const ScFrame *frame,
                          GError **error);
/* When to save again, given when the save that has just ended @began_ms. */
double sc_scan_next_save_ms (double began_ms);
/* With the lattice, unless @index is NULL. */
ScRecord sc_record_of_streamed (const ScStreamed *frame, const ScIndexOptions *index);

/* Being stopped is no failure, and neither is a frame that fails: that is recorded. A side that
 * cannot run at all is one, and so are a lack of memory and a file that cannot be saved. */
bool sc_scan_run (const ScScanRun *run, GError **error);

/* Fails if a side failed on any frame, or if there were frames and none could be read. */
bool sc_scan_check_outcome (ScScan *scan, GError **error);

/* "1,200 of 9,000 frames, 3 min left" */
char *sc_scan_progress_text (const ScScanProgress *progress);
/* "412 hits of 9,000 frames (4.6%) · 2 unreadable · A and B agree"; the last only with a @scan. */
char *sc_scan_tally_text (ScScan *scan, const ScScanTally *tally);
