#include "io/document.h"

#include "io/input.h"

#define MAX_BYTES ((size_t) 64 << 20)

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
  g_autoptr (JsonObject) root = text != NULL ? sc_json_parse_document (text, error) : NULL;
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
