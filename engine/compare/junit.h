/* Reports that CI systems read. */
#pragma once

#include "core/error.h"

typedef struct
{
  const char *name;
  double seconds;
  const char *failure, *error, *skipped; /* one line in at most one of them */
  const char *details;                   /* or NULL */
} ScJunitCase;

bool sc_junit_save (const char *suite, const char *group, const ScJunitCase *cases, uint32_t count,
                    const char *path, GError **error);

/* Like g_string_append_printf(), but each %s is escaped for XML and HTML. */
void sc_append_markup (GString *text, const char *format, ...) G_GNUC_PRINTF (2, 3);
