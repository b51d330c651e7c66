/* The spot-finding settings of DIALS, in and out. */
#pragma once

#include "exchange/targets.h"

/* Sets the preset's algorithm and settings. It refuses any setting that would change DIALS's spots
 * but has no counterpart here. */
bool sc_phil_read (const char *text, ScPreset *preset, GError **error);

bool sc_phil_write (ScExport *out, GError **error);
