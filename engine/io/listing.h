/* From what the user named to the files of a dataset. Lists are GPtrArrays of paths. */
#pragma once

#include "core/error.h"

/* Expands folders, and templates such as name_####.cbf, and sorts all in numeric order. Errors
 * name the path. */
GPtrArray *sc_list_files (const char *const *paths, GError **error);

/* The files whose names differ from @path's only in its last number, in order, with @path itself
 * at @position. */
GPtrArray *sc_list_siblings (const char *path, uint32_t *position);

/* @files, without those that are no longer in @now, and with its new ones in the order of arrival:
 * at the end, but in their place within a numbered series that is there. */
GPtrArray *sc_list_arrivals (const GPtrArray *files, const GPtrArray *now);

/* The last number in a file's name, or −1. */
int64_t sc_file_number (const char *path);
