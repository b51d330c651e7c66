/* Paths that stay right when a folder is moved with what it refers to. */
#pragma once

#include "core/error.h"

#include <sys/stat.h>

/* The way from @folder to @path. A demo stays as it is. */
char *sc_path_from (const char *folder, const char *path);
/* The reverse. */
char *sc_path_resolve (const char *folder, const char *path);
/* The real folder of a file that may not exist yet. */
char *sc_folder_of (const char *path);

/* Where in @path the first of @endings, which end in a NULL, begins that it ends with in any letter
 * case; or NULL. */
const char *sc_path_ending (const char *path, const char *const *endings);

bool sc_is_same_file (const char *a, const char *b);

/* Whether two looks found the very same file, with nothing done to it in between. */
bool sc_file_is_unchanged (const struct stat *then, const struct stat *now);

/* An error names the file. A demo always does. */
bool sc_check_exists (const char *path, GError **error);
