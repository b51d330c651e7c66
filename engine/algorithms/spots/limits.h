/* The pixels that settings leave out: by resolution, on ice rings, and for DIALS's finders along
 * borders and in untrusted regions. Found once on the host, for every engine. */
#pragma once

#include "core/frame.h"
#include "core/settings.h"

#define SC_N_LIMIT_SETTINGS 8

/* Remembers the last masks, which are NULL when nothing is left out. Starts zeroed. */
typedef struct
{
  ScMask *left_out, *allowed;
  ScSurface surface;
  double key[SC_N_LIMIT_SETTINGS + 2];
} ScLimits;

bool sc_limits_update (ScLimits *limits, const ScFrame *frame, const ScSettings *settings,
                       uint32_t threads, GError **error);
void sc_limits_clear (ScLimits *limits);

/* The setting that leaves out a pixel, given that one does. */
const char *sc_limiting_setting (const ScFrame *frame, const ScSettings *settings, uint32_t x,
                                 uint32_t y);
