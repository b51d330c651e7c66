#include "core/table.h"

struct ScTable
{
  const char *alignment;
  GPtrArray *cells;
};

ScTable *
sc_table_new (const char *alignment)
{
  ScTable *table = g_new (ScTable, 1);

  *table = (ScTable){ alignment, g_ptr_array_new_with_free_func (g_free) };
  return table;
}

void
sc_table_free (ScTable *table)
{
  g_ptr_array_unref (table->cells);
  g_free (table);
}

void
sc_table_add (ScTable *table, const char *text)
{
  g_ptr_array_add (table->cells, sc_printable (text));
}

void
sc_table_addf (ScTable *table, const char *format, ...)
{
  va_list args;

  va_start (args, format);
  g_autofree char *text = g_strdup_vprintf (format, args);
  va_end (args);
  sc_table_add (table, text);
}

void
sc_table_add_all (ScTable *table, const char *first, ...)
{
  va_list args;

  va_start (args, first);
  for (const char *text = first; text != NULL; text = va_arg (args, const char *))
    sc_table_add (table, text);
  va_end (args);
}

void
sc_table_append (const ScTable *table, GString *to)
{
  const size_t columns = strlen (table->alignment);
  g_autofree int64_t *widths = g_new0 (int64_t, columns);
  g_autoptr (GString) line = g_string_new (NULL);

  for (uint32_t i = 0; i < table->cells->len; i++)
    {
      const int64_t width = g_utf8_strlen (table->cells->pdata[i], -1);

      widths[i % columns] = MAX (widths[i % columns], width);
    }
  for (uint32_t i = 0; i < table->cells->len; i++)
    {
      const char *text = table->cells->pdata[i];
      const int padding = (int) (widths[i % columns] - g_utf8_strlen (text, -1));
      const int before = table->alignment[i % columns] == 'r' ? padding : 0;

      g_string_append_printf (line, "%*s%s%*s", before, "", text, padding - before + 2, "");
      if ((i + 1) % columns == 0)
        {
          g_string_append_printf (to, "%s\n", g_strchomp (line->str));
          g_string_truncate (line, 0);
        }
    }
}
