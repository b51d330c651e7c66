/* What belongs to no object of the public interface. */
#include "public/private.h"

#include "core/system.h"
#include "io/output.h"

#include <dlfcn.h>

G_STATIC_ASSERT (SPOTCHECK_MASKED == SC_MASKED && SPOTCHECK_SATURATED == SC_SATURATED);

static GPrivate last_error = G_PRIVATE_INIT (g_free);

/* The CUDA module and the translations lie beside this library, not beside the caller's program. */
__attribute__ ((constructor)) static void
locate_library (void)
{
  Dl_info self;

  if (dladdr (&last_error, &self) != 0)
    sc_set_own_location (self.dli_fname);
  sc_bind_translations ();
}

void *
sc_reporting (void *value, GError **error)
{
  if (*error != NULL)
    g_private_replace (&last_error, sc_printable ((*error)->message));
  g_clear_error (error);
  return value;
}

const char *
spotcheck_version (void)
{
  return SC_VERSION;
}

const char *
spotcheck_error (void)
{
  const char *text = g_private_get (&last_error);

  return text != NULL ? text : "";
}

void
spotcheck_free (void *memory)
{
  g_free (memory);
}

void
spotcheck_set_python (const char *program)
{
  sc_set_python (program);
}

char *
sc_printed (void (*print) (FILE *file, const void *data), const void *data)
{
  g_autoptr (GBytes) text = sc_capture (print, data);

  return g_strdup (g_bytes_get_data (text, NULL));
}

void *
sc_publish_picture (GBytes *picture, size_t *size)
{
  GError *error = NULL;

  if (picture == NULL)
    sc_fail (&error, SC_ERROR_EXHAUSTED, "%s", g_strerror (ENOMEM));
  return sc_reporting (picture != NULL ? g_bytes_unref_to_data (picture, size) : NULL, &error);
}
