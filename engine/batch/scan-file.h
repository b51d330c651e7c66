/* A scan as an HDF5 file. docs/scans.md gives its layout. Equal scans make equal files, byte for
 * byte. */
#pragma once

#include "batch/scan.h"

#define SC_SCAN_VERSION 1

/* Errors name the file. */
bool sc_scan_save (ScScan *scan, const char *path, GError **error);
ScScan *sc_scan_load (const char *path, GError **error);
