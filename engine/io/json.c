#include "io/json.h"

#include "core/number.h"

#include <math.h>

/* Deeper values stay on one line. */
#define BROKEN_DEPTH 2

#define MAX_READ_DEPTH 64
#define MAX_DOCUMENT_VALUES 2000000

/* A list of numbers with this many characters becomes a string. */
#define LONG_LIST 64
#define SPACE " \t\r\n"

static void
write_string (const ScJson *json, const char *text)
{
  fputc ('"', json->file);
  for (const char *c = text; *c != '\0'; c++)
    {
      if (*c == '"' || *c == '\\')
        fprintf (json->file, "\\%c", *c);
      else if (g_ascii_iscntrl (*c))
        fprintf (json->file, "\\u%04x", (unsigned) *c);
      else
        fputc (*c, json->file);
    }
  fputc ('"', json->file);
}

static uint32_t
broken_depth (const ScJson *json)
{
  return json->is_flat ? 0 : json->is_tall ? sizeof json->closers : BROKEN_DEPTH;
}

static void
write_value (ScJson *json, const char *key, const char *text)
{
  if (json->has_items)
    fputs (json->depth > broken_depth (json) ? ", " : ",", json->file);
  if (json->depth > 0 && json->depth <= broken_depth (json))
    fprintf (json->file, "\n%*s", 2 * (int) json->depth, "");
  if (key != NULL)
    {
      write_string (json, key);
      fputs (": ", json->file);
    }
  fputs (text, json->file);
  json->has_items = true;
}

static void
begin (ScJson *json, const char *key, const char *opener, char closer)
{
  g_return_if_fail (json->depth < sizeof json->closers);

  write_value (json, key, opener);
  json->closers[json->depth++] = closer;
  json->has_items = false;
}

void
sc_json_begin_object (ScJson *json, const char *key)
{
  begin (json, key, "{", '}');
}

void
sc_json_begin_array (ScJson *json, const char *key)
{
  begin (json, key, "[", ']');
}

void
sc_json_end (ScJson *json)
{
  g_return_if_fail (json->depth > 0);

  json->depth--;
  if (json->has_items && json->depth < broken_depth (json))
    fprintf (json->file, "\n%*s", 2 * (int) json->depth, "");
  fputc (json->closers[json->depth], json->file);
  json->has_items = true;
  if (json->depth == 0)
    fputc ('\n', json->file);
}

void
sc_json_number (ScJson *json, const char *key, double value)
{
  const ScNumberText number = isfinite (value) ? sc_format_exact (value) : (ScNumberText){ "null" };

  write_value (json, key, number.text);
}

void
sc_json_numbers (ScJson *json, const char *key, const double *values, uint32_t count)
{
  write_value (json, key, "[");
  for (uint32_t i = 0; i < count; i++)
    fprintf (json->file, "%s%s", i > 0 ? ", " : "",
             isfinite (values[i]) ? sc_format_exact (values[i]).text : "null");
  fputc (']', json->file);
}

void
sc_json_string (ScJson *json, const char *key, const char *value)
{
  write_value (json, key, value == NULL ? "null" : "");
  if (value != NULL)
    {
      g_autofree char *valid = g_utf8_make_valid (value, -1);

      write_string (json, valid);
    }
}

void
sc_json_count (ScJson *json, const char *key, uint64_t value)
{
  write_value (json, key, "");
  fprintf (json->file, "%" G_GUINT64_FORMAT, value);
}

void
sc_json_bool (ScJson *json, const char *key, bool value)
{
  write_value (json, key, value ? "true" : "false");
}

void
sc_json_settings (ScJson *json, const char *key, const ScSettings *settings, ScSettingGroup last)
{
  sc_json_begin_object (json, key);
  for (uint32_t i = 0; i < settings->table->count; i++)
    {
      const ScSettingSpec *spec = &settings->table->specs[i];
      g_autofree char *text = sc_setting_format (spec, settings->values[i]);

      if (spec->group > last)
        continue;
      if (spec->kind == SC_SETTING_NUMBER)
        sc_json_number (json, spec->name, settings->values[i]);
      else if (spec->kind == SC_SETTING_SWITCH)
        sc_json_bool (json, spec->name, settings->values[i] != 0);
      else
        sc_json_string (json, spec->name, text);
    }
  sc_json_end (json);
}

/* The last character of the string or comment that begins at @c, or else @c. JSON-GLib takes single
 * quotes and comments too. */
static const char *
skip_text (const char *c)
{
  const char *last = c;

  if (*c == '"' || *c == '\'')
    {
      for (last = c + 1; *last != '\0' && *last != *c; last++)
        last += *c == '"' && last[0] == '\\' && last[1] != '\0';
    }
  else if (c[0] == '/' && c[1] == '*')
    last = strstr (c + 2, "*/") != NULL ? strstr (c + 2, "*/") + 1 : strchr (c, '\0');
  else if (c[0] == '/' && c[1] == '/')
    last = c + strcspn (c, "\n");
  return *last == '\0' ? last - 1 : last;
}

