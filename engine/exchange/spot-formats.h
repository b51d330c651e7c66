/* Spots as other programs take them, each with its own pixel origin. */
#pragma once

#include "batch/reflections.h"
#include "io/json.h"

typedef struct
{
  const char *name;

  const char *file_name; /* to suggest; its ending chooses the format */
  GBytes *(*make) (const ScReflections *table, GError **error);
  bool needs_pixels;
} ScSpotFormat;

/* By @name, or if that is NULL by the ending of @path. */
const ScSpotFormat *sc_spot_format_lookup (const char *name, const char *path, GError **error);
bool sc_spots_save (const ScSpotFormat *format, const ScReflections *table, const char *path,
                    GError **error);

/* The keys that every report of a result has. */
void sc_json_result (ScJson *json, const ScResult *result);

/* Adds a spot's keys to an open object. */
void sc_json_spot (ScJson *json, const ScSpot *spot);

GBytes *sc_spots_to_refl (const ScReflections *table, GError **error);

/* "706 spots in a sweep of 10 frames" */
char *sc_reflections_text (const ScReflections *table);
/* The keys of sc_json_result() for all of its frames, and its counts. */
void sc_json_reflections (ScJson *json, const ScReflections *table);
