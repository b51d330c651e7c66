#include "exchange/phil-syntax.h"

#define MAX_DEPTH 16
#define MAX_NAME 200
#define HEADING_REACH 1024

typedef struct
{
  const char *text, *next;
  ScPhilFunc found;
  void *data;
} Parser;

static bool
at_line_end (const char *c)
{
  return *c == '\0' || *c == '\n' || *c == '\r';
}

/* Space and comments. */
static void
skip (Parser *parser)
{
  for (parser->next += strspn (parser->next, " \t\r\n;"); *parser->next == '#';
       parser->next += strspn (parser->next, " \t\r\n;"))
    parser->next += strcspn (parser->next, "\r\n");
}

/* A value goes on after a backslash, and on a line that begins with a quote. A quote within a word
 * is just a letter. */
static char *
read_value (Parser *parser, GError **error)
{
  g_autoptr (GString) value = g_string_new (NULL);
  const char *c = parser->next;

  for (;; c++)
    {
      const char *ahead = c + strspn (c, " \t\r\n");

      if (*c == '\\' && at_line_end (c + 1 + strspn (c + 1, " \t")))
        {
          c += strspn (c + 1, " \t\r\n");
          g_string_append_c (value, ' ');
        }
      else if ((*ahead == '"' || *ahead == '\'')
               && (ahead > c || c == parser->next || strchr (" \t\r\n\"'", c[-1]) != NULL))
        {
          g_string_append_c (value, ' ');
          for (c = ahead + 1; *c != *ahead && *c != '\0'; c++)
            g_string_append_c (value, *c == '\\' && c[1] != '\0' ? *++c : *c);
          if (*c == '\0')
            {
              sc_fail (error, SC_ERROR_CORRUPT, _ ("a quote is never closed"));
              return NULL;
            }
        }
      else if (at_line_end (c) || strchr ("#;{}", *c) != NULL)
        break;
      else
        {
          g_string_append_c (value, *c == '\t' ? ' ' : *c);
          c += g_ascii_isspace (*c) ? strspn (c + 1, " \t") : 0;
        }
    }
  parser->next = c;
  return g_strstrip (g_string_free (g_steal_pointer (&value), FALSE));
}

static bool parse_scope (Parser *parser, const char *prefix, bool is_on, uint32_t depth,
                         GError **error);

static const char *
past_name (const char *c)
{
  return c + strspn (c, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.");
}

/* A scope's attributes, such as .help, stand between its name and its brace. */
static bool
skip_attributes (Parser *parser, GError **error)
{
  for (skip (parser); parser->next[*parser->next == '!'] == '.'; skip (parser))
    {
      const char *after = past_name (parser->next + 1);

      after += strspn (after, " \t");
      if (*after != '=')
        break;
      parser->next = after + 1;

      g_autofree char *value = read_value (parser, error);

      if (value == NULL)
        return false;
    }
  return true;
}

static bool
parse_value (Parser *parser, const char *name, size_t scope, bool is_on, GError **error)
{
  const size_t start = (size_t) (parser->next - parser->text);
  g_autofree char *value = read_value (parser, error);
  size_t end = (size_t) (parser->next - parser->text);

  while (end > start && g_ascii_isspace (parser->text[end - 1]))
    end--;
  return value != NULL
         && (!is_on
             || parser->found (&(ScPhilItem){ name, value, start, end, scope > 0 ? scope : start },
                               parser->data, error));
}

static bool
parse_item (Parser *parser, const char *prefix, size_t scope, bool is_on, uint32_t depth,
            GError **error)
{
  const char *start = parser->next + (*parser->next == '!');
  const size_t length = (size_t) (past_name (start) - start);
  g_autofree char *name = g_strdup_printf ("%s%.*s", prefix, (int) MIN (length, MAX_NAME), start);
  g_autofree char *inner = g_strconcat (name, ".", NULL);

  /* A name that begins with a dot is an attribute of the definition before it. */
  is_on = is_on && *parser->next != '!' && *start != '.';
  parser->next = start + length;
  if (g_str_has_prefix (start, "include file ") || g_str_has_prefix (start, "include scope "))
    return parse_value (parser, SC_PHIL_INCLUDE, 0, is_on, error);
  if (!skip_attributes (parser, error))
    return false;
  if (length == 0 || (*parser->next != '=' && *parser->next != '{'))
    {
      parser->next = start;
      return sc_fail (error, SC_ERROR_CORRUPT, _ ("“%.*s” is not of the form NAME = VALUE"),
                      (int) MIN (strcspn (start, "\r\n"), 60), start);
    }
  if (*parser->next++ == '=')
    return parse_value (parser, name, memchr (start, '.', length) == NULL ? scope : 0, is_on,
                        error);
  if (depth == MAX_DEPTH)
    return sc_fail (error, SC_ERROR_CORRUPT, _ ("its braces nest too deeply"));
  return parse_scope (parser, inner, is_on, depth + 1, error);
}

static bool
parse_scope (Parser *parser, const char *prefix, bool is_on, uint32_t depth, GError **error)
{
  const size_t scope = depth > 0 ? (size_t) (parser->next - parser->text) : 0;

  for (skip (parser); *parser->next != '\0' && *parser->next != '}'; skip (parser))
    if (!parse_item (parser, prefix, scope, is_on, depth, error))
      return false;
  if ((*parser->next == '}') != (depth > 0))
    return sc_fail (error, SC_ERROR_CORRUPT, _ ("its braces do not match"));
  parser->next += depth > 0;
  return true;
}

/* DIALS prints a heading above its settings, and sometimes warnings above that. */
static const char *
past_heading (const char *text)
{
  static const char *const last_lines[] = { "\n  expert_level = ",
                                            "The following parameters have been modified:" };

  for (size_t i = 0; i < G_N_ELEMENTS (last_lines); i++)
    {
      const char *line = g_strstr_len (text, HEADING_REACH, last_lines[i]);

      if (line != NULL && memchr (text, '{', (size_t) (line - text)) == NULL)
        return line + 1 + strcspn (line + 1, "\n");
    }
  return g_str_has_prefix (text, "\ufeff") ? text + strlen ("\ufeff") : text;
}

bool
sc_phil_parse (const char *text, ScPhilFunc found, void *data, GError **error)
{
  Parser parser = { text, past_heading (text), found, data };
  uint32_t line = 1;

  if (parse_scope (&parser, "", true, 0, error))
    return true;
  for (const char *c = text; c < parser.next; c++)
    line += *c == '\n';
  g_prefix_error (error, _ ("line %u: "), line);
  return false;
}

bool
sc_phil_name_matches (const char *whole, const char *name)
{
  for (const char *tail = whole; *tail != '\0';
       tail += strcspn (tail, ".") + (strchr (tail, '.') != NULL))
    if (g_str_has_suffix (whole, ".") ? g_str_has_prefix (name, tail) : g_str_equal (name, tail))
      return true;
  return false;
}
