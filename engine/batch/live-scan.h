/* Scans one series of a live source as it arrives. A frame's place is its image's id. */
#pragma once

#include "batch/run.h"
#include "io/live/receiver.h"

typedef struct
{
  ScScanRun
      run; /* without a scan or a dataset; a report's total is 0 unless the source states it */
  uint32_t n_sides;
  const char *cell;     /* as in ScScanSpec */
  ScReceiver *receiver; /* one that keeps a series */
  ScOpenOptions options;
  double idle_s; /* see sc_receiver_check_patience() */
} ScLiveScan;

/* Sets *@scan to what was recorded, or NULL, also when it fails. */
bool sc_live_scan_run (const ScLiveScan *live, ScScan **scan, GError **error);
