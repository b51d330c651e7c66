/* The files that the process is working from. Whatever reads a file for longer than a moment says
 * so here, and saving refuses to replace it meanwhile. */
#pragma once

#include "io/file-kind.h"

typedef struct ScInUse ScInUse;

/* Until it is freed. @path may be NULL. */
ScInUse *sc_in_use_new (const char *path);
/* For a dataset's list of @paths, which must not change. It may be very long, and so is only looked
 * through for a file of frames. */
ScInUse *sc_in_use_new_frames (GPtrArray *paths);
void sc_in_use_free (ScInUse *use);

/* @kind is what the file holds. */
bool sc_is_in_use (const char *path, ScFileKind kind);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ScInUse, sc_in_use_free)
