/* Writes JSON as it goes, since a tree of a million spots would cost far more than the spots.
 * Numbers are the shortest that read back exactly, in any locale. */
#pragma once

#include "core/error.h"
#include "core/settings.h"

#include <json-glib/json-glib.h>
#include <stdio.h>

/* Start with { .file = … }. In an object each value has a @key; elsewhere that is NULL. */
typedef struct
{
  FILE *file;
  bool is_tall; /* every value gets a line of its own */
  bool is_flat; /* all is on one line */
  uint32_t depth;
  bool has_items;
  char closers[16];
} ScJson;

void sc_json_begin_object (ScJson *json, const char *key);
void sc_json_begin_array (ScJson *json, const char *key);
void sc_json_end (ScJson *json);

/* NAN, infinities and NULL are written as null. */
void sc_json_number (ScJson *json, const char *key, double value);
void sc_json_numbers (ScJson *json, const char *key, const double *values, uint32_t count);
void sc_json_string (ScJson *json, const char *key, const char *value);
void sc_json_count (ScJson *json, const char *key, uint64_t value);
void sc_json_bool (ScJson *json, const char *key, bool value);

/* An object with the settings of the groups up to @last; an unset one is null. */
void sc_json_settings (ScJson *json, const char *key, const ScSettings *settings,
                       ScSettingGroup last);

/* Reading is JSON-GLib's. This refuses nesting deep enough to overflow its stack. */
JsonObject *sc_json_parse_object (const char *text, GError **error);

/* The same for one of our own files, in which a list of numbers may be very long. Such lists stay
 * text until sc_json_number_list() reads them, since a tree takes 200 bytes a value. It changes
 * @text, and refuses one with millions of other values. */
JsonObject *sc_json_parse_document (char *text, GError **error);

/* NAN unless @object, which may be NULL, has a number called @key. */
double sc_json_member (JsonObject *object, const char *key);
/* These three are NULL unless @object, which may be NULL, has a member of that type. */
const char *sc_json_text (JsonObject *object, const char *key);
JsonArray *sc_json_array (JsonObject *object, const char *key);
JsonObject *sc_json_object (JsonObject *object, const char *key);
/* NULL unless @array, which may be NULL, has an object at @index. */
JsonObject *sc_json_element (JsonArray *array, double index);
/* Whether the member is there and is not null. */
bool sc_json_has (JsonObject *object, const char *key);
/* For g_free(); NULL unless the member is a list of finite numbers. */
double *sc_json_number_list (JsonObject *object, const char *key, uint32_t *count);
/* False unless the member is a list of exactly @count finite numbers. */
bool sc_json_read_numbers (JsonObject *object, const char *key, double *values, uint32_t count);
/* Fails, naming the key, unless the member is a whole number in the range. */
bool sc_json_read_count (JsonObject *object, const char *key, uint32_t least, uint32_t most,
                         uint32_t *value, GError **error);
