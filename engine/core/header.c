#include "core/header.h"

#include <math.h>

#define MAX_ENTRIES 4000
#define MAX_TEXT 400

static void
entry_clear (void *data)
{
  ScHeaderEntry *entry = data;

  g_free (entry->key);
  g_free (entry->value);
}

ScHeader *
sc_header_new (void)
{
  ScHeader *header = g_new0 (ScHeader, 1);

  header->warnings = g_ptr_array_new_with_free_func (g_free);
  header->entries = g_array_new (FALSE, FALSE, sizeof (ScHeaderEntry));
  g_array_set_clear_func (header->entries, entry_clear);
  return header;
}

ScHeader *
sc_header_copy (const ScHeader *header)
{
  ScHeader *copy = sc_header_new ();

  copy->mask_source = g_strdup (header->mask_source);
  copy->saturation_source = g_strdup (header->saturation_source);
  for (uint32_t i = 0; i < header->warnings->len; i++)
    g_ptr_array_add (copy->warnings, g_strdup (header->warnings->pdata[i]));
  for (uint32_t i = 0; i < header->entries->len; i++)
    {
      const ScHeaderEntry *from = &g_array_index (header->entries, ScHeaderEntry, i);
      const ScHeaderEntry entry = { g_strdup (from->key), g_strdup (from->value) };

      g_array_append_val (copy->entries, entry);
    }
  return copy;
}

void
sc_header_free (ScHeader *header)
{
  g_free (header->mask_source);
  g_free (header->saturation_source);
  g_ptr_array_unref (header->warnings);
  g_array_unref (header->entries);
  g_free (header);
}

static char *
tidy (const char *text)
{
  g_autofree char *cut = g_strndup (text, MAX_TEXT);

  return g_strstrip (sc_printable (cut));
}

void
sc_header_add (ScHeader *header, const char *key, const char *value)
{
  if (header->entries->len < MAX_ENTRIES)
    {
      const ScHeaderEntry entry = { tidy (key), tidy (value) };

      g_array_append_val (header->entries, entry);
    }
}

const char *
sc_header_find (const ScHeader *header, const char *key)
{
  for (uint32_t i = 0; i < header->entries->len; i++)
    {
      const ScHeaderEntry *entry = &g_array_index (header->entries, ScHeaderEntry, i);

      if (g_ascii_strcasecmp (entry->key, key) == 0)
        return entry->value;
    }
  return NULL;
}

double
sc_header_number (const ScHeader *header, const char *key)
{
  const char *text = sc_header_find (header, key);
  char *end = NULL;
  const double number = text != NULL ? g_ascii_strtod (text, &end) : NAN;

  return end != text && isfinite (number) ? number : NAN;
}

void
sc_header_warn (ScHeader *header, const char *format, ...)
{
  va_list args;

  va_start (args, format);
  g_autofree char *text = g_strdup_vprintf (format, args);
  va_end (args);
  g_ptr_array_add (header->warnings, sc_printable (text));
}

void
sc_header_add_mask_source (ScHeader *header, const char *source)
{
  g_autofree char *earlier = header->mask_source;
  g_autofree char *added = tidy (source);

  header->mask_source =
      earlier != NULL ? g_strjoin ("; ", earlier, added, NULL) : g_steal_pointer (&added);
}

void
sc_header_set_saturation_source (ScHeader *header, const char *source)
{
  g_free (header->saturation_source);
  header->saturation_source = tidy (source);
}
