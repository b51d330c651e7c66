/* Scans a source's dataset in the background, and goes on as it grows. Scans are kept in the user's
 * cache, so one that was cancelled or killed resumes.
 *
 * Signals: "changed", a few times a second while it runs; "failed" with a message. */
#pragma once

#include "batch/run.h"
#include "pipeline/source.h"

#define SC_TYPE_SCANNER (sc_scanner_get_type ())
G_DECLARE_FINAL_TYPE (ScScanner, sc_scanner, SC, SCANNER, GObject)

ScScanner *sc_scanner_new (ScSource *source);

/* With the source's preparation. An unfinished scan is resumed, and a finished one done afresh. */
void sc_scanner_start (ScScanner *self, const ScSide *sides, uint32_t n_sides);
/* For the scans that start from now on: ScScanSpec's @cell. */
void sc_scanner_set_cell (ScScanner *self, const char *cell);
void sc_scanner_cancel (ScScanner *self);
/* Cancels it, and forgets the scan. */
void sc_scanner_close (ScScanner *self);
/* Shows a saved scan, if that is of the open dataset. */
void sc_scanner_load (ScScanner *self, const char *path);

/* NULL without one. Opening other data drops it. */
ScScan *sc_scanner_scan (ScScanner *self);
bool sc_scanner_is_running (ScScanner *self);
/* Whether it only runs to add the frames that following has found. */
bool sc_scanner_is_keeping_up (ScScanner *self);
/* Also while a cancelled run ends. */
bool sc_scanner_is_busy (ScScanner *self);
ScScanProgress sc_scanner_progress (ScScanner *self);
/* Whether the scan was made with other sides, another mask or other geometry than there are now.
 * With one of @sides, only the scan's first counts. */
bool sc_scanner_is_stale (ScScanner *self, const ScSide *sides, uint32_t n_sides);

/* Whether scanning B too could show anything: not if it only emulates what A does. */
bool sc_sides_are_worth_comparing (const ScSide *sides);
