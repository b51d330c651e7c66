/* Keeps two programs from writing one file in turn, through PATH.lock beside it. A lock ends with
 * its process, however that ends. On a file system without locks it always succeeds. */
#pragma once

#include "core/error.h"

typedef struct ScLock ScLock;

/* An error names the file. */
ScLock *sc_lock_take (const char *path, GError **error);
void sc_lock_release (ScLock *lock);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ScLock, sc_lock_release)
