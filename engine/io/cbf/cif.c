#include "io/cbf/cif.h"

#include <math.h>

#define SPACE " \t\n"
#define MAX_TOKENS 500000
#define MAX_DESCRIBED 12

struct ScCif
{
  GHashTable *columns; /* tag → GPtrArray of strings */
  GPtrArray *tags;     /* in order; borrowed from the table */
};

typedef struct
{
  const char *start, *next;
} Scanner;

/* Runs from a ";" at the start of a line to the next. A lone backslash on its first line means that
 * one at the end of any line folds it. */
static char *
scan_text_field (Scanner *scanner)
{
  const char *begin = scanner->next + 1;
  const char *end = strstr (begin, "\n;");
  GString *text = g_string_new (NULL);
  const bool folded = g_str_has_prefix (begin, "\\\n");

  scanner->next = end != NULL ? end + 2 : begin + strlen (begin);
  for (const char *c = begin; c < (end != NULL ? end : scanner->next); c++)
    {
      if (folded && c[0] == '\\' && c[1] == '\n')
        c++;
      else
        g_string_append_c (text, *c);
    }
  return g_string_free (text, FALSE);
}

/* A quote only closes before white space. */
static char *
scan_quoted (Scanner *scanner)
{
  const char quote = *scanner->next;
  const char *begin = scanner->next + 1;
  const char *end = begin;

  while (*end != '\0' && *end != '\n' && (*end != quote || strchr (SPACE, end[1]) == NULL))
    end++;
  scanner->next = end + (*end == quote);
  return g_strndup (begin, (size_t) (end - begin));
}

/* NULL at the end. @bare says that it was not quoted, and so may be a tag or a keyword. */
static char *
scan (Scanner *scanner, bool *bare)
{
  for (scanner->next += strspn (scanner->next, SPACE); *scanner->next == '#';
       scanner->next += strspn (scanner->next, SPACE))
    scanner->next += strcspn (scanner->next, "\n");

  const char *begin = scanner->next;
  *bare = false;
  if (*begin == '\0')
    return NULL;
  if (*begin == ';' && (begin == scanner->start || begin[-1] == '\n'))
    return scan_text_field (scanner);
  if (*begin == '\'' || *begin == '"')
    return scan_quoted (scanner);
  *bare = true;
  scanner->next += strcspn (begin, SPACE);
  return g_strndup (begin, (size_t) (scanner->next - begin));
}

static GPtrArray *
column_for (ScCif *cif, const char *tag)
{
  g_autofree char *key = g_ascii_strdown (tag, -1);
  GPtrArray *column = g_hash_table_lookup (cif->columns, key);

  if (column == NULL)
    {
      column = g_ptr_array_new_with_free_func (g_free);
      g_ptr_array_add (cif->tags, key);
      g_hash_table_insert (cif->columns, g_steal_pointer (&key), column);
    }
  return column;
}

ScCif *
sc_cif_parse (const char *text)
{
  ScCif *cif = g_new (ScCif, 1);
  Scanner scanner = { text, text };
  g_autoptr (GPtrArray) open = g_ptr_array_new (); /* the columns that values go to, in turn */
  bool in_loop = false;
  uint32_t values = 0;

  *cif = (ScCif){ g_hash_table_new_full (g_str_hash, g_str_equal, g_free,
                                         (GDestroyNotify) g_ptr_array_unref),
                  g_ptr_array_new () };
  for (uint32_t tokens = 0; tokens < MAX_TOKENS; tokens++)
    {
      bool bare = false;
      g_autofree char *token = scan (&scanner, &bare);

      if (token == NULL)
        break;

      const bool is_tag = bare && token[0] == '_';
      const bool is_loop = bare && g_ascii_strcasecmp (token, "loop_") == 0;
      if (is_loop || (is_tag && (values > 0 || !in_loop)))
        {
          g_ptr_array_set_size (open, 0);
          in_loop = is_loop;
          values = 0;
        }
      if (is_tag)
        g_ptr_array_add (open, column_for (cif, token));
      else if (!is_loop && open->len > 0 && (in_loop || values == 0))
        {
          const bool absent = bare && (g_str_equal (token, ".") || g_str_equal (token, "?"));

          g_ptr_array_add (open->pdata[values++ % open->len],
                           absent ? NULL : g_steal_pointer (&token));
        }
    }
  return cif;
}

void
sc_cif_free (ScCif *cif)
{
  g_ptr_array_unref (cif->tags);
  g_hash_table_unref (cif->columns);
  g_free (cif);
}

uint32_t
sc_cif_rows (const ScCif *cif, const char *tag)
{
  const GPtrArray *column = g_hash_table_lookup (cif->columns, tag);

  return column != NULL ? column->len : 0;
}

const char *
sc_cif_text (const ScCif *cif, const char *tag, uint32_t row)
{
  const GPtrArray *column = g_hash_table_lookup (cif->columns, tag);

  return column != NULL && row < column->len ? column->pdata[row] : NULL;
}

/* An uncertainty in brackets may follow. */
double
sc_cif_number (const ScCif *cif, const char *tag, uint32_t row)
{
  const char *text = sc_cif_text (cif, tag, row);
  char *end = NULL;
  const double number = text != NULL ? g_ascii_strtod (text, &end) : NAN;

  return end != text && (*end == '\0' || *end == '(') && isfinite (number) ? number : NAN;
}

uint32_t
sc_cif_find (const ScCif *cif, const char *tag, const char *text)
{
  const GPtrArray *column = g_hash_table_lookup (cif->columns, tag);

  for (uint32_t row = 0; column != NULL && text != NULL && row < column->len; row++)
    if (column->pdata[row] != NULL && g_ascii_strcasecmp (column->pdata[row], text) == 0)
      return row;
  return UINT32_MAX;
}

void
sc_cif_describe (const ScCif *cif, ScHeader *header)
{
  for (uint32_t i = 0; i < cif->tags->len; i++)
    {
      const char *tag = cif->tags->pdata[i];
      g_autoptr (GString) values = g_string_new (NULL);

      if (g_str_equal (tag, "_array_data.data") || g_str_equal (tag, "_array_data.header_contents"))
        continue;
      for (uint32_t row = 0; row < MIN (sc_cif_rows (cif, tag), MAX_DESCRIBED); row++)
        g_string_append_printf (values, "%s%.200s", row > 0 ? ", " : "",
                                sc_cif_text (cif, tag, row) != NULL ? sc_cif_text (cif, tag, row)
                                                                    : ".");
      sc_header_add (header, tag, values->str);
    }
}
