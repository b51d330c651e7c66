#include "io/csv.h"

#include "core/number.h"

#define MAX_TITLE_LINES 50
#define MAX_HEADING 64
#define NO_BREAK_SPACE "\u00a0"
/* What loading has put for a byte that isn't UTF-8. */
#define BAD_BYTE "\ufffd"

static char *
cell_at (const ScCsv *csv, uint32_t index)
{
  return csv->cells->str + g_array_index (csv->starts, uint32_t, index);
}

static bool
read_row (ScCsv *csv)
{
  GString *cells = g_string_truncate (csv->cells, 0);
  uint32_t start = 0;
  bool quoted = false;

  if (*csv->next == '\0')
    return false;
  g_array_set_size (csv->starts, 0);
  csv->line = csv->next_line++;
  for (const char *c = csv->next;; c++)
    {
      if (*c == '"' && quoted && c[1] == '"')
        g_string_append_c (cells, *c++);
      else if (*c == '"' && (quoted || cells->len - start == strspn (cells->str + start, " ")))
        quoted = !quoted;
      else if (c[0] == NO_BREAK_SPACE[0] && c[1] == NO_BREAK_SPACE[1])
        {
          g_string_append_c (cells, ' ');
          c++;
        }
      else if (*c != '\0' && (quoted || (*c != csv->separator && *c != '\n' && *c != '\r')))
        {
          g_string_append_c (cells, *c);
          csv->next_line += *c == '\n';
        }
      else
        {
          g_strstrip (cells->str + start);
          g_string_append_c (cells, '\0');
          g_array_append_val (csv->starts, start);
          start = (uint32_t) cells->len;
          if (*c == csv->separator)
            continue;
          csv->next = c + (*c != '\0') + (c[0] == '\r' && c[1] == '\n');
          return true;
        }
    }
}

/* A stray byte in a heading must not hide its column. */
static bool
is_called (const char *cell, const char *name)
{
  g_autoptr (GString) bare = g_string_new (cell);

  g_string_replace (bare, BAD_BYTE, "", 0);
  return g_ascii_strcasecmp (g_strstrip (bare->str), name) == 0;
}

static bool
is_heading (ScCsv *csv, uint32_t needed)
{
  bool has_all = true;

  for (uint32_t name = 0; csv->names[name] != NULL; name++)
    {
      csv->columns[name] = -1;
      for (uint32_t i = csv->starts->len; i-- > 0;)
        if (strlen (cell_at (csv, i)) <= MAX_HEADING
            && is_called (cell_at (csv, i), csv->names[name]))
          csv->columns[name] = (int32_t) i;
      has_all = has_all && (name >= needed || csv->columns[name] >= 0);
    }
  csv->width = csv->starts->len;
  return has_all;
}

bool
sc_csv_open (ScCsv *csv, const char *text, const char *const *names, uint32_t needed)
{
  *csv = (ScCsv){ .names = names,
                  .cells = g_string_new (NULL),
                  .starts = g_array_new (FALSE, FALSE, sizeof (uint32_t)) };
  for (const char *separator = ",;\t|"; *separator != '\0'; separator++)
    {
      csv->separator = *separator;
      csv->next = text;
      for (csv->next_line = 1; csv->next_line <= MAX_TITLE_LINES && read_row (csv);)
        if (is_heading (csv, needed))
          return true;
    }
  return false;
}

bool
sc_csv_next (ScCsv *csv, GError **error)
{
  while (read_row (csv))
    {
      const char *first = cell_at (csv, 0);
      uint32_t used = csv->starts->len;

      while (used > 0 && *cell_at (csv, used - 1) == '\0')
        used--;
      /* A spreadsheet's errors, such as #N/A, start like a comment. */
      if (used > 0 && !(*first == '#' && (first[1] == ' ' || used == 1)))
        return used <= csv->width
               || sc_fail (error, SC_ERROR_CORRUPT, _ ("line %u has more cells than the heading"),
                           csv->line);
    }
  return false;
}

const char *
sc_csv_cell (const ScCsv *csv, uint32_t name)
{
  return (uint32_t) csv->columns[name] < csv->starts->len
             ? cell_at (csv, (uint32_t) csv->columns[name])
             : "";
}

/* In "1,234" the comma could mark thousands or decimals. It is decimal where the cells are not
 * separated by commas, unless another number has shown a decimal point. */
bool
sc_csv_number (ScCsv *csv, uint32_t name, bool is_single, double *value, GError **error)
{
  const char *cell = sc_csv_cell (csv, name);
  const char *mark = strpbrk (cell, ".,");
  g_autofree char *pointed = mark != NULL && *mark == ',' && csv->separator != ','
                                 ? g_strdelimit (g_strdup (cell), ",", '.')
                                 : NULL;

  if (strstr (cell, BAD_BYTE) != NULL)
    return sc_fail (error, SC_ERROR_CORRUPT,
                    _ ("line %u: %s is “%.40s”, with a character that is not UTF-8, such as a "
                       "no-break space from Excel; save the file as “CSV UTF-8”"),
                    csv->line, csv->names[name], cell);
  if (mark != NULL && csv->decimal_mark == '\0')
    csv->decimal_mark = *mark;
  return ((mark == NULL || *mark == csv->decimal_mark)
          && (is_single ? sc_parse_single : sc_parse_number) (pointed != NULL ? pointed : cell,
                                                              value))
         || sc_fail (error, SC_ERROR_CORRUPT,
                     _ ("line %u: %s is “%.40s”, which is not a plain number; save it without "
                        "thousands separators or units"),
                     csv->line, csv->names[name], cell);
}

void
sc_csv_clear (ScCsv *csv)
{
  if (csv->cells != NULL)
    g_string_free (csv->cells, TRUE);
  g_clear_pointer (&csv->starts, g_array_unref);
}
