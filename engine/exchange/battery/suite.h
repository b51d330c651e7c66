/* A battery's suite, as users write it. docs/battery.md gives the format. */
#pragma once

#include "batch/battery.h"

/* @sides replace the file's own, unless they are NULL. An error names the file. */
ScSuite *sc_suite_load (const char *path, const char *const *sides, GError **error);
void sc_suite_free (ScSuite *suite);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ScSuite, sc_suite_free)
