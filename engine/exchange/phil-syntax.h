/* PHIL, the settings language of DIALS: "name = value" lines, with names dotted or nested in
 * braces. */
#pragma once

#include "core/error.h"

/* @name is the whole dotted one. @value has lost its quotes and comments. */
typedef bool (*ScPhilFunc) (const char *name, const char *value, void *data, GError **error);

/* Calls @found for each definition that isn't switched off with "!". An error gives the line. */
bool sc_phil_parse (const char *text, ScPhilFunc found, void *data, GError **error);
