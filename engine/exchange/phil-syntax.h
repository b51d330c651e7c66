/* PHIL, the settings language of DIALS: "name = value" lines, with names dotted or nested in
 * braces. */
#pragma once

#include "core/error.h"

typedef struct
{
  const char *name;  /* the whole dotted one */
  const char *value; /* without its quotes and comments */
  size_t start, end; /* of that in the text, from just after the "=" */
  size_t scope;      /* the same for items that stand by their last names in one pair of braces */
} ScPhilItem;

/* A line "include file X" comes as an item of this name. */
#define SC_PHIL_INCLUDE "include"

typedef bool (*ScPhilFunc) (const ScPhilItem *item, void *data, GError **error);

/* Whether @name stands for @whole, which DIALS also takes without its leading scopes. A @whole that
 * ends in a dot is all of a scope. */
bool sc_phil_name_matches (const char *whole, const char *name);

/* Calls @found for each definition that isn't switched off with "!". An error gives the line. */
bool sc_phil_parse (const char *text, ScPhilFunc found, void *data, GError **error);
