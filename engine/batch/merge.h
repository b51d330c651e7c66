/* Joining the shards of a scan. */
#pragma once

#include "batch/scan.h"

/* What one run would have made of all the frames. Unless @allows_gaps, it fails naming each shard
 * that is missing or unfinished; otherwise *@gaps says the same, or is NULL. */
ScScan *sc_scan_merge (const char *const *paths, bool allows_gaps, char **gaps, GError **error);

/* Saves it, unless that would replace a scan of something else, or one that has frames which @whole
 * lacks. */
bool sc_scan_save_merged (ScScan *whole, const char *path, GError **error);