JsonObject *
sc_json_parse_object (const char *text, GError **error)
{
  g_autoptr (GError) failure = NULL;
  g_autofree char *plain = g_strdup (text);
  int32_t depth = 0;

  /* Comments are taken out, so that JSON-GLib cannot see strings anywhere else than we do. */
  for (char *c = plain, *last = NULL; *c != '\0' && depth <= MAX_READ_DEPTH; c = last + 1)
    {
      last = c + (skip_text (c) - c);
      depth = MAX (depth + (*c == '[' || *c == '{') - (*c == ']' || *c == '}'), 0);
      if (*c == '/')
        memset (c, last > c ? ' ' : '?', (size_t) (last + 1 - c));
    }

  g_autoptr (JsonNode) root = depth <= MAX_READ_DEPTH ? json_from_string (plain, &failure) : NULL;
  if (root != NULL && JSON_NODE_HOLDS_OBJECT (root))
    return json_node_dup_object (root);
  sc_fail (error, SC_ERROR_CORRUPT, _ ("not a JSON object: %.200s"),
           failure != NULL ? failure->message : _ ("it is of another shape"));
  return NULL;
}

static void
quote_list (char *list, size_t length)
{
  for (size_t i = 1; i <= length; i++)
    if (g_ascii_isspace (list[i]))
      list[i] = ' ';
  list[0] = list[length + 1] = '"';
}

JsonObject *
sc_json_parse_document (char *text, GError **error)
{
  size_t values = 0;

  for (char *c = text; *c != '\0'; c += skip_text (c) + 1 - c)
    {
      const size_t length = *c == '[' ? strspn (c + 1, "0123456789+-.eE," SPACE) : 0;

      if (length >= LONG_LIST && c[length + 1] == ']' && memchr (c, ',', length) != NULL)
        quote_list (c, length);
      values += *c == ',' || *c == '[' || *c == '{';
    }
  if (values <= MAX_DOCUMENT_VALUES)
    return sc_json_parse_object (text, error);
  sc_fail (error, SC_ERROR_TOO_LARGE, _ ("it has more entries than the limit of %s"),
           sc_format_count (MAX_DOCUMENT_VALUES).text);
  return NULL;
}

static JsonNode *
member_of_type (JsonObject *object, const char *key, GType type)
{
  JsonNode *node = object != NULL ? json_object_get_member (object, key) : NULL;

  return node != NULL && json_node_get_value_type (node) == type ? node : NULL;
}

static double
number_in (JsonNode *node)
{
  const GType type = node != NULL ? json_node_get_value_type (node) : G_TYPE_NONE;

  return type == G_TYPE_DOUBLE || type == G_TYPE_INT64 ? json_node_get_double (node) : NAN;
}

double
sc_json_member (JsonObject *object, const char *key)
{
  return number_in (object != NULL ? json_object_get_member (object, key) : NULL);
}

const char *
sc_json_text (JsonObject *object, const char *key)
{
  JsonNode *node = member_of_type (object, key, G_TYPE_STRING);

  return node != NULL ? json_node_get_string (node) : NULL;
}

JsonArray *
sc_json_array (JsonObject *object, const char *key)
{
  JsonNode *node = member_of_type (object, key, JSON_TYPE_ARRAY);

  return node != NULL ? json_node_get_array (node) : NULL;
}

JsonObject *
sc_json_object (JsonObject *object, const char *key)
{
  JsonNode *node = member_of_type (object, key, JSON_TYPE_OBJECT);

  return node != NULL ? json_node_get_object (node) : NULL;
}

JsonObject *
sc_json_element (JsonArray *array, double index)
{
  JsonNode *node = array != NULL && index >= 0 && index < json_array_get_length (array)
                       ? json_array_get_element (array, (guint) index)
                       : NULL;

  return node != NULL && JSON_NODE_HOLDS_OBJECT (node) ? json_node_get_object (node) : NULL;
}

bool
sc_json_has (JsonObject *object, const char *key)
{
  return object != NULL && json_object_has_member (object, key)
         && !json_object_get_null_member (object, key);
}

static bool
parse_quoted_list (const char *text, GArray *numbers)
{
  for (char *end = NULL;; text = end + 1)
    {
      const double number = g_ascii_strtod (text, &end);

      if (end == text || !isfinite (number))
        return false;
      g_array_append_val (numbers, number);
      while (*end == ' ')
        end++;
      if (*end != ',')
        return *end == '\0';
    }
}

double *
sc_json_number_list (JsonObject *object, const char *key, uint32_t *count)
{
  JsonArray *list = sc_json_array (object, key);
  const char *quoted = sc_json_text (object, key);
  g_autoptr (GArray) numbers = g_array_sized_new (FALSE, FALSE, sizeof (double), 1);

  if (list == NULL
      && (quoted == NULL || strlen (quoted) < LONG_LIST || !parse_quoted_list (quoted, numbers)))
    return NULL;
  for (guint i = 0; list != NULL && i < json_array_get_length (list); i++)
    {
      const double number = number_in (json_array_get_element (list, i));

      if (!isfinite (number))
        return NULL;
      g_array_append_val (numbers, number);
    }
  *count = numbers->len;
  return (double *) g_array_free (g_steal_pointer (&numbers), FALSE);
}

bool
sc_json_read_numbers (JsonObject *object, const char *key, double *values, uint32_t count)
{
  uint32_t found = 0;
  g_autofree double *numbers = sc_json_number_list (object, key, &found);

  if (numbers == NULL || found != count)
    return false;
  memcpy (values, numbers, count * sizeof *values);
  return true;
}

bool
sc_json_read_count (JsonObject *object, const char *key, uint32_t least, uint32_t most,
                    uint32_t *value, GError **error)
{
  const double number = sc_json_member (object, key);

  if (!(number >= least && number <= most && number == floor (number)))
    return sc_fail (error, SC_ERROR_CORRUPT, _ ("“%s” must be a whole number from %u to %u"), key,
                    least, most);
  *value = (uint32_t) number;
  return true;
}
