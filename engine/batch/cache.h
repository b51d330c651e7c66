/* Where the window keeps its scans, so that each can be resumed. */
#pragma once

#include "batch/scan.h"

/* The file for a scan of @dataset. It makes the folder, and clears out the least recently used
 * files. */
char *sc_scan_cache_path (const ScScanSpec *spec, const ScDataset *dataset);
