/* Lists of seeds: text of "bottom middle top [weight z_origin]", CSV with those headings, or the
 * JSON of "find". */
#pragma once

#include "run/track/seeding.h"

/* Appends them, sorted. Their numbers are those that @grid gives the points. An error names the
 * file. */
bool sc_seeds_load (const char *path, const ScSeedGrid *grid, GArray *seeds, GError **error);
/* By a @format of txt, csv or json, or if that is NULL by the ending of @path, where an unknown one
 * is text. */
GBytes *sc_seeds_make (const ScSeeding *seeding, const char *format, const char *path,
                       GError **error);
/* It refuses to write over an event or an image. */
bool sc_seeds_save (const ScSeeding *seeding, const char *format, const char *path, GError **error);
/* These add their keys to an open object. The first leaves out the seeds. */
void sc_json_seeding (ScJson *json, const ScSeeding *seeding);
void sc_json_seed (ScJson *json, const ScSeeding *seeding, const ScSeed *seed);
