/* How both programs end when something goes wrong: one line, and status 2. */
#pragma once

#include "core/error.h"

/* Prints "PROGRAM: MESSAGE" and returns the exit status for an error. */
int sc_report_error (const GError *error);

/* Has a lack of memory or of threads, at which GLib aborts, end the program in that way too. Call
 * it once the locale and the program's name are set. */
void sc_exit_when_exhausted (void);
