#include "io/document.h"

#include "io/event-file.h"
#include "io/format.h"

#define FORMAT_PREFIX "spotcheck-"
#define MAX_BYTES ((size_t) 64 << 20)
#define HEAD_BYTES (32 << 10)

void
sc_document_begin (ScJson *json, const char *format, uint32_t version)
{
  sc_json_begin_object (json, NULL);
  sc_json_string (json, "format", format);
  sc_json_count (json, "version", version);
}

JsonObject *
sc_document_load (const char *path, const char *format, uint32_t version, GError **error)
{
  g_autofree char *text = sc_load_text (path, MAX_BYTES, error);
  g_autoptr (JsonObject) root = text != NULL ? sc_json_parse_object (text, error) : NULL;
  uint32_t found = 0;

  if (root == NULL)
    return NULL;
  if (g_strcmp0 (sc_json_text (root, "format"), format) != 0)
    sc_fail (error, SC_ERROR_UNSUPPORTED, _ ("its “format” is not %s"), format);
  else if (!sc_json_read_count (root, "version", 1, UINT32_MAX, &found, error))
    return NULL;
  else if (found > version)
    sc_fail (error, SC_ERROR_UNSUPPORTED, _ ("it is of version %u, which needs a newer Spotcheck"),
             found);
  else
    return g_steal_pointer (&root);
  return NULL;
}

const char *
sc_document_format (const char *path)
{
  g_autoptr (ScInput) input = sc_input_peek (path, NULL);
  char head[HEAD_BYTES];
  const int64_t size =
      input != NULL ? sc_input_read_some (input, 0, head, sizeof head - 1, NULL) : 0;
  g_autoptr (GMatchInfo) match = NULL;
  size_t length = 0;

  /* Without its zeros, ASCII in UTF-16 reads the same. */
  for (int64_t i = 0; i < size; i++)
    if (head[i] > 0)
      head[length++] = head[i];
  head[length] = '\0';

  g_autoptr (GRegex) pattern =
      g_regex_new ("\"format\"\\s*:\\s*\"(" FORMAT_PREFIX "[a-z]{1,20})\"", 0, 0, NULL);
  g_autofree char *format =
      head[strspn (head, " \t\r\n")] == '{' && g_regex_match (pattern, head, 0, &match)
          ? g_match_info_fetch (match, 1)
          : NULL;

  return g_intern_string (format);
}

bool
sc_check_replaceable (const char *path, const char *format, GError **error)
{
  if (!g_file_test (path, G_FILE_TEST_IS_REGULAR))
    return true;

  const char *held = sc_document_format (path);

  if (sc_is_image_file (path) || sc_is_event_file (path))
    return sc_fail (error, SC_ERROR_ARGUMENT,
                    _ ("%s: this holds detector data, which are never written over"), path);
  return held == NULL || g_strcmp0 (held, format) == 0
         || sc_fail (error, SC_ERROR_ARGUMENT,
                     _ ("%s: this is a %s file, which would be lost; choose another name"), path,
                     held);
}
