/* One frame as a file, for a frame that came from none. */
#pragma once

#include "core/frame.h"

/* It reopens with its masked and saturated pixels, and the geometry of a detector square to the
 * beam. Like any detector data, it is never written over. */
bool sc_frame_save (const ScFrame *frame, const char *path, GError **error);
