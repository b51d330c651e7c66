/* A result's spots as other programs take them, each with its own pixel origin. */
#pragma once

#include "io/json.h"
#include "run/result.h"

typedef struct
{
  const char *name;

  const char *file_name; /* to suggest; its ending chooses the format */
  GBytes *(*make) (const ScResult *result, GError **error);
} ScSpotFormat;

/* By @name, or if that is NULL by the ending of @path. */
const ScSpotFormat *sc_spot_format_lookup (const char *name, const char *path, GError **error);
bool sc_spots_save (const ScSpotFormat *format, const ScResult *result, const char *path,
                    GError **error);

/* The keys that every report of a result has. */
void sc_json_result (ScJson *json, const ScResult *result);

/* Adds a spot's keys to an open object. */
void sc_json_spot (ScJson *json, const ScSpot *spot);

/* The number that DIALS and XDS give a frame, from 1: that in its file's name if it has the file to
 * itself. */
uint32_t sc_image_number (const ScFrame *frame);

GBytes *sc_spots_to_refl (const ScResult *result, GError **error);
