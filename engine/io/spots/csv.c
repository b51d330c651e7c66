/* Spots as CSV, also as spreadsheets save it: with semicolons or tabs, decimal commas, quotes, and
 * titles or empty rows around the table. */
#include "core/number.h"
#include "io/spots/spot-file.h"

#define MAX_TITLE_LINES 50

enum
{
  X,
  Y,
  INTENSITY,
  PIXELS,
  FRAME,
  N_COLUMNS
};
static const char *const names[N_COLUMNS] = { "x", "y", "intensity", "pixels", "frame" };

typedef struct
{
  const char *next;
  uint32_t line; /* of the record last read */
  uint32_t next_line;
  char separator;
} Reader;

/* NULL at the end. */
static GPtrArray *
read_record (Reader *reader)
{
  g_autoptr (GString) cell = g_string_new (NULL);
  bool quoted = false;

  if (*reader->next == '\0')
    return NULL;

  GPtrArray *cells = g_ptr_array_new_with_free_func (g_free);
  reader->line = reader->next_line++;
  for (const char *c = reader->next;; c++)
    {
      if (*c == '"' && quoted && c[1] == '"')
        g_string_append_c (cell, *c++);
      else if (*c == '"' && (quoted || cell->len == strspn (cell->str, " ")))
        quoted = !quoted;
      else if (*c != '\0' && (quoted || (*c != reader->separator && *c != '\n' && *c != '\r')))
        {
          g_string_append_c (cell, *c);
          reader->next_line += *c == '\n';
        }
      else
        {
          g_string_replace (cell, "\u00a0", " ", 0);
          g_ptr_array_add (cells, g_strstrip (g_strdup (cell->str)));
          g_string_truncate (cell, 0);
          if (*c == reader->separator)
            continue;
          reader->next = c + (*c != '\0') + (c[0] == '\r' && c[1] == '\n');
          return cells;
        }
    }
}

/* Leaves @reader after the row that names x and y, and returns its length, or 0. */
static uint32_t
find_heading (Reader *reader, int32_t *columns)
{
  while (reader->next_line <= MAX_TITLE_LINES)
    {
      g_autoptr (GPtrArray) cells = read_record (reader);

      if (cells == NULL)
        break;
      for (size_t column = 0; column < N_COLUMNS; column++)
        {
          columns[column] = -1;
          for (uint32_t i = cells->len; i-- > 0;)
            if (g_ascii_strcasecmp (cells->pdata[i], names[column]) == 0)
              columns[column] = (int32_t) i;
        }
      if (columns[X] >= 0 && columns[Y] >= 0)
        return cells->len;
    }
  return 0;
}

/* In "1,234" the comma could mark thousands or decimals. It is decimal where the cells are not
 * separated by commas, unless another number has shown a decimal point. */
static bool
read_cell (const Reader *reader, const char *cell, size_t column, char *decimal_mark, double *value,
           GError **error)
{
  g_autofree char *text = g_strdelimit (g_strdup (cell), reader->separator != ',' ? "," : "", '.');
  const char *mark = strpbrk (cell, ".,");

  *value = NAN;
  if (column > Y && (*cell == '\0' || g_str_equal (cell, "-")))
    return true;
  if (mark != NULL && *decimal_mark == '\0')
    *decimal_mark = *mark;
  if ((mark == NULL || *mark == *decimal_mark) && sc_parse_number (text, value))
    return true;
  return sc_fail (error, SC_ERROR_CORRUPT,
                  _ ("line %u: %s is “%.40s”, which is not a plain number; save it without "
                     "thousands separators or units"),
                  reader->line, names[column], cell);
}

static uint32_t
cells_in_use (const GPtrArray *cells)
{
  uint32_t count = cells->len;

  while (count > 0 && *(const char *) cells->pdata[count - 1] == '\0')
    count--;
  return count;
}

/* A spreadsheet's errors, such as #N/A, start like a comment. */
static bool
is_comment (const GPtrArray *cells)
{
  const char *first = cells->pdata[0];

  return *first == '#' && (first[1] == ' ' || cells_in_use (cells) == 1);
}

bool
sc_spots_from_csv (const char *text, ScSpotFile *file, GError **error)
{
  Reader reader;
  int32_t columns[N_COLUMNS];
  uint32_t width = 0;
  char decimal_mark = '\0';

  for (const char *separator = ",;\t|"; width == 0 && *separator != '\0'; separator++)
    {
      reader = (Reader){ text, 0, 1, *separator };
      width = find_heading (&reader, columns);
    }
  if (width == 0)
    return sc_fail (error, SC_ERROR_CORRUPT,
                    _ ("neither a mask image nor a known kind of spot list; a CSV needs a heading "
                       "with x and y"));

  file->format = "CSV";
  for (;;)
    {
      g_autoptr (GPtrArray) cells = read_record (&reader);
      double values[N_COLUMNS];

      if (cells == NULL)
        return true;
      if (cells_in_use (cells) == 0 || is_comment (cells))
        continue;
      if (cells_in_use (cells) > width)
        return sc_fail (error, SC_ERROR_CORRUPT, _ ("line %u has more cells than the heading"),
                        reader.line);
      for (size_t column = 0; column < N_COLUMNS; column++)
        if (!read_cell (&reader,
                        (uint32_t) columns[column] < cells->len ? cells->pdata[columns[column]]
                                                                : "",
                        column, &decimal_mark, &values[column], error))
          return false;
      g_array_append_vals (file->spots,
                           &(ScListedSpot){ values[X], values[Y], values[INTENSITY], values[PIXELS],
                                            values[FRAME] - 1 },
                           1);
    }
}
