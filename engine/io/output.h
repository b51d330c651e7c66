/* Writing files: whole or not at all, and never over an input. */
#pragma once

#include "core/frame.h"

#include <stdio.h>

/* An error names the file. A device or a pipe is written to directly. */
bool sc_save (const char *path, GBytes *content, GError **error);

/* Whether it is a regular file that isn't empty. */
bool sc_file_has_content (const char *path);

/* Refuses to write over the file that @frame, which may be NULL, came from. */
bool sc_check_not_input (const char *path, const ScFrame *frame, GError **error);

/* Refuses to write over a file whose first pages contain @sign. @what is the kind of file that
 * this shows it to be. */
bool sc_check_not_holding (const char *path, const char *sign, const char *what, GError **error);

/* What @print writes, followed by a zero byte that isn't counted. */
GBytes *sc_capture (void (*print) (FILE *file, const void *data), const void *data);
