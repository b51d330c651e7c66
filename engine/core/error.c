#include "core/error.h"

GQuark
sc_error_quark (void)
{
  return g_quark_from_static_string ("sc-error-quark");
}

char *
sc_printable (const char *text)
{
  char *valid = g_utf8_make_valid (text, -1);

  for (char *c = valid; *c != '\0'; c++)
    if (g_ascii_iscntrl (*c))
      *c = ' ';
  return valid;
}

bool
sc_fail (GError **error, ScError code, const char *format, ...)
{
  va_list args;

  va_start (args, format);
  g_autofree char *raw = g_strdup_vprintf (format, args);
  va_end (args);

  g_autofree char *text = sc_printable (raw);
  g_set_error_literal (error, SC_ERROR, (int) code, text);
  return false;
}

void
sc_error_name_file (GError **error, const char *path)
{
  g_autofree char *name = sc_printable (path);

  g_prefix_error (error, "%s: ", name);
}
