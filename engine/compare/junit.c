#include "compare/junit.h"

#include "core/number.h"
#include "io/output.h"

#include <math.h>

void
sc_append_markup (GString *text, const char *format, ...)
{
  va_list args;

  va_start (args, format);
  g_autofree char *escaped = g_markup_vprintf_escaped (format, args);
  va_end (args);
  g_string_append (text, escaped);
}

bool
sc_junit_save (const char *suite, const char *group, const ScJunitCase *cases, uint32_t count,
               const char *path, GError **error)
{
  g_autofree char *label = sc_printable (suite);
  GString *xml = g_string_new ("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
  uint32_t failures = 0, errors = 0, skipped = 0;

  for (const ScJunitCase *one = cases; one < cases + count; one++)
    {
      failures += one->failure != NULL;
      errors += one->error != NULL;
      skipped += one->skipped != NULL;
    }
  sc_append_markup (
      xml, "<testsuite name=\"%s\" tests=\"%u\" failures=\"%u\" errors=\"%u\" skipped=\"%u\">\n",
      label, count, failures, errors, skipped);
  for (const ScJunitCase *one = cases; one < cases + count; one++)
    {
      const char *const marks[][2] = { { "failure", one->failure },
                                       { "error", one->error },
                                       { "skipped", one->skipped } };

      sc_append_markup (xml, "  <testcase classname=\"%s\" name=\"%s\" time=\"%s\">", group,
                        one->name, sc_format_exact (round (one->seconds * 1e3) / 1e3).text);
      for (size_t i = 0; i < G_N_ELEMENTS (marks); i++)
        if (marks[i][1] != NULL)
          sc_append_markup (xml, "<%s message=\"%s\">%s</%s>", marks[i][0], marks[i][1],
                            one->details != NULL ? one->details : "", marks[i][0]);
      g_string_append (xml, "</testcase>\n");
    }
  g_string_append (xml, "</testsuite>\n");

  g_autoptr (GBytes) content = g_string_free_to_bytes (xml);
  return sc_save (path, SC_FILE_JUNIT, content, error);
}
