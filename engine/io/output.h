/* The one way to write a file. It is written whole or not at all, and only ever in place of an
 * earlier one of its own kind that is neither read-only nor in use. Errors name the file. */
#pragma once

#include "io/file-kind.h"

#include <stdio.h>

/* A stream is written to as it is. */
bool sc_save (const char *path, ScFileKind kind, GBytes *content, GError **error);

/* Says beforehand whether sc_save() would refuse, for when the content takes long to make. */
bool sc_check_output (const char *path, ScFileKind kind, GError **error);

/* Whether it is a pipe, a terminal or the like, or stands for an open descriptor as /dev/stdout
 * does. */
bool sc_is_stream (const char *path);

/* Whether something has been saved to the process's standard output. */
bool sc_saved_to_stdout (void);

/* Whether it is a file, and no stream, that isn't empty. */
bool sc_file_has_content (const char *path);

/* What @print writes, followed by a zero byte that isn't counted. */
GBytes *sc_capture (void (*print) (FILE *file, const void *data), const void *data);
