#include "compare/cause/cause.h"

static const char *const levels[][2] = {
  { NULL, NULL },
  { "evidence", N_ ("evidence") },
  { "probe", N_ ("shown by a probe") },
  { "partial", N_ ("partial") },
  { "exact", N_ ("exact on this frame") },
  { "confirmed", N_ ("confirmed on a second frame") },
};

G_GNUC_PRINTF (2, 0) static void append (ScCause *cause, const char *format, va_list args)
{
  g_autofree char *text = g_strdup_vprintf (format, args);

  if (strlen (cause->text) + 1 + strlen (text) >= sizeof cause->text)
    return;
  if (cause->text[0] != '\0')
    g_strlcat (cause->text, " ", sizeof cause->text);
  g_strlcat (cause->text, text, sizeof cause->text);
}

ScCause
sc_cause (ScFamily family, ScCertainty level, const char *format, ...)
{
  ScCause cause = { .family = family, .level = level };
  va_list args;

  va_start (args, format);
  append (&cause, format, args);
  va_end (args);
  return cause;
}

void
sc_cause_append (ScCause *cause, const char *format, ...)
{
  va_list args;

  va_start (args, format);
  append (cause, format, args);
  va_end (args);
}

const char *
sc_family_name (ScFamily family)
{
  static const char *const names[] = { "race",   "state",  "position",   "coverage", "decision",
                                       "window", "stages", "arithmetic", "masking",  "partition" };

  return names[family];
}

const char *
sc_level_name (ScCertainty level)
{
  return levels[level][0];
}

const char *
sc_level_label (ScCertainty level)
{
  return _ (levels[level][1]);
}
