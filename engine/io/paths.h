/* Paths that stay right when a folder is moved with what it refers to. */
#pragma once

#include "core/error.h"

/* The way from @folder to @path. A demo stays as it is. */
char *sc_path_from (const char *folder, const char *path);
/* The reverse. */
char *sc_path_resolve (const char *folder, const char *path);
/* The real folder of a file that may not exist yet. */
char *sc_folder_of (const char *path);
