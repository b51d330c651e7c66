/* Tracker events: ACTS's lxyz text, TrackML's hits CSV, and "demo:event". */
#pragma once

#include "core/event.h"

#define SC_DEMO_EVENT "demo:event"

/* By a look at its start. */
bool sc_is_event_file (const char *path);
/* An error names the file, and the line of a bad record. */
ScEvent *sc_event_load (const char *path, GError **error);
/* The same from a file's text, which it spoils. Errors leave naming the file to the caller. */
ScEvent *sc_event_parse (char *text, const char *path, GError **error);
/* Helices through barrel layers in 2 T, and noise: about ten points for each track. */
ScEvent *sc_demo_event (uint32_t tracks, uint64_t seed);
